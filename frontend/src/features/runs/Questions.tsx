import { SimpleGrid, Stack, Text, Title } from "@mantine/core";
import type { Dataset } from "../../api/client";
import { CardLink, formLink } from "../../components/links";
import { useProjectId } from "../../lib/url";
import { DEPTH_ONLY } from "../robustness/form";

const hasDna = (kinds: unknown[]) => kinds.includes("mutations") || kinds.includes("copy_number");

const QUESTIONS = [
  {
    question: "Which alterations show in expression?",
    answer: "Screen a cohort that has RNA and DNA.",
    kind: "screen",
    suits: (kinds: unknown[]) => kinds.includes("expression") && hasDna(kinds),
  },
  {
    question: "What does a new sample carry?",
    answer: "Score its RNA with a screen's model.",
    kind: "predict",
    suits: (kinds: unknown[]) => kinds.includes("model"),
  },
  {
    question: "How shallow can I sequence?",
    answer: "Thin a cohort's raw counts, and see what is lost.",
    kind: "robustness",
    search: DEPTH_ONLY,
    suits: (kinds: unknown[]) => kinds.includes("counts") && hasDna(kinds),
  },
  {
    question: "Which knockouts leave a signature?",
    answer: "Read a single-cell CRISPR screen.",
    kind: "crispr-screen",
    suits: (kinds: unknown[]) => kinds.includes("cells"),
  },
  {
    question: "Which genes drive a cancer?",
    answer: "Find drivers and their modules.",
    kind: "amaretto",
    suits: (kinds: unknown[]) =>
      kinds.includes("expression") &&
      (kinds.includes("copy_number") || kinds.includes("methylation")),
  },
  {
    question: "Which drivers do cancers share?",
    answer: "Link the modules of several cohorts.",
    kind: "communities",
    suits: (kinds: unknown[]) => kinds.filter((kind) => kind === "modules").length > 1,
  },
];

/** The usual reasons to come, each leading to its form. Given datasets, those that they suit. */
export function Questions({ datasets }: { datasets?: Dataset[] }) {
  const projectId = useProjectId();
  const kinds = datasets?.flatMap(({ kind, facts, state }) =>
    state === "succeeded" ? [kind, kind === "expression" && facts.units] : [],
  );
  const shown = QUESTIONS.filter(({ suits }) => !kinds || suits(kinds));
  if (!shown.length) return null;
  const title = datasets ? "What this data can answer" : "Start from a question";
  return (
    <Stack component="section" aria-label={title} gap="xs">
      <Title order={2}>{title}</Title>
      <SimpleGrid cols={{ base: 1, sm: 2, md: shown.length === 4 ? 4 : 3 }}>
        {shown.map(({ question, answer, kind, search }) => (
          <CardLink key={kind} {...formLink(projectId, kind, search)} padding="sm" px="md">
            <Text fw={600} c="indigo">
              {question}
            </Text>
            <Text size="sm" c="dimmed">
              {answer}
            </Text>
          </CardLink>
        ))}
      </SimpleGrid>
    </Stack>
  );
}
