import { Anchor, Badge, SimpleGrid } from "@mantine/core";
import type { Run } from "../../api/client";
import { tablePath } from "../../api/queries";
import { GeneList } from "../../components/alterations";
import { pValue } from "../../components/columns";
import { DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { Section, Stats } from "../../components/layout";
import { decimal } from "../../components/numbers";
import { count } from "../../lib/format";
import { useReveal } from "../../lib/reveal";
import { useUrlState } from "../../lib/url";

interface Test {
  experiment: string;
  set: string;
  n_measured: number;
  nes: number | null;
  q_value: number | null;
  expected: string | null;
  verdict: string | null;
  leading_edge: string;
}

const VERDICTS: Record<string, string> = { "as expected": "teal", opposite: "red" };

export function GseaResults({ run }: { run: Run }) {
  const [url, setUrl] = useUrlState();
  const summary = run.record?.summary ?? {};
  const { ref, reveal } = useReveal();
  const show = ([experiment, set]: string[]) => {
    setUrl({ experiment, set });
    reveal();
  };
  const directions = [
    {
      name: "As expected",
      value: `${count(summary.n_as_expected)} of ${count(summary.n_driver_modules)}`,
      detail: "An activator's module fell, or a repressor's rose",
    },
    { name: "Opposite", value: count(summary.n_opposite), detail: "Clearly moved the other way" },
  ];
  return (
    <>
      <Stats
        stats={[
          {
            name: "Experiments used",
            value: `${count(summary.n_used)} of ${count(summary.n_experiments)}`,
          },
          {
            name: "Enriched",
            value: `${count(summary.n_enriched)} of ${count(summary.n_tests)}`,
            detail: "At a false discovery rate of 25%",
          },
          ...(summary.n_driver_modules ? directions : []),
        ]}
      />
      <Figure
        run={run}
        name="overview"
        title="Enrichment in each experiment"
        about="A triangle points the way that the set moved, and a large one has q below 0.25. Click one for its running sum."
        onPick={show}
      />
      <SimpleGrid ref={ref} cols={{ base: 1, lg: 2 }}>
        <Figure
          run={run}
          name="running_sum"
          view={{ experiment: url.experiment, set: url.set }}
          title="Running sum"
          about="Each tick is a gene of the set. The coloured ones are its leading edge."
        />
        <Section title="Experiments">
          <DataTable<Record<string, unknown>>
            id="experiments"
            path={tablePath(run, "experiments")}
            pageSize={10}
            columns={[
              { key: "experiment" },
              { key: "target" },
              decimal("target_score", "Its score"),
              { key: "status" },
            ]}
          />
        </Section>
      </SimpleGrid>
      <Section title="Tests">
        <DataTable<Test>
          id="tests"
          path={tablePath(run, "enrichment")}
          pageSize={10}
          columns={[
            {
              key: "set",
              render: ({ experiment, set }) => (
                <Anchor component="button" inherit onClick={() => show([experiment, set])}>
                  {set}
                </Anchor>
              ),
            },
            { key: "experiment" },
            { key: "n_measured", title: "Genes", numeric: true },
            decimal("nes", "NES"),
            pValue("q_value", "q"),
            { key: "expected" },
            {
              key: "verdict",
              render: ({ verdict }) =>
                verdict && <Badge color={VERDICTS[verdict] ?? "gray"}>{verdict}</Badge>,
            },
            { key: "leading_edge", render: (test) => <GeneList genes={test.leading_edge} /> },
          ]}
        />
      </Section>
    </>
  );
}
