import { plural } from "../../lib/format";
import { CohortsToLink } from "../cohorts/Cohorts";
import type { Design } from "../runs/designs";
import { CommunitiesResults } from "./CommunitiesResults";
import { CommunityPage } from "./CommunityPage";
import { DriverPage } from "./DriverPage";
import { ModulePage } from "./ModulePage";

export default {
  analyses: {
    communities: {
      Preview: CohortsToLink,
      Results: CommunitiesResults,
      details: { communities: CommunityPage, modules: ModulePage, drivers: DriverPage },
      outcome: ({ n_communities, n_cohorts }) =>
        `${n_communities} ${n_communities === 1 ? "community" : "communities"} in ${plural(n_cohorts, "cohort")}`,
    },
  },
} satisfies Design;
