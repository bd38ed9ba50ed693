import { Select } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import type { Run } from "../../api/client";
import { tablePath, useRows } from "../../api/queries";
import { linked, share, whole } from "../../components/columns";
import { DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { GeneButton } from "../../components/GeneButton";
import { Page, Section, Stats } from "../../components/layout";
import { detailLink, RunLink } from "../../components/links";
import { decimal } from "../../components/numbers";
import { count, percent, plural } from "../../lib/format";
import { useUrlState } from "../../lib/url";

type Row = Record<string, unknown>;

export function ActivityResults({ run }: { run: Run }) {
  const navigate = useNavigate();
  const summary = run.record?.summary ?? {};
  const toPage = linked<Row>(run, "regulators", "regulator");
  return (
    <>
      <Stats
        stats={[
          {
            name: "Regulators scored",
            value: `${count(summary.n_scored)} of ${count(summary.n_regulators)}`,
            detail: `with ${run.parameters.min_targets} measured targets or more`,
          },
          {
            name: "Samples",
            value: count(summary.n_samples),
            detail: `compared to ${summary.reference === "cohort" ? "each other" : "the network's cohort"}`,
          },
          {
            name: "Edges measured",
            value: percent(Number(summary.coverage)),
            detail: `targets are ranked among ${plural(summary.n_genes, "gene")}`,
          },
        ]}
      />
      <Figure
        run={run}
        name="activities"
        title="The most variable activities"
        about="Click an activity to see each target's contribution."
        onPick={([regulator = "", sample]) =>
          navigate({ ...detailLink(run, "regulators", regulator), search: { sample } })
        }
      />
      <Section title="Regulators" about="Open a regulator for its activity in every sample.">
        <DataTable<Row>
          id="regulons"
          path={tablePath(run, "regulons")}
          pageSize={12}
          columns={[
            {
              ...toPage,
              render: (row) => (row.scored ? toPage.render?.(row) : String(row.regulator)),
            },
            decimal(
              "spread",
              "Spread",
              "The root mean square of its activities; about 1 by chance",
            ),
            whole("n_targets", "Targets"),
            whole("n_measured", "Measured"),
            share("coverage"),
          ]}
        />
      </Section>
    </>
  );
}

export function ActivityPage({ run, item: regulator }: { run: Run; item: string }) {
  const [url, setUrl] = useUrlState();
  const rows = useRows<Row>(tablePath(run, "samples"), {}).data?.rows ?? [];
  const samples = rows.filter((row) => row.distance !== null).map((row) => String(row.sample));
  const sample = url.sample ?? samples[0];
  return (
    <Page
      title={regulator}
      back={<RunLink run={run} />}
      about={run.record?.inputs.network?.name}
      actions={
        <>
          <Select
            aria-label="Sample"
            w={300}
            searchable
            limit={200}
            allowDeselect={false}
            data={samples}
            value={sample ?? null}
            onChange={(next) => setUrl({ sample: next ?? undefined })}
          />
          <GeneButton name={regulator} />
        </>
      }
    >
      {sample && samples.length > 1 && (
        <Figure
          run={run}
          name="ranking"
          view={{ regulator, sample }}
          height={260}
          title="Activity in every sample"
          about="With random targets, 5% would lie beyond the dotted lines. Click a sample for its targets."
          onPick={([picked]) => setUrl({ sample: picked })}
        />
      )}
      {sample && (
        <Figure
          run={run}
          name="contributions"
          view={{ regulator, sample }}
          title={`Each target's contribution in ${sample}`}
          about="An activated target adds to the activity when it is high, and a repressed one when it is low."
        />
      )}
    </Page>
  );
}
