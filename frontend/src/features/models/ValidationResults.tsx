import { SimpleGrid, Text } from "@mantine/core";
import type { Run } from "../../api/client";
import { tablePath } from "../../api/queries";
import { AlterationLabel, useEventFilters, Verdict } from "../../components/alterations";
import { share } from "../../components/columns";
import { type Column, DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { Section, Stats } from "../../components/layout";
import { count, plural } from "../../lib/format";
import { Discordance } from "../screen/Discordance";
import { interval, type ScreenEvent } from "../screen/events";

type Row = ScreenEvent & { screen_auroc: number; sensitivity: number; specificity: number };
type Summary = Record<string, string | number>;

export const threePlaces = (value: unknown) =>
  value === undefined ? "–" : Number(value).toFixed(3);

export const overlap = ({ n_training_patients, overlap }: Summary) =>
  n_training_patients
    ? `${plural(n_training_patients, "training patient")} ${overlap === "keep" ? "kept" : "left out"}`
    : "None was in the training cohort";

/** For a model's events, and for those of a validation. */
export const EVENT_COLUMNS: Column<Row>[] = [
  { key: "gene", render: (row) => <b>{row.gene}</b> },
  { key: "alteration", render: (row) => <AlterationLabel {...row} /> },
  {
    key: "n_altered",
    title: "Altered",
    numeric: true,
    render: (row) => `${count(row.n_altered)} of ${count(row.n_samples)}`,
  },
  {
    key: "auroc",
    numeric: true,
    render: (row) => (
      <>
        <b>{threePlaces(row.auroc)}</b>{" "}
        <Text span inherit c="dimmed">
          {interval(row)}
        </Text>
      </>
    ),
  },
  { key: "verdict", title: "The screen's verdict", render: (row) => <Verdict {...row} /> },
];

export function ValidationResults({ run }: { run: Run }) {
  const summary = run.record?.summary ?? {};
  const { byType, typeControl } = useEventFilters("events");
  return (
    <>
      <Stats
        stats={[
          { name: "Patients", value: count(summary.n_patients), detail: overlap(summary) },
          {
            name: "Mean AUROC of detectable events",
            value: threePlaces(summary.mean_auroc),
            detail: `The screen said ${threePlaces(summary.mean_screen_auroc)}`,
          },
          {
            name: "Calibration error",
            value: threePlaces(summary.calibration_error),
            detail: "How far a probability is from the truth, on average",
          },
          {
            name: "Patients without calls",
            value: count(summary.n_patients_without_calls),
            detail: plural(summary.n_likely_swaps, "likely swapped sample"),
          },
        ]}
      />
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Figure run={run} name="aurocs" title="New patients against cross-validation" />
        <Figure run={run} name="reliability" title="Reliability" />
      </SimpleGrid>
      <Discordance run={run} />
      <Section title="Events">
        <DataTable<Row>
          id="events"
          path={tablePath(run, "events")}
          query={{ where: byType }}
          filters={typeControl}
          pageSize={10}
          columns={[
            ...EVENT_COLUMNS,
            { key: "screen_auroc", title: "Its AUROC", numeric: true },
            share("sensitivity"),
            share("specificity"),
          ]}
        />
      </Section>
    </>
  );
}
