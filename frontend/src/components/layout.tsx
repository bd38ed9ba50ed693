import { Card, Group, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";

interface Headed {
  title: string;
  about?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, back, about, actions, children }: Headed & { back?: ReactNode }) {
  useDocumentTitle(`${title} · Genotell`);
  return (
    <Stack gap="md">
      <Group justify="space-between" align="flex-end" mb={4}>
        <Stack gap={2} flex={1} miw={280}>
          {back && <Text size="sm">← {back}</Text>}
          <Title order={1}>{title}</Title>
          <Text component="div" c="dimmed" size="sm">
            {about}
          </Text>
        </Stack>
        <Group gap="xs">{actions}</Group>
      </Group>
      {children}
    </Stack>
  );
}

export function Section({ title, about, actions, children }: Headed) {
  return (
    <Card component="section" aria-label={title}>
      <Stack gap="sm">
        <Group justify="space-between" align="flex-start">
          <Stack gap={2} flex={1} miw={200}>
            <Title order={2}>{title}</Title>
            {about && (
              <Text c="dimmed" size="sm">
                {about}
              </Text>
            )}
          </Stack>
          <Group gap="xs">{actions}</Group>
        </Group>
        {children}
      </Stack>
    </Card>
  );
}

export interface Stat {
  name: string;
  value: ReactNode;
  detail?: ReactNode;
}

export function Stats({ stats }: { stats: Stat[] }) {
  return (
    <SimpleGrid cols={{ base: 2, md: Math.min(Math.max(stats.length, 3), 5) }}>
      {stats.map(({ name, value, detail }) => (
        <Card key={name} padding="md">
          <Text size="sm" c="dimmed">
            {name}
          </Text>
          <Text fz={24} fw={650} lh={1.3}>
            {value}
          </Text>
          <Text size="xs" c="dimmed">
            {detail}
          </Text>
        </Card>
      ))}
    </SimpleGrid>
  );
}
