import { SimpleGrid, Stack } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import type { Run } from "../../api/client";
import { tablePath } from "../../api/queries";
import { DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { Found } from "../../components/Found";
import { Page, Section, Stats } from "../../components/layout";
import { detailLink, RunLink } from "../../components/links";
import { GeneSets, setColumns, singlyColumn } from "../enrichment/sets";
import { Explorer } from "./Explorer";
import { type Cluster, driverColumn, moduleColumns, spreadColumns } from "./rows";

export function CommunityPage({ run, item }: { run: Run; item: string }) {
  const query = { where: [`cluster:${item}`, "outcome:community"] };
  return (
    <Found<Cluster> run={run} table="clusters" query={query} what={`community ${item}`}>
      {(found) => <Community run={run} found={found} />}
    </Found>
  );
}

function Community({ run, found }: { run: Run; found: Cluster }) {
  const navigate = useNavigate();
  const community = found.cluster;
  const where = [`community:${community}`];
  const table = (name: string) => ({
    id: name,
    path: tablePath(run, name),
    query: { where },
    pageSize: 10,
  });
  return (
    <Page title={`Community ${community}: ${found.name}`} back={<RunLink run={run} />}>
      <Stats
        stats={[
          { name: "Modules", value: found.n_modules },
          { name: "Cohorts", value: found.n_cohorts, detail: found.cohorts.replaceAll(",", ", ") },
          { name: "Edges inside", value: found.edges_inside },
          { name: "Edges out", value: found.edges_outside },
        ]}
      />
      <Explorer run={run} community={community} />
      <Section title="Modules">
        <DataTable {...table("modules")} columns={moduleColumns(run)} />
      </Section>
      <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: "start" }}>
        <Figure
          run={run}
          name="drivers"
          view={{ community }}
          title="Drivers by cohort"
          about="How many of this community's modules each drives."
          onPick={([driver = ""]) => navigate(detailLink(run, "drivers", driver))}
        />
        <Stack>
          <Section title="Drivers">
            <DataTable<{ driver: string; n_modules: number; n_cohorts: number }>
              {...table("drivers")}
              pageSize={6}
              columns={[driverColumn(run), ...spreadColumns]}
            />
          </Section>
          <Section title="Recurring genes">
            <DataTable<{ gene: string; n_cohorts: number }>
              {...table("recurring")}
              pageSize={6}
              columns={[{ key: "gene" }, spreadColumns[1]]}
            />
          </Section>
        </Stack>
      </SimpleGrid>
      <GeneSets
        run={run}
        table="community_enrichment"
        about="Its best sets, and all its hallmarks."
        where={where}
        columns={[...setColumns, singlyColumn]}
      />
    </Page>
  );
}
