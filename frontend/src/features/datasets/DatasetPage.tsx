import { Button, Group, Menu, SimpleGrid } from "@mantine/core";
import { useNavigate, useParams } from "@tanstack/react-router";
import { useState } from "react";
import type { Dataset } from "../../api/client";
import { ofDataset, useAnalyses, useDataset, useReadingForm } from "../../api/queries";
import { DataTable } from "../../components/DataTable";
import { useFilter } from "../../components/filters";
import { Page, Section } from "../../components/layout";
import { formLink, TextLink } from "../../components/links";
import { MenuButton } from "../../components/MenuButton";
import { type Schema, SchemaField } from "../../components/SchemaField";
import { Loaded, Notices } from "../../components/states";
import { bytes, count, label, moment } from "../../lib/format";
import { designs } from "../runs/designs";
import { isMain } from "../runs/suggestions";
import { DatasetStatus, useReadAgain } from "./DatasetStatus";
import { describe } from "./describe";

export function DatasetPage() {
  const { projectId, datasetId } = useParams({
    from: "/app/projects/$projectId/datasets/$datasetId",
  });
  return (
    <Loaded query={useDataset(datasetId)}>
      {(dataset) => (
        <Page
          title={dataset.name}
          back={
            <TextLink to="/projects/$projectId" params={{ projectId }}>
              Data
            </TextLink>
          }
          about={`${bytes(dataset.size)} · ${dataset.run_id ? "made" : "uploaded"} ${moment(dataset.created_at)}${dataset.reading ? "" : ` · ${describe(dataset)}`}`}
          actions={dataset.state === "succeeded" && <Uses dataset={dataset} />}
        >
          {dataset.reading ? (
            <Section title="How it was read">
              <DatasetStatus dataset={dataset} />
              <Notices notices={dataset.notices} />
              {canBeReadAgain(dataset) && <Reading key={dataset.state} dataset={dataset} />}
            </Section>
          ) : (
            <>
              {dataset.state !== "succeeded" && <DatasetStatus dataset={dataset} />}
              <Notices notices={dataset.notices} />
            </>
          )}
          {dataset.state === "succeeded" && <Contents dataset={dataset} />}
          {dataset.facts.n_unmapped !== undefined && <GeneReport dataset={dataset} />}
        </Page>
      )}
    </Loaded>
  );
}

/** The analyses that take a dataset, as a menu of their forms. */
function Uses({ dataset: { id, kind, project_id } }: { dataset: Dataset }) {
  const navigate = useNavigate();
  const uses = useAnalyses().data?.flatMap((analysis) => {
    const input = analysis.inputs.find(({ kinds }) => kind && kinds.includes(kind));
    if (!input) return [];
    const options = isMain(analysis, input) ? undefined : "shown";
    const form = formLink(project_id, analysis.kind, { [input.name]: id, options });
    return (
      <Menu.Item key={analysis.kind} onClick={() => navigate(form)}>
        {analysis.title}
      </Menu.Item>
    );
  });
  return uses?.length ? <MenuButton title="Use it in">{uses}</MenuButton> : null;
}

/** The file of a study, or of an import that no option could save, is not kept. */
const canBeReadAgain = ({ reading, kind, problem }: Dataset) =>
  reading && kind !== "study" && (!problem || problem.option);

const NOT_TABLES = ["model", "modules", "transform"];

function Contents({ dataset }: { dataset: Dataset }) {
  const kind = String(dataset.kind);
  const View = designs().find(({ datasets }) => datasets?.[kind])?.datasets?.[kind];
  if (View) return <View dataset={dataset} />;
  if (NOT_TABLES.includes(kind)) return null;
  const isCut = dataset.facts.n_genes !== undefined && Number(dataset.facts.n_samples) > 12;
  return (
    <Section
      title="As it was understood"
      about={isCut && kind !== "mutations" && "The first samples are shown; the file has all."}
    >
      <DataTable id="contents" path={`/datasets/${dataset.id}/table`} pageSize={8} />
    </Section>
  );
}

function Reading({ dataset }: { dataset: Dataset }) {
  const [reading, setReading] = useState<Record<string, unknown>>({ ...dataset.reading });
  const readAgain = useReadAgain();
  const found: Record<string, unknown> = { ...dataset.facts, kind: dataset.kind };
  return (
    <Loaded query={useReadingForm()}>
      {({ options, options_of }) => (
        <>
          <SimpleGrid cols={{ base: 1, sm: 3 }}>
            {["kind", ...(options_of[String(reading.kind ?? dataset.kind)] ?? [])].map((name) => (
              <SchemaField
                key={name}
                schema={(options as Schema).properties?.[name] ?? {}}
                value={reading[name]}
                placeholder={found[name] ? `Detected: ${label(String(found[name]))}` : "Automatic"}
                onChange={(value) => setReading({ ...reading, [name]: value })}
              />
            ))}
          </SimpleGrid>
          <Group>
            <Button
              variant="default"
              loading={readAgain.isPending}
              onClick={() => readAgain.mutate({ ...ofDataset(dataset.id), body: reading })}
            >
              Read again
            </Button>
          </Group>
        </>
      )}
    </Loaded>
  );
}

interface GeneId {
  id: string;
  symbol: string;
  match: "symbol" | "alias" | "id" | "unmapped";
  merged: boolean;
}

const MATCHES = {
  symbol: "Current symbol",
  alias: "Old symbol or alias",
  id: "Gene id",
  unmapped: "Not recognised",
};

function GeneReport({ dataset: { id, facts } }: { dataset: Dataset }) {
  const choices = [
    { value: "match:alias", label: `Old symbols (${count(facts.n_renamed)})` },
    { value: "match:unmapped", label: `Not recognised (${count(facts.n_unmapped)})` },
    { value: "merged:true", label: `Merged (${count(facts.n_merged)})` },
  ];
  const [where, filter] = useFilter({
    name: "only",
    label: "Genes to list",
    table: "genes",
    choices,
  });
  return (
    <Section
      title="Genes"
      about="Files are joined by current symbol. A gene that is not recognised is still used, but has no place on the genome."
    >
      <DataTable<GeneId>
        id="genes"
        path={`/datasets/${id}/genes`}
        query={{ where }}
        pageSize={15}
        filters={filter}
        columns={[
          { key: "id", title: "In the file" },
          {
            key: "symbol",
            title: "Current symbol",
            render: (row) => row.match !== "unmapped" && row.symbol,
          },
          { key: "match", title: "Read as", render: (row) => MATCHES[row.match] },
          { key: "merged", render: (row) => row.merged && "With other rows of this gene" },
        ]}
      />
    </Section>
  );
}
