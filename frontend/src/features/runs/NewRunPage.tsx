import { Button, Group, SimpleGrid, Stack, Text, TextInput } from "@mantine/core";
import { useNavigate, useParams } from "@tanstack/react-router";
import { useState } from "react";
import {
  type Analysis,
  api,
  type Dataset,
  problemOf,
  type Run,
  type Schemas,
} from "../../api/client";
import {
  inProject,
  ofRun,
  useAnalyses,
  useClinicalColumns,
  useCohorts,
  useProject,
  useUsableDatasets,
} from "../../api/queries";
import { Page, Section } from "../../components/layout";
import { runLink } from "../../components/links";
import { type Schema, SchemaField } from "../../components/SchemaField";
import { Empty, Loaded, ProblemAlert } from "../../components/states";
import { label } from "../../lib/format";
import { type UrlState, useProjectId, useUrlState } from "../../lib/url";
import { UploadsInProgress } from "../datasets/DropArea";
import { RunElsewhere } from "../projects/RunElsewhere";
import { designOf } from "./designs";
import { InputPicker } from "./InputPicker";
import { type Holdings, type Input, isMain, suggestions } from "./suggestions";

const NONE = "none";
const LAST = ["where", "seed"];

/** The form for any analysis, made from its declaration. */
export function NewRunPage() {
  const { projectId, kind } = useParams({ from: "/app/projects/$projectId/new/$kind" });
  const [url] = useUrlState();
  const { like } = url;
  const [analyses, cohorts] = [useAnalyses(), useCohorts(projectId)];
  const earlier = api.useQuery("get", "/api/v1/runs/{run_id}", ofRun(like ?? ""), {
    enabled: Boolean(like),
  });
  const analysis = analyses.data?.find((each) => each.kind === kind);
  const named = analysis?.inputs.flatMap(({ name }) => url[name]?.split(",") ?? []) ?? [];
  const datasets = useUsableDatasets(
    projectId,
    named.filter((id) => id !== NONE),
  );
  const project = useProject(projectId).data;
  if (project?.role === "viewer") {
    return (
      <Empty title="You can only view this project">
        You can still use its data and its models in a project of your own.
        <RunElsewhere kind={kind} search={url} projectName={analysis?.title ?? project.name}>
          Go on
        </RunElsewhere>
      </Empty>
    );
  }
  const all = analyses.data &&
    datasets.data &&
    (!like || earlier.data) &&
    !cohorts.isPending && {
      holdings: { datasets: datasets.data, cohorts: cohorts.data ?? [] },
      like: earlier.data,
    };
  return (
    <Loaded
      query={{ data: all || undefined, error: analyses.error ?? datasets.error ?? earlier.error }}
    >
      {(rest) =>
        analysis ? (
          <RunForm key={like} analysis={analysis} {...rest} />
        ) : (
          <Empty title="There is no such analysis" />
        )
      }
    </Loaded>
  );
}

/** The parameters that a link has set, such as `?genes=TP53,KRAS`. */
function presets(analysis: Analysis, url: UrlState) {
  const given = Object.entries((analysis.parameters as Schema).properties ?? {});
  return Object.fromEntries(
    given.flatMap(([name, { type }]) => {
      const text = url[name];
      return text ? [[name, type === "array" ? text.split(",") : text]] : [];
    }),
  );
}

interface FormProps {
  analysis: Analysis;
  holdings: Holdings;
  /** An earlier run, whose settings the form starts from. */
  like: Run | undefined;
}

