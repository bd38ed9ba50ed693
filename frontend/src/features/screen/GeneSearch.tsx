import { Autocomplete, Group, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { useState } from "react";
import type { Run } from "../../api/client";
import { tablePath, useRows } from "../../api/queries";
import { Form } from "../../components/Form";
import { ButtonLink } from "../../components/links";
import { useUrlState } from "../../lib/url";
import { eventLink, type ScreenEvent } from "./events";

/** Marks a gene in the figures, and links to its events. */
export function GeneSearch({ run }: { run: Run }) {
  const [{ gene }, setUrl] = useUrlState();
  const [text, setText] = useState(gene ?? "");
  const [search] = useDebouncedValue(text.trim(), 120);
  const path = tablePath(run, "events");
  const similar = useRows<ScreenEvent>(path, { search, limit: 200 }, search.length > 1).data;
  const found = useRows<ScreenEvent>(path, { gene }, Boolean(gene));
  const names = [...new Set(similar?.rows.map((event) => event.gene))].toSorted(
    (a, b) => a.length - b.length,
  );

  return (
    <Group gap="xs">
      <Form
        onSubmit={(_, form) => {
          setUrl({ gene: text.trim() });
          form.querySelector("input")?.blur(); // closes the suggestions
        }}
      >
        <Autocomplete
          w={260}
          aria-label="Find a gene"
          placeholder="Find a gene"
          leftSection={<IconSearch size={16} />}
          data={text ? names : []}
          limit={8}
          value={text}
          onChange={(typed) => {
            setText(typed);
            if (!typed) setUrl({ gene: undefined });
          }}
          onOptionSubmit={(name) => setUrl({ gene: name })}
          clearable
        />
      </Form>
      {gene &&
        !found.isPlaceholderData &&
        found.data?.rows.map((event) => (
          <ButtonLink
            key={event.gene + event.alteration}
            {...eventLink(run, event.gene, event.alteration)}
            variant="light"
          >
            {event.gene} {event.alteration}: AUROC {event.auroc.toFixed(2)}
          </ButtonLink>
        ))}
      {gene && !found.isPlaceholderData && found.data?.total === 0 && (
        <Text size="sm" c="dimmed">
          {gene} was not among the events that this screen tested.
        </Text>
      )}
    </Group>
  );
}
