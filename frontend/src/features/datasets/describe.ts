import type { Dataset } from "../../api/client";
import { count, label, moment, plural } from "../../lib/format";

/** A dataset's facts in one line. */
export function describe({ facts, kind }: Dataset): string {
  const phrases: Record<string, (value: string | number) => string> = {
    n_events: (n) => plural(n, "event"),
    n_detectable: (n) => `${count(n)} detectable`,
    n_samples: (n) => plural(n, kind === "cells" ? "cell" : "sample"),
    n_genes: (n) => plural(n, "gene"),
    n_variants: (n) => plural(n, "variant"),
    n_segments: (n) => plural(n, "segment"),
    n_datasets: (n) => `${plural(n, "dataset")} taken from it`,
    n_columns: (n) => plural(n, "column"),
    n_regulators: (n) => plural(n, "regulator"),
    n_edges: (n) => plural(n, "edge"),
    n_modules: (n) => plural(n, "module"),
    n_sets: (n) => plural(n, "set"),
    n_peaks: (n) => plural(n, "peak"),
    n_positions: (n) => plural(n, "position"),
    n_ids: (n) => plural(n, "id"),
    methylation_units: (name) => label(String(name)),
    units: (name) => label(String(name)),
    copy_number_units: (name) => label(String(name)),
    genome: String,
  };
  return Object.entries(phrases)
    .flatMap(([name, phrase]) => (facts[name] === undefined ? [] : phrase(facts[name])))
    .join(" · ");
}

/** What tells apart models or networks that have one name. */
export function provenance(dataset: Dataset): string {
  const { kind, facts, created_at } = dataset;
  const method = facts.algorithm && `${facts.algorithm} on ${facts.features}`;
  return [label(String(kind)), method, describe(dataset), moment(created_at)]
    .filter(Boolean)
    .join(" · ");
}
