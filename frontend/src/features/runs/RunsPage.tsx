import { Card, Progress, Table, Text } from "@mantine/core";
import type { Run } from "../../api/client";
import { isActive, useAnalyses, useRuns } from "../../api/queries";
import { useFilter } from "../../components/filters";
import { Page } from "../../components/layout";
import { ButtonLink, RunLink } from "../../components/links";
import { Empty, Loaded, StateBadge } from "../../components/states";
import { count, duration, moment } from "../../lib/format";
import { useProjectId } from "../../lib/url";
import { designOf } from "./designs";

export function RunsPage() {
  const projectId = useProjectId();
  const [query, analyses] = [useRuns(projectId), useAnalyses().data];
  const topicOf = (run: Run) => analyses?.find(({ kind }) => kind === run.kind)?.topic ?? "";
  const topics = [...new Set(analyses?.map(({ topic }) => topic))].filter((topic) =>
    query.data?.some((run) => topicOf(run) === topic),
  );
  const choices = topics.map((value) => ({ value, label: value }));
  const [topic, filter] = useFilter({ name: "topic", label: "Topic", table: "runs", choices });
  return (
    <Page
      actions={topics.length > 1 && filter}
      title="Runs"
      about="Runs go on if you close the page, and survive a restart of the service."
    >
      <Loaded query={query}>
        {(runs) =>
          runs.length === 0 ? (
            <Empty title="No runs yet">
              <ButtonLink to="/projects/$projectId/new" params={{ projectId }}>
                Choose an analysis
              </ButtonLink>
            </Empty>
          ) : (
            <Card py="xs">
              <Table.ScrollContainer minWidth={700} type="native">
                <Table verticalSpacing="sm">
                  <Table.Thead>
                    <Table.Tr>
                      {["Run", "Kind", "State", "Outcome", "Submitted", "Took"].map((title) => (
                        <Table.Th key={title}>{title}</Table.Th>
                      ))}
                    </Table.Tr>
                  </Table.Thead>
                  <Table.Tbody>
                    {runs
                      .filter((run) => !topic || topicOf(run) === topic)
                      .map((run) => (
                        <RunRow key={run.id} run={run} />
                      ))}
                  </Table.Tbody>
                </Table>
              </Table.ScrollContainer>
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}

function outcome({ kind, record, status, queue_position }: Run): string {
  if (!record) return queue_position ? `Number ${queue_position} in the queue` : status;
  const counts = Object.entries(record.summary).filter(([name]) => name.startsWith("n_"));
  const plain = counts.map(([name, n]) => `${count(n)} ${name.slice(2).replaceAll("_", " ")}`);
  return designOf(kind).outcome?.(record.summary) ?? plain.slice(0, 3).join(", ");
}

const ONE_LINE = { whiteSpace: "nowrap" } as const;

function RunRow({ run }: { run: Run }) {
  const analyses = useAnalyses().data;
  return (
    <Table.Tr>
      <Table.Td fw={600}>
        <RunLink run={run} />
      </Table.Td>
      <Table.Td>{analyses?.find(({ kind }) => kind === run.kind)?.title}</Table.Td>
      <Table.Td>
        <StateBadge state={run.state} />
      </Table.Td>
      <Table.Td w="32%">
        <Text size="sm" lineClamp={1}>
          {outcome(run)}
        </Text>
        {isActive(run) && <Progress size="xs" value={100 * run.progress} aria-label="Progress" />}
      </Table.Td>
      <Table.Td style={ONE_LINE}>{moment(run.created_at)}</Table.Td>
      <Table.Td style={ONE_LINE}>
        {run.started_at && run.finished_at && duration(run.started_at, run.finished_at)}
      </Table.Td>
    </Table.Tr>
  );
}
