import { Button, Group, Progress, SimpleGrid, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { api, type Dataset } from "../../api/client";
import { DataTable } from "../../components/DataTable";
import { Section } from "../../components/layout";
import { Loaded } from "../../components/states";
import { count, label, plural } from "../../lib/format";
import { useUrlState } from "../../lib/url";

/** In the figures' colours, which stay apart under colour blindness. */
const STATUSES = [
  { status: "used", colour: "#0072B2", words: "used, one for each patient" },
  { status: "normal", colour: "#98A1AB", words: "normal, left out" },
  { status: "same patient", colour: "#F0E442", words: "from a patient already in, left out" },
  { status: "failed", colour: "#8877FF", words: "with one value for all genes, left out" },
  { status: "no DNA", colour: "#D55E00", words: "without DNA data, left out" },
];

const MATCHED = ["expression", "mutations", "copy_number", "sequenced", "patients"];

interface Props {
  /** A screen's inputs, by name. */
  inputs: Record<string, Dataset | undefined>;
  actions?: ReactNode;
}

/** How the samples and genes of a screen's inputs join up. */
export function MatchReport({ inputs, actions }: Props) {
  const { expression, mutations, copy_number } = inputs;
  const given = Object.entries(inputs).flatMap(([name, dataset]) =>
    dataset && MATCHED.includes(name) ? [{ name, dataset }] : [],
  );
  const isReady = given.every(({ dataset }) => dataset.state === "succeeded");
  if (!expression || !(mutations || copy_number) || !isReady) return null;
  const ids = Object.fromEntries(given.map(({ name, dataset }) => [name, dataset.id]));
  return (
    <Section
      title="How the files match"
      about={given.map(({ dataset }) => dataset.name).join(" + ")}
      actions={actions}
    >
      <Match query={{ ...ids, expression: expression.id }} facts={expression.facts} />
    </Section>
  );
}

function Match({ query, facts }: { query: { expression: string }; facts: Dataset["facts"] }) {
  const match = api.useQuery("get", "/api/v1/match", { params: { query } });
  const [{ samples: shown }, setUrl] = useUrlState();
  return (
    <Loaded query={match}>
      {({ statuses, patients, genes }) => {
        const present = STATUSES.filter(({ status }) => statuses[status]);
        return (
          <>
            <Progress.Root size="lg">
              {present.map(({ status, colour }) => (
                <Progress.Section
                  key={status}
                  aria-label={status}
                  color={colour}
                  value={(100 * (statuses[status] ?? 0)) / Number(facts.n_samples)}
                />
              ))}
            </Progress.Root>
            <SimpleGrid cols={{ base: 1, sm: 3 }}>
              <Facts title={`Expression: ${plural(facts.n_samples, "sample")}`}>
                {present.map(({ status, colour, words }) => (
                  <span key={status}>
                    <Text span inherit c={colour} aria-hidden>
                      ■
                    </Text>{" "}
                    {count(statuses[status])} {words}
                  </span>
                ))}
              </Facts>
              {Object.entries(genes).map(([name, { n_shared, n_renamed }]) => (
                <Facts key={name} title={`${label(name)}: ${plural(patients[name], "patient")}`}>
                  {patients[name] !== statuses.used && (
                    <span>
                      Unknown for the other {count((statuses.used ?? 0) - (patients[name] ?? 0))}
                    </span>
                  )}
                  <span>
                    Has {count(n_shared)} of the {count(facts.n_genes)} measured genes
                  </span>
                  {Boolean(n_renamed) && <span>{count(n_renamed)} matched under another name</span>}
                </Facts>
              ))}
            </SimpleGrid>
            <Group>
              <Button
                variant="subtle"
                size="compact-sm"
                onClick={() => setUrl({ samples: shown ? undefined : "shown" })}
              >
                {shown ? "Hide the samples" : "Show every sample"}
              </Button>
            </Group>
            {shown && <DataTable id="match" path="/match/samples" query={query} pageSize={10} />}
          </>
        );
      }}
    </Loaded>
  );
}

function Facts({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Stack gap={2} fz="sm">
      <Text size="sm" fw={600}>
        {title}
      </Text>
      {children}
    </Stack>
  );
}
