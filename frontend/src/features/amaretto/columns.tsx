import { Group, Text } from "@mantine/core";
import type { Run } from "../../api/client";
import { clipped, linked, pValue, share } from "../../components/columns";
import type { Column } from "../../components/DataTable";
import { Directions } from "../../components/Directions";
import { detailLink, TextLink } from "../../components/links";
import { decimal } from "../../components/numbers";
import { label } from "../../lib/format";

interface Evidence {
  evidence: string;
  direction: string | null;
  stability: number | null;
}

export interface Module {
  module: number;
  name: string;
  r2_train: number | null;
  r2_test: number | null;
  mse_test: number | null;
  n_genes: number;
  n_drivers: number;
  activators: string | null;
  repressors: string | null;
}

export interface Driver extends Evidence {
  gene: string;
  r2: number | null;
  n_modules: number;
  n_targets: number;
  neighbours: string | null;
}

export interface Link extends Evidence {
  module: number;
  driver: string;
  weight: number;
}

interface Candidate {
  gene: string;
  evidence: string;
  outcome: string;
  slope: number | null;
  p_value: number | null;
  r2: number | null;
}

/** Where a click on a figure's point leads. */
export const pickedLink = (run: Run, [group, id = ""]: string[]) =>
  group === "Module"
    ? detailLink(run, "modules", id)
    : detailLink(run, "drivers", id.replace(/^gene:/, ""));

export function DriverLinks({ run, list, most }: { run: Run; list: string | null; most: number }) {
  const genes = list?.split(",") ?? [];
  return (
    <Group gap={8} wrap={most < genes.length ? "nowrap" : undefined}>
      {genes.slice(0, most).map((gene) => (
        <TextLink key={gene} {...detailLink(run, "drivers", gene)}>
          {gene}
        </TextLink>
      ))}
      {genes.length > most && (
        <Text span inherit c="dimmed">
          +{genes.length - most}
        </Text>
      )}
    </Group>
  );
}

export const moduleColumn = <Row extends { module: number }>(run: Run) =>
  linked<Row>(run, "modules", "module", "Module ");

export const weightColumn = {
  key: "weight",
  numeric: true,
  render: ({ weight }: { weight: number }) =>
    `${weight > 0 ? "Activates" : "Represses"} ${weight.toFixed(3)}`,
} as const;

export const directionColumn = {
  key: "direction",
  title: "Altered by",
  render: (row: { direction?: string | null }) => <Directions list={row.direction ?? null} />,
} as const;

const evidenceColumn = {
  key: "evidence",
  render: ({ evidence }: { evidence: string }) => label(evidence),
} as const;

const stabilityColumns = <Row extends Evidence>(run: Run) =>
  run.parameters.bootstraps
    ? [share<Row>("stability", "Stability", "The share of bootstraps that chose the driver again")]
    : [];

export const moduleColumns = (run: Run): Column<Module>[] => [
  moduleColumn(run),
  clipped("name", 240),
  { key: "n_genes", title: "Genes", numeric: true },
  decimal("r2_test", "Held-out R²", "In patients that took no part in fitting"),
  decimal("r2_train", "Training R²"),
  { key: "activators", render: (row) => <DriverLinks run={run} list={row.activators} most={4} /> },
  { key: "repressors", render: (row) => <DriverLinks run={run} list={row.repressors} most={3} /> },
];

export const driverColumns = (run: Run): Column<Driver>[] => [
  linked(run, "drivers", "gene"),
  evidenceColumn,
  directionColumn,
  ...stabilityColumns<Driver>(run),
  decimal("r2", "R²", "Of its expression on its own DNA"),
  { key: "n_modules", title: "Modules", numeric: true },
  { key: "n_targets", title: "Targets", numeric: true },
  {
    key: "neighbours",
    help: "Candidates with nearly the same copy number",
    render: (row) => <DriverLinks run={run} list={row.neighbours} most={3} />,
  },
];

export const linkColumns = (run: Run, of: "module" | "driver"): Column<Link>[] => [
  of === "module" ? linked(run, "drivers", "driver") : moduleColumn(run),
  weightColumn,
  ...(of === "module" ? [evidenceColumn, directionColumn] : []),
  ...stabilityColumns<Link>(run),
];

export const candidateColumns: Column<Candidate>[] = [
  { key: "gene" },
  evidenceColumn,
  { key: "outcome", render: ({ outcome }) => label(outcome) },
  decimal("slope", "Slope"),
  pValue("p_value", "p-value"),
  decimal("r2", "R²"),
];
