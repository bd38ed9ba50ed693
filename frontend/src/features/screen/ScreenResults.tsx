import { Anchor, Group, SegmentedControl } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import type { Run } from "../../api/client";
import { tablePath } from "../../api/queries";
import { EVENT_TYPES, heading, isCopyNumber, useEventFilters } from "../../components/alterations";
import { type Column, DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { FilterPill } from "../../components/filters";
import { Section, Stats } from "../../components/layout";
import { count, label, plural } from "../../lib/format";
import { type UrlState, useUrlState } from "../../lib/url";
import { DetectableMutations } from "./DetectableMutations";
import { Discordance } from "./Discordance";
import { eventColumns, eventLink, type ScreenEvent } from "./events";
import { GeneSearch } from "./GeneSearch";

const TABLE = "events";

const kindsOf = (run: Run) => EVENT_TYPES.filter((kind) => run.record?.summary[`n_${kind}s`]);

export function ScreenResults({ run }: { run: Run }) {
  const navigate = useNavigate();
  const [{ gene }] = useUrlState();
  const { hide_passengers, passengerControl } = useEventFilters(TABLE);
  const summary = run.record?.summary ?? {};
  const testing =
    summary.protocol === "published"
      ? "tested on one in four"
      : `${run.parameters.folds}-fold cross-validation`;
  const figure = {
    run,
    view: { gene, hide_passengers },
    onPick: ([picked = "", alteration = ""]: string[]) =>
      navigate(eventLink(run, picked, alteration)),
  };
  return (
    <>
      <Stats
        stats={[
          {
            name: "Patients",
            value: count(summary.n_patients),
            detail: `${plural(summary.n_events, "event")}, ${testing}${summary.algorithm === "engine" ? "" : `, ${summary.algorithm}`}${summary.features === "genes" ? "" : `, ${summary.features} features`}`,
          },
          ...kindsOf(run).map((kind) => ({
            name: `${heading(kind)} detectable`,
            value: `${count(summary[`n_detectable_${kind}s`])} of ${count(summary[`n_${kind}s`])}`,
            detail: `Mean AUROC ${Number(summary[`mean_auroc_${kind}s`]).toFixed(2)}`,
          })),
        ]}
      />
      <DetectableMutations run={run} />
      <Group justify="space-between">
        <GeneSearch run={run} />
        {passengerControl}
      </Group>
      <Figure
        {...figure}
        name="auroc"
        height={420}
        title="How well expression predicts each event"
        about="Each point is one alteration of one gene; 0.5 is chance and 1 is perfect. Of points that cover each other, one is drawn. Click it for its details."
      />
      <Figure
        {...figure}
        name="genome"
        height={320}
        title="Along the genome"
        about="Drag to zoom, and double-click to zoom out."
      />
      <EventsTable run={run} />
      {Boolean(run.parameters.audit) && (
        <Figure
          {...figure}
          name="audit"
          height={400}
          title="Audit: expression against the covariates"
          about={`Each event was also predicted from ${summary.audited_against} alone.${summary.n_explained_by_covariates ? ` ${plural(summary.n_explained_by_covariates, "event")} beat chance with no evidence beyond those, and so cannot be called.` : ""}`}
        />
      )}
      {Boolean(run.parameters.bootstraps) && (
        <Figure
          {...figure}
          name="stability"
          title="Stability over bootstraps"
          about={`Each of ${run.parameters.bootstraps} resamples trains on about two patients in three, so its AUROC is usually a little lower.`}
        />
      )}
      <Discordance run={run} />
    </>
  );
}

function EventsTable({ run }: { run: Run }) {
  const [{ rows, region, regionType }, setUrl] = useUrlState();
  const { byType, byPassenger, typeControl } = useEventFilters(TABLE, kindsOf(run));
  const hasRegions = Boolean(run.inputs.copy_number);
  const byRegion = hasRegions && rows !== "genes" && !region;
  const show = (changes: UrlState) => {
    const reset = ["rows", "region", "regionType", `${TABLE}.page`, `${TABLE}.sort`];
    setUrl({ ...Object.fromEntries(reset.map((name) => [name, ""])), ...changes }, "step");
  };

  const regionColumns: Column<ScreenEvent>[] = [
    { key: "region", render: (row) => isCopyNumber(row.alteration) && row.region.split(" ")[0] },
    {
      key: "n_genes",
      title: "Genes",
      numeric: true,
      render: (row) =>
        Number(row.n_genes) > 1 && (
          <Anchor
            component="button"
            inherit
            onClick={() => show({ region: row.region, regionType: row.alteration })}
          >
            {plural(row.n_genes, "gene")}
          </Anchor>
        ),
    },
  ];
  const inRegion = [`region:${region}`, `alteration:${regionType}`];
  return (
    <Section
      title="Events"
      about={
        byRegion
          ? "Neighbouring genes that are gained or lost together share a row, under a known driver or else the one most often altered."
          : "One row for each gene and alteration."
      }
      actions={
        hasRegions && (
          <SegmentedControl
            size="xs"
            aria-label="Rows"
            data={[
              { value: "regions", label: "By region" },
              { value: "genes", label: "By gene" },
            ]}
            value={byRegion ? "regions" : "genes"}
            onChange={(value) => show({ rows: value })}
          />
        )
      }
    >
      <DataTable
        id={TABLE}
        path={tablePath(run, byRegion ? "regions" : "events")}
        query={{ where: region ? inRegion : [...byType, ...byPassenger] }}
        columns={
          byRegion
            ? eventColumns(run, ...regionColumns)
            : eventColumns(run, { key: "cytoband", title: "Band" })
        }
        filters={
          region ? (
            <FilterPill onRemove={() => show({})}>
              {label(regionType ?? "")} of {region}
            </FilterPill>
          ) : (
            kindsOf(run).length > 1 && typeControl
          )
        }
      />
    </Section>
  );
}
