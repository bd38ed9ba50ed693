import { Text } from "@mantine/core";
import type { Run } from "../../api/client";
import { AlterationLabel, type GeneEvent, Verdict } from "../../components/alterations";
import { pValue } from "../../components/columns";
import type { Column } from "../../components/DataTable";
import { TextLink } from "../../components/links";
import { decimal } from "../../components/numbers";
import { count, percent } from "../../lib/format";

/** A row of the events table, or of the regions table. */
export interface ScreenEvent extends GeneEvent {
  region: string;
  cytoband?: string | null;
  n_genes?: number;
  n_samples: number;
  n_altered: number;
  prevalence: number;
  auroc: number;
  auroc_low: number;
  auroc_high: number;
  aupr: number;
  p_value: number;
  q_value: number;
  baseline_auroc: number | null;
  verdict: string;
  detectable: boolean;
}

export const eventLink = (run: Run, gene: string, alteration: string) =>
  ({
    to: "/projects/$projectId/runs/$runId/events/$alteration/$gene",
    params: { projectId: run.project_id, runId: run.id, gene, alteration },
  }) as const;

export const interval = (event: Pick<ScreenEvent, "auroc_low" | "auroc_high">) =>
  `${event.auroc_low.toFixed(2)}–${event.auroc_high.toFixed(2)}`;

/** The columns of a table of events. `place` says where each lies. */
export const eventColumns = (run: Run, ...place: Column<ScreenEvent>[]): Column<ScreenEvent>[] => [
  {
    key: "gene",
    render: ({ gene, alteration }) => (
      <TextLink {...eventLink(run, gene, alteration)} fw={600}>
        {gene}
      </TextLink>
    ),
  },
  { key: "alteration", render: (event) => <AlterationLabel {...event} /> },
  ...place,
  {
    key: "n_altered",
    title: "Altered",
    numeric: true,
    render: (event) => (
      <>
        {count(event.n_altered)}{" "}
        <Text span inherit c="dimmed">
          ({percent(event.prevalence)})
        </Text>
      </>
    ),
  },
  {
    key: "auroc",
    numeric: true,
    help: "How often an altered tumour outscores a wild-type one, with a 95% interval. 0.5 is chance.",
    render: (event) => (
      <>
        <b>{event.auroc.toFixed(3)}</b>{" "}
        <Text span inherit c="dimmed">
          {interval(event)}
        </Text>
      </>
    ),
  },
  decimal(
    "baseline_auroc",
    "Baseline",
    "The AUROC of mutation burden, aneuploidy and the chosen clinical columns, without expression.",
  ),
  decimal("aupr", "AUPR", "Average precision. Chance is the share altered."),
  pValue("q_value", "FDR"),
  { key: "verdict", render: (event) => <Verdict {...event} /> },
];
