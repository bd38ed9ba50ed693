import type { Run } from "../../api/client";
import { tablePath } from "../../api/queries";
import { clipped, exactPValue } from "../../components/columns";
import { type Column, DataTable } from "../../components/DataTable";
import { Section } from "../../components/layout";

interface Hit {
  cohort: string;
  module: string;
  community: number;
  set: string;
  collection: string;
  overlap: number;
  set_size: number | null;
  fold: number | null;
  p_value: number;
  q_value: number | null;
  n_modules: number;
  genes: string | null;
}

export const setColumns: Column<Hit>[] = [
  clipped("set", 400, "Gene set"),
  {
    key: "overlap",
    help: "Of the set's genes that were analysed",
    numeric: true,
    render: ({ overlap, set_size }) => (set_size ? `${overlap} of ${set_size}` : overlap),
  },
  { key: "fold", help: "Over chance", numeric: true, render: ({ fold }) => fold?.toFixed(1) },
  exactPValue("p_value", "p-value"),
  exactPValue("q_value", "FDR"),
  clipped("genes", 200),
];

export const singlyColumn: Column<Hit> = {
  key: "n_modules",
  title: "Modules",
  help: "Those of the community that are enriched singly",
  numeric: true,
};

interface Props {
  run: Run;
  table?: string;
  title?: string;
  about?: string;
  where?: string[];
  columns?: Column<Hit>[];
}

/** The gene sets of any result that has a table of them. */
export function GeneSets({ run, table = "enrichment", title, about, where, columns }: Props) {
  return (
    <Section title={title ?? "Gene sets"} about={about}>
      <DataTable
        id={table}
        path={tablePath(run, table)}
        query={{ where }}
        columns={columns ?? setColumns}
        empty="No set is enriched."
        pageSize={10}
      />
    </Section>
  );
}
