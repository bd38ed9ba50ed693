import { Pill, SegmentedControl } from "@mantine/core";
import type { ReactNode } from "react";
import { useUrlState } from "../lib/url";
import { reachable } from "./keyboard";

interface Filter {
  /** Its key in the address. */
  name: string;
  label: string;
  /** The id of the table that it sends back to its first page. */
  table: string;
  /** Besides "All". */
  choices: { value: string; label: string }[];
}

/** A choice of a table's rows that lives in the address, and its control. */
export function useFilter({ name, label, table, choices }: Filter) {
  const [{ [name]: value }, setUrl] = useUrlState();
  const control = (
    <SegmentedControl
      size="xs"
      aria-label={label}
      data={[{ value: "", label: "All" }, ...choices]}
      value={value ?? ""}
      onChange={(picked) => setUrl({ [name]: picked, [`${table}.page`]: undefined })}
    />
  );
  return [value, control] as const;
}

/** A filter that is in force. */
export function FilterPill(props: { onRemove: () => void; children: ReactNode }) {
  return <Pill withRemoveButton removeButtonProps={reachable("Remove the filter")} {...props} />;
}
