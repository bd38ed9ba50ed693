import { Group, TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { apiUrl, type Run } from "../../api/client";
import { tablePath } from "../../api/queries";
import { useEventFilters } from "../../components/alterations";
import { DataTable } from "../../components/DataTable";
import { Figure } from "../../components/Figure";
import { Section } from "../../components/layout";
import { DownloadLink } from "../../components/links";
import { useUrlState } from "../../lib/url";

export function PanCancerResults({ run }: { run: Run }) {
  const [{ gene, type }, setUrl] = useUrlState();
  const mark = useDebouncedCallback((text: string) => setUrl({ gene: text.trim() }), 300);
  const { hide_passengers, byType, typeControl, passengerControl } = useEventFilters("aurocs");
  const view = { alteration: type || undefined, hide_passengers };
  return (
    <>
      <Group>
        <TextInput
          size="xs"
          aria-label="Mark a gene"
          placeholder="Mark a gene"
          leftSection={<IconSearch size={14} />}
          defaultValue={gene}
          onChange={(event) => mark(event.currentTarget.value)}
        />
        {typeControl}
        {passengerControl}
        <DownloadLink href={apiUrl(`/runs/${run.id}/files/aurocs.xlsx`)} ml="auto">
          AUROC workbook
        </DownloadLink>
      </Group>
      <Figure
        run={run}
        view={{ ...view, gene }}
        name="violins"
        height={420}
        title="AUROC in each cohort"
        about="The number of events is above each violin."
      />
      <Figure
        run={run}
        view={{ ...view, gene }}
        name="heatmap"
        title="Events across cohorts"
        about="Cancer genes first, and then the events that are detectable most often. A blank was too rare to test."
      />
      <Figure
        run={run}
        view={view}
        name="frequency"
        title="AUROC against frequency"
        about="Each point is a mutation, or a region of neighbouring genes, in one cohort."
      />
      <Figure
        run={run}
        view={{ alteration: view.alteration }}
        name="gene_classes"
        height={400}
        title="Cancer genes against the rest"
        about="Mutations or regions with a gene of the class (coloured) and without (grey), compared within each cohort."
      />
      <Section title="Every event's AUROC">
        <DataTable
          id="aurocs"
          path={tablePath(run, "aurocs")}
          query={{ where: byType }}
          pageSize={10}
        />
      </Section>
    </>
  );
}
