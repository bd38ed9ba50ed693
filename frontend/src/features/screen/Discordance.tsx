import { Badge } from "@mantine/core";
import type { Run } from "../../api/client";
import { tablePath } from "../../api/queries";
import { AlterationLabel, type EventType, GeneList } from "../../components/alterations";
import { type Column, DataTable } from "../../components/DataTable";
import { useFilter } from "../../components/filters";
import { Section } from "../../components/layout";
import { chance, label } from "../../lib/format";

interface Row {
  rank: number;
  sample: string;
  finding: string;
  gene: string | null;
  alteration: EventType | null;
  probability: number | null;
  n_disagreements: number;
  better_match: string | null;
  other_alterations: string | null;
  clinical: string | null;
}

const SWAP = "likely sample swap";
const FILTERS = [
  { value: `finding:${SWAP}`, label: "Swaps" },
  { value: "finding:possible missed call or phenocopy", label: "Only RNA says altered" },
  { value: "finding:possible false call or no effect", label: "Only DNA does" },
  { value: "alteration:mutation", label: "Mutations" },
];

const COLUMNS: Column<Row>[] = [
  { key: "sample", render: (row) => <b>{row.sample}</b> },
  {
    key: "finding",
    render: ({ finding }) => (
      <Badge color={finding === SWAP ? "red" : "gray"}>{label(finding)}</Badge>
    ),
  },
  {
    key: "gene",
    title: "Event",
    render: (row) => row.gene ?? `Fits the DNA of ${row.better_match}`,
  },
  {
    key: "alteration",
    render: ({ alteration }) => alteration && <AlterationLabel alteration={alteration} />,
  },
  {
    key: "probability",
    title: "RNA says",
    numeric: true,
    render: ({ probability }) => probability !== null && chance(probability),
  },
  {
    key: "n_disagreements",
    title: "Wrong calls",
    numeric: true,
    help: "Among the sample's detectable mutations and regions.",
  },
  {
    key: "other_alterations",
    title: "Other drivers",
    render: (row) => <GeneList genes={row.other_alterations?.replaceAll(", ", ",") ?? ""} />,
  },
];

/** The discordance table of a screen or a validation. */
export function Discordance({ run }: { run: Run }) {
  const [where, filter] = useFilter({
    name: "discordant",
    label: "Kind of disagreement",
    table: "discordance",
    choices: FILTERS,
  });
  const hasClinical = [run.parameters.covariates ?? []].flat().length > 0;
  return (
    <Section
      title="Where RNA and DNA disagree"
      about="Confident disagreements, in patients that the model had not seen. In a likely swap many events disagree, and another sample's DNA fits."
    >
      <DataTable<Row>
        id="discordance"
        path={tablePath(run, "discordance")}
        query={{ where }}
        columns={hasClinical ? [...COLUMNS, { key: "clinical" }] : COLUMNS}
        pageSize={10}
        empty="None."
        filters={filter}
      />
    </Section>
  );
}
