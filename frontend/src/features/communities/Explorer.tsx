import { Group, Select, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { useNavigate } from "@tanstack/react-router";
import { lazy, Suspense, useMemo, useState } from "react";
import { apiUrl, type Run } from "../../api/client";
import { tablePath, useRows } from "../../api/queries";
import { useChoice } from "../../components/choice";
import { Section } from "../../components/layout";
import { DownloadLink, detailLink } from "../../components/links";
import { Loaded } from "../../components/states";
import { plural } from "../../lib/format";
import { useUrlState } from "../../lib/url";
import type { Network } from "./drawing";
import { lookOf } from "./looks";
import {
  type Cluster,
  describe,
  type Edge,
  idOf,
  type Module,
  type ModuleKey,
  moduleLink,
} from "./rows";

const Canvas = lazy(() => import("./Canvas"));

interface Props {
  run: Run;
  /** Shows only its modules. */
  community?: number;
  /** Marks its modules, in place of the search box. */
  gene?: string;
}

export function Explorer({ run, community, gene: fixedGene }: Props) {
  const navigate = useNavigate();
  const [url, setUrl] = useUrlState();
  const [typed, setTyped] = useState(url.gene ?? "");
  const [searched] = useDebouncedValue(typed.trim(), 200);
  const gene = fixedGene ?? searched;
  const { marks, words } = useMarks(run, gene);
  const [colour, colourChoice] = useChoice("colour", "Colour by", {
    ...(!community && { community: "Community" }),
    cohort: "Cohort",
  });
  const byCohort = colour === "cohort";

  const modules = useRows<Module>(tablePath(run, "modules"), {});
  const edges = useRows<Edge>(tablePath(run, "edges"), {});
  const clusters = useRows<Cluster>(tablePath(run, "clusters"), { where: "outcome:community" });
  const network = useMemo(
    () =>
      modules.data &&
      edges.data &&
      clusters.data && {
        cohorts: [...new Set(modules.data.rows.map(({ cohort }) => cohort))],
        modules: modules.data.rows.filter((each) =>
          community ? each.community === community : each.n_edges > 0,
        ),
        edges: edges.data.rows,
        communities: community ? [] : clusters.data.rows,
      },
    [modules.data, edges.data, clusters.data, community],
  );

  return (
    <Section
      title="Network"
      about="A line joins two modules that share genes. Click a module or a name for its page. Drag or use the arrow keys to move it; once it has the focus, the wheel or + and − zoom."
      actions={
        <DownloadLink href={apiUrl(`/runs/${run.id}/files/network.graphml`)}>
          For Cytoscape
        </DownloadLink>
      }
    >
      <Group gap="sm">
        {!fixedGene && (
          <TextInput
            size="xs"
            aria-label="Find a gene"
            placeholder="Find a gene"
            leftSection={<IconSearch size={14} />}
            value={typed}
            onChange={({ currentTarget: { value } }) => {
              setTyped(value);
              setUrl({ gene: value || undefined });
            }}
          />
        )}
        {colourChoice}
        {byCohort &&
          network?.cohorts.map((cohort, position) => (
            <Group key={cohort} gap={4} fz="xs">
              <Text span inherit c={lookOf(position).colour} aria-hidden>
                {lookOf(position).sign}
              </Text>
              {cohort}
            </Group>
          ))}
        <Text size="sm" c="dimmed" role="status">
          {words}
        </Text>
        {network && (
          <Opener run={run} network={network} marked={marks && Object.values(marks).flat()} />
        )}
      </Group>
      <Loaded query={{ data: network, error: modules.error ?? edges.error ?? clusters.error }}>
        {(ready) =>
          ready.modules.length ? (
            <Suspense>
              <Canvas
                network={ready}
                height={community ? 420 : 640}
                byCohort={byCohort}
                marks={marks}
                onModule={(module) => navigate(moduleLink(run, module))}
                onCommunity={(number) => navigate(detailLink(run, "communities", number))}
              />
            </Suspense>
          ) : (
            <Text c="dimmed">No two modules overlap.</Text>
          )
        }
      </Loaded>
    </Section>
  );
}

/** Whatever can be clicked in the picture, as a list: only the `marked` modules, if some are. */
function Opener({ run, network, marked }: { run: Run; network: Network; marked?: string[] }) {
  const navigate = useNavigate();
  const modules = network.modules.filter((each) => !marked || marked.includes(idOf(each)));
  const choices = [
    ...(marked ? [] : network.communities).map(({ cluster, name }) => ({
      value: String(cluster),
      label: `Community ${cluster}: ${name}`,
      open: () => navigate(detailLink(run, "communities", cluster)),
    })),
    ...modules.map((module) => ({
      value: idOf(module),
      label: describe(module),
      open: () => navigate(moduleLink(run, module)),
    })),
  ];
  const name = marked ? "Open a marked module" : "Open a community or a module";
  return (
    <Select
      size="xs"
      ml="auto"
      w={240}
      aria-label={name}
      placeholder={name}
      searchable
      selectFirstOptionOnChange
      limit={100}
      comboboxProps={{ width: 420, position: "bottom-end" }}
      data={choices.map(({ value, label }) => ({ value, label }))}
      value={null}
      onChange={(picked) => choices.find(({ value }) => value === picked)?.open()}
    />
  );
}

/** The modules that a gene drives or is in. */
function useMarks(run: Run, gene: string) {
  const driven = useRows<ModuleKey>(tablePath(run, "programs"), { gene }, Boolean(gene)).data;
  const holding = useRows<ModuleKey>(tablePath(run, "members"), { gene }, Boolean(gene)).data;
  return useMemo(() => {
    if (!gene || !driven || !holding) return {};
    if (!driven.total && !holding.total) return { words: `No module has ${gene}.` };
    return {
      marks: { driven: driven.rows.map(idOf), holding: holding.rows.map(idOf) },
      words: `${gene} drives ${plural(driven.total, "module")} (★) and is in ${holding.total} (●).`,
    };
  }, [gene, driven, holding]);
}
