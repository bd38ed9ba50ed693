import type { Run } from "../../api/client";
import { clipped, linked } from "../../components/columns";
import type { Column } from "../../components/DataTable";
import { detailLink, TextLink } from "../../components/links";
import { plural } from "../../lib/format";
import { DriverLinks } from "../amaretto/columns";

export interface ModuleKey {
  cohort: string;
  module: string;
}

export interface Module extends ModuleKey {
  community: number | null;
  name: string;
  n_genes: number;
  n_edges: number;
  drivers: string | null;
  x: number | null;
  y: number | null;
}

export interface Edge {
  cohort_a: string;
  module_a: string;
  cohort_b: string;
  module_b: string;
  overlap: number;
  q_value: number;
  weight: number;
}

export interface Cluster {
  cluster: number;
  outcome: string;
  name: string | null;
  n_modules: number;
  n_cohorts: number;
  cohorts: string;
  edges_inside: number;
  edges_outside: number;
  drivers: string | null;
}

export interface Program extends ModuleKey {
  community: number | null;
  driver: string;
  weight: number;
  /** Older runs lack it. */
  direction?: string | null;
}

export const describe = ({ cohort, module, name, n_genes }: Module) =>
  `${cohort} ${module}: ${name}, ${plural(n_genes, "gene")}`;

export const idOf = ({ cohort, module }: ModuleKey) => JSON.stringify([cohort, module]);

export const endsOf = (edge: Edge): [ModuleKey, ModuleKey] => [
  { cohort: edge.cohort_a, module: edge.module_a },
  { cohort: edge.cohort_b, module: edge.module_b },
];

export const moduleLink = (run: Run, { cohort, module }: ModuleKey) =>
  ({ ...detailLink(run, "modules", module), search: { cohort } }) as const;

export function ModuleLink({ run, of }: { run: Run; of: ModuleKey }) {
  return (
    <TextLink {...moduleLink(run, of)}>
      {of.cohort} {of.module}
    </TextLink>
  );
}

export const moduleColumn = <Row extends ModuleKey>(run: Run): Column<Row> => ({
  key: "cohort",
  title: "Module",
  render: (row) => <ModuleLink run={run} of={row} />,
});

export const communityColumn = <Row extends { community: number | null }>(run: Run) =>
  linked<Row>(run, "communities", "community", "Community ");

export const driverColumn = <Row extends { driver: string }>(run: Run) =>
  linked<Row>(run, "drivers", "driver");

export const driversColumn = <Row extends { drivers: string | null }>(run: Run): Column<Row> => ({
  key: "drivers",
  title: "Main drivers",
  render: ({ drivers }) => <DriverLinks run={run} list={drivers} most={5} />,
});

export const spreadColumns = [
  { key: "n_modules", title: "Modules", numeric: true },
  { key: "n_cohorts", title: "Cohorts", numeric: true },
] as const;

export const moduleColumns = (run: Run): Column<Module>[] => [
  moduleColumn(run),
  clipped("name", 340),
  { key: "n_genes", title: "Genes", numeric: true },
  { key: "n_edges", title: "Edges", numeric: true },
  driversColumn(run),
];
