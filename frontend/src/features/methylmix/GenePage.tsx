import { Group, SimpleGrid } from "@mantine/core";
import type { Run } from "../../api/client";
import { tablePath } from "../../api/queries";
import { share, whole } from "../../components/columns";
import { DataTable } from "../../components/DataTable";
import { Directions } from "../../components/Directions";
import { Figure } from "../../components/Figure";
import { Found } from "../../components/Found";
import { GeneButton } from "../../components/GeneButton";
import { Page, Section, Stats } from "../../components/layout";
import { RunLink } from "../../components/links";
import { decimal } from "../../components/numbers";
import { label, significance } from "../../lib/format";
import type { TestedGene } from "./genes";

export function GenePage({ run, item }: { run: Run; item: string }) {
  return (
    <Found<TestedGene> run={run} table="tested" query={{ gene: item }} what={`test of ${item}`}>
      {(tested) => <GeneDetails run={run} tested={tested} />}
    </Found>
  );
}

function GeneDetails({ run, tested }: { run: Run; tested: TestedGene }) {
  const { gene, n_states, r2, slope, p_value } = tested;
  const figure = { run, view: { gene } };
  const probes = tested.probes.split(",").filter(Boolean);
  return (
    <Page
      title={`${gene} methylation`}
      back={<RunLink run={run} />}
      actions={<GeneButton name={gene} />}
      about={
        <Group gap="sm">
          {label(tested.outcome)}
          <Directions list={tested.direction} />
        </Group>
      }
    >
      <Stats
        stats={[
          { name: "States", value: n_states ?? "–", detail: "Components of the beta mixture" },
          { name: "R²", value: r2?.toFixed(2) ?? "–", detail: "Of expression on methylation" },
          {
            name: "Slope",
            value: slope?.toFixed(2) ?? "–",
            detail: p_value !== null && `p-value ${significance(p_value)}`,
          },
          {
            name: "Probes",
            value: probes.length,
            detail: tested.n_sites > 1 && `The most telling of its ${tested.n_sites} groups`,
          },
        ]}
      />
      {n_states && (
        <>
          <SimpleGrid cols={{ base: 1, md: 2 }}>
            <Figure {...figure} name="mixture" title="Beta values and the fitted mixture" />
            <Figure {...figure} name="expression" title="Expression against methylation" />
          </SimpleGrid>
          <Section title="States" about="Difference is from the normals' mean; 0 is like normal.">
            <DataTable<Record<string, number>>
              id="states"
              path={tablePath(run, "components")}
              query={{ gene }}
              columns={[
                { key: "state" },
                whole("n_samples", "Tumours"),
                share("weight", "Weight"),
                decimal("mean", "Mean beta value"),
                decimal("difference", "Difference"),
              ]}
            />
          </Section>
        </>
      )}
    </Page>
  );
}
