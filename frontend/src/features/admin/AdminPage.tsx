import { Button, Table } from "@mantine/core";
import { api, type Schemas } from "../../api/client";
import { ofRun } from "../../api/queries";
import { Page, Section, Stats } from "../../components/layout";
import { Loaded, ProblemAlert } from "../../components/states";
import { bytes, count, label, percent, plural } from "../../lib/format";
import { AuditLog } from "./AuditLog";
import { Users } from "./Users";

export function AdminPage() {
  const status = api.useQuery("get", "/api/v1/admin/status", {}, { refetchInterval: 3000 });
  return (
    <Page
      title="Administration"
      about="Projects stay private: you see who runs what kind of work, and how much they store."
    >
      <Loaded query={status}>
        {(found) => (
          <>
            <Status {...found} />
            <Users />
            <AuditLog path="/admin/audit" />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Status({ queues, active_runs, used_bytes, free_bytes, checks }: Schemas["Status"]) {
  const cancel = api.useMutation("post", "/api/v1/admin/runs/{run_id}/cancel");
  const faults = [
    ...Object.keys(checks).flatMap((part) => (checks[part] ? [] : `The ${part} does not answer.`)),
    ...queues.flatMap(({ name, workers }) => (workers.length ? [] : `No ${name} worker is alive.`)),
  ];
  return (
    <>
      {faults.length > 0 && <ProblemAlert problem={{ code: "fault", message: faults.join(" ") }} />}
      <Stats
        stats={[
          ...queues.map(({ name, workers, running, waiting }) => ({
            name: `${label(name)} queue`,
            value: `${count(running)} running, ${count(waiting)} waiting`,
            detail: workers.length
              ? `${plural(workers.length, "worker")}: ${workers.join(", ")}`
              : "No worker",
          })),
          { name: "Stored", value: bytes(used_bytes) },
          { name: "Free", value: free_bytes === null ? "Unknown" : bytes(free_bytes) },
        ]}
      />
      {active_runs.length > 0 && (
        <Section title="Unfinished runs">
          <Table
            data={{
              head: ["User", "Kind", "State", "Progress", "Stop"],
              body: active_runs.map(({ id, user, kind, state, progress }) => [
                user,
                kind,
                label(state),
                percent(progress),
                <Button
                  key={id}
                  size="compact-xs"
                  variant="default"
                  onClick={() => cancel.mutate(ofRun(id))}
                >
                  Cancel
                </Button>,
              ]),
            }}
          />
        </Section>
      )}
    </>
  );
}
