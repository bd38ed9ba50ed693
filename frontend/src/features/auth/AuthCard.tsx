import { Card, Center, Stack, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";
import { Form } from "../../components/Form";
import { Logo } from "../../components/Logo";

interface Props {
  title: string;
  onSubmit: (fields: Record<string, string>) => void;
  children: ReactNode;
}

/** A form for someone who is not signed in. */
export function AuthCard({ title, onSubmit, children }: Props) {
  useDocumentTitle(`${title} · Genotell`);
  return (
    <Center component="main" h="90vh" p="md">
      <Card w={400} p="xl">
        <Form onSubmit={onSubmit}>
          <Stack>
            <Logo />
            <Title order={1} size="h2">
              {title}
            </Title>
            {children}
          </Stack>
        </Form>
      </Card>
    </Center>
  );
}

/** The fragment of the address holds secrets, as no server or log sees it. */
export const fromFragment = (name: string) =>
  new URLSearchParams(location.hash.slice(1)).get(name) ?? "";
