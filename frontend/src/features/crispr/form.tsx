import { Badge, MultiSelect, Table, TagsInput, Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { apiUrl, fetchJson, problemOf, type Query, type Schemas } from "../../api/client";
import { Section } from "../../components/layout";
import { captions, type FieldProps, SchemaField } from "../../components/SchemaField";
import { count, plural } from "../../lib/format";
import type { Draft } from "../runs/designs";

const OF_LABELS = ["target_column", "guide_column", "min_guide_umis", "min_guide_share"];
const OF_BATCHES = [...OF_LABELS, "batch_column", "control", "ignore", "where"];
const MIN_CELLS = 10;
const MOST_LISTED = 100;

/** What Seurat, scPerturb, Cell Ranger and published screens call these columns, the surest first. */
const USUAL_COLUMNS = {
  target_column: ["target", "target_gene", "gene_target", "perturbation", "gene"],
  guide_column: ["guide", "guide_id", "sgrna", "grna", "guide_identity", "feature_call"],
  batch_column: ["batch", "replicate", "lane", "gem_group", "donor"],
};
const USUAL_CONTROL = /^(non[-_ ]?target(ing)?|ntc?|control|ctrl|scrambled?)$/i;

/** Fills a field that the user has not touched. Clearing it counts as a touch. */
function useSuggestion({ value, onChange }: FieldProps, suggestion: unknown) {
  useEffect(() => {
    if (value === undefined && suggestion) onChange(suggestion);
  });
}

const columnField = (usual: string[]) => (props: FieldProps) => {
  const columns = Object.keys(props.clinical ?? {});
  const found = usual.flatMap((name) => columns.filter((each) => each.toLowerCase() === name));
  useSuggestion(props, found[0]);
  return <SchemaField {...props} />;
};

export const COLUMN_FIELDS = Object.fromEntries(
  Object.entries(USUAL_COLUMNS).map(([key, usual]) => [key, columnField(usual)]),
);

/** How the run would label the cells, given these of its parameters. */
function useLabels({ inputs: { cells = [], clinical = [] }, parameters }: Draft, names: string[]) {
  const url = apiUrl("/cell-labels", {
    ...(Object.fromEntries(names.map((name) => [name, parameters[name] ?? undefined])) as Query),
    cells: cells[0]?.id,
    clinical: clinical.map(({ id }) => id),
  });
  return useQuery({
    queryKey: ["cell-labels", url],
    queryFn: ({ signal }) => fetchJson<Schemas["CellLabels"]>(url, signal),
    enabled:
      cells.length > 0 && [...cells, ...clinical].every(({ state }) => state === "succeeded"),
    placeholderData: keepPreviousData,
    retry: false,
  });
}

/** What both lists of labels share. */
function useLabelList({ schema, value, onChange, draft }: FieldProps & { draft: Draft }) {
  const sizes = new Map(useLabels(draft, OF_LABELS).data?.targets as [string, number][]);
  return {
    ...captions(schema),
    data: [...sizes.keys()],
    limit: MOST_LISTED,
    value: [value ?? schema.default ?? []].flat().map(String),
    onChange,
    renderOption: ({ option }: { option: { value: string } }) => (
      <span>
        {option.value}{" "}
        <Text span size="xs" c="dimmed">
          {plural(sizes.get(option.value), "cell")}
        </Text>
      </span>
    ),
  };
}

export function ControlField(props: FieldProps & { draft: Draft }) {
  const list = useLabelList(props);
  const controls = list.data.filter((name) => USUAL_CONTROL.test(name));
  useSuggestion(props, controls.length && controls);
  const hint = list.data.length ? "Choose a label" : "Needs the target column";
  return <MultiSelect {...list} searchable placeholder={list.value.length ? undefined : hint} />;
}

export function IgnoreField(props: FieldProps & { draft: Draft }) {
  return <TagsInput {...useLabelList(props)} />;
}

/** Shown once a control is chosen, so that a thin batch is seen before the run. */
export function ControlsByBatch({ draft }: { draft: Draft }) {
  const { data, error } = useLabels(draft, OF_BATCHES);
  const { control = [], batch_column, min_cells = MIN_CELLS } = draft.parameters;
  if (![control].flat().length || !(data || error)) return null;
  const statuses = Object.entries(data?.statuses ?? {}).map(([why, n]) => `${why}: ${count(n)}`);
  const head = ["Batch", "Cells", "Controls", "Control guides", "Note"];
  const body = data?.batches.map(({ batch, n_cells, n_controls, n_control_guides }) => [
    batch ?? "All cells",
    ...[n_cells, n_controls, n_control_guides].map(count),
    Boolean(batch_column) && n_controls < Number(min_cells) && (
      <Badge color="orange" variant="light">
        Too few controls: will be left out
      </Badge>
    ),
  ]);
  return (
    <Section
      title="Controls per batch"
      about={
        error ? problemOf(error).message : `Cells before quality filters; ${statuses.join(", ")}.`
      }
    >
      {!error && (
        <Table.ScrollContainer minWidth={400} maxHeight={300}>
          <Table data={{ head, body }} />
        </Table.ScrollContainer>
      )}
    </Section>
  );
}
