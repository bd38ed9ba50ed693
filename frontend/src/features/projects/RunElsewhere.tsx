import { Menu } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import { api } from "../../api/client";
import { useProjects } from "../../api/queries";
import { formLink } from "../../components/links";
import { MenuButton } from "../../components/MenuButton";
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
    <MenuButton title={children}>
      <Menu.Item onClick={() => create.mutate({ body: { name: projectName, description: "" } })}>
        In a new project
      </Menu.Item>
      {mine?.map((project) => (
        <Menu.Item key={project.id} onClick={() => open(project)}>
          In {project.name}
        </Menu.Item>
      ))}
    </MenuButton>
  );
}
