import { Button, Menu } from "@mantine/core";
import { IconChevronDown } from "@tabler/icons-react";
import { useNavigate } from "@tanstack/react-router";
import { api } from "../../api/client";
import { useProjects } from "../../api/queries";
import { formLink } from "../../components/links";
import type { UrlState } from "../../lib/url";

interface Props {
  kind: string;
  search: UrlState;
  /** For a project that is made on the way. */
  projectName: string;
  children: string;
}

/** Opens a form in a project where the user may run things, for what others have shared. */
export function RunElsewhere({ kind, search, projectName, children }: Props) {
  const navigate = useNavigate();
  const open = ({ id }: { id: string }) => navigate(formLink(id, kind, search));
  const create = api.useMutation("post", "/api/v1/projects", { onSuccess: open });
  const mine = useProjects().data?.filter(({ role }) => role !== "viewer");
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button variant="light" rightSection={<IconChevronDown size={16} />}>
          {children}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item onClick={() => create.mutate({ body: { name: projectName, description: "" } })}>
          In a new project
        </Menu.Item>
        {mine?.map((project) => (
          <Menu.Item key={project.id} onClick={() => open(project)}>
            In {project.name}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
