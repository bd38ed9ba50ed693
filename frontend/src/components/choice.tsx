import { SegmentedControl } from "@mantine/core";
import { useUrlState } from "../lib/url";

/** One of `choices`, kept in the address under `name`, and its control. The first is the default. */
export function useChoice(name: string, label: string, choices: Record<string, string>) {
  const [{ [name]: asked }, setUrl] = useUrlState();
  const data = Object.entries(choices).map(([value, label]) => ({ value, label }));
  const value = (data.find((each) => each.value === asked) ?? data[0])?.value ?? "";
  const control = data.length > 1 && (
    <SegmentedControl
      size="xs"
      aria-label={label}
      data={data}
      value={value}
      onChange={(picked) => setUrl({ [name]: picked })}
    />
  );
  return [value, control] as const;
}
