import type { Run } from "../../api/client";
import { tablePath } from "../../api/queries";
import { pValue } from "../../components/columns";
import { DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { Section } from "../../components/layout";
import { plural } from "../../lib/format";

interface Row {
  algorithm: string;
  mean_auroc: number;
  median_auroc: number;
  mean_rank: number;
  q_value: number | null;
}

export function ComparisonResults({ run }: { run: Run }) {
  const summary = run.record?.summary ?? {};
  return (
    <>
      <Figure
        run={run}
        name="violins"
        height={420}
        title="AUROC by algorithm"
        about={`Each point is one of ${plural(summary.n_events, "event")}, and every algorithm had the same folds. The mean is under each name.`}
      />
      <Figure
        run={run}
        name="differences"
        height={120 + 32 * Number(summary.n_algorithms)}
        title="Paired differences"
        about="How much higher the row's AUROC is than the column's. A star marks a Wilcoxon test over events that passes a false discovery rate of 5%."
      />
      <Section title="Ranking">
        <DataTable<Row>
          id="algorithms"
          path={tablePath(run, "algorithms")}
          columns={[
            { key: "algorithm", render: (row) => <b>{row.algorithm}</b> },
            { key: "mean_auroc", title: "Mean AUROC", numeric: true },
            { key: "median_auroc", title: "Median", numeric: true },
            { key: "mean_rank", numeric: true },
            pValue("q_value", `FDR against ${summary.best_algorithm}`),
          ]}
        />
      </Section>
    </>
  );
}
