import { Text } from "@mantine/core";
import type { Run } from "../api/client";
import { count, percent, significance } from "../lib/format";
import type { Column } from "./DataTable";
import { detailLink, TextLink } from "./links";

type Key<Row> = string & keyof Row;

/** Makes columns of numbers in one format. A missing number is a dash. */
const shownAs =
  (format: (value: number) => string) =>
  <Row,>(key: Key<Row>, title?: string, help?: string): Column<Row> => ({
    key,
    title,
    help,
    numeric: true,
    render: (row) => (typeof row[key] === "number" ? format(row[key]) : "–"),
  });

/** For p-values that are exact far into the tail, so that their exponents rank the results. */
export const exactly = (p: number) =>
  p < 1e-290 ? "< 1e-290" : p < 0.001 ? p.toExponential(0) : p.toFixed(3);

export const whole = shownAs(count);
export const share = shownAs(percent);
export const pValue = shownAs(significance);
export const exactPValue = shownAs(exactly);

/** A column whose cells lead to the run's pages of that `section`. None and 0 have no page. */
export const linked = <Row,>(
  run: Run,
  section: string,
  key: Key<Row>,
  prefix = "",
): Column<Row> => ({
  key,
  render: (row) =>
    Boolean(row[key]) && (
      <TextLink {...detailLink(run, section, String(row[key]))}>{`${prefix}${row[key]}`}</TextLink>
    ),
});

/** A column of text that is cut off at `width` pixels, and whole when it is pointed at. */
export const clipped = <Row,>(key: Key<Row>, width: number, title?: string): Column<Row> => ({
  key,
  title,
  render: (row) => {
    const text = String(row[key] ?? "").replace(/,(?! )/g, ", ");
    return (
      <Text inherit truncate maw={width} title={text}>
        {text}
      </Text>
    );
  },
});
