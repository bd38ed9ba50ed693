import type { Run } from "../../api/client";
import { tablePath } from "../../api/queries";
import { share } from "../../components/columns";
import { DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { Section, Stats } from "../../components/layout";
import { decimal, twoPlaces } from "../../components/numbers";
import { count } from "../../lib/format";

interface Fit {
  module: number;
  r2: number | null;
  r2_original: number | null;
  correlation: number | null;
  genes_measured: number;
  drivers_measured: number | null;
}

export function ScoreResults({ run }: { run: Run }) {
  const { n_modules, n_samples, mean_r2 } = run.record?.summary ?? {};
  return (
    <>
      <Stats
        stats={[
          { name: "Modules", value: count(n_modules) },
          { name: "Samples", value: count(n_samples) },
          {
            name: "Mean R²",
            value: twoPlaces(mean_r2),
            detail: "Of modules on their drivers, in these samples",
          },
        ]}
      />
      <Figure
        run={run}
        name="scores"
        title="Module scores"
        about="The mean z-score of each module's genes."
      />
      {mean_r2 !== undefined && (
        <Figure
          run={run}
          name="fit"
          title="How well the programs hold"
          about="A module near the dotted line is predicted as well here as in its own cohort."
        />
      )}
      <Section title="Modules">
        <DataTable<Fit>
          id="modules"
          path={tablePath(run, "fit")}
          columns={[
            { key: "module" },
            decimal("r2", "R² here"),
            decimal("r2_original", "In its own cohort"),
            decimal("correlation", "Correlation"),
            share("genes_measured"),
            share("drivers_measured"),
          ]}
        />
      </Section>
    </>
  );
}
