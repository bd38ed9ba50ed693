import { SimpleGrid } from "@mantine/core";
import type { Run } from "../../api/client";
import { tablePath, useDatasets, useRows } from "../../api/queries";
import { exactly } from "../../components/columns";
import { DataTable } from "../../components/DataTable";
import { Found } from "../../components/Found";
import { Page, Section } from "../../components/layout";
import { ButtonLink, detailLink, RunLink } from "../../components/links";
import { Rows } from "../../components/Rows";
import { plural } from "../../lib/format";
import { useUrlState } from "../../lib/url";
import { directionColumn, weightColumn } from "../amaretto/columns";
import { GeneSets } from "../enrichment/sets";
import {
  driverColumn,
  type Edge,
  endsOf,
  idOf,
  type Module,
  ModuleLink,
  type Program,
} from "./rows";

export function ModulePage({ run, item }: { run: Run; item: string }) {
  const [{ cohort = "" }] = useUrlState();
  const where = [`cohort:${cohort}`, `module:${item}`];
  return (
    <Found<Module> run={run} table="modules" query={{ where }} what={`module ${cohort} ${item}`}>
      {(found) => <Details run={run} found={found} where={where} />}
    </Found>
  );
}

function Details({ run, found, where }: { run: Run; found: Module; where: string[] }) {
  const modules = useRows<Module>(tablePath(run, "modules"), {}).data?.rows ?? [];
  const names = new Map(modules.map((each) => [idOf(each), each.name]));
  const partners = (useRows<Edge>(tablePath(run, "edges"), {}).data?.rows ?? []).flatMap((edge) => {
    const [other, second] = endsOf(edge).filter((end) => idOf(end) !== idOf(found));
    if (!other || second) return [];
    const link = <ModuleLink key="module" run={run} of={other} />;
    return [[link, names.get(idOf(other)), edge.overlap, exactly(edge.q_value)]];
  });
  // Cohorts keep the order of the inputs.
  const position = [...new Set(modules.map(({ cohort }) => cohort))].indexOf(found.cohort);
  const source = useDatasets(run.project_id).data?.find(
    ({ id, kind }) => id === [run.inputs.runs].flat()[position] && kind === "modules",
  )?.run_id;
  const table = (name: string) => ({
    id: name,
    path: tablePath(run, name),
    query: { where },
    pageSize: 10,
  });
  return (
    <Page
      title={`${found.cohort} ${found.module}: ${found.name}`}
      back={<RunLink run={run} />}
      about={`${plural(found.n_genes, "gene")}, linked to ${plural(found.n_edges, "module")}`}
      actions={
        <>
          {found.community && (
            <ButtonLink {...detailLink(run, "communities", found.community)} variant="default">
              Community {found.community}
            </ButtonLink>
          )}
          {source && (
            <ButtonLink {...detailLink({ ...run, id: source }, "modules", found.module)}>
              Heatmap and fit
            </ButtonLink>
          )}
        </>
      }
    >
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Section title="Drivers">
          <DataTable<Program>
            {...table("programs")}
            columns={[driverColumn(run), weightColumn, directionColumn]}
            empty="It has no drivers."
          />
        </Section>
        <Section title="Genes">
          <DataTable<{ gene: string }> {...table("members")} columns={[{ key: "gene" }]} />
        </Section>
      </SimpleGrid>
      <Section title="Linked modules">
        <Rows
          head={["Module", "Name", "Shared genes", "FDR"]}
          body={partners}
          empty="No module of another cohort overlaps it."
        />
      </Section>
      <GeneSets run={run} where={where} about="Its best sets, and all its hallmarks." />
    </Page>
  );
}
