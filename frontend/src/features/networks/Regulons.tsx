import { SimpleGrid } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import type { Run } from "../../api/client";
import { tablePath } from "../../api/queries";
import { linked, share, whole } from "../../components/columns";
import { DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { GeneButton } from "../../components/GeneButton";
import { Page, Section, Stats } from "../../components/layout";
import { detailLink, RunLink } from "../../components/links";
import { decimal } from "../../components/numbers";
import { Empty } from "../../components/states";
import { count, plural } from "../../lib/format";

type Row = Record<string, unknown>;

/** A network that ARACNe inferred, or one that was imported. */
export function NetworkResults({ run }: { run: Run }) {
  const summary = run.record?.summary ?? {};
  const isInferred = run.kind === "aracne";
  const steps = isInferred && (
    <Figure
      run={run}
      name="steps"
      height={260}
      title="Edges left after each step"
      about="Point at a bar for its rule. The middle two are means over the resamples."
    />
  );
  if (!summary.n_edges) {
    return (
      <>
        <Empty title="The network is empty">{run.record?.notices[0]}</Empty>
        {steps}
      </>
    );
  }
  const inferred = (detail: string) => isInferred && detail;
  return (
    <>
      <Stats
        stats={[
          {
            name: "Regulators",
            value: count(summary.n_regulators),
            detail: inferred(`of ${count(summary.n_regulators_tested)} tested`),
          },
          {
            name: "Targets",
            value: count(summary.n_targets),
            detail: inferred(`of ${plural(summary.n_genes, "expressed gene")}`),
          },
          {
            name: "Edges",
            value: count(summary.n_edges),
            detail: inferred(`from ${plural(summary.n_samples, "sample")}`),
          },
        ]}
      />
      <Section title="Regulons" about="Open a regulator for its targets.">
        <DataTable<Row>
          id="regulons"
          path={tablePath(run, "regulons")}
          pageSize={12}
          columns={[
            linked(run, "regulons", "regulator"),
            whole("n_targets", "Targets"),
            whole("n_activated", "Activated"),
            whole("n_repressed", "Repressed"),
            { key: "top_targets", title: "Strongest targets" },
          ]}
        />
      </Section>
      <SimpleGrid cols={{ base: 1, md: isInferred ? 2 : 1 }}>
        {steps}
        <Figure run={run} name="sizes" height={260} title="Targets per regulator" />
      </SimpleGrid>
      <Section title="Edges" about="Search for a gene to see what regulates it.">
        <Edges run={run} />
      </Section>
    </>
  );
}

export function RegulonPage({ run, item: regulator }: { run: Run; item: string }) {
  const navigate = useNavigate();
  return (
    <Page title={regulator} back={<RunLink run={run} />} actions={<GeneButton name={regulator} />}>
      <Figure
        run={run}
        name="regulon"
        view={{ regulator }}
        height={560}
        title="Its strongest targets"
        about="With the other regulators that share most of them. Click a regulator to go to it."
        onPick={([group, gene = ""]) =>
          group === "Regulator" && navigate(detailLink(run, "regulons", gene))
        }
      />
      <Section title="All its targets">
        <Edges run={run} regulator={regulator} />
      </Section>
    </Page>
  );
}

function Edges({ run, regulator }: { run: Run; regulator?: string }) {
  return (
    <DataTable<Row>
      id="edges"
      path={tablePath(run, "network")}
      query={{ where: regulator && `regulator:${regulator}` }}
      pageSize={10}
      columns={[
        ...(regulator ? [] : [linked<Row>(run, "regulons", "regulator")]),
        { key: "target" },
        decimal("mi", "Mutual information"),
        decimal("mode", "Mode", "From -1 (repressed) to 1 (activated)"),
        decimal("weight", "Weight", "The confidence in the edge, within its regulon"),
        ...(run.kind === "aracne"
          ? [share<Row>("support", "Support", "The share of resamples that found it")]
          : []),
      ]}
    />
  );
}
