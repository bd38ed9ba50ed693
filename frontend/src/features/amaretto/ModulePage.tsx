import { MultiSelect, SimpleGrid } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import type { Run } from "../../api/client";
import { tablePath, useRows } from "../../api/queries";
import { DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { Found } from "../../components/Found";
import { Page, Section, Stats } from "../../components/layout";
import { ButtonLink, detailLink, RunLink } from "../../components/links";
import { decimal, twoPlaces } from "../../components/numbers";
import { count, plural } from "../../lib/format";
import { useUrlState } from "../../lib/url";
import { GeneSets } from "../enrichment/sets";
import { linkColumns, type Module, pickedLink } from "./columns";

export function ModulePage({ run, item }: { run: Run; item: string }) {
  return (
    <Found<Module>
      run={run}
      table="fit"
      query={{ where: `module:${item}` }}
      what={`module ${item}`}
    >
      {(fit) => <ModuleDetails run={run} fit={fit} />}
    </Found>
  );
}

function ModuleDetails({ run, fit }: { run: Run; fit: Module }) {
  const navigate = useNavigate();
  const { module } = fit;
  const figure = { run, view: { module } };
  const query = { where: `module:${module}` };
  const size = (list: string | null) => list?.split(",").length ?? 0;
  const neighbours = Object.entries({ Previous: module - 1, Next: module + 1 });
  return (
    <Page
      title={`Module ${module}: ${fit.name}`}
      back={<RunLink run={run} />}
      actions={neighbours
        .filter(([, number]) => number > 0 && number <= Number(run.record?.summary.n_modules))
        .map(([name, number]) => (
          <ButtonLink key={name} {...detailLink(run, "modules", number)} variant="default">
            {name}
          </ButtonLink>
        ))}
    >
      <Stats
        stats={[
          { name: "Genes", value: count(fit.n_genes) },
          {
            name: "Drivers",
            value: fit.n_drivers,
            detail: `${plural(size(fit.activators), "activator")}, ${plural(size(fit.repressors), "repressor")}`,
          },
          {
            name: "Held-out R²",
            value: twoPlaces(fit.r2_test),
            detail: `Mean squared error ${fit.mse_test?.toFixed(3) ?? "not measured"}`,
          },
          { name: "Training R²", value: twoPlaces(fit.r2_train) },
        ]}
      />
      <Heatmap run={run} module={module} />
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Figure {...figure} name="program" title="Activators and repressors" />
        <Figure {...figure} name="prediction" title="The module against its prediction" />
        <Section title="Program">
          <DataTable
            id="program"
            path={tablePath(run, "programs")}
            query={query}
            columns={linkColumns(run, "module")}
            pageSize={10}
          />
        </Section>
        <Section title="Genes">
          <DataTable<{ gene: string; correlation: number }>
            id="genes"
            path={tablePath(run, "modules")}
            query={query}
            columns={[{ key: "gene" }, decimal("correlation", "Correlation with the prediction")]}
            pageSize={10}
          />
        </Section>
      </SimpleGrid>
      <GeneSets run={run} where={[query.where]} about="Its best sets, and all its hallmarks." />
      <Figure
        {...figure}
        name="network"
        height={460}
        title="Other modules of these drivers"
        onPick={(ids) => navigate(pickedLink(run, ids))}
      />
    </Page>
  );
}

function Heatmap({ run, module }: { run: Run; module: number }) {
  const [{ tracks }, setUrl] = useUrlState();
  const columns = useRows(tablePath(run, "clinical"), { limit: 0 }).data?.columns.slice(1) ?? [];
  return (
    <Figure
      run={run}
      name="heatmap"
      view={{ module, tracks }}
      height={700}
      title="The module under its drivers"
      about="Each column is one tumour, all the way down. Blank means not measured."
      actions={
        columns.length > 0 && (
          <MultiSelect
            size="xs"
            w={320}
            aria-label="Clinical tracks"
            placeholder={tracks ? "" : "Clinical tracks: those that fit best"}
            searchable
            clearable
            maxValues={8}
            data={columns.filter((name) => !name.includes(","))}
            value={tracks ? tracks.split(",") : []}
            onChange={(names) => setUrl({ tracks: names.join(",") })}
          />
        )
      }
    />
  );
}
