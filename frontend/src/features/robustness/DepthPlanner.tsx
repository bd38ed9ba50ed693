import { Text } from "@mantine/core";
import type { Run } from "../../api/client";
import { tablePath, useRows } from "../../api/queries";
import { eventName, type GeneEvent } from "../../components/alterations";
import { Section } from "../../components/layout";
import { ButtonLink, formLink, sameFiles } from "../../components/links";
import { Rows } from "../../components/Rows";
import { Loaded } from "../../components/states";
import { inWords, reads } from "./words";

interface Plan extends GeneEvent {
  features: string;
  regime: string;
  full_auroc: number;
  reads: number | null;
  auroc: number | null;
  advice: string;
}

const usePlans = (run: Run) => useRows<Plan>(tablePath(run, "depths"), { limit: 1000 });

/** The reads that every event needs with the run's first features, if it did any thinning. */
export function DepthPlanner({ run }: { run: Run }) {
  return (
    <Loaded query={usePlans(run)}>
      {({ rows }) =>
        rows.length > 0 && (
          <Advice run={run} plans={rows.filter(({ features }) => features === rows[0]?.features)} />
        )
      }
    </Loaded>
  );
}

/** The reads that one event needs with each kind of features, if there are several. */
export function DepthByFeatures({ run, event }: { run: Run; event: GeneEvent }) {
  const plans = usePlans(run).data?.rows.filter((plan) => eventName(plan) === eventName(event));
  if (!plans?.some(({ features }) => features !== plans[0]?.features)) return null;
  return (
    <Section title="Reads needed, by features">
      <Plans plans={plans} by="Features" name={({ features }) => inWords(features)} />
    </Section>
  );
}

function Advice({ run, plans }: { run: Run; plans: Plan[] }) {
  // A screen that is thinned to a depth retrains at it.
  const retrained = plans.filter(({ regime }) => regime === "retrain");
  const considered = retrained.length ? retrained : plans;
  const depth = Math.max(0, ...considered.map((plan) => plan.reads ?? 0));
  const served = considered.filter((plan) => plan.reads);
  const screen = formLink(run.project_id, "screen", {
    ...sameFiles(run),
    thin_to: String(depth),
    features: plans[0]?.features,
  });
  return (
    <Section
      title="Depth planner"
      about={`The fewest reads tried that lose at most ${run.parameters.tolerance} of AUROC under thinning, which is what sequencing less deeply does. Features: ${inWords(plans[0]?.features ?? "")}.`}
      actions={
        depth > 0 && <ButtonLink {...screen}>Train a model for {reads(depth)} reads</ButtonLink>
      }
    >
      {depth > 0 && (
        <Text>
          <b>{reads(depth)} reads per sample</b> keep the accuracy for{" "}
          {new Intl.ListFormat("en-GB").format(served.map(eventName))}, with a model trained at{" "}
          {retrained.length ? "that" : "full"} depth.
        </Text>
      )}
      <Plans plans={plans} by="Event" name={eventName} />
      {considered
        .filter((plan) => !plan.reads)
        .map(({ advice }) => (
          <Text key={advice} size="sm" c="dimmed">
            {advice}
          </Text>
        ))}
    </Section>
  );
}

/** A row for each name, and a column for each way of training. */
function Plans({ plans, by, name }: { plans: Plan[]; by: string; name: (plan: Plan) => string }) {
  const regimes = [...new Set(plans.map(({ regime }) => regime))];
  const needed = (plan?: Plan) =>
    plan?.reads
      ? `${reads(plan.reads)} reads, AUROC ${plan.auroc?.toFixed(2)}`
      : "No depth advised";
  return (
    <Rows
      head={[by, "AUROC at full depth", ...regimes.map(inWords)]}
      body={[...Map.groupBy(plans, name)].map(([title, own]) => [
        title,
        own[0]?.full_auroc.toFixed(2),
        ...regimes.map((regime) => needed(own.find((plan) => plan.regime === regime))),
      ])}
      empty="There is no curve to plan from."
    />
  );
}
