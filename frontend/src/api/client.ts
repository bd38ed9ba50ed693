import { notifications } from "@mantine/notifications";
import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import createFetchClient from "openapi-fetch";
import createClient from "openapi-react-query";
import type { components, paths } from "./schema.gen";

export type Schemas = components["schemas"];
export type Analysis = Schemas["AnalysisDescription"];
export type Dataset = Schemas["Dataset"];
export type Problem = Schemas["Problem"];
export type Run = Schemas["Run"];

/** The server refuses changes made by cookie without this header. */
export const CSRF_HEADER = ["X-Requested-With", "Genotell"] as const;

export const api = createClient(
  createFetchClient<paths>({ headers: Object.fromEntries([CSRF_HEADER]) }),
);

/** The server's explanation of an error, or ours if it gave none. */
export function problemOf(error: unknown): Problem {
  return (
    (error as Partial<Schemas["Failure"]> | null)?.error ?? {
      code: "unreachable",
      message: "The server did not answer.",
      hint: "Check that it is still running.",
    }
  );
}

export const isSignedOut = (error: unknown) => problemOf(error).code === "not_signed_in";

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: "always", // the server is often on this machine
      retry: (count, error) => count < 2 && problemOf(error).code === "unreachable",
    },
    mutations: { networkMode: "always" },
  },
  queryCache: new QueryCache({
    onError: (error, query) => {
      const me = ["get", "/api/v1/me"];
      if (isSignedOut(error) && query.queryKey[1] !== me[1]) {
        queryClient.invalidateQueries({ queryKey: me });
      }
    },
  }),
  mutationCache: new MutationCache({
    onSuccess: () => void queryClient.invalidateQueries(),
    onError: (error, _variables, _context, mutation) => {
      const { message, hint } = problemOf(error);
      if (!mutation.meta?.showsOwnError) {
        notifications.show({ color: "red", title: message, message: hint, autoClose: 8000 });
      }
    },
  }),
});

export type Query = Record<string, string | number | boolean | string[] | null | undefined>;

/** For endpoints whose queries depend on the analysis, and so have no generated types. */
export async function fetchJson<Data>(url: string, signal: AbortSignal): Promise<Data> {
  const response = await fetch(url, { signal });
  if (!response.ok) throw await response.json();
  return response.json();
}

/** The address of an endpoint, for links and for paths that are chosen at run time. */
export function apiUrl(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    [value ?? []].flat().map((each) => [name, String(each)]),
  );
  return `/api/v1${path}${pairs.length ? `?${new URLSearchParams(pairs)}` : ""}`;
}
