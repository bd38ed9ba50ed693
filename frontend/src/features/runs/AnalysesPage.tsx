import { SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { useAnalyses } from "../../api/queries";
import { Page } from "../../components/layout";
import { CardLink, formLink } from "../../components/links";
import { Loaded } from "../../components/states";
import { useProjectId } from "../../lib/url";
import { Questions } from "./Questions";

export function AnalysesPage() {
  const projectId = useProjectId();
  return (
    <Page title="Analyse" about="Choose what to do with this project's data.">
      <Questions />
      <Loaded query={useAnalyses()}>
        {(analyses) =>
          [...new Set(analyses.map(({ topic }) => topic))].map((topic) => (
            <Stack key={topic} component="section" aria-label={topic} gap="xs">
              <Title order={2}>{topic}</Title>
              <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }}>
                {analyses
                  .filter((analysis) => analysis.topic === topic)
                  .map(({ kind, title, description }) => (
                    <CardLink key={kind} {...formLink(projectId, kind)} padding="md">
                      <Text fw={600}>{title}</Text>
                      <Text size="sm" c="dimmed">
                        {description}
                      </Text>
                    </CardLink>
                  ))}
              </SimpleGrid>
            </Stack>
          ))
        }
      </Loaded>
    </Page>
  );
}
