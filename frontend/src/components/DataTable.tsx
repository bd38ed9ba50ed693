import {
  CloseButton,
  Group,
  Pagination,
  Table,
  Text,
  TextInput,
  Tooltip,
  UnstyledButton,
} from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { apiUrl, type Query } from "../api/client";
import { useRows } from "../api/queries";
import { label, plural } from "../lib/format";
import { useUrlState } from "../lib/url";
import { DownloadLink } from "./links";
import { Loaded } from "./states";

export interface Column<Row> {
  key: string & keyof Row;
  title?: string;
  help?: string;
  /** Numbers are set to the right, and sort largest first. */
  numeric?: boolean;
  render?: (row: Row) => ReactNode;
}

interface Props<Row> {
  /** Prefixes the table's search, sort and page in the address. */
  id: string;
  path: string;
  query?: Query;
  /** By default, the table's own. */
  columns?: Column<Row>[];
  filters?: ReactNode;
  empty?: string;
  defaultSort?: string;
  pageSize?: number;
}

const MOST_PLAIN_COLUMNS = 30;

function plain(value: unknown): string {
  const isFraction = typeof value === "number" && !Number.isInteger(value);
  return isFraction ? String(Number(value.toPrecision(3))) : String(value ?? "");
}

/** A table that the server searches, sorts and pages, so that any size is quick. */
export function DataTable<Row>({
  id,
  path,
  query,
  columns,
  filters,
  empty,
  defaultSort,
  pageSize = 20,
}: Props<Row>) {
  const [url, setUrl] = useUrlState();
  const [search, sort] = [url[`${id}.search`], url[`${id}.sort`] ?? defaultSort];
  const page = Math.max(1, Number.parseInt(url[`${id}.page`] ?? "", 10) || 1);
  const change = (name: string, value: string) =>
    setUrl({ [`${id}.page`]: undefined, [`${id}.${name}`]: value });
  const selection = { ...query, search, sort };
  const result = useRows<Row>(path, {
    ...selection,
    offset: (page - 1) * pageSize,
    limit: pageSize,
  });

  return (
    <>
      <Group gap="sm">
        <Search initial={search ?? ""} onSearch={(text) => change("search", text)} />
        {filters}
        <DownloadLink href={apiUrl(path, { ...selection, format: "tsv" })} ml="auto">
          TSV
        </DownloadLink>
      </Group>
      <Loaded query={result}>
        {({ rows, total, columns: names }) => (
          <>
            {total > 0 && (
              <Grid
                rows={rows}
                columns={
                  columns ??
                  names
                    .slice(0, MOST_PLAIN_COLUMNS)
                    .map((key) => ({ key, title: key }) as Column<Row>)
                }
                sort={sort}
                onSort={(order) => change("sort", order)}
              />
            )}
            <Group justify="space-between">
              <Text size="sm" c="dimmed">
                {total
                  ? plural(total, "row")
                  : search
                    ? `Nothing matches “${search}”.`
                    : (empty ?? "No rows.")}
              </Text>
              <Pagination
                size="sm"
                total={Math.max(page, Math.ceil(total / pageSize))}
                value={page}
                onChange={(next) => change("page", String(next))}
                getControlProps={(control) => ({ "aria-label": `${control} page` })}
                hideWithOnePage
              />
            </Group>
          </>
        )}
      </Loaded>
    </>
  );
}

function Search({ initial, onSearch }: { initial: string; onSearch: (text: string) => void }) {
  const [text, setText] = useState(initial);
  const searchSoon = useDebouncedCallback(onSearch, 150);
  const type = (typed: string) => {
    setText(typed);
    searchSoon(typed);
  };
  return (
    <TextInput
      size="xs"
      w={220}
      aria-label="Search the table"
      placeholder="Search"
      leftSection={<IconSearch size={14} />}
      rightSection={text && <CloseButton size="sm" aria-label="Clear" onClick={() => type("")} />}
      value={text}
      onChange={(event) => type(event.currentTarget.value)}
    />
  );
}

interface GridProps<Row> {
  rows: Row[];
  columns: Column<Row>[];
  sort: string | undefined;
  onSort: (order: string) => void;
}

function Grid<Row>({ rows, columns, sort, onSort }: GridProps<Row>) {
  const header = ({ key, title, help, numeric }: Column<Row>) => {
    const [first, second] = numeric ? [`-${key}`, key] : [key, `-${key}`];
    const direction = sort === key ? "ascending" : sort === `-${key}` ? "descending" : undefined;
    return (
      <Table.Th key={key} ta={numeric ? "right" : "left"} aria-sort={direction}>
        <Tooltip label={help} disabled={!help}>
          <UnstyledButton
            fz="inherit"
            fw={600}
            onClick={() => onSort(sort === first ? second : first)}
          >
            {title ?? label(key)}
            {direction && (direction === "ascending" ? " ↑" : " ↓")}
          </UnstyledButton>
        </Tooltip>
      </Table.Th>
    );
  };
  return (
    <Table.ScrollContainer minWidth={400} type="native">
      <Table highlightOnHover tabularNums style={{ whiteSpace: "nowrap" }}>
        <Table.Thead>
          <Table.Tr>{columns.map(header)}</Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row) => (
            <Table.Tr key={JSON.stringify(row)}>
              {columns.map(({ key, numeric, render }) => (
                <Table.Td key={key} ta={numeric ? "right" : "left"}>
                  {render ? render(row) : plain(row[key])}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}
