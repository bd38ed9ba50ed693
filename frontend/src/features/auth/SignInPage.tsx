import { Anchor, Button, Code, PasswordInput, Text, TextInput } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import { useEffect, useState } from "react";
import { api, apiUrl, problemOf } from "../../api/client";
import { ProblemAlert } from "../../components/states";
import { AuthCard, fromFragment } from "./AuthCard";

const REFUSALS: Record<string, string> = {
  provider: "The identity provider did not sign you in.",
  not_invited: "Nobody has been invited under your verified email address.",
};

/** Where the printed link lands, and where an identity provider's refusal does. */
export function SignInPage() {
  const navigate = useNavigate();
  const [token] = useState(() => fromFragment("token"));
  return <SignInForm linkToken={token} onDone={() => navigate({ to: "/", replace: true })} />;
}

export function SignInForm({ linkToken, onDone }: { linkToken?: string; onDone?: () => void }) {
  const methods = api.useQuery("get", "/api/v1/auth/methods").data;
  const [hasAccount, setHasAccount] = useState(false);
  const { mutate, error, isPending } = api.useMutation("post", "/api/v1/auth/session", {
    meta: { showsOwnError: true },
    onSuccess: onDone,
  });
  useEffect(() => {
    if (linkToken) mutate({ body: { token: linkToken } });
  }, [linkToken, mutate]);
  if (!methods) return null;

  const refusal = REFUSALS[fromFragment("problem")];
  const submit = ({ token, name = "", password = "" }: Record<string, string>) =>
    mutate({
      body: token ? { token: token.trim().replace(/^.*#token=/, "") } : { name, password },
    });
  return (
    <AuthCard title="Sign in" onSubmit={submit}>
      {methods.is_lab || hasAccount ? (
        <>
          <TextInput name="name" label="Name" autoComplete="username" required autoFocus />
          <PasswordInput
            name="password"
            label="Password"
            autoComplete="current-password"
            required
          />
        </>
      ) : (
        <>
          <Text size="sm" c="dimmed">
            Open the link that <Code>genotell serve</Code> printed, paste its token here, or{" "}
            <Anchor component="button" type="button" inherit onClick={() => setHasAccount(true)}>
              use a password
            </Anchor>
            .
          </Text>
          <PasswordInput name="token" label="Token" required />
        </>
      )}
      {error && <ProblemAlert problem={problemOf(error)} />}
      {refusal && !error && <ProblemAlert problem={{ code: "refused", message: refusal }} />}
      <Button type="submit" loading={isPending}>
        Sign in
      </Button>
      {methods.oidc && (
        <Button component="a" href={apiUrl("/auth/oidc")} variant="default">
          Use your institution's account
        </Button>
      )}
      {methods.is_lab && (
        <Text size="xs" c="dimmed">
          If you have forgotten your password, an administrator can give you a link.
        </Text>
      )}
    </AuthCard>
  );
}
