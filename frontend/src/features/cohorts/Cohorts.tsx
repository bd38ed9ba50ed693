import { Alert, Button, Checkbox, Group, TextInput } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { api, type Dataset, type Run, type Schemas } from "../../api/client";
import { inProject, isActive, useCohorts, useDatasets, useProject } from "../../api/queries";
import { Section } from "../../components/layout";
import { datasetLink, runLink, TextLink } from "../../components/links";
import { Rows } from "../../components/Rows";
import { Loaded } from "../../components/states";
import { count, label, plural } from "../../lib/format";
import { useProjectId } from "../../lib/url";

type Cohort = Schemas["Cohort"];

const PATH = "/api/v1/projects/{project_id}/cohorts";
const ROLES = ["expression", "mutations", "copy_number", "methylation"];

/** Comparing kinds of evidence would fit each cohort three times, and changes no driver. */
const WITHOUT_COMPARISON = { compare: false } as Schemas["AmarettoParameters"];

const idOf = ({ inputs }: Cohort) => inputs.expression?.id ?? "";

export const AllCohorts = () => <Cohorts least={0} />;

/** For the form of communities, which would be a dead end in a project that has only raw files. */
export const CohortsToLink = ({ inputs }: { inputs: Record<string, Dataset | undefined> }) =>
  !inputs.runs && <Cohorts least={0} />;

/** The project's files as cohorts, to name and to analyse at once; nothing below `least` of them. */
export function Cohorts({ least }: { least: number }) {
  const projectId = useProjectId();
  const canEdit = useProject(projectId).data?.role !== "viewer";
  const uploads = useDatasets(projectId).data?.filter(({ run_id }) => !run_id);
  const unread = uploads?.filter((each) => isActive(each) || each.problem?.option) ?? [];
  const cohorts = useCohorts(projectId);
  const [names, setNames] = useState<Record<string, string>>({});
  const [leftOut, setLeftOut] = useState<Record<string, boolean>>({});
  if ((cohorts.data?.length ?? 0) < least) return null;

  const chosen = (cohorts.data ?? [])
    .filter((cohort) => !leftOut[idOf(cohort)])
    .map((cohort) => ({ ...cohort, name: names[idOf(cohort)]?.trim() || cohort.name }));
  const row = (cohort: Cohort, at: number) => [
    <Group key="name" gap="xs" wrap="nowrap">
      <Checkbox
        aria-label={`Use cohort ${at + 1}`}
        checked={!leftOut[idOf(cohort)]}
        onChange={({ target }) => setLeftOut({ ...leftOut, [idOf(cohort)]: !target.checked })}
      />
      <TextInput
        size="xs"
        aria-label={`Name of cohort ${at + 1}`}
        maxLength={150}
        placeholder={cohort.name}
        value={names[idOf(cohort)] ?? cohort.name}
        onChange={({ target }) => setNames({ ...names, [idOf(cohort)]: target.value })}
      />
    </Group>,
    ...ROLES.map((role) => {
      const file = cohort.inputs[role];
      return file ? (
        <TextLink key={role} {...datasetLink(file)}>
          {file.name}
        </TextLink>
      ) : (
        "–"
      );
    }),
    count(cohort.n_patients),
  ];
  return (
    <Section
      title="Cohorts"
      about="Each expression file, with the DNA files that share most patients with it. The results will use these names."
      actions={canEdit && <Actions cohorts={chosen} />}
    >
      {unread.length > 0 && (
        <Alert color="yellow" py="xs" role="status">
          Not paired yet: {plural(unread.length, "file")} still being read, or waiting for your
          answer.
        </Alert>
      )}
      <Loaded query={cohorts} height={60}>
        {(found) => (
          <Rows
            head={["Name", ...ROLES.map(label), "Patients"]}
            body={found.map(row)}
            empty="No expression file shares enough patients with a DNA file."
          />
        )}
      </Loaded>
    </Section>
  );
}

function Actions({ cohorts }: { cohorts: Cohort[] }) {
  const [projectId, navigate] = [useProjectId(), useNavigate()];
  const toLastRun = {
    onSuccess: (runs: Run[]) => navigate(runLink(projectId, runs.at(-1)?.id ?? "")),
  };
  const screen = api.useMutation("post", `${PATH}/screens`, toLastRun);
  const link = api.useMutation("post", `${PATH}/communities`, toLastRun);
  const query = { cohort: cohorts.map((cohort) => `${idOf(cohort)}:${cohort.name}`) };
  const request = { params: { ...inProject(projectId).params, query } };
  const having = (...roles: string[]) =>
    cohorts.filter(({ inputs }) => roles.some((role) => inputs[role])).length;
  return (
    <>
      <Button
        title="A screen of each cohort that has mutations or copy number, then a pan-cancer view"
        disabled={!having("mutations", "copy_number")}
        loading={screen.isPending}
        onClick={() => screen.mutate(request)}
      >
        Screen every cohort
      </Button>
      <Button
        title="AMARETTO on two or more cohorts that have copy number or methylation, then their communities"
        disabled={having("copy_number", "methylation") < 2}
        loading={link.isPending}
        onClick={() => link.mutate({ ...request, body: WITHOUT_COMPARISON })}
      >
        Find shared drivers
      </Button>
    </>
  );
}
