import type { Run } from "../api/client";
import { label } from "../lib/format";
import { useUrlState } from "../lib/url";
import { Figure } from "./Figure";
import { FilterPill } from "./filters";

/** A run's funnel figure, and the filter that a click on it sets for the table `id`. */
export function useFunnel(run: Run, id: string, seriesColumn?: string) {
  const [{ series, outcome }, setUrl] = useUrlState();
  const show = ([picked, ended]: string[]) =>
    setUrl({ series: picked, outcome: ended, [`${id}.page`]: undefined });
  const ofSeries = seriesColumn ? [`${seriesColumn}:${series}`] : [];
  return {
    funnel: (
      <Figure
        run={run}
        name="funnel"
        height={420}
        title="Why genes stayed or went"
        about="The genes left after each test. Click a bar to list those that got no further."
        onPick={show}
      />
    ),
    where: outcome ? [`outcome:${outcome}`, ...ofSeries] : [],
    filter: outcome && (
      <FilterPill onRemove={() => show([])}>
        {seriesColumn ? `${label(series ?? "")}: ${outcome}` : label(outcome)}
      </FilterPill>
    ),
  };
}
