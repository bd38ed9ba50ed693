import { Button, Group, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { api } from "../../api/client";
import { Form } from "../../components/Form";
import { Secret } from "../../components/Secret";

export function PasswordLink({ name, link }: { name: string; link: string }) {
  const isLocal = ["localhost", "127.0.0.1"].includes(new URL(link).hostname);
  const about = `Send this link to ${name}, which is the name that they sign in with. It sets their password once, within a week.`;
  const reach =
    " It opens only on this computer: the manual's page on deployment says how to serve a lab.";
  return <Secret about={isLocal ? about + reach : about} value={link} />;
}

interface Props {
  /** Gets the form's fields, with the name as the server keeps it. */
  onInvited?: (fields: Record<string, string>) => void;
  /** Further fields. One called `admin` makes an administrator. */
  children: ReactNode;
}

/** Adds a user, and shows the link to pass on. */
export function Invite({ onInvited, children }: Props) {
  const invite = api.useMutation("post", "/api/v1/admin/users");
  const submit = (fields: Record<string, string>, form: HTMLFormElement) => {
    const name = (fields.name ?? "").trim().toLowerCase();
    const onSuccess = () => {
      form.reset();
      onInvited?.({ ...fields, name });
    };
    invite.mutate({ body: { name, is_admin: Boolean(fields.admin) } }, { onSuccess });
  };
  return (
    <>
      <Form onSubmit={submit}>
        <Group align="flex-end">
          <TextInput
            name="name"
            label="Someone new"
            placeholder="One word, or an email address"
            maxLength={200}
            w={280}
            required
            withAsterisk={false}
          />
          {children}
          <Button type="submit" loading={invite.isPending}>
            Invite
          </Button>
        </Group>
      </Form>
      {invite.data && <PasswordLink name={invite.variables.body.name} link={invite.data.link} />}
    </>
  );
}
