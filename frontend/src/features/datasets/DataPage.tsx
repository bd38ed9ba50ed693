import { Badge, Card, Group, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { api, type Dataset } from "../../api/client";
import { ofDataset, useCohorts, useDatasets, useProject } from "../../api/queries";
import { DeleteButton } from "../../components/DeleteButton";
import { Page } from "../../components/layout";
import { ButtonLink, datasetLink, formLink, TextLink } from "../../components/links";
import { Empty, Loaded } from "../../components/states";
import { label } from "../../lib/format";
import { useProjectId } from "../../lib/url";
import { Cohorts } from "../cohorts/Cohorts";
import { ProjectActions } from "../projects/ProjectActions";
import { Questions } from "../runs/Questions";
import { likeliest } from "../runs/suggestions";
import { DatasetStatus } from "./DatasetStatus";
import { DropArea, UploadsInProgress } from "./DropArea";
import { FetchTcga } from "./FetchTcga";
import { MatchReport } from "./MatchReport";

export function DataPage() {
  const projectId = useProjectId();
  const project = useProject(projectId).data;
  const datasets = useDatasets(projectId);
  if (!project) return null;
  const canEdit = project.role !== "viewer";
  return (
    <Page
      title={project.name}
      about={project.description}
      actions={
        canEdit && (
          <>
            <FetchTcga projectId={projectId} />
            <ProjectActions project={project} />
          </>
        )
      }
    >
      {canEdit && (
        <DropArea
          title="Drop files here, or click to choose them"
          about="Expression, mutations, copy number, methylation, clinical tables and more, as your tools wrote them. A cohort's folder, a folder of per-sample files or a cBioPortal study goes in at once."
        />
      )}
      <UploadsInProgress />
      <Loaded query={datasets}>
        {(list) => <Datasets datasets={list} projectId={projectId} />}
      </Loaded>
    </Page>
  );
}

function Datasets({ datasets, projectId }: { datasets: Dataset[]; projectId: string }) {
  const cohorts = useCohorts(projectId).data;
  const uploads = datasets.filter(({ run_id }) => !run_id);
  const [expression, mutations, copy_number] = ["expression", "mutations", "copy_number"].map(
    (kind) => cohorts && likeliest({ datasets, cohorts }, kind),
  );
  const lacksDna = expression?.state === "succeeded" && !mutations && !copy_number;
  if (!datasets.length) {
    return (
      <Empty title="No data yet">
        A screen needs a cohort's expression, and its mutations, its copy number or both.
      </Empty>
    );
  }
  return (
    <>
      <Questions datasets={datasets} />
      <Cohorts least={2} />
      <Title order={2}>Files</Title>
      <SimpleGrid cols={{ base: 1, md: 2, lg: 3 }}>
        {uploads.map((dataset) => (
          <DatasetCard key={dataset.id} dataset={dataset} />
        ))}
      </SimpleGrid>
      {cohorts && cohorts.length < 2 && (
        <MatchReport
          inputs={{ expression, mutations, copy_number }}
          actions={<ButtonLink {...formLink(projectId, "screen")}>Set up a screen</ButtonLink>}
        />
      )}
      {lacksDna && cohorts?.length === 0 && (
        <Empty title="A screen also needs mutations or copy number">
          With RNA alone, import a TCGA cohort to train on.
          <ButtonLink to="/projects/$projectId/new" params={{ projectId }} variant="light">
            See the other analyses
          </ButtonLink>
        </Empty>
      )}
    </>
  );
}

function DatasetCard({ dataset }: { dataset: Dataset }) {
  const { id, name, kind, project_id } = dataset;
  const canEdit = useProject(project_id).data?.role !== "viewer";
  const remove = api.useMutation("delete", "/api/v1/datasets/{dataset_id}");
  return (
    <Card component="article" aria-label={name} padding="md" pt="sm">
      <Stack gap={2}>
        <Group wrap="nowrap" gap="xs" h={34}>
          {kind && <Badge>{label(kind)}</Badge>}
          <Text component="div" fw={600} size="sm" truncate flex={1}>
            <TextLink {...datasetLink(dataset)}>{name}</TextLink>
          </Text>
          {canEdit && (
            <DeleteButton
              name={name}
              consequence="Finished runs keep their results."
              datasetIds={[id]}
              onDelete={() => remove.mutate(ofDataset(id))}
            />
          )}
        </Group>
        <DatasetStatus dataset={dataset} />
      </Stack>
    </Card>
  );
}