function RunForm({ analysis, holdings, like }: FormProps) {
  const { datasets } = holdings;
  const projectId = useProjectId();
  const navigate = useNavigate();
  const [url, setUrl] = useUrlState();
  const [name, setName] = useState("");
  const [parameters, setParameters] = useState<Record<string, unknown>>(
    like?.parameters ?? presets(analysis, url),
  );
  const submit = api.useMutation("post", "/api/v1/projects/{project_id}/runs", {
    meta: { showsOwnError: true },
    onSuccess: ({ id }) => navigate(runLink(projectId, id)),
  });

  const chosen = (input: Input): Dataset[] => {
    const ids = url[input.name]?.split(",") ?? (like && [like.inputs[input.name] ?? []].flat());
    return (
      ids?.flatMap((id) => datasets.find((each) => each.id === id) ?? []) ??
      suggestions(analysis, input, holdings, url.expression)
    );
  };
  const given = analysis.inputs.filter((input) => chosen(input).length);
  const clinical = useClinicalColumns(given.flatMap(chosen));
  const missing = analysis.inputs
    .filter((input) => input.required && !given.includes(input))
    .map((input) => input.title.toLowerCase());
  if (analysis.one_of.length && !given.some(({ name }) => analysis.one_of.includes(name)))
    missing.push(analysis.one_of.map(label).join(" or ").toLowerCase());
  for (const dataset of given.flatMap(chosen)) {
    if (dataset.problem) missing.push(`a way to read ${dataset.name}`);
  }

  const start = () => {
    const inputs = Object.fromEntries(
      given.map((input) => {
        const ids = chosen(input).map(({ id }) => id);
        return [input.name, input.repeated ? ids : ids[0]];
      }),
    );
    const body = { kind: analysis.kind, name: name.trim() || null, inputs, parameters };
    submit.mutate({ ...inProject(projectId), body: body as Schemas["ScreenRequest"] });
  };
  const picker = (input: Input) => (
    <InputPicker
      key={input.name}
      input={input}
      datasets={datasets}
      chosen={chosen(input)}
      onChoose={(ids) => setUrl({ [input.name]: ids.join(",") || NONE })}
    />
  );
  const { properties = {}, required = [] } = analysis.parameters as Schema;
  const { Preview, Check, fields: ownFields } = designOf(analysis.kind);
  const draft = {
    inputs: Object.fromEntries(given.map((input) => [input.name, chosen(input)])),
    parameters,
  };
  const fields = (main: boolean) =>
    Object.entries(properties)
      .filter(
        ([key, schema]) => main === Boolean(schema["x-main"] || required.includes(key) || url[key]),
      )
      .toSorted(([a], [b]) => LAST.indexOf(a) - LAST.indexOf(b))
      .map(([key, schema]) => {
        const Own = ownFields?.[key];
        const onChange = (value: unknown) => setParameters({ ...parameters, [key]: value });
        const field = {
          schema,
          value: parameters[key],
          clinical,
          onChange,
          required: required.includes(key),
        };
        return Own ? (
          <Own key={key} {...field} draft={draft} />
        ) : (
          <SchemaField key={key} {...field} />
        );
      });
  const furtherInputs = analysis.inputs.filter((input) => !isMain(analysis, input));
  const mainInputs = analysis.inputs.filter((input) => isMain(analysis, input));

  return (
    <Page title={analysis.title} about={analysis.description}>
      <Section title="Data">
        <SimpleGrid
          cols={{
            base: 1,
            sm: mainInputs.length === 4 ? 4 : Math.min(3, Math.max(2, mainInputs.length)),
          }}
        >
          {mainInputs.map(picker)}
        </SimpleGrid>
      </Section>
      <UploadsInProgress />
      {Preview && (
        <Preview inputs={Object.fromEntries(given.map((each) => [each.name, chosen(each)[0]]))} />
      )}
      {fields(true).length > 0 && (
        <Section title="Settings">
          <SimpleGrid cols={{ base: 1, sm: 3 }}>{fields(true)}</SimpleGrid>
        </Section>
      )}
      {Check && <Check draft={draft} />}
      {url.options && (
        <Section title="Options">
          <SimpleGrid cols={{ base: 1, sm: 3 }}>{fields(false)}</SimpleGrid>
        </Section>
      )}
      {url.options && furtherInputs.length > 0 && (
        <Section title="Further data">
          <SimpleGrid cols={{ base: 1, sm: 3 }}>{furtherInputs.map(picker)}</SimpleGrid>
        </Section>
      )}
      <Stack className="form-buttons" gap="xs" py="sm">
        {submit.error && <ProblemAlert problem={problemOf(submit.error)} />}
        <Group>
          <Button
            size="md"
            disabled={missing.length > 0}
            loading={submit.isPending}
            onClick={start}
          >
            Start the run
          </Button>
          <TextInput
            size="md"
            w={280}
            aria-label="Name of the run"
            placeholder="Name (optional)"
            maxLength={200}
            value={name}
            onChange={(event) => setName(event.currentTarget.value)}
          />
          <Button
            variant="subtle"
            aria-expanded={Boolean(url.options)}
            onClick={() => setUrl({ options: url.options ? undefined : "shown" })}
          >
            {url.options ? "Hide the options" : "Options"}
          </Button>
          {missing.length > 0 && (
            <Text size="sm" c="dimmed">
              Still needed: {missing.join(", and ")}.
            </Text>
          )}
        </Group>
      </Stack>
    </Page>
  );
}
