import { Group, SimpleGrid, Text } from "@mantine/core";
import { useParams } from "@tanstack/react-router";
import { apiUrl, type Run } from "../../api/client";
import { tablePath, useRun } from "../../api/queries";
import { AlterationLabel, eventName, isCopyNumber, Verdict } from "../../components/alterations";
import { DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { Found } from "../../components/Found";
import { GeneButton } from "../../components/GeneButton";
import { Page, Section, Stats } from "../../components/layout";
import { ButtonLink, DownloadLink, formLink, RunLink } from "../../components/links";
import { Loaded } from "../../components/states";
import { count, percent, significance } from "../../lib/format";
import { depthLink, hasCounts } from "../robustness/form";
import { type AuditedEvent, EventAudit, explanation } from "./EventAudit";
import { eventColumns, interval } from "./events";

export function EventPage() {
  const { runId, gene, alteration } = useParams({
    from: "/app/projects/$projectId/runs/$runId/events/$alteration/$gene",
  });
  return (
    <Loaded query={useRun(runId)}>
      {(run) => (
        <Found<AuditedEvent>
          run={run}
          table="events"
          query={{ gene, where: `alteration:${alteration}` }}
          what={`${gene} ${alteration}`}
        >
          {(first, rows) => (
            <EventDetails run={run} event={rows.find((row) => row.gene === gene) ?? first} />
          )}
        </Found>
      )}
    </Loaded>
  );
}

function EventDetails({ run, event }: { run: Run; event: AuditedEvent }) {
  const { gene, alteration, region } = event;
  const figure = { run, view: { gene, alteration }, height: 330 };
  const tsv = (table: string) => (
    <DownloadLink
      href={apiUrl(tablePath(run, table), {
        where: [`gene:${gene}`, `alteration:${alteration}`],
        format: "tsv",
      })}
      size="compact-xs"
      leftSection={null}
    >
      TSV
    </DownloadLink>
  );
  const ofGenes = run.record?.summary.features === "genes";
  const isLocal = isCopyNumber(alteration);
  return (
    <Page
      title={eventName(event)}
      back={<RunLink run={run} />}
      actions={<NextSteps run={run} event={event} />}
      about={
        <Group gap="sm">
          <Verdict {...event} />
          <AlterationLabel {...event} />
          {event.definition ?? event.cytoband}
        </Group>
      }
    >
      <Text>{explanation(event)}</Text>
      <Stats
        stats={[
          {
            name: "AUROC",
            value: event.auroc.toFixed(3),
            detail: `95% interval ${interval(event)}`,
          },
          {
            name: "AUPR",
            value: event.aupr.toFixed(3),
            detail: `Chance is ${event.prevalence.toFixed(2)}`,
          },
          {
            name: "Altered",
            value: `${count(event.n_altered)} of ${count(event.n_samples)}`,
            detail: `${percent(event.prevalence)} of patients with a known status`,
          },
          {
            name: "False discovery rate",
            value: significance(event.q_value),
            detail: `p-value ${significance(event.p_value)}, against shuffled patients`,
          },
        ]}
      />
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Figure {...figure} name="roc" title="ROC curve" />
        <Figure {...figure} name="precision_recall" title="Precision and recall" />
        <Figure
          {...figure}
          name="top_genes"
          actions={tsv("top_genes")}
          title={ofGenes ? "Top genes" : "Top features"}
          about={`The largest weights ${ofGenes && isLocal && run.record?.summary.algorithm === "engine" ? "near the locus" : "in its signature"}. Those to the right are high in altered tumours.`}
        />
        <Figure
          {...figure}
          name="scores"
          actions={tsv("scores")}
          title="Patients"
          about="Each is scored by a model that was trained without them."
        />
      </SimpleGrid>
      <EventAudit run={run} event={event} />
      {isLocal && (
        <Section
          title={`Region ${region}`}
          about="The neighbouring genes that are altered in much the same patients."
        >
          <DataTable
            id="region"
            path={tablePath(run, "events")}
            query={{ where: [`region:${region}`, `alteration:${alteration}`] }}
            columns={eventColumns(run, { key: "cytoband", title: "Band" })}
            pageSize={10}
          />
        </Section>
      )}
    </Page>
  );
}

function NextSteps({ run, event }: { run: Run; event: AuditedEvent }) {
  const { gene, alteration, detectable } = event;
  const isGene = alteration !== "custom";
  return (
    <>
      {detectable && (
        <ButtonLink {...formLink(run.project_id, "predict", { model: run.outputs.model })}>
          Predict new samples
        </ButtonLink>
      )}
      {detectable && isGene && hasCounts(run) && (
        <ButtonLink {...depthLink(run, [gene])} variant="default">
          Plan a depth
        </ButtonLink>
      )}
      {isGene && <GeneButton name={gene} />}
    </>
  );
}
