import { Anchor, Badge, Divider, Drawer, Stack, Table } from "@mantine/core";
import type { ReactNode } from "react";
import type { Run } from "../../api/client";
import { tablePath, useRows } from "../../api/queries";
import { share, whole } from "../../components/columns";
import { type Column, DataTable } from "../../components/DataTable";
import { Section } from "../../components/layout";
import { label } from "../../lib/format";
import { useUrlState } from "../../lib/url";

interface Sample {
  cohort: string;
  sample: string;
  flag: string | null;
  library_size: number | null;
  genes_detected: number | null;
  missing: number;
  outlier_score: number | null;
  nearest: string | null;
  closeness: number | null;
  n_mutations: number | null;
  n_amplifications: number | null;
  n_deletions: number | null;
}

interface Pair {
  cohort: string;
  sample: string;
  other: string;
  closeness: number;
  same_patient: boolean;
}

const CLOSENESS = "Their distance, as a share of that to a third neighbour. Under 0.5 is flagged.";

function SampleLink({ name }: { name: string | null }) {
  const [, setUrl] = useUrlState();
  return (
    name && (
      <Anchor component="button" inherit onClick={() => setUrl({ sample: name })}>
        {name}
      </Anchor>
    )
  );
}

const MEASURES: Column<Sample>[] = [
  { key: "cohort" },
  { key: "flag", render: (row) => row.flag && <Badge color="grape">{row.flag}</Badge> },
  whole("library_size", "Library size"),
  share("missing"),
  { key: "outlier_score", numeric: true, render: (row) => row.outlier_score?.toFixed(1) },
  { key: "nearest", render: (row) => <SampleLink name={row.nearest} /> },
  { key: "closeness", numeric: true, help: CLOSENESS, render: (row) => row.closeness?.toFixed(2) },
];

const DETAILS: Column<Sample>[] = [
  ...MEASURES,
  whole("genes_detected", "Genes detected"),
  whole("n_mutations", "Genes mutated"),
  whole("n_amplifications", "Genes amplified"),
  whole("n_deletions", "Genes deleted"),
];

const NAME = {
  key: "sample",
  render: (row: { sample: string }) => <SampleLink name={row.sample} />,
} as const;

export function Samples({ run }: { run: Run }) {
  return (
    <>
      {Boolean(run.record?.summary.n_near_duplicates) && (
        <Section
          title="Near duplicates"
          about="Two libraries of one tumour, or a mix-up. A model must not train on one and be tested on the other."
        >
          <DataTable<Pair>
            id="duplicates"
            path={tablePath(run, "duplicates")}
            pageSize={10}
            columns={[
              NAME,
              { key: "other", render: (row) => <SampleLink name={row.other} /> },
              { key: "cohort" },
              { key: "same_patient", render: (row) => (row.same_patient ? "Yes" : "No") },
              { key: "closeness", numeric: true, help: CLOSENESS },
            ]}
          />
        </Section>
      )}
      <Section title="Samples" about="The most unusual come first. None was removed.">
        <DataTable<Sample>
          id="samples"
          path={tablePath(run, "samples")}
          pageSize={10}
          defaultSort="-outlier_score"
          columns={[NAME, ...MEASURES]}
        />
      </Section>
    </>
  );
}

interface DrawerProps {
  run: Run;
  sample: string | undefined;
  onClose: () => void;
}

/** What is known of one sample. The page stays usable beside it. */
export function SampleDrawer({ run, sample, onClose }: DrawerProps) {
  const query = { where: [`sample:${sample}`] };
  const opened = Boolean(sample);
  const rows = useRows<Sample>(tablePath(run, "samples"), query, opened).data?.rows ?? [];
  const clinical = useRows<Record<string, string | number | null>>(
    tablePath(run, "clinical"),
    query,
    opened,
  ).data?.rows[0];
  return (
    <Drawer
      opened={opened}
      onClose={onClose}
      title={sample}
      position="right"
      withOverlay={false}
      lockScroll={false}
      closeButtonProps={{ "aria-label": "Close" }}
    >
      <Stack>
        {rows.map((row) => (
          <Facts
            key={row.cohort}
            facts={DETAILS.filter(({ key }) => row[key] !== null).map(({ key, title, render }) => [
              title ?? label(key),
              render ? render(row) : row[key],
            ])}
          />
        ))}
        {Object.keys(clinical ?? {}).length > 1 && <Divider label="Clinical" />}
        <Facts
          facts={Object.entries(clinical ?? {}).filter(
            ([name, value]) => name !== "sample" && value !== null,
          )}
        />
      </Stack>
    </Drawer>
  );
}

function Facts({ facts }: { facts: [string, ReactNode][] }) {
  return (
    <Table layout="fixed" style={{ overflowWrap: "anywhere" }}>
      <Table.Tbody>
        {facts.map(([name, value]) => (
          <Table.Tr key={name}>
            <Table.Td c="dimmed">{name}</Table.Td>
            <Table.Td>{value}</Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
