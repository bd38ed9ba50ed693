import { Group, Select, SimpleGrid } from "@mantine/core";
import type { Run } from "../../api/client";
import { tablePath, useRows } from "../../api/queries";
import { eventName, type GeneEvent } from "../../components/alterations";
import { Figure } from "../../components/Figure";
import { Loaded } from "../../components/states";
import { plural } from "../../lib/format";
import { useUrlState } from "../../lib/url";
import { DepthByFeatures, DepthPlanner } from "./DepthPlanner";
import { inWords, reads } from "./words";

interface Event extends GeneEvent {
  n_samples: number;
  n_altered: number;
}

interface Point {
  perturbation: string;
  level: number;
  features: string;
  regime: string;
}

const CURVES = [
  {
    perturbation: "gaussian",
    name: "noise",
    title: "AUROC with Gaussian noise",
    about: "Noise is added to every gene's log2 value before any aggregation.",
  },
  {
    perturbation: "thinning",
    name: "thinning",
    title: "AUROC with fewer reads",
    about: "Each read is kept with the same chance.",
  },
  {
    perturbation: "beta",
    name: "beta",
    title: "AUROC with beta down-sampling",
    about: "The paper's method mostly keeps or erases a gene, which no sequencer does.",
  },
];

export function RobustnessResults({ run }: { run: Run }) {
  const [url, setUrl] = useUrlState();
  return (
    <Loaded query={useRows<Event>(tablePath(run, "events"), {})}>
      {({ rows }) => {
        const event = rows.find((each) => eventName(each) === url.event) ?? rows[0];
        return (
          event && (
            <>
              <DepthPlanner run={run} />
              <Select
                label="Event"
                maw={420}
                allowDeselect={false}
                data={rows.map((each) => ({
                  value: eventName(each),
                  label: `${eventName(each)} (${each.n_altered} of ${plural(each.n_samples, "patient")})`,
                }))}
                value={eventName(event)}
                onChange={(name) => setUrl({ event: name ?? undefined })}
              />
              <DepthByFeatures run={run} event={event} />
              <EventCurves run={run} gene={event.gene} alteration={event.alteration} />
            </>
          )
        );
      }}
    </Loaded>
  );
}

function EventCurves({ run, ...event }: { run: Run; gene: string; alteration: string }) {
  const bars = `Bars are the standard deviation over ${plural(run.record?.summary.n_repeats, "repeat")}; any dashed line is a control.`;
  return (
    <Loaded
      query={useRows<Point>(tablePath(run, "curves"), {
        gene: event.gene,
        where: `alteration:${event.alteration}`,
      })}
    >
      {({ rows }) => {
        const has = (name: string) => rows.some(({ perturbation }) => perturbation === name);
        return (
          <>
            {CURVES.filter(({ perturbation }) => has(perturbation)).map(
              ({ name, title, about }) => (
                <Figure
                  key={name}
                  run={run}
                  name={name}
                  view={event}
                  title={title}
                  about={`${about} ${bars}`}
                />
              ),
            )}
            <RocCurves run={run} event={event} points={rows} />
            {(has("beta") || has("thinning")) && (
              <Figure
                run={run}
                name="counts"
                title="Counts before and after down-sampling"
                about={`Some genes of ${run.record?.summary.median_sample}, the sample of median depth.`}
              />
            )}
            {has("beta") && (
              <Figure
                run={run}
                name="beta_density"
                title="The beta distribution"
                about="What each of that sample's counts is multiplied by. A dot marks the mean."
              />
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function RocCurves({
  run,
  event,
  points,
}: {
  run: Run;
  event: Record<string, string>;
  points: Point[];
}) {
  const [url, setUrl] = useUrlState();
  const choice = (key: keyof Point, among: Point[], words: (value: string) => string) => {
    const values = [...new Set(among.map((point) => String(point[key])))];
    const value = values.find((each) => each === url[key]) ?? values[0];
    const select = (
      <Select
        size="xs"
        w={170}
        aria-label={inWords(key)}
        allowDeselect={false}
        data={values.map((each) => ({ value: each, label: words(each) }))}
        value={value}
        onChange={(picked) => setUrl({ [key]: picked ?? undefined })}
      />
    );
    return { value, select };
  };
  const depth = (value: number) =>
    value === run.record?.summary.full_depth ? "Full depth" : `${reads(value)} reads`;
  const perturbation = choice("perturbation", points, inWords);
  const regime = choice("regime", points, inWords);
  const features = choice("features", points, inWords);
  const level = choice(
    "level",
    points.filter((point) => point.perturbation === perturbation.value),
    (value) => (perturbation.value === "gaussian" ? `SD ${value}` : depth(Number(value))),
  );
  const view = { ...event, perturbation: perturbation.value, regime: regime.value };
  return (
    <>
      <Group gap="xs">
        ROC curves for {perturbation.select} {regime.select}
      </Group>
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Figure
          run={run}
          name="roc_by_level"
          view={{ ...view, features: features.value }}
          height={400}
          title="ROC curves by level"
          actions={features.select}
        />
        <Figure
          run={run}
          name="roc_by_features"
          view={{ ...view, level: level.value }}
          height={400}
          title="ROC curves by features"
          actions={level.select}
        />
      </SimpleGrid>
    </>
  );
}
