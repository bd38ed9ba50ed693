import { Group, Text } from "@mantine/core";
import type { Query, Run } from "../../api/client";
import { AlterationLabel } from "../../components/alterations";
import { exactly } from "../../components/columns";
import { Figure } from "../../components/Figure";
import { Found } from "../../components/Found";
import { GeneButton } from "../../components/GeneButton";
import { Page, Section, Stats } from "../../components/layout";
import { detailLink, RunLink, TextLink } from "../../components/links";
import { percent, plural } from "../../lib/format";
import { GENE_SHARES, type Gene, type Peak, place, width } from "./columns";

interface Props {
  run: Run;
  item: string;
}

export function PeakPage({ run, item }: Props) {
  return (
    <Found<Peak> run={run} what={`peak ${item}`} table="peaks" query={{ where: `peak:${item}` }}>
      {(peak) => (
        <Page
          title={peak.peak}
          back={<RunLink run={run} />}
          about={
            <Group gap="sm">
              <AlterationLabel alteration={peak.alteration} />
              {place(peak)}
            </Group>
          }
        >
          <Stats
            stats={[
              {
                name: "q-value",
                value: exactly(peak.q_value),
                detail: `${exactly(peak.residual_q_value)} without what belongs to other peaks`,
              },
              { name: "G-score", value: peak.g_score.toFixed(2), detail: "Frequency × amplitude" },
              {
                name: "Tumours altered",
                value: percent(peak.frequency),
                detail: `${percent(peak.high_frequency)} by more than any of their arms`,
              },
              { name: "Wide peak", value: width(peak), detail: plural(peak.n_genes, "gene") },
            ]}
          />
          <Locus run={run} view={{ peak: peak.peak }} marked="the wide peak" />
          <PeakGenes run={run} peak={peak} />
        </Page>
      )}
    </Found>
  );
}

export function GenePage({ run, item }: Props) {
  return (
    <Found<Gene> run={run} what={`gene ${item}`} table="genes" query={{ gene: item }}>
      {(gene) => (
        <Page
          title={gene.gene}
          back={<RunLink run={run} />}
          actions={<GeneButton name={gene.gene} />}
          about={`${gene.cytoband} · ${place(gene)}`}
        >
          <Stats
            stats={GENE_SHARES.map(({ key, title, help }) => ({
              name: title,
              value: percent(gene[key]),
              detail: help,
            }))}
          />
          <Locus run={run} view={{ gene: gene.gene }} marked="the gene" />
        </Page>
      )}
    </Found>
  );
}

function Locus({ run, view, marked }: { run: Run; view: Query; marked: string }) {
  return (
    <Figure
      run={run}
      name="locus"
      view={view}
      height={640}
      title="Scores, genes and tumours"
      about={`Dotted lines mark ${marked}. Known drivers are in bold, and tumours are sorted by their copy number there.`}
    />
  );
}

function PeakGenes({ run, peak }: { run: Run; peak: Peak }) {
  const drivers = peak.drivers?.split(",") ?? [];
  const others = peak.genes.split(",").filter((gene) => gene && !drivers.includes(gene));
  return (
    <Section
      title={peak.n_genes ? "Genes in the wide peak" : "Nearest gene"}
      about={
        peak.n_genes
          ? "Known drivers first, and the rest in their order along the chromosome."
          : "No gene lies in the wide peak, so its target may be a regulatory element."
      }
    >
      <Group gap="4px 14px">
        {[...drivers, ...others].map((gene) => (
          <Text key={gene} size="sm" fw={drivers.includes(gene) ? 700 : undefined}>
            <TextLink {...detailLink(run, "genes", gene)}>{gene}</TextLink>
          </Text>
        ))}
      </Group>
    </Section>
  );
}
