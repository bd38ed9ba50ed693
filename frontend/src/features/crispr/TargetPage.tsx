import { SimpleGrid } from "@mantine/core";
import type { Run } from "../../api/client";
import { tablePath } from "../../api/queries";
import { type Column, DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { Found } from "../../components/Found";
import { GeneButton } from "../../components/GeneButton";
import { Page, Section, type Stat, Stats } from "../../components/layout";
import { RunLink } from "../../components/links";
import { chance, label, percent, plural, significance } from "../../lib/format";
import {
  aurocColumn,
  interval,
  type Measured,
  restsOnOwnTranscript,
  type Target,
  useFeatures,
} from "./targets";

interface Cell {
  cell: string;
  guide: string;
  score: number;
  p_perturbed: number | null;
  call: string | null;
}

const GUIDE_COLUMNS: Column<Measured & { guide: string }>[] = [
  { key: "guide" },
  { key: "n_cells", title: "Cells", numeric: true },
  aurocColumn,
];

const CELL_COLUMNS: Column<Cell>[] = [
  { key: "cell" },
  { key: "guide" },
  { key: "score", numeric: true, render: ({ score }) => score.toFixed(2) },
  {
    key: "p_perturbed",
    title: "Chance perturbed",
    numeric: true,
    render: ({ p_perturbed }) => (p_perturbed === null ? "–" : chance(p_perturbed)),
  },
  { key: "call", render: ({ call }) => (call ? label(call) : "–") },
];

const statsOf = (row: Target): Stat[] => [
  {
    name: "AUROC",
    value: row.auroc.toFixed(3),
    detail: `${interval(row)}; q-value ${significance(row.q_value)}`,
  },
  {
    name: "Without its own transcript",
    value: row.own_measured ? row.auroc_without_own.toFixed(3) : "–",
    detail: row.own_measured
      ? `From ${row.auroc_held_out.toFixed(3)}; q-value ${significance(row.q_value_without_own)}`
      : "It is not among the features",
  },
  {
    name: "Guides agreeing",
    value: row.replicated ? `${row.n_guides_agreeing} of ${row.n_guides}` : "Unreplicated",
    detail: row.replicated ? "Each judged by the others" : "It may be an off-target effect",
  },
  {
    name: "Cells that escaped",
    value: row.share_escaped === null ? "–" : percent(row.share_escaped),
    detail:
      row.share_escaped === null
        ? "Too weak a signature to tell"
        : `Of ${plural(row.n_cells, "cell")}`,
  },
];

function verdictOn(run: Run, row: Target) {
  if (!row.significant) return "No signature was detected.";
  return restsOnOwnTranscript(run, row)
    ? "It is told from the controls, but only by its own transcript."
    : "It leaves a signature.";
}

export function TargetPage({ run, item: target }: { run: Run; item: string }) {
  const { features, choice } = useFeatures(run);
  const query = { where: [`target:${target}`, `features:${features}`] };
  const figure = { run, view: { target, features }, height: 460 };
  return (
    <Found<Target> run={run} table="targets" query={query} what={`knockout of ${target}`}>
      {(row) => (
        <Page
          title={`${target} knockout`}
          back={<RunLink run={run} />}
          about={verdictOn(run, row)}
          actions={
            <>
              {choice}
              <GeneButton name={target} />
            </>
          }
        >
          <Stats stats={statsOf(row)} />
          <SimpleGrid cols={{ base: 1, md: 2 }}>
            <Figure {...figure} name="scores" title="Each cell's score, by guide" />
            <Figure {...figure} name="signature" title="What differs most from the controls" />
          </SimpleGrid>
          <Section title="Guides">
            <DataTable
              id="guides"
              path={tablePath(run, "guides")}
              query={query}
              columns={GUIDE_COLUMNS}
            />
          </Section>
          <Section title="Cells" about="Those most like the controls come first.">
            <DataTable
              id="cells"
              path={tablePath(run, "scores")}
              query={query}
              columns={CELL_COLUMNS}
              defaultSort="score"
              pageSize={10}
            />
          </Section>
        </Page>
      )}
    </Found>
  );
}
