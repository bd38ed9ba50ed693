import { Group, SimpleGrid } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import type { Run } from "../../api/client";
import { tablePath } from "../../api/queries";
import { DataTable } from "../../components/DataTable";
import { Directions } from "../../components/Directions";
import { Figure } from "../../components/Figure";
import { Found } from "../../components/Found";
import { GeneButton } from "../../components/GeneButton";
import { Page, Section, Stats } from "../../components/layout";
import { RunLink } from "../../components/links";
import { twoPlaces } from "../../components/numbers";
import { count, percent } from "../../lib/format";
import { type Driver, DriverLinks, linkColumns, pickedLink } from "./columns";

const EVIDENCE: Record<string, string> = {
  copy_number: "Its expression follows its copy number",
  methylation: "Its expression follows its methylation",
  both: "Its expression follows its copy number and its methylation",
  list: "It was listed as a candidate",
};

export function DriverPage({ run, item }: { run: Run; item: string }) {
  return (
    <Found<Driver>
      run={run}
      table="drivers"
      query={{ gene: item }}
      what={`candidate driver ${item}`}
    >
      {(driver) => <DriverDetails run={run} driver={driver} />}
    </Found>
  );
}

function DriverDetails({ run, driver }: { run: Run; driver: Driver }) {
  const navigate = useNavigate();
  const { gene, evidence, stability, neighbours } = driver;
  const figure = { run, view: { gene } };
  return (
    <Page
      title={gene}
      back={<RunLink run={run} />}
      actions={<GeneButton name={gene} />}
      about={
        <Group gap="sm">
          {EVIDENCE[evidence]}
          <Directions list={driver.direction} />
        </Group>
      }
    >
      <Stats
        stats={[
          { name: "R²", value: twoPlaces(driver.r2), detail: "Of its expression on its own DNA" },
          { name: "Modules", value: driver.n_modules, detail: "That have it in their program" },
          { name: "Targets", value: count(driver.n_targets), detail: "The genes of those modules" },
          {
            name: "Stability",
            value: stability === null ? "–" : percent(stability),
            detail: run.parameters.bootstraps
              ? "Of bootstraps chose it again, in its surest module"
              : "Run with bootstraps to measure it",
          },
        ]}
      />
      {neighbours && (
        <Section
          title="Neighbours"
          about="These candidates have nearly the same copy number, so any of them could be the true driver."
        >
          <DriverLinks run={run} list={neighbours} most={10} />
        </Section>
      )}
      {evidence !== "list" && <Figure {...figure} name="driver" title="Expression against DNA" />}
      {driver.n_modules > 0 && (
        <SimpleGrid cols={{ base: 1, md: 2 }}>
          <Section title="Modules">
            <DataTable
              id="modules"
              path={tablePath(run, "programs")}
              query={{ where: `driver:${gene}` }}
              columns={linkColumns(run, "driver")}
              pageSize={10}
            />
          </Section>
          <Figure
            {...figure}
            name="network"
            height={460}
            title="With their other drivers"
            onPick={(ids) => navigate(pickedLink(run, ids))}
          />
        </SimpleGrid>
      )}
    </Page>
  );
}
