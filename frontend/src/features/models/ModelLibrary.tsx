import { Section } from "../../components/layout";
import { datasetLink, TextLink } from "../../components/links";
import { Rows } from "../../components/Rows";
import { Loaded } from "../../components/states";
import { count, moment } from "../../lib/format";
import { useProjectId } from "../../lib/url";
import { ModelActions, useCards } from "./ModelCard";

export function ModelLibrary() {
  const projectId = useProjectId();
  const head = [
    "Model",
    "Version",
    "Made",
    "Algorithm",
    "Patients",
    "Detectable",
    "Validations",
    "Use",
  ];
  return (
    <Section
      title="Models"
      about="Each screen saves one. To import an exported model, drop its file on the Data page."
    >
      <Loaded query={useCards(projectId)} height={60}>
        {(cards) => {
          const body = cards.map(({ dataset, version, validations }) => [
            <TextLink key="name" {...datasetLink(dataset)} fw={600}>
              {dataset.facts.model}
            </TextLink>,
            version,
            moment(dataset.created_at),
            dataset.facts.algorithm,
            count(dataset.facts.n_samples),
            `${count(dataset.facts.n_detectable)} of ${count(dataset.facts.n_events)}`,
            validations.length,
            <ModelActions key="actions" dataset={dataset} />,
          ]);
          return <Rows head={head} body={body} empty="No models yet." />;
        }}
      </Loaded>
    </Section>
  );
}
