import { SimpleGrid } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import type { Run } from "../../api/client";
import { tablePath } from "../../api/queries";
import { linked, pValue } from "../../components/columns";
import { type Column, DataTable } from "../../components/DataTable";
import { Directions } from "../../components/Directions";
import { Figure } from "../../components/Figure";
import { useFunnel } from "../../components/Funnel";
import { Section, Stats } from "../../components/layout";
import { detailLink } from "../../components/links";
import { decimal } from "../../components/numbers";
import { count, label, plural } from "../../lib/format";
import type { TestedGene } from "./genes";

const TABLE = "genes";

export function MethylMixResults({ run }: { run: Run }) {
  const navigate = useNavigate();
  const { funnel, where, filter } = useFunnel(run, TABLE);
  const summary = run.record?.summary ?? {};
  const columns: Column<TestedGene>[] = [
    linked(run, "genes", "gene"),
    { key: "outcome", render: ({ outcome }) => label(outcome) },
    { key: "direction", render: ({ direction }) => <Directions list={direction} /> },
    { key: "n_states", title: "States", numeric: true },
    decimal("r2", "R²"),
    decimal("slope", "Slope"),
    pValue("p_value", "p-value"),
  ];
  const directions = [
    { name: "Hypermethylated", value: count(summary.n_hyper), detail: "Above the normals" },
    { name: "Hypomethylated", value: count(summary.n_hypo), detail: "Below the normals" },
  ];
  return (
    <>
      <Stats
        stats={[
          {
            name: "Tumours",
            value: count(summary.n_tumours),
            detail: `${count(summary.n_paired)} with expression; ${plural(summary.n_normals, "normal")}`,
          },
          {
            name: "Driven by methylation",
            value: count(summary.n_drivers),
            detail: `Of ${plural(summary.n_genes, "gene")}, ${summary.protocol} protocol`,
          },
          ...(summary.n_normals ? directions : []),
        ]}
      />
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Figure
          run={run}
          name="overview"
          height={420}
          title="Methylation-driven genes"
          about="Each point is a gene whose expression falls as its methylation rises. Click one for its states."
          onPick={([gene = ""]) => navigate(detailLink(run, "genes", gene))}
        />
        {funnel}
      </SimpleGrid>
      <Section title="Genes" about="Those with an abnormal state come first.">
        <DataTable
          id={TABLE}
          path={tablePath(run, "tested")}
          query={{ where }}
          columns={columns}
          filters={filter}
        />
      </Section>
    </>
  );
}
