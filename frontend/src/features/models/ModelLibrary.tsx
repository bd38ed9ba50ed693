import { Button } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import { api } from "../../api/client";
import { inProject } from "../../api/queries";
import { Section } from "../../components/layout";
import { datasetLink, TextLink } from "../../components/links";
import { Rows } from "../../components/Rows";
import { Loaded } from "../../components/states";
import { count, moment } from "../../lib/format";
import { useProjectId } from "../../lib/url";
import { ModelActions, useCards } from "./ModelCard";

export function ModelLibrary() {
  const projectId = useProjectId();
  const head = [
    "Model",
    "Version",
    "Made",
    "Algorithm",
    "Patients",
    "Detectable",
    "Validations",
    "",
  ];
  return (
    <>
      <Section
        title="Models"
        about="Each screen saves one. To import an exported model, drop its file on the Data page."
      >
        <Loaded query={useCards(projectId)} height={60}>
          {(cards) => {
            const body = cards.map(({ dataset, version, validations }) => [
              <TextLink key="name" {...datasetLink(dataset)} fw={600}>
                {dataset.facts.model}
              </TextLink>,
              version,
              moment(dataset.created_at),
              dataset.facts.algorithm,
              count(dataset.facts.n_samples),
              `${count(dataset.facts.n_detectable)} of ${count(dataset.facts.n_events)}`,
              validations.length,
              <ModelActions key="actions" dataset={dataset} />,
            ]);
            return <Rows head={head} body={body} empty="No models yet." />;
          }}
        </Loaded>
      </Section>
      <Cohorts projectId={projectId} />
    </>
  );
}

function Cohorts({ projectId }: { projectId: string }) {
  const navigate = useNavigate();
  const cohorts = api.useQuery(
    "get",
    "/api/v1/projects/{project_id}/cohorts",
    inProject(projectId),
  );
  const screenAll = api.useMutation("post", "/api/v1/projects/{project_id}/cohorts/screens", {
    onSuccess: () => navigate({ to: "/projects/$projectId/runs", params: { projectId } }),
  });
  return (
    <Section
      title="Cohorts"
      about="Each expression file, with the DNA files that share most patients with it. Their screens end in a pan-cancer view."
      actions={
        <Button
          disabled={!cohorts.data?.length}
          loading={screenAll.isPending}
          onClick={() => screenAll.mutate(inProject(projectId))}
        >
          Screen every cohort
        </Button>
      }
    >
      <Loaded query={cohorts} height={60}>
        {(found) => (
          <Rows
            head={["Expression", "Mutations", "Copy number", "Patients"]}
            body={found.map(({ inputs, n_patients }) => [
              ...["expression", "mutations", "copy_number"].map((role) => inputs[role]?.name),
              count(n_patients),
            ])}
            empty="No expression file shares enough patients with a DNA file."
          />
        )}
      </Loaded>
    </Section>
  );
}
