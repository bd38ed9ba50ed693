import { Group, Text } from "@mantine/core";
import type { Run } from "../api/client";
import { count } from "../lib/format";
import { Section } from "./layout";
import { detailLink, TextLink } from "./links";

interface Props {
  run: Run;
  title: string;
  about?: string;
  /** The run's pages that the names lead to. */
  section: string;
  /** Names under each heading, the strongest first. An empty list is left out. */
  lists: Record<string, string[]>;
}

const MOST_NAMES = 24;

/** What a run found, in a sentence and by name, for the top of its results. */
export function Answer({ run, title, about, section, lists }: Props) {
  return (
    <Section title={title} about={about}>
      {Object.entries(lists)
        .filter(([, names]) => names.length)
        .map(([heading, names]) => (
          <Group key={heading} role="group" aria-label={heading} gap="2px 12px" fz="sm">
            <Text inherit>
              {heading} ({count(names.length)}):
            </Text>
            {names.slice(0, MOST_NAMES).map((name) => (
              <TextLink key={name} {...detailLink(run, section, name)} fw={600}>
                {name}
              </TextLink>
            ))}
            {names.length > MOST_NAMES && `and ${count(names.length - MOST_NAMES)} more`}
          </Group>
        ))}
    </Section>
  );
}
