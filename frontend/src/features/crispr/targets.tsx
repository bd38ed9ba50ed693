import { Text } from "@mantine/core";
import type { Run } from "../../api/client";
import { useChoice } from "../../components/choice";

export interface Measured {
  n_cells: number;
  auroc: number;
  auroc_low: number;
  auroc_high: number;
}

export interface Target extends Measured {
  target: string;
  q_value: number;
  significant: boolean;
  n_guides: number;
  replicated: boolean;
  n_guides_agreeing: number;
  own_measured: boolean;
  auroc_held_out: number;
  auroc_without_own: number;
  q_value_without_own: number;
  share_escaped: number | null;
}

/** Whether nothing significant is left once the target's own transcript is taken away. */
export const restsOnOwnTranscript = (run: Run, row: Target) =>
  row.own_measured && row.q_value_without_own > Number(run.parameters.fdr);

export const interval = (row: Measured) =>
  `${row.auroc_low.toFixed(2)}–${row.auroc_high.toFixed(2)}`;

export const aurocColumn = {
  key: "auroc",
  title: "AUROC",
  numeric: true,
  render: (row: Measured) => (
    <>
      {row.auroc.toFixed(3)}{" "}
      <Text span size="xs" c="dimmed">
        {interval(row)}
      </Text>
    </>
  ),
} as const;

/** Which kind of features a page is about, and the switch for it if the run has two. */
export function useFeatures(run: Run) {
  const hasViper = run.record?.summary.mean_auroc_viper !== undefined;
  const [features, choice] = useChoice("features", "Features", {
    expression: "Expression",
    ...(hasViper && { viper: "VIPER activity" }),
  });
  return { features, choice };
}
