import { Select, SimpleGrid, Stack } from "@mantine/core";
import type { Run } from "../../api/client";
import { tablePath, useRows } from "../../api/queries";
import { DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { Section, Stats } from "../../components/layout";
import { count, plural } from "../../lib/format";
import { useUrlState } from "../../lib/url";
import { Views } from "../runs/Views";
import { GeneSets, setColumns, singlyColumn } from "./sets";

type Named = { cohort: string; module: string; name: string; n_genes: number; n_sets: number };

export function EnrichmentResults({ run }: { run: Run }) {
  const summary = run.record?.summary ?? {};
  const views = { Overview, Modules, ...(summary.n_communities ? { Communities } : {}) };
  return (
    <>
      <Stats
        stats={[
          {
            name: "Enriched modules",
            value: count(summary.n_enriched_modules),
            detail: `Of ${count(summary.n_modules)} in ${plural(summary.n_cohorts, "cohort")}`,
          },
          { name: "Gene sets", value: count(summary.n_sets), detail: "Tested against each" },
          {
            name: "Enrichments",
            value: count(summary.n_enrichments),
            detail: `FDR < ${run.parameters.fdr}, overlap ≥ ${run.parameters.min_overlap}`,
          },
          { name: "Communities", value: count(summary.n_communities) },
        ]}
      />
      <Views run={run} views={views} />
    </>
  );
}

function Overview({ run }: { run: Run }) {
  const [, setUrl] = useUrlState();
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: "start" }}>
      <Figure
        run={run}
        name="hallmarks"
        title="Modules enriched in each hallmark"
        about="Click a cell for the hallmark's drivers."
        onPick={([set]) => setUrl({ set })}
      />
      <Stack>
        <TopDrivers run={run} />
        <Figure
          run={run}
          name="control"
          title="Real against shuffled modules"
          about={`Over ${plural(run.parameters.permutations, "permutation")} of each cohort's genes.`}
        />
      </Stack>
    </SimpleGrid>
  );
}

function Communities({ run }: { run: Run }) {
  const hasOverlap = Boolean(useRows(tablePath(run, "driver_overlap"), { limit: 0 }).data?.total);
  return (
    <>
      <GeneSets
        run={run}
        table="community_enrichment"
        title="Gene sets of communities"
        columns={[{ key: "community" }, ...setColumns, singlyColumn]}
      />
      {hasOverlap && (
        <GeneSets
          run={run}
          table="driver_overlap"
          title="Drivers of communities in the chosen lists"
          about="Among the drivers of all modules."
          columns={[{ key: "community" }, ...setColumns]}
        />
      )}
    </>
  );
}

function Modules({ run }: { run: Run }) {
  return (
    <>
      <GeneSets
        run={run}
        title="Gene sets of modules"
        columns={[{ key: "cohort" }, { key: "module" }, ...setColumns]}
      />
      <Section title="Names of modules">
        <DataTable<Named>
          id="modules"
          path={tablePath(run, "modules")}
          columns={[
            { key: "cohort" },
            { key: "module" },
            { key: "name" },
            { key: "n_genes", title: "Genes", numeric: true },
            { key: "n_sets", title: "Gene sets", numeric: true },
          ]}
          pageSize={10}
        />
      </Section>
    </>
  );
}

function TopDrivers({ run }: { run: Run }) {
  const [url, setUrl] = useUrlState();
  const rows = useRows<{ set: string }>(tablePath(run, "set_drivers"), { sort: "-n_modules" }).data;
  const sets = [...new Set(rows?.rows.map(({ set }) => set))];
  const set = url.set ?? sets[0];
  if (!set) return null;
  return (
    <Figure
      run={run}
      name="set_drivers"
      view={{ set }}
      height={400}
      title="Top drivers"
      actions={
        <Select
          size="xs"
          w={280}
          aria-label="Gene set"
          searchable
          limit={100}
          allowDeselect={false}
          data={sets.sort()}
          value={set}
          onChange={(next) => setUrl({ set: next ?? undefined })}
        />
      }
    />
  );
}
