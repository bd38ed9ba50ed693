import {
  Anchor,
  type AnchorProps,
  Button,
  type ButtonProps,
  Card,
  type CardProps,
} from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { createLink } from "@tanstack/react-router";
import type { Dataset, Run } from "../api/client";
import type { UrlState } from "../lib/url";

export const TextLink = createLink((props: AnchorProps) => <Anchor inherit {...props} />);

export const ButtonLink = createLink((props: ButtonProps) => <Button component="a" {...props} />);

/** A small button for a file that the server makes. */
export function DownloadLink(props: ButtonProps & { href: string }) {
  const icon = <IconDownload size={14} />;
  return <Button component="a" size="xs" variant="default" leftSection={icon} {...props} />;
}

export const CardLink = createLink((props: CardProps) => (
  <Card component="a" {...props} className="card-link" />
));

/** Where an analysis's design shows one thing of a run, such as a sample or a module. */
export const detailLink = (run: Run, section: string, item: string | number) =>
  ({
    to: "/projects/$projectId/runs/$runId/$section/$item",
    params: { projectId: run.project_id, runId: run.id, section, item: String(item) },
  }) as const;

export const datasetLink = ({ project_id, id }: Dataset) =>
  ({
    to: "/projects/$projectId/datasets/$datasetId",
    params: { projectId: project_id, datasetId: id },
  }) as const;

/** The form of an analysis, with dataset ids chosen for some of its inputs. */
export const formLink = (projectId: string, kind: string, search: UrlState = {}) =>
  ({ to: "/projects/$projectId/new/$kind", params: { projectId, kind }, search }) as const;

/** The inputs of a run, for the form of another analysis. */
export const sameFiles = ({ inputs }: Run): UrlState =>
  Object.fromEntries(Object.entries(inputs).map(([name, ids]) => [name, String(ids)]));

export const runLink = (projectId: string, runId: string) =>
  ({ to: "/projects/$projectId/runs/$runId", params: { projectId, runId } }) as const;

export function RunLink({ run }: { run: Run }) {
  return <TextLink {...runLink(run.project_id, run.id)}>{run.name}</TextLink>;
}
