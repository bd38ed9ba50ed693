import { SimpleGrid } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import type { Run } from "../../api/client";
import { tablePath, useRows } from "../../api/queries";
import { Answer } from "../../components/Answer";
import { DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { Section, Stats } from "../../components/layout";
import { ButtonLink, detailLink, formLink, TextLink } from "../../components/links";
import { count, plural } from "../../lib/format";
import { Views } from "../runs/Views";
import { Explorer } from "./Explorer";
import {
  type Cluster,
  communityColumn,
  driverColumn,
  driversColumn,
  moduleColumns,
  spreadColumns,
} from "./rows";

type Spread = { driver: string; n_modules: number; n_cohorts: number };

const VIEWS = { Network, Drivers, Modules };

export function CommunitiesResults({ run }: { run: Run }) {
  const summary = run.record?.summary ?? {};
  return (
    <>
      <SharedDrivers run={run} />
      <Stats
        stats={[
          {
            name: "Communities",
            value: count(summary.n_communities),
            detail: `Of ${plural(summary.n_clusters, "cluster")}`,
          },
          {
            name: "Linked modules",
            value: count(summary.n_linked_modules),
            detail: `Of ${count(summary.n_modules)} in ${plural(summary.n_cohorts, "cohort")}`,
          },
          {
            name: "Edges",
            value: count(summary.n_edges),
            detail: `FDR < ${run.parameters.fdr}, overlap ≥ ${run.parameters.min_overlap}`,
          },
          { name: "Drivers in communities", value: count(summary.n_drivers) },
        ]}
      />
      <Views run={run} views={VIEWS} />
    </>
  );
}

/** The drivers of the most cohorts, and of the next most. */
function SharedDrivers({ run }: { run: Run }) {
  const query = { sort: "-n_cohorts" };
  const all = useRows<Spread>(tablePath(run, "driver_matrix"), query).data?.rows;
  if (!all?.length) return null;
  const shared = all.filter(({ n_cohorts }) => n_cohorts > 1);
  const total = run.record?.summary.n_cohorts;
  const lists = [...Map.groupBy(shared, ({ n_cohorts }) => n_cohorts)]
    .slice(0, 2)
    .map(([n, rows]) => [
      n === total ? `In all ${n} cohorts` : `In ${n} of the ${total}`,
      rows.map(({ driver }) => driver),
    ]);
  return (
    <Answer
      run={run}
      title={`Shared by two cohorts or more: ${count(shared.length)} of ${plural(all.length, "driver")}`}
      about="Those that account for most expression come first. A driver is an association, not yet a cause."
      section="drivers"
      lists={Object.fromEntries(lists)}
    />
  );
}

function Network({ run }: { run: Run }) {
  return (
    <>
      <Explorer run={run} />
      <Section
        title="Communities"
        about="Clusters that failed a filter come last."
        actions={
          <ButtonLink
            {...formLink(run.project_id, "enrichment", { runs: run.outputs.network })}
            size="xs"
            variant="default"
          >
            Test other gene sets
          </ButtonLink>
        }
      >
        <DataTable<Cluster>
          id="clusters"
          path={tablePath(run, "clusters")}
          columns={[
            {
              key: "cluster",
              title: "Community",
              render: ({ cluster, name, outcome }) =>
                name ? (
                  <TextLink {...detailLink(run, "communities", cluster)}>
                    {cluster}. {name}
                  </TextLink>
                ) : (
                  `(${outcome})`
                ),
            },
            ...spreadColumns,
            driversColumn(run),
          ]}
        />
      </Section>
    </>
  );
}

function Modules({ run }: { run: Run }) {
  const navigate = useNavigate();
  return (
    <>
      <Section title="Modules" about="Of every cohort, linked or not.">
        <DataTable
          id="modules"
          path={tablePath(run, "modules")}
          columns={[...moduleColumns(run), communityColumn(run)]}
        />
      </Section>
      <Figure
        run={run}
        name="composition"
        title="Communities by cohort"
        about="The modules that each cohort has in each community."
        onPick={([community = ""]) => navigate(detailLink(run, "communities", community))}
      />
    </>
  );
}

function Drivers({ run }: { run: Run }) {
  const navigate = useNavigate();
  const path = tablePath(run, "driver_matrix");
  const cohorts = useRows(path, { limit: 0 }).data?.columns.slice(3) ?? [];
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }}>
      <Figure
        run={run}
        name="drivers"
        title="Drivers by cohort"
        about="The drivers of most cohorts: how many modules each drives, and how it is altered. Click one for its page."
        onPick={([driver = ""]) => navigate(detailLink(run, "drivers", driver))}
      />
      <Section title="Every driver" about="The modules that it drives in each cohort.">
        <DataTable<Spread & Record<string, unknown>>
          id="matrix"
          path={path}
          columns={[
            driverColumn(run),
            ...spreadColumns,
            ...cohorts.map((key) => ({ key, title: key, numeric: true })),
          ]}
          defaultSort="-n_cohorts"
          pageSize={16}
        />
      </Section>
    </SimpleGrid>
  );
}
