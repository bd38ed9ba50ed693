import { Anchor, SimpleGrid } from "@mantine/core";
import type { Run } from "../../api/client";
import { tablePath, useRows } from "../../api/queries";
import { pValue } from "../../components/columns";
import { type Column, DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { Section, Stats } from "../../components/layout";
import { decimal, twoPlaces } from "../../components/numbers";
import { count, label } from "../../lib/format";
import { useReveal } from "../../lib/reveal";
import { useUrlState } from "../../lib/url";

interface Test {
  cohort?: string;
  subject: string;
  target: string;
  test: string;
  n: number;
  effect: number;
  ci_low: number | null;
  ci_high: number | null;
  q_value: number;
  levels?: string | null;
  n_cohorts?: number;
  n_significant?: number;
}

const FIGURES: Record<string, string> = {
  pearson: "scatter",
  spearman: "scatter",
  cox: "kaplan_meier",
};

export function AssociationResults({ run }: { run: Run }) {
  const [, setUrl] = useUrlState();
  const { ref, reveal } = useReveal();
  const summary = run.record?.summary ?? {};
  const show = ([subject, target, cohort]: (string | undefined)[]) => {
    setUrl({ subject, target, cohort });
    reveal();
  };
  const columns: Column<Test>[] = [
    { key: "subject" },
    {
      key: "target",
      render: ({ subject, target, cohort }) => (
        <Anchor component="button" inherit onClick={() => show([subject, target, cohort])}>
          {target}
        </Anchor>
      ),
    },
    { key: "test", render: ({ test }) => label(test) },
    { key: "n", title: "Patients", numeric: true },
    decimal("effect", "Effect"),
    {
      key: "ci_low",
      title: "95% interval",
      numeric: true,
      render: (row) =>
        row.ci_low !== null && `${twoPlaces(row.ci_low)} to ${twoPlaces(row.ci_high)}`,
    },
    pValue("q_value", "q"),
  ];
  return (
    <>
      <Stats
        stats={[
          { name: "Cohorts", value: count(summary.n_cohorts) },
          { name: "Patients", value: count(summary.n_patients), detail: "One tumour of each" },
          { name: "Subjects", value: count(summary.n_subjects) },
          {
            name: "Significant",
            value: `${count(summary.n_significant)} of ${count(summary.n_tests)}`,
            detail: "At a false discovery rate of 5%",
          },
        ]}
      />
      <Figure
        run={run}
        name="overview"
        title="The surest associations"
        about="▲ rises with the subject and ▼ falls; ● has no direction. A large one has q below 0.05. Click one to see its patients."
        onPick={show}
      />
      <SimpleGrid ref={ref} cols={{ base: 1, md: 2 }}>
        <ChosenTest run={run} onPick={show} />
      </SimpleGrid>
      {Number(summary.n_cohorts) > 1 && (
        <Section title="Across cohorts" about="The random-effects mean of each test.">
          <DataTable<Test>
            id="pooled"
            path={tablePath(run, "pooled")}
            pageSize={10}
            empty="No test could be pooled."
            columns={[
              ...columns,
              {
                key: "n_significant",
                title: "Holds in",
                numeric: true,
                render: (row) => `${row.n_significant} of ${row.n_cohorts}`,
              },
            ]}
          />
        </Section>
      )}
      <Section title="In each cohort">
        <DataTable<Test>
          id="tests"
          path={tablePath(run, "associations")}
          pageSize={10}
          columns={[{ key: "cohort" }, ...columns]}
        />
      </Section>
    </>
  );
}

/** The surest test that fits the address, in the figure that suits its type. */
function ChosenTest({ run, onPick }: { run: Run; onPick: (ids: string[]) => void }) {
  const [url] = useUrlState();
  const where = ["subject", "target", "cohort"].flatMap((key) =>
    url[key] ? [`${key}:${url[key]}`] : [],
  );
  const chosen = useRows<Test>(tablePath(run, "associations"), { where, limit: 1 }).data?.rows[0];
  if (!chosen) return null;
  const { subject, target, cohort, test } = chosen;
  const view = { subject, target, cohort };
  return (
    <>
      <Figure
        run={run}
        name={FIGURES[test] ?? "box"}
        view={view}
        title={`${subject} and ${target}`}
      />
      <Figure run={run} name="forest" view={view} title="Effect by cohort" onPick={onPick} />
    </>
  );
}
