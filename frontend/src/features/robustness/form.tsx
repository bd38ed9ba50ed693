import type { Run } from "../../api/client";
import { formLink, sameFiles } from "../../components/links";
import { type FieldProps, SchemaField } from "../../components/SchemaField";
import { reads } from "./words";

/** What the depth planner needs of the paper's experiment, at a small part of its cost. */
export const DEPTH_ONLY = { perturbations: "thinning", features: "genes", repeats: "30" };

/** The form that plans a depth for some genes, with a screen's files. */
export const depthLink = (run: Run, genes: string[]) =>
  formLink(run.project_id, "robustness", { ...sameFiles(run), ...DEPTH_ONLY, genes: genes.join() });

/** Only reads can be thinned. */
export const hasCounts = ({ record }: Run) => record?.inputs.expression?.facts?.units === "counts";

export const Genes = (field: FieldProps) => (
  <SchemaField
    {...field}
    placeholder={String(field.value ?? "") ? undefined : "Such as TP53, EGFR"}
    required
  />
);

export function Depths({ schema, ...field }: FieldProps) {
  const inShort = (schema.default as number[]).map(reads);
  return <SchemaField {...field} schema={{ ...schema, default: inShort }} />;
}
