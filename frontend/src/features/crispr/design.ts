import { count, plural } from "../../lib/format";
import type { Design } from "../runs/designs";
import { CrisprResults } from "./CrisprResults";
import { COLUMN_FIELDS, ControlField, ControlsByBatch, IgnoreField } from "./form";
import { TargetPage } from "./TargetPage";

export default {
  analyses: {
    "crispr-screen": {
      fields: { ...COLUMN_FIELDS, control: ControlField, ignore: IgnoreField },
      Check: ControlsByBatch,
      Results: CrisprResults,
      details: { targets: TargetPage },
      outcome: ({ n_significant, n_targets }) =>
        `${count(n_significant)} of ${plural(n_targets, "knockout")} with a signature`,
    },
  },
} satisfies Design;
