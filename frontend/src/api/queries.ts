import { keepPreviousData, useQueries, useQuery } from "@tanstack/react-query";
import { api, apiUrl, type Dataset, fetchJson, type Query, type Run, type Schemas } from "./client";

const POLL_MS = 400;

/** For what cannot change, and so is not fetched again even after the user has changed something. */
export const FOREVER = { staleTime: "static" } as const;

export const isActive = ({ state }: Pick<Run, "state">) =>
  state === "queued" || state === "running";

/** Ask again for as long as anything in the answer is unfinished. */
const whileActive = {
  refetchInterval: (query: { state: { data?: Pick<Run, "state"> | Pick<Run, "state">[] } }) =>
    [query.state.data ?? []].flat().some(isActive) && POLL_MS,
};

export const inProject = (id: string) => ({ params: { path: { project_id: id } } });
export const ofDataset = (id: string) => ({ params: { path: { dataset_id: id } } });
export const ofRun = (id: string) => ({ params: { path: { run_id: id } } });

export const useMe = () =>
  api.useQuery("get", "/api/v1/me", {}, { refetchOnWindowFocus: false, staleTime: 5000 });
export const useAnalyses = () => api.useQuery("get", "/api/v1/analyses", {}, FOREVER);
export const useReadingForm = () => api.useQuery("get", "/api/v1/reading", {}, FOREVER);

/** Projects are also shared by others, and made by scripts and by the demo. */
export const useProjects = () =>
  api.useQuery("get", "/api/v1/projects", {}, { refetchInterval: 3000 });

export const usePublished = () => api.useQuery("get", "/api/v1/published");

export const useProject = (id: string) =>
  api.useQuery("get", "/api/v1/projects/{project_id}", inProject(id));

export const useDatasets = (projectId: string) =>
  api.useQuery("get", "/api/v1/projects/{project_id}/datasets", inProject(projectId), whileActive);

/** A project's own datasets, those that others have published, and any `named` from elsewhere. */
export function useUsableDatasets(projectId: string, named: string[]) {
  const [own, published] = [useDatasets(projectId), usePublished()];
  const borrowed = published.data
    ?.filter(({ id }) => !own.data?.some((dataset) => dataset.id === id))
    .map((dataset) => ({ ...dataset, name: `${dataset.name} (published to the lab)` }));
  const listed = own.data && borrowed && [...own.data, ...borrowed];
  const elsewhere = useQueries({
    queries: named
      .filter((id) => listed?.every((dataset) => dataset.id !== id))
      .map((id) => api.queryOptions("get", "/api/v1/datasets/{dataset_id}", ofDataset(id))),
  });
  return {
    data: listed && [...listed, ...elsewhere.flatMap(({ data }) => data ?? [])],
    error: own.error ?? published.error,
  };
}

/** A project's uploads as cohorts. They are paired again whenever another file has been read. */
export function useCohorts(projectId: string) {
  const read = useDatasets(projectId)
    .data?.filter(({ run_id, state }) => !run_id && state === "succeeded")
    .map(({ id }) => id);
  return useQuery({
    queryKey: ["cohorts", projectId, read],
    queryFn: ({ signal }) =>
      fetchJson<Schemas["Cohort"][]>(apiUrl(`/projects/${projectId}/cohorts`), signal),
    placeholderData: keepPreviousData,
    staleTime: Number.POSITIVE_INFINITY,
    enabled: Boolean(read),
  });
}

export const useDataset = (id: string) =>
  api.useQuery("get", "/api/v1/datasets/{dataset_id}", ofDataset(id), whileActive);

/** Runs also arrive from scripts and from the demo, so the list never stops looking. */
export const useRuns = (projectId: string) =>
  api.useQuery("get", "/api/v1/projects/{project_id}/runs", inProject(projectId), {
    refetchInterval: (query) => (query.state.data?.some(isActive) ? 1000 : 3000),
  });

export const useRun = (id: string) =>
  api.useQuery("get", "/api/v1/runs/{run_id}", ofRun(id), whileActive);

export const useLog = (run: Run) =>
  api.useQuery("get", "/api/v1/runs/{run_id}/log", ofRun(run.id), {
    refetchInterval: isActive(run) && 1000,
  });

export type Rows<Row> = Omit<Schemas["TablePage"], "rows"> & { rows: Row[] };

/** Any endpoint that answers with a table. The last rows stay on show while the next load. */
export function useRows<Row>(path: string, query: Query, enabled = true) {
  const url = apiUrl(path, query);
  return useQuery({
    queryKey: ["rows", url],
    queryFn: ({ signal }) => fetchJson<Rows<Row>>(url, signal),
    placeholderData: keepPreviousData,
    enabled,
  });
}

/** The values of each column of some clinical tables; none for a column that has many. */
export const useClinicalColumns = (datasets: Dataset[]) =>
  useQueries({
    queries: datasets
      .filter(
        ({ kind, state }) => state === "succeeded" && (kind === "clinical" || kind === "cells"),
      )
      .map(({ id }) =>
        api.queryOptions("get", "/api/v1/datasets/{dataset_id}/columns", ofDataset(id)),
      ),
    combine: (results): Record<string, string[]> =>
      Object.assign({}, ...results.map(({ data }) => data)),
  });

export const tablePath = (run: Run, table: string) => `/runs/${run.id}/tables/${table}`;
