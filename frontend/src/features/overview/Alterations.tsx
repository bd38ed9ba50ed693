import { Group, Select, SimpleGrid, Title } from "@mantine/core";
import type { Run } from "../../api/client";
import { tablePath, useRows } from "../../api/queries";
import {
  ALTERATIONS,
  type Alteration,
  AlterationLabel,
  type GeneEvent,
  useEventFilters,
} from "../../components/alterations";
import { share } from "../../components/columns";
import { DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { Section } from "../../components/layout";
import { count } from "../../lib/format";
import { useUrlState } from "../../lib/url";

const TABLE = "genes";
const NEIGHBOURS = "Each stands for its neighbours on the chromosome arm.";
const HEADINGS = {
  mutation: { title: "Most mutated", about: "† marks a long gene, likely to be a passenger." },
  amplification: { title: "Most amplified", about: NEIGHBOURS },
  deletion: { title: "Most deleted", about: NEIGHBOURS },
};

interface Gene extends GeneEvent {
  cohort: string;
  cytoband: string | null;
  n_altered: number;
  n_known: number;
  frequency: number;
}

export function Alterations({ run }: { run: Run }) {
  const [url, setUrl] = useUrlState();
  const { cohort } = url;
  const filters = useEventFilters(TABLE);
  const burden =
    useRows<{ cohort: string; alteration: Alteration }>(tablePath(run, "burden"), { limit: 200 })
      .data?.rows ?? [];
  const cohorts = [...new Set(burden.map((row) => row.cohort))];
  const kinds = ALTERATIONS.filter((kind) => burden.some((row) => row.alteration === kind));
  const view = { cohort, hide_passengers: filters.hide_passengers };
  const isWide = !cohort && cohorts.length > 4;
  return (
    <>
      <Group justify="space-between" mt="xs">
        <Title order={2}>Alterations, in one tumour a patient</Title>
        <Group>
          {kinds.includes("mutation") && filters.passengerControl}
          {cohorts.length > 1 && (
            <Select
              size="xs"
              aria-label="Cohort"
              placeholder="All cohorts"
              clearable
              data={cohorts}
              value={cohort ?? null}
              onChange={(value) =>
                setUrl({ cohort: value ?? undefined, [`${TABLE}.page`]: undefined })
              }
            />
          )}
        </Group>
      </Group>
      <SimpleGrid cols={{ base: 1, md: isWide ? 1 : kinds.length }}>
        {kinds.map((kind) => (
          <Figure key={kind} run={run} name={`${kind}s`} view={view} {...HEADINGS[kind]} />
        ))}
      </SimpleGrid>
      <Figure
        run={run}
        name="oncoprint"
        view={{ cohort }}
        title="Oncoprint"
        about="A column is a tumour. A cell's colour is its copy number, and a bar across it is its mutation. What was not measured is yellow, and is left out of the percentages."
      />
      <Figure
        run={run}
        name="burden"
        height={260}
        title="Hypermodified tumours"
        about="The share of tumours in which more than 0.5% of genes are altered."
      />
      <Section
        title="Genes"
        about="Copy-number changes are listed by the genes that stand for them; search to find any other."
      >
        <DataTable<Gene>
          id={TABLE}
          path={tablePath(run, TABLE)}
          pageSize={10}
          filters={kinds.length > 1 && filters.typeControl}
          query={{
            where: [
              ...filters.byType,
              ...filters.byPassenger,
              ...(cohort ? [`cohort:${cohort}`] : []),
              ...(url[`${TABLE}.search`] ? [] : ["leads:true"]),
            ],
          }}
          columns={[
            { key: "gene" },
            { key: "alteration", render: (row) => <AlterationLabel {...row} /> },
            { key: "cytoband", title: "Band" },
            { key: "cohort" },
            {
              key: "n_altered",
              title: "Patients",
              numeric: true,
              render: (row) => `${count(row.n_altered)} of ${count(row.n_known)}`,
            },
            share("frequency"),
          ]}
        />
      </Section>
    </>
  );
}
