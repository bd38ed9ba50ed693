import { Badge, Divider, Group, Text } from "@mantine/core";
import { Link, Outlet } from "@tanstack/react-router";
import { useProject } from "../../api/queries";
import { Loaded } from "../../components/states";
import { useProjectId } from "../../lib/url";

export function ProjectLayout() {
  return <Loaded query={useProject(useProjectId())}>{() => <Outlet />}</Loaded>;
}

/** The project's name and its sections, for the header. */
export function ProjectNavigation({ projectId }: { projectId: string }) {
  const project = useProject(projectId).data;
  if (!project) return null;
  const link = { className: "section-link", params: { projectId } };
  return (
    <>
      <Divider orientation="vertical" my="sm" />
      <Text size="sm" c="dimmed" truncate maw="18vw" visibleFrom="sm">
        {project.name}
      </Text>
      {project.simulated && <Badge color="orange">Simulated</Badge>}
      {project.role === "viewer" && <Badge color="gray">View only</Badge>}
      <Group component="nav" gap={2} wrap="nowrap" aria-label="Project">
        <Link
          {...link}
          to="/projects/$projectId"
          activeOptions={{ exact: true, includeSearch: false }}
        >
          Data
        </Link>
        <Link {...link} to="/projects/$projectId/new">
          Analyse
        </Link>
        <Link {...link} to="/projects/$projectId/runs">
          Runs
        </Link>
        <Link {...link} to="/projects/$projectId/library">
          Library
        </Link>
        <Link {...link} to="/projects/$projectId/sharing">
          Sharing
        </Link>
      </Group>
    </>
  );
}
