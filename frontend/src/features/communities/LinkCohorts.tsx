import { Button } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import { api } from "../../api/client";
import { inProject } from "../../api/queries";
import { Section } from "../../components/layout";
import { Rows } from "../../components/Rows";
import { Loaded } from "../../components/states";
import { count } from "../../lib/format";
import { useProjectId } from "../../lib/url";

const PATH = "/api/v1/projects/{project_id}/cohorts/communities";

export function LinkCohorts() {
  const [projectId, navigate] = [useProjectId(), useNavigate()];
  const cohorts = api.useQuery("get", PATH, inProject(projectId));
  const link = api.useMutation("post", PATH, {
    onSuccess: () => navigate({ to: "/projects/$projectId/runs", params: { projectId } }),
  });
  return (
    <Section
      title="Pan-cancer module network"
      about="AMARETTO on each cohort that has copy number or methylation, and then the communities of their modules. It takes two cohorts or more."
      actions={
        <Button
          disabled={(cohorts.data?.length ?? 0) < 2}
          loading={link.isPending}
          onClick={() => link.mutate(inProject(projectId))}
        >
          Build the network
        </Button>
      }
    >
      <Loaded query={cohorts} height={60}>
        {(found) => (
          <Rows
            head={["Expression", "Copy number", "Methylation", "Patients"]}
            body={found.map(({ inputs, n_patients }) => [
              ...["expression", "copy_number", "methylation"].map((role) => inputs[role]?.name),
              count(n_patients),
            ])}
            empty="No expression file shares enough patients with such a file."
          />
        )}
      </Loaded>
    </Section>
  );
}
