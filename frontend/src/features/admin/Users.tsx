import { Button, Checkbox, NumberInput, Switch } from "@mantine/core";
import { useState } from "react";
import { api, type Schemas } from "../../api/client";
import { Section } from "../../components/layout";
import { Rows } from "../../components/Rows";
import { Loaded } from "../../components/states";
import { bytes } from "../../lib/format";
import { Invite, PasswordLink } from "./Invite";

const GB = 2 ** 30;

export function Users() {
  const [shown, setShown] = useState<{ name: string; link: string }>();
  const reset = api.useMutation("post", "/api/v1/admin/users/{user_id}/link");
  const change = api.useMutation("put", "/api/v1/admin/users/{user_id}");

  const row = (user: Schemas["User"]) => {
    const { id, name, is_admin, is_active, quota_bytes } = user;
    const params = { path: { user_id: id } };
    const set = (rights: Partial<Schemas["Rights"]>) =>
      change.mutate({ params, body: { is_admin, is_active, quota_bytes, ...rights } });
    const setQuota = (typed: string) => {
      const next = typed ? Math.round(Number(typed) * GB) : null;
      if (next !== quota_bytes) set({ quota_bytes: next });
    };
    return [
      name,
      <Switch
        key="admin"
        aria-label={`${name} is an administrator`}
        checked={is_admin}
        onChange={() => set({ is_admin: !is_admin })}
      />,
      <Switch
        key="active"
        aria-label={`${name} may sign in`}
        checked={is_active}
        onChange={() => set({ is_active: !is_active })}
      />,
      bytes(user.used_bytes),
      <NumberInput
        key={`quota of ${id}`}
        size="xs"
        w={100}
        min={0}
        hideControls
        aria-label={`Quota of ${name} in GB`}
        placeholder={String(Math.round(user.allowed_bytes / GB))}
        defaultValue={quota_bytes === null ? undefined : quota_bytes / GB}
        onBlur={(event) => setQuota(event.currentTarget.value)}
      />,
      <Button
        key="link"
        size="compact-xs"
        variant="default"
        onClick={() =>
          reset.mutate({ params }, { onSuccess: ({ link }) => setShown({ name, link }) })
        }
      >
        New password link
      </Button>,
    ];
  };

  return (
    <Section title="Users">
      <Invite>
        <Checkbox name="admin" label="Administrator" mb={8} />
      </Invite>
      {shown && <PasswordLink {...shown} />}
      <Loaded query={api.useQuery("get", "/api/v1/admin/users")}>
        {(users) => (
          <Rows
            head={["Name", "Administrator", "May sign in", "Stored", "Quota (GB)", "Password"]}
            body={users.map(row)}
          />
        )}
      </Loaded>
    </Section>
  );
}
