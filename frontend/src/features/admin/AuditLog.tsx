import { Text } from "@mantine/core";
import { type Column, DataTable } from "../../components/DataTable";
import { Section } from "../../components/layout";
import { moment } from "../../lib/format";

const COLUMNS: Column<Record<"time" | "user" | "action" | "subject", string>>[] = [
  { key: "time", title: "When", render: ({ time }) => moment(time) },
  { key: "user", title: "Who" },
  {
    key: "action",
    title: "Did what",
    render: ({ action, subject }) => (
      <Text inherit style={{ whiteSpace: "normal", overflowWrap: "anywhere" }}>
        {action} <b>{subject}</b>
      </Text>
    ),
  },
];

export function AuditLog({ path }: { path: string }) {
  return (
    <Section title="Audit log">
      <DataTable id="audit" path={path} columns={COLUMNS} pageSize={10} />
    </Section>
  );
}
