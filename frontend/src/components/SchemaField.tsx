import { Checkbox, MultiSelect, NumberInput, Select, TagsInput, TextInput } from "@mantine/core";
import { label } from "../lib/format";
import { reachable } from "./keyboard";

/** As much of JSON Schema as the analyses' parameters use. */
export interface Schema {
  type?: string;
  title?: string;
  description?: string;
  default?: unknown;
  enum?: (string | number)[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  "x-clinical"?: "column" | "condition";
  "x-main"?: boolean;
  /** The items of a list have spaces in them. */
  "x-phrases"?: boolean;
}

export interface FieldProps {
  schema: Schema;
  value: unknown;
  onChange: (value: unknown) => void;
  placeholder?: string;
  required?: boolean;
  /** The values of each clinical column. */
  clinical?: Record<string, string[]>;
}

const conditions = (clinical: Record<string, string[]>) =>
  Object.entries(clinical).flatMap(([name, values]) => values.map((value) => `${name}=${value}`));

/** The words around a parameter's input. */
export const captions = (schema: Schema) => ({
  label: schema.title,
  description: schema.description,
});

/** The input for one parameter. The server checks the value, and says what is wrong. */
export function SchemaField({
  schema,
  value = schema.default,
  onChange,
  placeholder,
  required,
  clinical = {},
}: FieldProps) {
  const { type, enum: choices, items, "x-clinical": role } = { ...schema, ...schema.anyOf?.[0] };
  const columns = Object.keys(clinical);
  const common = { ...captions(schema), placeholder, withAsterisk: required };
  if (role === "column" || items?.["x-clinical"]) {
    const list = {
      ...common,
      data: columns,
      searchable: true,
      clearable: true,
      clearButtonProps: reachable(`Clear ${schema.title}`),
      placeholder: columns.length ? "Choose a column" : "Needs a clinical table",
    };
    return items ? (
      <MultiSelect {...list} value={(value ?? []) as string[]} onChange={onChange} />
    ) : (
      <Select {...list} value={value as string | null} onChange={onChange} />
    );
  }
  if (items?.enum) {
    return (
      <MultiSelect
        {...common}
        placeholder={(value as unknown[] | undefined)?.length ? undefined : "Default"}
        data={items.enum.map((choice) => ({ value: String(choice), label: label(String(choice)) }))}
        value={((value ?? []) as unknown[]).map(String)}
        onChange={onChange}
      />
    );
  }
  if (choices) {
    return (
      <Select
        {...common}
        placeholder={placeholder ?? "Default"}
        data={choices.map((choice) => ({ value: String(choice), label: label(String(choice)) }))}
        value={value == null ? null : String(value)}
        onChange={(picked) => onChange(choices.find((choice) => String(choice) === picked))}
        allowDeselect={Boolean(schema.anyOf)}
      />
    );
  }
  if (type === "integer" || type === "number") {
    return (
      <NumberInput
        {...common}
        hideControls
        allowDecimal={type === "number"}
        defaultValue={(value ?? undefined) as number}
        placeholder={String(schema.default ?? "")}
        onChange={(typed) => onChange(typed === "" ? undefined : Number(typed))}
      />
    );
  }
  if (type === "array") {
    return (
      <TagsInput
        {...common}
        splitChars={role ? ["\n"] : schema["x-phrases"] ? [",", "\n"] : [",", " ", ";", "\n", "\t"]}
        data={role ? conditions(clinical) : undefined}
        limit={50}
        value={((value ?? []) as unknown[]).map(String)}
        onChange={onChange}
        clearable
      />
    );
  }
  if (type === "boolean") {
    return (
      <Checkbox
        label={common.label}
        description={common.description}
        checked={Boolean(value)}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
    );
  }
  return (
    <TextInput
      {...common}
      value={String(value ?? "")}
      onChange={(event) => onChange(event.currentTarget.value || undefined)}
    />
  );
}
