import { plural } from "../../lib/format";
import { MatchReport } from "../datasets/MatchReport";
import type { Design } from "../runs/designs";
import { Depths, Genes } from "./form";
import { RobustnessResults } from "./RobustnessResults";

export default {
  analyses: {
    robustness: {
      Preview: MatchReport,
      fields: { genes: Genes, depths: Depths },
      Results: RobustnessResults,
      outcome: ({ n_events, n_repeats }) =>
        `${plural(n_events, "event")}, ${plural(n_repeats, "repeat")}`,
    },
  },
} satisfies Design;
