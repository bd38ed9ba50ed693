import { Badge, SimpleGrid, Text } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import type { Run } from "../../api/client";
import { tablePath, useRows } from "../../api/queries";
import { Answer } from "../../components/Answer";
import { useChoice } from "../../components/choice";
import { share, whole } from "../../components/columns";
import { type Column, DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { Section, type Stat, Stats } from "../../components/layout";
import { detailLink, TextLink } from "../../components/links";
import { count, percent, plural, significance } from "../../lib/format";
import { aurocColumn, restsOnOwnTranscript, type Target, useFeatures } from "./targets";

type Summary = Record<string, string | number>;

const fixed = (value: unknown) => Number(value).toFixed(3);

function statsOf(summary: Summary): Stat[] {
  const unit = summary.protocol === "published" ? "splits, which overstates it" : "targets";
  const viper = {
    name: "Mean AUROC, VIPER",
    value: fixed(summary.mean_auroc_viper),
    detail: `Against expression, Wilcoxon p ${significance(Number(summary.wilcoxon_p))} over ${unit}`,
  };
  return [
    { name: "Targets", value: count(summary.n_targets), detail: "With enough cells to test" },
    {
      name: "Cells",
      value: count(summary.n_cells),
      detail: `${plural(summary.n_controls, "control")}; ${count(summary.n_left_out)} more left out`,
    },
    {
      name: "Mean AUROC, expression",
      value: fixed(summary.mean_auroc_expression),
      detail: `${plural(summary.n_genes, "gene")}, ${summary.protocol} protocol`,
    },
    ...(summary.n_scored ? [viper] : []),
  ];
}

const columnsOf = (run: Run, features: string): Column<Target>[] => [
  {
    key: "target",
    render: ({ target }) => (
      <TextLink {...detailLink(run, "targets", target)} search={{ features }}>
        {target}
      </TextLink>
    ),
  },
  whole("n_cells", "Cells"),
  aurocColumn,
  {
    key: "q_value",
    title: "q-value",
    numeric: true,
    render: ({ q_value, significant }) => (
      <Text span inherit fw={significant ? 600 : undefined} c={significant ? undefined : "dimmed"}>
        {significance(q_value)}
      </Text>
    ),
  },
  {
    key: "n_guides_agreeing",
    title: "Guides agreeing",
    help: "Guides whose cells are told from the controls by what the other guides taught.",
    numeric: true,
    render: ({ replicated, n_guides, n_guides_agreeing }) =>
      replicated ? (
        `${n_guides_agreeing} of ${n_guides}`
      ) : (
        <Badge color="orange" variant="light">
          Unreplicated
        </Badge>
      ),
  },
  {
    key: "auroc_without_own",
    title: "Without own transcript",
    help: "A dash if the transcript is not among the features.",
    numeric: true,
    render: (row) => (row.own_measured ? fixed(row.auroc_without_own) : "–"),
  },
  share(
    "share_escaped",
    "Escaped",
    "Cells that look like controls. Given only where the others stand apart.",
  ),
];

export function CrisprResults({ run }: { run: Run }) {
  const navigate = useNavigate();
  const { features, choice } = useFeatures(run);
  const summary = run.record?.summary ?? {};
  const open = ([target = ""]: string[]) => navigate(detailLink(run, "targets", target));
  const bars = summary.protocol === "published" ? "SDs over the splits" : "95% intervals";
  return (
    <>
      <Signatures run={run} features={features} />
      <Stats stats={statsOf(summary)} />
      <Figure
        run={run}
        name="targets"
        height={400}
        title="How well each knockout is told from the controls"
        about={`Pale bars are not significant, and hatched ones are unreplicated. Whiskers are ${bars}, and lines are means. Click a bar for its target.`}
        onPick={open}
      />
      <Section title="Targets" actions={choice}>
        <DataTable
          id="targets"
          path={tablePath(run, "targets")}
          query={{ where: [`features:${features}`] }}
          columns={columnsOf(run, features)}
          defaultSort="-auroc"
        />
      </Section>
      <Embedding run={run} summary={summary} />
      <SimpleGrid cols={{ base: 1, md: summary.n_scored ? 2 : 1 }}>
        <Figure
          run={run}
          name="own_transcript"
          title="With and without the target's own transcript"
          about="Under the diagonal, a knockout is seen through its own transcript, not through its effects."
          onPick={open}
        />
        {Boolean(summary.n_scored) && (
          <Figure
            run={run}
            name="coverage"
            title="How much of the network is covered"
            about={`The cells express the targets of ${percent(Number(summary.coverage))} of its edges; ${count(summary.n_scored)} of ${plural(summary.n_regulators, "regulator")} were scored.`}
          />
        )}
      </SimpleGrid>
    </>
  );
}

function Signatures({ run, features }: { run: Run; features: string }) {
  const query = { where: [`features:${features}`, "significant:true"], sort: "-auroc" };
  const rows = useRows<Target>(tablePath(run, "targets"), query).data?.rows;
  if (!rows) return null;
  const names = (isOwn: boolean) =>
    rows.filter((row) => restsOnOwnTranscript(run, row) === isOwn).map(({ target }) => target);
  const inWhat = features === "viper" ? "VIPER activity" : "expression";
  return (
    <Answer
      run={run}
      title={`A signature in ${inWhat}: ${count(rows.length)} of ${plural(run.record?.summary.n_targets, "knockout")}`}
      about={`At a false discovery rate of ${percent(Number(run.parameters.fdr))}, the clearest first.`}
      section="targets"
      lists={{
        "Seen in other genes": names(false),
        "Seen only in the target's own transcript": names(true),
      }}
    />
  );
}

function Embedding({ run, summary }: { run: Run; summary: Summary }) {
  const { cycle_share_before: before, cycle_share_after: after } = summary;
  const hasCycle = before !== undefined;
  const [colour, choice] = useChoice("colour", "Colour", {
    ...(hasCycle && { phase: "Phase" }),
    n_counts: "UMIs",
    ...(Boolean(run.parameters.batch_column) && { batch: "Batch" }),
    target: "Target",
  });
  const cycle = hasCycle
    ? ` Phase explains ${percent(Number(before))} of the leading components before, and ${percent(Number(after))} after.`
    : "";
  return (
    <Figure
      run={run}
      name="embedding"
      view={{ colour }}
      height={440}
      title="Cells before and after the regression"
      about={`A t-SNE of up to 1,500 cells. Regressed out: ${summary.regressed_out}.${cycle}`}
      actions={choice}
    />
  );
}
