import { Button, Group, Menu } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { apiUrl, type Dataset, type Run } from "../../api/client";
import { useRuns } from "../../api/queries";
import { DataTable } from "../../components/DataTable";
import { Section } from "../../components/layout";
import { ButtonLink, datasetLink, formLink, runLink, TextLink } from "../../components/links";
import { Rows } from "../../components/Rows";
import { describe } from "../datasets/describe";

const ORIGINS: Record<string, string> = {
  aracne: "ARACNe",
  wgcna: "WGCNA",
  viper: "Completed by VIPER",
};

export function NetworkLibrary({ datasets, runs }: { datasets: Dataset[]; runs: Run[] }) {
  const networks = datasets.filter(
    ({ kind, state }) => kind === "network" && state === "succeeded",
  );
  return (
    <Section title="Networks" about="Regulons and co-expression modules, which score any sample.">
      <Rows
        head={["Network", "Origin", "Size", "Actions"]}
        body={networks.map((network) => [
          <TextLink key="name" {...datasetLink(network)} fw={600}>
            {network.name}
          </TextLink>,
          ORIGINS[runs.find(({ id }) => id === network.run_id)?.kind ?? ""] ?? "Imported",
          describe(network),
          <Uses key="uses" network={network} runs={runs} />,
        ])}
        empty="None yet. Run ARACNe or WGCNA, or upload a table of regulators and targets."
      />
    </Section>
  );
}

export function NetworkContents({ dataset }: { dataset: Dataset }) {
  const runs = useRuns(dataset.project_id).data ?? [];
  return (
    <Section title="Edges" actions={<Uses network={dataset} runs={runs} />}>
      <DataTable id="contents" path={`/datasets/${dataset.id}/table`} pageSize={10} />
    </Section>
  );
}

function Uses({ network, runs }: { network: Dataset; runs: Run[] }) {
  const { id, project_id: projectId } = network;
  const shown = runs.find(
    (run) =>
      run.state === "succeeded" &&
      (run.kind === "regulons"
        ? run.inputs.network === id
        : run.kind !== "viper" && run.id === network.run_id),
  );
  const [sets, graph] = shown?.kind === "wgcna" ? ["modules", "modules"] : ["regulons", "network"];
  const explore = shown
    ? runLink(projectId, shown.id)
    : formLink(projectId, "regulons", { network: id });
  const files = {
    ...(shown && {
      GMT: `/runs/${shown.id}/files/${sets}.gmt`,
      GraphML: `/runs/${shown.id}/files/${graph}.graphml`,
    }),
    "For another Genotell (zip)": `/datasets/${id}/archive`,
  };
  const button = { size: "xs", variant: "default" };
  return (
    <Group gap="xs" wrap="nowrap">
      <ButtonLink {...explore} {...button}>
        {shown ? "Explore" : "Explore and export"}
      </ButtonLink>
      <ButtonLink {...formLink(projectId, "viper", { network: id })} {...button}>
        Score samples
      </ButtonLink>
      <Menu position="bottom-end">
        <Menu.Target>
          <Button {...button} leftSection={<IconDownload size={14} />}>
            Download
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {Object.entries(files).map(([name, path]) => (
            <Menu.Item key={name} component="a" href={apiUrl(path)}>
              {name}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
    </Group>
  );
}
