import { Anchor, Badge, Group, Modal, Progress, Text } from "@mantine/core";
import { apiUrl, type Run } from "../../api/client";
import { tablePath } from "../../api/queries";
import {
  AlterationLabel,
  type GeneEvent,
  GeneList,
  isCopyNumber,
  useEventFilters,
} from "../../components/alterations";
import { share } from "../../components/columns";
import { type Column, DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { Found } from "../../components/Found";
import { Section, Stats } from "../../components/layout";
import { DownloadLink } from "../../components/links";
import { decimal } from "../../components/numbers";
import { ProblemAlert } from "../../components/states";
import { chance, count, label, percent, plural } from "../../lib/format";
import { useUrlState } from "../../lib/url";

export interface SampleRow {
  sample: string;
  n_mutations: number | null;
  n_amplifications: number | null;
  n_deletions: number | null;
  genes_measured: number;
  weight_covered: number;
  distance: number | null;
  conversion: string | null;
  reason: string | null;
}

/** A count of calls. None is not zero: it means that none could have been made. */
export const calls = (n: number | null) => (n === null ? "No calls" : count(n));

/** A row of the predictions table, or of the findings table. */
interface Prediction extends GeneEvent {
  probability: number | null;
  auroc: number;
  prevalence: number;
  call: "altered" | "wild type" | "no call";
  reason: string | null;
  region: string;
  n_genes: number;
  genes: string;
  evidence: string | null;
}

const EVENT: Column<Prediction>[] = [
  { key: "gene", render: ({ gene }) => <b>{gene}</b> },
  { key: "alteration", render: (row) => <AlterationLabel {...row} /> },
  {
    key: "probability",
    numeric: true,
    render: ({ probability, call }) =>
      probability !== null && (
        <Group gap="xs" wrap="nowrap" justify="flex-end">
          {chance(probability)}
          <Progress
            w={70}
            value={100 * probability}
            color={call === "no call" ? "gray.5" : undefined}
            aria-label="Probability"
          />
        </Group>
      ),
  },
  share("prevalence", "In cohort", "Its share of the training patients."),
  decimal("auroc", "Model's AUROC", "How well this event was predicted in cross-validation."),
];

const IN_REGION: Column<Prediction>[] = [
  { key: "region", render: (row) => isCopyNumber(row.alteration) && row.region.split(" ")[0] },
  {
    key: "n_genes",
    title: "Genes called",
    render: (row) => row.n_genes > 1 && <GeneList genes={`${row.n_genes}: ${row.genes}`} />,
  },
];

const CALL: Column<Prediction> = {
  key: "call",
  render: ({ call, reason }) => (
    <Group gap="xs" wrap="nowrap">
      <Badge
        color={call === "altered" ? "indigo" : "gray"}
        variant={call === "no call" ? "outline" : "light"}
      >
        {label(call)}
      </Badge>
      <Text size="xs" c="dimmed">
        {reason}
      </Text>
    </Group>
  ),
};

/** One sample's likely alterations; by default the run's first sample. */
export function SampleReport({ run, sample }: { run: Run; sample?: string }) {
  const query = { where: sample && `sample:${sample}`, limit: 1 };
  return (
    <Found<SampleRow> run={run} table="samples" query={query} what="such sample">
      {(row) => <Report run={run} row={row} />}
    </Found>
  );
}

function Report({ run, row }: { run: Run; row: SampleRow }) {
  const { sample, reason } = row;
  const { hide_passengers, byType, byPassenger, typeControl, passengerControl } =
    useEventFilters("findings");
  const ofSample = `sample:${sample}`;
  const figure = { run, view: { sample, hide_passengers } };
  const [{ gene, alteration }, setUrl] = useUrlState();
  const evidence: Column<Prediction> = {
    key: "evidence",
    title: "Genes behind the call",
    render: (call) =>
      call.evidence && (
        <Anchor
          component="button"
          inherit
          onClick={() => setUrl({ gene: call.gene, alteration: call.alteration })}
        >
          {call.evidence.split(", ").slice(0, 3).join(", ")}
        </Anchor>
      ),
  };
  return (
    <>
      <Group justify="space-between">
        <Text size="sm" fw={600}>
          For research use only. Inferred from RNA alone; not for diagnosis or treatment.
        </Text>
        <DownloadLink href={apiUrl(`/runs/${run.id}/files/sample_reports.html`)}>
          Printable reports
        </DownloadLink>
      </Group>
      {reason ? (
        <ProblemAlert
          problem={{
            code: "no_calls",
            message: `${sample} gets no calls.`,
            hint: `${label(reason)}. Any probabilities below should not be trusted.`,
          }}
        />
      ) : (
        <>
          <Stats
            stats={[
              { name: "Likely mutations", value: calls(row.n_mutations) },
              { name: "Genes likely amplified", value: calls(row.n_amplifications) },
              { name: "Genes likely deleted", value: calls(row.n_deletions) },
              {
                name: "Model's weight covered",
                value: percent(row.weight_covered),
                detail: `${percent(row.genes_measured)} of its genes were measured`,
              },
              {
                name: "Distance from the cohort",
                value: row.distance?.toFixed(2),
                detail: `The limit is ${Number(run.record?.summary.distance_limit).toFixed(2)}${row.conversion ? `; ${row.conversion}` : ""}`,
              },
            ]}
          />
          <Section
            title="Likely alterations"
            about={`Events with a probability of 50% or more in ${sample}.`}
          >
            <DataTable
              id="findings"
              path={tablePath(run, "findings")}
              query={{ where: [ofSample, ...byType, ...byPassenger] }}
              columns={[...EVENT, evidence, ...IN_REGION]}
              filters={
                <>
                  {typeControl}
                  {passengerControl}
                </>
              }
              empty="None of these is more likely than not."
              pageSize={12}
            />
          </Section>
          <Modal
            size="xl"
            title={sample}
            opened={Boolean(gene && alteration)}
            onClose={() => setUrl({ gene: undefined, alteration: undefined })}
            transitionProps={{ duration: 0 }}
          >
            <Figure
              run={run}
              view={{ sample, gene, alteration }}
              name="contributions"
              height={220}
              title={`The genes behind the call for ${gene} ${alteration}`}
              about="z is the gene's expression, in standard deviations of the training cohort."
            />
          </Modal>
          <Figure
            {...figure}
            onPick={([gene, alteration]) => setUrl({ gene, alteration })}
            name="mutations"
            title="Mutations"
            about="The likeliest of those that the screen could detect. Click one for the genes behind it."
          />
          <Figure {...figure} name="genome" height={300} title="Copy number along the genome" />
        </>
      )}
      <Section
        title="Look up any event"
        about={`All ${plural(run.record?.summary.n_events, "event")} of the model. One that was not detectable in the screen gets no call.`}
      >
        <DataTable
          defaultSort="-probability"
          id="all"
          path={tablePath(run, "predictions")}
          query={{ where: ofSample }}
          columns={[...EVENT, CALL]}
          pageSize={10}
        />
      </Section>
    </>
  );
}
