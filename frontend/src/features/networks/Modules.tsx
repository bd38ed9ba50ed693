import { SimpleGrid } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import type { Run } from "../../api/client";
import { tablePath } from "../../api/queries";
import { linked, pValue, share, whole } from "../../components/columns";
import { DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { Page, Section, Stats } from "../../components/layout";
import { detailLink, RunLink } from "../../components/links";
import { decimal } from "../../components/numbers";
import { count, percent } from "../../lib/format";

type Row = Record<string, unknown>;

export function ModuleResults({ run }: { run: Run }) {
  const navigate = useNavigate();
  const summary = run.record?.summary ?? {};
  const onPick = ([module = ""]: string[]) => navigate(detailLink(run, "modules", module));
  return (
    <>
      <Stats
        stats={[
          {
            name: "Modules",
            value: count(summary.n_modules),
            detail: `from ${count(summary.n_samples)} samples`,
          },
          {
            name: "Genes in a module",
            value: `${count(summary.n_assigned)} of ${count(summary.n_genes)}`,
          },
          {
            name: "Soft threshold",
            value: summary.power,
            detail: `${run.parameters.signed ? "signed" : "unsigned"}, ${summary.protocol} protocol`,
          },
        ]}
      />
      <Figure
        run={run}
        name="tree"
        height={380}
        title="Gene tree and modules"
        about="The upper band is the tree as it was cut, and the lower the modules after trimming and merging."
        onPick={onPick}
      />
      <Section title="Modules" about="Open a module for its hubs and genes.">
        <DataTable<Row>
          id="overview"
          path={tablePath(run, "overview")}
          pageSize={10}
          empty="No module was found."
          columns={[
            linked(run, "modules", "module", "Module "),
            whole("n_genes", "Genes"),
            whole("n_opposed", "Opposed", "Genes that fall as the module rises"),
            share("variance_explained"),
            { key: "hubs" },
            {
              key: "covariate",
              title: "Goes with",
              help: "The clinical column that explains most of the eigengene",
              render: ({ covariate, covariate_r2 }) =>
                Boolean(covariate) && `${covariate} (${percent(Number(covariate_r2))})`,
            },
          ]}
        />
      </Section>
      <Figure run={run} name="eigengenes" title="Eigengenes" onPick={onPick} />
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Figure run={run} name="fit" height={280} title="Scale-free fit" />
        <Figure run={run} name="connectivity" height={280} title="Mean connectivity" />
      </SimpleGrid>
      <Section title="Genes" about="Search for a gene to find its module, if it has one.">
        <Genes run={run} />
      </Section>
    </>
  );
}

export function ModulePage({ run, item: module }: { run: Run; item: string }) {
  return (
    <Page title={`Module ${module}`} back={<RunLink run={run} />}>
      <Figure
        run={run}
        name="hubs"
        view={{ module }}
        height={520}
        title="Hub genes"
        about="The genes that follow the eigengene most closely, each joined to those it correlates with most."
      />
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Section title="Genes">
          <Genes run={run} module={module} />
        </Section>
        <Section title="Clinical columns">
          <DataTable<Row>
            id="traits"
            path={tablePath(run, "traits")}
            query={{ where: `module:${module}` }}
            pageSize={10}
            empty="The run had no clinical column to test."
            columns={[
              { key: "covariate", title: "Column" },
              decimal("r2", "R²"),
              pValue("q_value", "q"),
            ]}
          />
        </Section>
      </SimpleGrid>
    </Page>
  );
}

function Genes({ run, module }: { run: Run; module?: string }) {
  return (
    <DataTable<Row>
      id="genes"
      path={tablePath(run, "modules")}
      query={{ where: module && `module:${module}` }}
      defaultSort="-kme"
      pageSize={10}
      columns={[
        { key: "gene" },
        ...(module ? [] : [linked<Row>(run, "modules", "module", "Module ")]),
        decimal("kme", "kME", "The gene's correlation with its module's eigengene"),
      ]}
    />
  );
}
