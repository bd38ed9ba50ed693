import { Alert, Select, Switch } from "@mantine/core";
import type { Run } from "../../api/client";
import { tablePath, useRows } from "../../api/queries";
import { useChoice } from "../../components/choice";
import { Figure } from "../../components/Figure";
import { Stats } from "../../components/layout";
import { count, label, plural } from "../../lib/format";
import { useUrlState } from "../../lib/url";
import { Alterations } from "./Alterations";
import { SampleDrawer, Samples } from "./samples";

const OWN_COLOURS = ["cohort", "tissue", "flag", "library_size"];

export function OverviewResults({ run }: { run: Run }) {
  const [{ sample }, setUrl] = useUrlState();
  const summary = run.record?.summary ?? {};
  const hasDna = Boolean(summary.n_with_mutations || summary.n_with_copy_number);
  const pick = ([picked]: string[]) => setUrl({ sample: picked });
  return (
    <>
      <Stats
        stats={[
          {
            name: "Samples",
            value: count(summary.n_samples),
            detail: `${plural(summary.n_cohorts, "cohort")}${summary.n_normals ? `, with ${plural(summary.n_normals, "normal")}` : ""}`,
          },
          {
            name: "Outliers",
            value: count(summary.n_outliers),
            detail: `${count(summary.n_failed)} failed outright`,
          },
          {
            name: "Near duplicates",
            value: count(summary.n_near_duplicates),
            detail: "Samples that are almost another",
          },
          ...(hasDna
            ? [
                {
                  name: "With mutation data",
                  value: count(summary.n_with_mutations),
                  detail: `${count(summary.n_with_copy_number)} with copy number`,
                },
              ]
            : []),
        ]}
      />
      {summary.scaling !== "together" && (
        <Alert color="yellow" title="How to read the map">
          {summary.scaling === "each"
            ? "Genes were standardised within each file, so cohorts overlap whatever their biology."
            : "The files are in different units, which may be what separates them."}{" "}
          The notes at the end say more.
        </Alert>
      )}
      <SampleMap run={run} onPick={pick} />
      <Figure
        run={run}
        name="quality"
        height={300}
        title="Quality of the samples"
        about="An outlier scores above 3.5: it is far from even its nearest neighbours."
        onPick={pick}
      />
      {hasDna && <Alterations run={run} />}
      <Samples run={run} />
      <SampleDrawer run={run} sample={sample} onClose={() => setUrl({ sample: undefined })} />
    </>
  );
}

function SampleMap({ run, onPick }: { run: Run; onPick: (ids: string[]) => void }) {
  const [{ colour, contours, sample }, setUrl] = useUrlState();
  const [map, mapChoice] = useChoice("map", "Map", { tsne: "t-SNE", pca: "PCA" });
  const summary = run.record?.summary ?? {};
  const clinical = useRows(tablePath(run, "clinical"), { limit: 1 }).data?.columns.slice(1) ?? [];
  const own = OWN_COLOURS.filter((name) => !clinical.includes(name));
  return (
    <Figure
      run={run}
      name={map}
      view={{ colour, sample, contours: contours !== "off" }}
      height={520}
      title="Map of the samples"
      about={`By ${count(summary.n_features)} ${summary.features}. Contours hold 40% and 80% of each group. Click a sample for its details.`}
      onPick={onPick}
      actions={
        <>
          <Switch
            size="xs"
            label="Contours"
            checked={contours !== "off"}
            onChange={() => setUrl({ contours: contours === "off" ? undefined : "off" })}
          />
          <Select
            size="xs"
            w={200}
            aria-label="Colour by"
            placeholder="Colour by"
            searchable
            clearable
            comboboxProps={{ width: 340, position: "bottom-end" }}
            data={[
              ...own.map((value) => ({ value, label: label(value) })),
              { group: "Clinical columns", items: clinical },
            ]}
            value={colour ?? null}
            onChange={(value) => setUrl({ colour: value ?? undefined })}
          />
          {mapChoice}
        </>
      }
    />
  );
}
