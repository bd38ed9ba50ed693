import { Switch } from "@mantine/core";
import { api, type Dataset } from "../../api/client";
import { ofDataset, useProject } from "../../api/queries";

interface Props {
  dataset: Dataset;
  label: string;
  description?: string;
}

/** Lets the whole lab run with a model or a network, or withdraws it. */
export function Publish({ dataset: { id, project_id, published }, ...words }: Props) {
  const isOwner = useProject(project_id).data?.role === "owner";
  const publish = api.useMutation("put", "/api/v1/datasets/{dataset_id}/published");
  return (
    <Switch
      {...words}
      checked={published}
      disabled={!isOwner}
      onChange={() => publish.mutate({ ...ofDataset(id), body: { published: !published } })}
    />
  );
}
