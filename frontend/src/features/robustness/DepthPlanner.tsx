import { Text } from "@mantine/core";
import type { Run } from "../../api/client";
import { tablePath, useRows } from "../../api/queries";
import { Section } from "../../components/layout";
import { Rows } from "../../components/Rows";
import { Loaded } from "../../components/states";
import { inWords, reads } from "./words";

interface Plan {
  gene: string;
  alteration: string;
  features: string;
  regime: string;
  full_auroc: number;
  reads: number | null;
  auroc: number | null;
  advice: string;
}

/** The reads that one event needs, with each kind of features and each way of training. */
export function DepthPlanner({
  run,
  gene,
  alteration,
}: {
  run: Run;
  gene: string;
  alteration: string;
}) {
  const query = useRows<Plan>(tablePath(run, "depths"), {
    gene,
    where: `alteration:${alteration}`,
  });
  return (
    <Section
      title="Depth planner"
      about="From thinning, which is what sequencing less deeply does. To get calls at a depth, run an alteration screen with “Thin to” set to it."
    >
      <Loaded query={query} height={160}>
        {({ rows }) => {
          const regimes = [...new Set(rows.map((plan) => plan.regime))];
          const first = rows.filter((plan) => plan.regime === regimes[0]);
          const headline = rows.find((plan) => plan.regime === "train-clean") ?? rows[0];
          const needed = (features: string, regime: string) => {
            const plan = rows.find((each) => each.features === features && each.regime === regime);
            return plan?.reads
              ? `${reads(plan.reads)} reads, AUROC ${plan.auroc?.toFixed(2)}`
              : "No depth advised";
          };
          return (
            <>
              {headline && (
                <Text>
                  <b>{headline.advice}</b> ({inWords(headline.features)};{" "}
                  {inWords(headline.regime).toLowerCase()})
                </Text>
              )}
              <Rows
                head={["Features", "AUROC at full depth", ...regimes.map(inWords)]}
                body={first.map(({ features, full_auroc }) => [
                  inWords(features),
                  full_auroc.toFixed(2),
                  ...regimes.map((regime) => needed(features, regime)),
                ])}
                empty="There is no curve to plan from."
              />
            </>
          );
        }}
      </Loaded>
    </Section>
  );
}
