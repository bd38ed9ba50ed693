import { Code, Select, Table, Text } from "@mantine/core";
import type { Analysis, Run } from "../../api/client";
import { tablePath, useLog } from "../../api/queries";
import { DataTable } from "../../components/DataTable";
import { Section } from "../../components/layout";
import { Loaded } from "../../components/states";
import { label } from "../../lib/format";
import { useUrlState } from "../../lib/url";

export function RunLog({ run }: { run: Run }) {
  return (
    <Section title="Log">
      <Loaded query={useLog(run)} height={60}>
        {(lines) => (
          <Code block tabIndex={0}>
            {lines.map(
              ({ time, message }) => `${new Date(time).toLocaleTimeString()}  ${message}\n`,
            )}
          </Code>
        )}
      </Loaded>
    </Section>
  );
}

/** What is needed to repeat a run. */
export function RunRecord({ run: { record } }: { run: Run }) {
  if (!record) return null;
  const { inputs, parameters, seed, version, annotation } = record;
  const rows = [
    ...Object.entries(inputs).map(([input, { name, sha256 }]) => [
      label(input),
      <>
        {name}{" "}
        <Text span size="xs" c="dimmed">
          SHA-256 {sha256}
        </Text>
      </>,
    ]),
    ...Object.entries({ ...parameters, seed, version, annotation }).map(([name, value]) => [
      label(name),
      [value].flat().join(", ") || "(not set)",
    ]),
  ];
  return (
    <Section title="Settings">
      <Table data={{ body: rows }} />
    </Section>
  );
}

/** Every declared table, as it is in the downloaded files. */
export function RunTables({ run, analysis }: { run: Run; analysis: Analysis }) {
  const [url, setUrl] = useUrlState();
  const table = analysis.tables.find(({ name }) => name === url.table) ?? analysis.tables[0];
  if (!table) return null;
  const declared = Object.entries(table.columns).map(([key, help]) => ({ key, title: key, help }));
  return (
    <Section
      title={label(table.name)}
      about={`${table.description}${table.by_sample ? " The file has every sample; the first are shown." : ""}`}
      actions={
        <Select
          size="xs"
          aria-label="Table"
          allowDeselect={false}
          data={analysis.tables.map(({ name }) => ({ value: name, label: label(name) }))}
          value={table.name}
          onChange={(name) => setUrl({ table: name ?? undefined })}
        />
      }
    >
      <DataTable<Record<string, unknown>>
        key={table.name}
        id={`all.${table.name}`}
        path={tablePath(run, table.name)}
        columns={table.by_sample ? undefined : declared}
      />
    </Section>
  );
}
