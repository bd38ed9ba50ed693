import { SimpleGrid } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import type { Run } from "../../api/client";
import { tablePath, useRows } from "../../api/queries";
import { DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { useFunnel } from "../../components/Funnel";
import { Section, Stats } from "../../components/layout";
import { decimal, twoPlaces } from "../../components/numbers";
import { count, plural } from "../../lib/format";
import { Views } from "../runs/Views";
import {
  candidateColumns,
  driverColumns,
  moduleColumn,
  moduleColumns,
  pickedLink,
} from "./columns";

const VIEWS = { Modules, Drivers, Network, Candidates };

export function AmarettoResults({ run }: { run: Run }) {
  const summary = run.record?.summary ?? {};
  return (
    <>
      <Stats
        stats={[
          {
            name: "Patients",
            value: count(Number(summary.n_training_patients) + Number(summary.n_test_patients)),
            detail: `${count(summary.n_test_patients)} held out; ${summary.protocol} protocol`,
          },
          {
            name: "Modules",
            value: count(summary.n_modules),
            detail: `${plural(summary.n_genes, "gene")}, after ${plural(summary.n_iterations, "iteration")}`,
          },
          {
            name: "Drivers",
            value: count(summary.n_drivers),
            detail: `In a program, of ${plural(summary.n_candidates, "candidate")}`,
          },
          {
            name: "Held-out R²",
            value: twoPlaces(summary.mean_r2_test),
            detail: `Mean over modules; ${twoPlaces(summary.mean_r2_train)} in training`,
          },
        ]}
      />
      <Views run={run} views={VIEWS} />
    </>
  );
}

function Modules({ run }: { run: Run }) {
  const navigate = useNavigate();
  return (
    <>
      <Section
        title="Modules"
        about="Genes that move together, with the drivers that predict them. A driver is an association, not yet a cause."
      >
        <DataTable
          id="modules"
          path={tablePath(run, "fit")}
          columns={moduleColumns(run)}
          pageSize={10}
        />
      </Section>
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Figure
          run={run}
          name="fit"
          height={440}
          title="How well programs predict their modules"
          about="Click a point for its module."
          onPick={(ids) => navigate(pickedLink(run, ids))}
        />
        <Section title="Find a gene's module">
          <DataTable<{ gene: string; module: number; correlation: number }>
            id="genes"
            path={tablePath(run, "modules")}
            columns={[{ key: "gene" }, moduleColumn(run), decimal("correlation", "Correlation")]}
            pageSize={10}
          />
        </Section>
      </SimpleGrid>
    </>
  );
}

function Drivers({ run }: { run: Run }) {
  const isCompared = Boolean(useRows(tablePath(run, "comparison"), {}).data?.total);
  return (
    <>
      <Section title="Drivers" about="Every candidate, those in most programs first.">
        <DataTable
          id="drivers"
          path={tablePath(run, "drivers")}
          columns={driverColumns(run)}
          pageSize={10}
        />
      </Section>
      <SimpleGrid cols={{ base: 1, md: isCompared ? 2 : 1 }}>
        <Figure
          run={run}
          name="evidence"
          height={300}
          title="Drivers by kind of evidence"
          about="Those that are in a program."
        />
        {isCompared && (
          <Figure
            run={run}
            name="comparison"
            height={300}
            title="Copy number, methylation or both"
            about="Modules refitted on each kind of candidate."
          />
        )}
      </SimpleGrid>
    </>
  );
}

function Network({ run }: { run: Run }) {
  const navigate = useNavigate();
  return (
    <Figure
      run={run}
      name="network"
      height={720}
      title="Drivers and modules"
      about="Each module's strongest links; the GraphML download has all. Click a point for its page, or drag to zoom."
      onPick={(ids) => navigate(pickedLink(run, ids))}
    />
  );
}

function Candidates({ run }: { run: Run }) {
  const { funnel, where, filter } = useFunnel(run, "candidates", "evidence");
  return (
    <>
      {funnel}
      <Section title="Genes" about="Search for a gene to see why it is, or is not, a driver.">
        <DataTable
          id="candidates"
          path={tablePath(run, "candidates")}
          query={{ where }}
          columns={candidateColumns}
          filters={filter}
        />
      </Section>
    </>
  );
}
