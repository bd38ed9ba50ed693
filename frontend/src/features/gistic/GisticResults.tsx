import { SimpleGrid } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import type { Run } from "../../api/client";
import { tablePath } from "../../api/queries";
import { useEventFilters } from "../../components/alterations";
import { useChoice } from "../../components/choice";
import { DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { Section, Stats } from "../../components/layout";
import { detailLink } from "../../components/links";
import { count, percent, plural } from "../../lib/format";
import { armColumns, geneColumns, peakColumns } from "./columns";

export function GisticResults({ run }: { run: Run }) {
  const navigate = useNavigate();
  const [measure, choice] = useChoice("measure", "Height", {
    q_value: "q-value",
    g_score: "G-score",
  });
  const { byType, typeControl } = useEventFilters("peaks", ["amplification", "deletion"]);
  const summary = run.record?.summary ?? {};
  const limit = `With q ≤ ${run.parameters.q_value}`;
  return (
    <>
      <Stats
        stats={[
          {
            name: "Tumours",
            value: count(summary.n_patients),
            detail: `On ${plural(summary.n_markers, "marker")}`,
          },
          {
            name: "Amplification peaks",
            value: count(summary.n_amplification_peaks),
            detail: limit,
          },
          { name: "Deletion peaks", value: count(summary.n_deletion_peaks), detail: limit },
          {
            name: "Arms gained, lost",
            value: `${count(summary.n_arms_gained)}, ${count(summary.n_arms_lost)}`,
            detail: "More often than is usual for their size",
          },
        ]}
      />
      <Figure
        run={run}
        name="genome"
        view={{ measure }}
        height={560}
        title="Focal alterations along the genome"
        about="Each dot is a peak, named after a known driver in it or else its band. Click one for its genes and tumours; drag to zoom."
        onPick={([peak = ""]) => navigate(detailLink(run, "peaks", peak))}
        actions={choice}
      />
      <Section
        title="Peaks"
        about={`A wide peak holds its target with ${percent(Number(run.parameters.confidence))} confidence. Search for a gene to see whether it lies in one.`}
      >
        <DataTable
          id="peaks"
          path={tablePath(run, "peaks")}
          query={{ where: byType }}
          columns={peakColumns(run)}
          empty="No region is altered more often than chance would have it."
          pageSize={15}
          filters={typeControl}
        />
      </Section>
      <Figure
        run={run}
        name="arms"
        height={320}
        title="Whole arms"
        about="The share of tumours that gain or lose each arm. It is in colour, with a star, where that is significantly more than usual for an arm with so many genes."
      />
      <SimpleGrid cols={{ base: 1, lg: 2 }}>
        <Section title="Arms">
          <DataTable
            id="arms"
            path={tablePath(run, "arms")}
            columns={armColumns}
            defaultSort="q_value"
            pageSize={8}
          />
        </Section>
        <Section title="Genes">
          <DataTable
            id="genes"
            path={tablePath(run, "genes")}
            columns={geneColumns(run)}
            defaultSort="-amplified"
            pageSize={8}
          />
        </Section>
      </SimpleGrid>
      <Figure
        run={run}
        name="profiles"
        height={420}
        title="Copy number of the tumours"
        about="The most altered are on top."
      />
    </>
  );
}
