import { Group, Text } from "@mantine/core";
import { api, apiUrl, type Dataset, type Run } from "../../api/client";
import { inProject } from "../../api/queries";
import { useEventFilters } from "../../components/alterations";
import { DataTable } from "../../components/DataTable";
import { Section, Stats } from "../../components/layout";
import {
  ButtonLink,
  DownloadLink,
  formLink,
  RunLink,
  runLink,
  TextLink,
} from "../../components/links";
import { Rows } from "../../components/Rows";
import { Loaded } from "../../components/states";
import { count, label, moment, plural } from "../../lib/format";
import { Publish } from "../projects/Publish";
import { EVENT_COLUMNS, overlap, threePlaces } from "./ValidationResults";

/** Models and validations arrive as runs finish, so this keeps looking. */
export const useCards = (projectId: string) =>
  api.useQuery("get", "/api/v1/projects/{project_id}/models", inProject(projectId), {
    refetchInterval: 3000,
  });

export function ModelActions({ dataset: { id, project_id } }: { dataset: Dataset }) {
  return (
    <Group gap="xs" wrap="nowrap">
      <ButtonLink {...formLink(project_id, "predict", { model: id })} size="xs" variant="light">
        Predict
      </ButtonLink>
      <ButtonLink {...formLink(project_id, "validate", { model: id })} size="xs" variant="default">
        Validate
      </ButtonLink>
      <DownloadLink href={apiUrl(`/datasets/${id}/archive`)}>Export</DownloadLink>
    </Group>
  );
}

export function ModelCard({ dataset }: { dataset: Dataset }) {
  const { facts, project_id: projectId, run_id: runId } = dataset;
  const cards = useCards(projectId);
  const card = cards.data?.find((each) => each.dataset.facts.fingerprint === facts.fingerprint);
  const { byType, typeControl } = useEventFilters("events");
  return (
    <>
      <Section
        title={`Model card: ${facts.model}${card ? `, version ${card.version}` : ""}`}
        about={`Fingerprint ${facts.fingerprint}`}
        actions={<ModelActions dataset={dataset} />}
      >
        <Text size="sm">
          For research use only, on tumours of the kind that it was trained on. It abstains on a
          sample that is unlike those or lacks its genes, and its probabilities assume their
          prevalences. Its events were audited against {facts.audited_against}.{" "}
          {runId && <TextLink {...runLink(projectId, runId)}>See its screen.</TextLink>}
        </Text>
        <Publish
          dataset={dataset}
          label="Publish to the lab"
          description="Colleagues can then score their own samples with it, without seeing this project."
        />
      </Section>
      <Stats
        stats={[
          {
            name: "Patients",
            value: count(facts.n_samples),
            detail: facts.thinned_to
              ? `Thinned to ${count(facts.thinned_to)} reads`
              : label(String(facts.units)),
          },
          { name: "Genes read", value: count(facts.n_genes) },
          {
            name: "Detectable events",
            value: `${count(facts.n_detectable)} of ${count(facts.n_events)}`,
          },
          {
            name: "Algorithm",
            value: facts.algorithm,
            detail: `${label(String(facts.features))} as features, ${facts.protocol} protocol`,
          },
        ]}
      />
      <Section title="External validations" about="Each run on patients whose DNA came later.">
        <Loaded query={cards} height={60}>
          {() => <Validations runs={card?.validations ?? []} />}
        </Loaded>
      </Section>
      <Section title="Events">
        <DataTable
          id="events"
          path={`/datasets/${dataset.id}/table`}
          query={{ where: byType }}
          filters={typeControl}
          columns={EVENT_COLUMNS}
          defaultSort="-auroc"
          pageSize={10}
        />
      </Section>
    </>
  );
}

const HEADINGS = [
  "Run",
  "Date",
  "Patients",
  "Overlap",
  "Mean AUROC",
  "Screen said",
  "Calibration error",
];

function Validations({ runs }: { runs: Run[] }) {
  const body = runs.map((run) => {
    const summary = run.record?.summary ?? {};
    return [
      <RunLink key={run.id} run={run} />,
      moment(run.created_at),
      plural(summary.n_patients, "patient"),
      overlap(summary),
      ...[summary.mean_auroc, summary.mean_screen_auroc, summary.calibration_error].map(
        threePlaces,
      ),
    ];
  });
  return <Rows head={HEADINGS} body={body} empty="None yet." />;
}
