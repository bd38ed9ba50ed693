import { SimpleGrid } from "@mantine/core";
import type { Run } from "../../api/client";
import { tablePath } from "../../api/queries";
import { pValue, share } from "../../components/columns";
import { DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { Section, Stats } from "../../components/layout";
import { ButtonLink, formLink } from "../../components/links";
import { decimal } from "../../components/numbers";
import { count, label } from "../../lib/format";

interface Fit {
  sample: string;
  status: string;
  p_value: number | null;
  correlation: number | null;
  rmse: number | null;
  genes_measured: number;
}

export function FractionResults({ run }: { run: Run }) {
  const summary = run.record?.summary ?? {};
  const associate = formLink(run.project_id, "associate", {
    fractions: run.outputs.cell_fractions,
  });
  return (
    <>
      <Stats
        stats={[
          {
            name: "Samples fitted",
            value: `${count(summary.n_fitted)} of ${count(summary.n_samples)}`,
            detail: "The others' fractions are withheld",
          },
          { name: "Cell types", value: count(summary.n_cell_types) },
          {
            name: "Signature genes",
            value: `${count(summary.n_shared_genes)} of ${count(summary.n_signature_genes)}`,
            detail: "Were measured",
          },
          { name: "Read as", value: label(String(summary.units)).replace(/ \(.*/, "") },
        ]}
      />
      <Figure
        run={run}
        name="composition"
        title="Cell types in each sample"
        about="Shares among the signature's cell types, and not of the whole sample."
        actions={
          <ButtonLink {...associate} size="compact-xs" variant="light">
            Test against a gene
          </ButtonLink>
        }
      />
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Figure run={run} name="cell_types" title="Each cell type" />
        <Figure run={run} name="fit" title="Fits, against random mixtures" />
      </SimpleGrid>
      <Section title="Samples">
        <DataTable<Fit>
          id="samples"
          path={tablePath(run, "samples")}
          defaultSort="correlation"
          pageSize={10}
          columns={[
            { key: "sample" },
            { key: "status" },
            pValue("p_value", "p"),
            decimal("correlation", "Correlation"),
            decimal("rmse", "RMSE"),
            share("genes_measured"),
          ]}
        />
      </Section>
    </>
  );
}
