import { Badge, Button, Group, SimpleGrid, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconPlus } from "@tabler/icons-react";
import { useNavigate } from "@tanstack/react-router";
import { api } from "../../api/client";
import { useProjects, usePublished } from "../../api/queries";
import { Page, Section } from "../../components/layout";
import { CardLink } from "../../components/links";
import { Empty, Loaded } from "../../components/states";
import { moment } from "../../lib/format";
import { provenance } from "../datasets/describe";
import { ProjectForm } from "./ProjectForm";
import { RunElsewhere } from "./RunElsewhere";

export function ProjectsPage() {
  const navigate = useNavigate();
  const [isCreating, { open, close }] = useDisclosure();
  const projects = useProjects();
  const create = api.useMutation("post", "/api/v1/projects", {
    onSuccess: ({ id }) => navigate({ to: "/projects/$projectId", params: { projectId: id } }),
  });

  return (
    <Page
      title="Projects"
      about="A project holds a cohort's data, its screens, and the predictions made with them."
      actions={
        <Button leftSection={<IconPlus size={16} />} onClick={open}>
          New project
        </Button>
      }
    >
      <Loaded query={projects}>
        {(list) =>
          list.length === 0 ? (
            <Empty title="No projects yet">
              Make one, and drop in a cohort's expression and DNA data.
            </Empty>
          ) : (
            <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }}>
              {list.map(({ id, name, description, simulated, role, created_at }) => (
                <CardLink
                  key={id}
                  to={simulated ? "/projects/$projectId/runs" : "/projects/$projectId"}
                  params={{ projectId: id }}
                  mih={140}
                >
                  <Group justify="space-between" wrap="nowrap">
                    <Text fw={600} truncate>
                      {name}
                    </Text>
                    {simulated && <Badge color="orange">Simulated</Badge>}
                  </Group>
                  <Text size="sm" c="dimmed" lineClamp={3} my="xs">
                    {description}
                  </Text>
                  <Text size="xs" c="dimmed" mt="auto">
                    {role !== "owner" && `Shared with you as ${role} · `}
                    {moment(created_at)}
                  </Text>
                </CardLink>
              ))}
            </SimpleGrid>
          )
        }
      </Loaded>
      <PublishedModels />
      <ProjectForm
        title="New project"
        action="Create"
        opened={isCreating}
        isSaving={create.isPending}
        onClose={close}
        onSave={(body) => create.mutate({ body })}
      />
    </Page>
  );
}

function PublishedModels() {
  const models = usePublished().data?.filter(({ kind }) => kind === "model");
  if (!models?.length) return null;
  return (
    <Section
      title="Models published to the lab"
      about="Your samples and their calls stay in your own project."
    >
      {models.map((model) => (
        <Group key={model.id} justify="space-between">
          <div>
            <Text fw={600}>{model.name}</Text>
            <Text size="sm" c="dimmed">
              {provenance(model)}
            </Text>
          </div>
          <RunElsewhere kind="predict" search={{ model: model.id }} projectName="New samples">
            Predict new samples
          </RunElsewhere>
        </Group>
      ))}
    </Section>
  );
}
