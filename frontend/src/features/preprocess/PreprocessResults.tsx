import { SimpleGrid } from "@mantine/core";
import { apiUrl, type Run } from "../../api/client";
import { tablePath } from "../../api/queries";
import { share } from "../../components/columns";
import { DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { Section, type Stat, Stats } from "../../components/layout";
import { ButtonLink, DownloadLink, formLink } from "../../components/links";
import { count, plural } from "../../lib/format";

const NORMALISATIONS: Record<string, string> = {
  vst: "VST",
  log: "Log2",
  quantile: "Quantile",
  none: "None",
};

interface Overlap {
  column: string;
  overlap: number;
  by_chance: number;
  protected: boolean;
}

const finePercent = (value: unknown) => `${(100 * Number(value)).toFixed(1)}%`;

export function PreprocessResults({ run }: { run: Run }) {
  const summary = run.record?.summary ?? {};
  const { expression, transform } = run.outputs;
  const hasBatches = "n_batches" in summary;
  const stats: Stat[] = [
    {
      name: "Samples",
      value: count(summary.n_samples),
      detail: `${count(summary.n_samples_left_out)} left out`,
    },
    {
      name: "Genes",
      value: count(summary.n_genes),
      detail: `${count(summary.n_genes_left_out)} left out`,
    },
    {
      name: "Normalisation",
      value: NORMALISATIONS[String(summary.normalisation)],
      detail: `${plural(summary.n_imputed, "gap")} filled${transform ? "" : "; by a saved transform"}`,
    },
  ];
  if (hasBatches) {
    const shares = [summary.median_batch_share, summary.median_batch_share_after];
    stats.push({
      name: "Median variance due to batch",
      value: shares
        .filter((value) => value !== undefined)
        .map(finePercent)
        .join(" → "),
      detail: `${plural(summary.n_batch_genes, "gene")} differed between ${summary.n_batches} batches (q < 0.05)`,
    });
  }
  return (
    <>
      <Stats stats={stats} />
      <Section
        title="The result"
        about={`The preprocessed expression is now among the project's datasets${transform ? ", with a transform that treats a new sample in the same way" : ""}.`}
        actions={
          <>
            <ButtonLink size="xs" {...formLink(run.project_id, "overview", { expression })}>
              Make an overview
            </ButtonLink>
            {transform && (
              <ButtonLink
                size="xs"
                variant="default"
                {...formLink(run.project_id, "preprocess", { transform })}
              >
                Apply to new samples
              </ButtonLink>
            )}
            <DownloadLink href={apiUrl(tablePath(run, "matrix"), { format: "tsv" })}>
              Matrix (TSV)
            </DownloadLink>
          </>
        }
      >
        {null}
      </Section>
      <Figure
        run={run}
        name="distributions"
        height={300}
        title="Each sample's values"
        about="Samples are in the order of their medians as given. Normalising should level them."
      />
      <Figure
        run={run}
        name="components"
        title="Principal components"
        about={`Each point is a sample, placed by the 1,000 most variable genes${hasBatches ? " and coloured by batch" : ""}.`}
      />
      <SimpleGrid cols={{ base: 1, md: hasBatches ? 2 : 1 }}>
        <Figure
          run={run}
          name="spread"
          height={300}
          title="Spread against level"
          about="The flatter the line, the less a gene's variance depends on its mean."
        />
        {hasBatches && (
          <Figure
            run={run}
            name="batch_effect"
            height={300}
            title="Variance explained by batch"
            about="From each gene's analysis of variance, after the protected columns."
          />
        )}
      </SimpleGrid>
      {hasBatches && (
        <Section
          title="What else goes with batch"
          about="ComBat takes away part of anything that goes with batch, unless it is protected."
        >
          <DataTable<Overlap>
            id="confounding"
            path={tablePath(run, "confounding")}
            pageSize={8}
            empty="There are no other clinical columns to compare."
            columns={[
              { key: "column" },
              share("overlap"),
              share("by_chance"),
              { key: "protected", render: (row) => (row.protected ? "Yes" : "No") },
            ]}
          />
        </Section>
      )}
    </>
  );
}
