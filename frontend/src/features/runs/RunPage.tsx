import { Button, Group, Menu, Progress, Stack, Tabs, Text } from "@mantine/core";
import { useNavigate, useParams } from "@tanstack/react-router";
import { api, apiUrl, type Run } from "../../api/client";
import { isActive, ofRun, useAnalyses, useRun, useRuns } from "../../api/queries";
import { DeleteButton } from "../../components/DeleteButton";
import { Figure } from "../../components/Figure";
import { Page, Section } from "../../components/layout";
import { ButtonLink, formLink, RunLink, TextLink } from "../../components/links";
import { MenuButton } from "../../components/MenuButton";
import { Loaded, Notices, ProblemAlert, StateBadge } from "../../components/states";
import { duration, moment, percent } from "../../lib/format";
import { useUrlState } from "../../lib/url";
import { designOf } from "./designs";
import { RunLog, RunRecord, RunTables } from "./details";
import { RunMethods } from "./RunMethods";

export function RunPage() {
  const { projectId, runId } = useParams({ from: "/app/projects/$projectId/runs/$runId" });
  return (
    <Loaded query={useRun(runId)}>
      {(run) => (
        <Page
          title={run.name}
          back={
            <TextLink to="/projects/$projectId/runs" params={{ projectId }}>
              Runs
            </TextLink>
          }
          about={
            <Group gap="xs">
              <StateBadge state={run.state} />
              {moment(run.created_at)}
              {run.started_at &&
                run.finished_at &&
                ` · took ${duration(run.started_at, run.finished_at)}`}
            </Group>
          }
          actions={<Actions run={run} />}
        >
          {run.record ? <Finished run={run} /> : <Unfinished run={run} />}
        </Page>
      )}
    </Loaded>
  );
}

function Actions({ run }: { run: Run }) {
  const navigate = useNavigate();
  const projectId = run.project_id;
  const analyses = useAnalyses().data;
  const cancel = api.useMutation("post", "/api/v1/runs/{run_id}/cancel");
  const retry = api.useMutation("post", "/api/v1/runs/{run_id}/retry");
  const remove = api.useMutation("delete", "/api/v1/runs/{run_id}", {
    onSuccess: () => navigate({ to: "/projects/$projectId/runs", params: { projectId } }),
  });
  if (isActive(run)) {
    return (
      <Button
        variant="default"
        loading={cancel.isPending}
        onClick={() => cancel.mutate(ofRun(run.id))}
      >
        Cancel
      </Button>
    );
  }
  const analysis = analyses?.find(({ kind }) => kind === run.kind);
  const uses = Object.entries(analysis?.outputs ?? {}).flatMap(([name, kind]) =>
    (analyses ?? []).flatMap((next) => {
      const input = next.inputs.find((each) => each.kind === kind);
      const id = run.outputs[name];
      return input && id ? [{ next, search: { [input.name]: id } }] : [];
    }),
  );
  const again = formLink(projectId, run.kind, { like: run.id, options: "shown" });
  return (
    <>
      {run.record && run.outputs.model && analysis?.outputs.model === "model" && (
        <ButtonLink {...formLink(projectId, "predict", { model: run.outputs.model })}>
          Predict new samples
        </ButtonLink>
      )}
      {run.record && (
        <MenuButton title="Go on with">
          {uses
            .filter(({ next }, at) => uses.findIndex((use) => use.next === next) === at)
            .map(({ next, search }) => (
              <Menu.Item
                key={next.kind}
                onClick={() => navigate(formLink(projectId, next.kind, search))}
              >
                {next.title}
              </Menu.Item>
            ))}
          <Menu.Item onClick={() => navigate(again)}>The same with other settings</Menu.Item>
        </MenuButton>
      )}
      {run.record ? (
        <MenuButton title="Download">
          <Menu.Item component="a" href={apiUrl(`/runs/${run.id}/report`)}>
            Report (HTML)
          </Menu.Item>
          {analysis?.files.map(({ name, title }) => (
            <Menu.Item key={name} component="a" href={apiUrl(`/runs/${run.id}/files/${name}`)}>
              {title}
            </Menu.Item>
          ))}
          <Menu.Item component="a" href={apiUrl(`/runs/${run.id}/archive`)}>
            All files (zip)
          </Menu.Item>
        </MenuButton>
      ) : (
        <>
          <Button loading={retry.isPending} onClick={() => retry.mutate(ofRun(run.id))}>
            Retry
          </Button>
          <ButtonLink {...again} variant="default">
            Change the settings
          </ButtonLink>
        </>
      )}
      <DeleteButton
        name={run.name}
        consequence="Its results, and the datasets that it made, go with it."
        datasetIds={Object.values(run.outputs)}
        onDelete={() => remove.mutate(ofRun(run.id))}
      />
    </>
  );
}

function Unfinished({ run }: { run: Run }) {
  return (
    <>
      {run.problem && <ProblemAlert problem={run.problem} />}
      {isActive(run) && (
        <Section
          title={run.queue_position ? `Number ${run.queue_position} in the queue` : run.status}
          actions={percent(run.progress)}
        >
          <Progress
            size="lg"
            value={Math.max(2, 100 * run.progress)}
            animated
            aria-label="Progress"
          />
        </Section>
      )}
      {isActive(run) && <Awaited run={run} />}
      <RunLog key={run.state} run={run} />
    </>
  );
}

/** The runs that are still making its inputs. */
function Awaited({ run }: { run: Run }) {
  const inputs = Object.values(run.inputs).flat();
  const makers = useRuns(run.project_id).data?.filter(({ outputs }) =>
    Object.values(outputs).some((id) => inputs.includes(id)),
  );
  if (!makers?.some(isActive)) return null;
  return (
    <Section title="Runs that it waits for">
      {makers.map((maker) => (
        <Stack key={maker.id} gap={4}>
          <Group justify="space-between">
            <RunLink run={maker} />
            <Text size="sm" c="dimmed">
              {maker.status}
            </Text>
          </Group>
          <Progress value={100 * maker.progress} aria-label={`Progress of ${maker.name}`} />
        </Stack>
      ))}
    </Section>
  );
}

function Finished({ run }: { run: Run }) {
  const [url, setUrl] = useUrlState();
  const tab = ["tables", "methods", "record"].find((name) => name === url.tab) ?? "results";
  const analysis = useAnalyses().data?.find(({ kind }) => kind === run.kind);
  const { Results } = designOf(run.kind);
  const figures = analysis?.figures.filter(({ needs }) => !needs?.length);
  return (
    <>
      <Tabs value={tab} onChange={(next) => setUrl({ tab: next ?? undefined }, "step")}>
        <Tabs.List>
          <Tabs.Tab value="results">Results</Tabs.Tab>
          <Tabs.Tab value="tables">Tables</Tabs.Tab>
          <Tabs.Tab value="methods">Methods</Tabs.Tab>
          <Tabs.Tab value="record">Settings and log</Tabs.Tab>
        </Tabs.List>
      </Tabs>
      {tab === "results" && (
        <>
          {Results ? (
            <Results run={run} />
          ) : (
            figures?.map(({ name, title }) => (
              <Figure key={name} run={run} name={name} title={title} />
            ))
          )}
          <Notices notices={run.record?.notices ?? []} />
        </>
      )}
      {tab === "tables" && analysis && <RunTables run={run} analysis={analysis} />}
      {tab === "methods" && <RunMethods run={run} />}
      {tab === "record" && (
        <>
          <RunRecord run={run} />
          <RunLog run={run} />
        </>
      )}
    </>
  );
}
