import { Button, PasswordInput, Text } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import { api, problemOf } from "../../api/client";
import { ProblemAlert } from "../../components/states";
import { AuthCard, fromFragment } from "./AuthCard";

/** Where an invitation or a reset link lands. */
export function WelcomePage() {
  const navigate = useNavigate();
  const { mutate, error, isPending } = api.useMutation("post", "/api/v1/auth/password", {
    meta: { showsOwnError: true },
    onSuccess: () => navigate({ to: "/", replace: true }),
  });
  return (
    <AuthCard
      title="Choose a password"
      onSubmit={({ password = "" }) =>
        mutate({ body: { secret: fromFragment("secret"), password } })
      }
    >
      <Text size="sm" c="dimmed">
        It needs at least ten characters.
      </Text>
      <PasswordInput
        name="password"
        label="Password"
        autoComplete="new-password"
        required
        autoFocus
      />
      {error && <ProblemAlert problem={problemOf(error)} />}
      <Button type="submit" loading={isPending}>
        Set it and sign in
      </Button>
    </AuthCard>
  );
}
