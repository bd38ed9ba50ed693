import { Button, CloseButton, Group, NativeSelect, Table, Text } from "@mantine/core";
import { api, type Schemas } from "../../api/client";
import { inProject, useDatasets, useMe, useProject } from "../../api/queries";
import { Form } from "../../components/Form";
import { Page, Section } from "../../components/layout";
import { Loaded } from "../../components/states";
import { label } from "../../lib/format";
import { useProjectId } from "../../lib/url";
import { AuditLog } from "../admin/AuditLog";
import { Invite } from "../admin/Invite";
import { provenance } from "../datasets/describe";
import { Publish } from "./Publish";

type Role = Schemas["RoleChange"]["role"];
const MEMBER = "/api/v1/projects/{project_id}/members/{user_id}";
const ROLES = ["viewer", "editor", "owner"].map((value) => ({ value, label: label(value) }));
const NO_ROLE = { value: "", label: "Not a member" };
const PUBLISHABLE = ["model", "network", "modules"];

export function SharingPage() {
  const projectId = useProjectId();
  const isOwner = useProject(projectId).data?.role === "owner";
  return (
    <Page title="Sharing" about="A project is private to its members.">
      <Members projectId={projectId} isOwner={isOwner} />
      <Publications projectId={projectId} />
      {isOwner && <AuditLog path={`/projects/${projectId}/audit`} />}
    </Page>
  );
}

interface Props {
  projectId: string;
  isOwner: boolean;
}

function Members({ projectId, isOwner }: Props) {
  const me = useMe().data;
  const members = api.useQuery(
    "get",
    "/api/v1/projects/{project_id}/members",
    inProject(projectId),
  );
  const people = api.useQuery("get", "/api/v1/users");
  const others = people.data?.filter(({ id }) => !members.data?.some(({ user }) => user.id === id));
  const [give, remove] = [api.useMutation("put", MEMBER), api.useMutation("delete", MEMBER)];
  const params = (user_id: string) => ({ path: { project_id: projectId, user_id } });
  const setRole = (userId: string, role: string) =>
    give.mutate({ params: params(userId), body: { role: role as Role } });
  const admit = async ({ name, role }: Record<string, string>) => {
    const invited = (await people.refetch()).data?.find((person) => person.name === name);
    if (invited && role) setRole(invited.id, role);
  };
  return (
    <Section
      title="Members"
      about="A viewer reads and downloads. An editor also uploads, runs and deletes. An owner also shares."
    >
      <Loaded query={members} height={60}>
        {(list) => (
          <Table
            maw={600}
            data={{
              body: list.map(({ user: { id, name }, role }) => [
                name,
                <NativeSelect
                  key="role"
                  size="xs"
                  aria-label={`Role of ${name}`}
                  data={ROLES}
                  value={role}
                  disabled={!isOwner || list.length === 1}
                  onChange={(event) => setRole(id, event.currentTarget.value)}
                />,
                list.length > 1 && (isOwner || id === me?.id) && (
                  <CloseButton
                    key="remove"
                    aria-label={`Remove ${name}`}
                    onClick={() => remove.mutate({ params: params(id) })}
                  />
                ),
              ]),
            }}
          />
        )}
      </Loaded>
      {isOwner && Boolean(others?.length) && (
        <Form onSubmit={({ user = "", role = "" }) => setRole(user, role)}>
          <Group align="flex-end">
            <NativeSelect
              name="user"
              label="Colleague"
              w={280}
              data={others?.map(({ id, name }) => ({ value: id, label: name }))}
            />
            <NativeSelect name="role" label="As" data={ROLES} />
            <Button type="submit" loading={give.isPending}>
              Add
            </Button>
          </Group>
        </Form>
      )}
      {isOwner && me?.is_admin && (
        <Invite onInvited={admit}>
          <NativeSelect name="role" label="As" data={[...ROLES, NO_ROLE]} />
        </Invite>
      )}
      {isOwner && !me?.is_admin && (
        <Text size="sm" c="dimmed">
          An administrator can invite those who have no account yet.
        </Text>
      )}
    </Section>
  );
}

function Publications({ projectId }: { projectId: string }) {
  const datasets = useDatasets(projectId).data?.filter(
    ({ kind, state }) => state === "succeeded" && PUBLISHABLE.includes(String(kind)),
  );
  return (
    <Section
      title="Published to the lab"
      about="Anyone can choose a published model or network for a run of their own. They cannot download it, or see this project or its samples."
    >
      {datasets?.map((dataset) => (
        <Publish
          key={dataset.id}
          dataset={dataset}
          label={dataset.name}
          description={provenance(dataset)}
        />
      ))}
      {datasets?.length === 0 && <Text size="sm">This project has no model or network yet.</Text>}
    </Section>
  );
}
