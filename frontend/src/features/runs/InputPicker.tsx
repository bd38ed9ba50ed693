import { MultiSelect, Select, Stack } from "@mantine/core";
import type { Dataset } from "../../api/client";
import { reachable } from "../../components/keyboard";
import { moment } from "../../lib/format";
import { DatasetStatus } from "../datasets/DatasetStatus";
import { DropArea } from "../datasets/DropArea";
import type { Input } from "./suggestions";

interface Props {
  input: Input;
  datasets: Dataset[];
  chosen: Dataset[];
  onChoose: (ids: string[]) => void;
}

/** Chooses an input among the project's datasets, or takes a new file for it. */
export function InputPicker({ input, datasets, chosen, onChoose }: Props) {
  const ids = chosen.map(({ id }) => id);
  const choices = datasets.filter(
    ({ id, kind }) => (kind && input.kinds.includes(kind)) || ids.includes(id),
  );
  const distinct = ({ id, name, created_at }: Dataset) =>
    choices.some((other) => other.name === name && other.id !== id)
      ? `${name} (${moment(created_at)})`
      : name;
  const common = {
    label: input.title,
    description: input.description,
    placeholder: choices.length ? "Choose from the project" : "None in this project yet",
    data: choices.map((dataset) => ({ value: dataset.id, label: distinct(dataset) })),
    withAsterisk: input.required,
    clearable: true,
    clearButtonProps: reachable(`Clear ${input.title}`),
  };
  return (
    <Stack gap="xs">
      {input.repeated ? (
        <MultiSelect {...common} value={ids} onChange={onChoose} />
      ) : (
        <Select
          {...common}
          value={ids[0] ?? null}
          onChange={(id) => onChoose(id ? [id] : [])}
          allowDeselect={false}
        />
      )}
      {chosen
        .filter(({ state }) => chosen.length === 1 || state !== "succeeded")
        .map((dataset) => (
          <DatasetStatus key={dataset.id} dataset={dataset} />
        ))}
      {!chosen.length && (
        <DropArea
          title="Or drop a file here"
          label={`Or drop a file here: ${input.title}`}
          kind={input.kind}
          onDone={({ id }) => onChoose([id])}
        />
      )}
    </Stack>
  );
}
