import type { Analysis, Dataset, Schemas } from "../../api/client";

export type Input = Schemas["InputDescription"];

const SAVED = ["model", "modules", "network", "transform"];
const OF_A_COHORT = ["expression", "mutations", "copy_number", "methylation"];

export const isMain = (analysis: Analysis, input: Input) =>
  input.required || input.main || analysis.one_of.includes(input.name);

/** A project's datasets, newest first, and the cohorts that the server has paired them into. */
export interface Holdings {
  datasets: Dataset[];
  cohorts: Schemas["Cohort"][];
}

/** The upload of a kind that most likely belongs with an expression file, or the first cohort. */
export function likeliest({ datasets, cohorts }: Holdings, kind: string, expressionId?: string) {
  const cohort = cohorts.find(({ inputs }) => inputs.expression?.id === expressionId) ?? cohorts[0];
  const paired = datasets.find(({ id }) => id === cohort?.inputs[kind]?.id);
  if (paired || (cohorts.length > 1 && OF_A_COHORT.includes(kind))) return paired;
  // What is not read yet, or shares too few patients, is in no cohort.
  const size = ({ facts }: Dataset) => Number(facts.n_samples ?? 0);
  return datasets
    .filter((each) => each.kind === kind && !each.run_id && (!each.problem || each.problem.option))
    .filter(({ name }, at, all) => all.findIndex((other) => other.name === name) === at)
    .toSorted((a, b) => size(b) - size(a))[0];
}

/** A cohort's files are chosen for the user. Samples to apply a model to are not: they are new. */
export function suggestions(
  analysis: Analysis,
  input: Input,
  holdings: Holdings,
  expressionId?: string,
): Dataset[] {
  if (SAVED.includes(input.kind)) {
    if (!input.required && !analysis.one_of.includes(input.name)) return [];
    const usable = holdings.datasets.filter(({ kind, problem }) => kind === input.kind && !problem);
    return input.repeated ? usable.filter(({ project_id }) => project_id) : usable.slice(0, 1);
  }
  // A table about tumours says nothing of single cells.
  if (input.kind === "clinical" && analysis.inputs.some(({ kind }) => kind === "cells")) return [];
  const appliesModel = analysis.inputs.some(({ kind, required }) => required && kind === "model");
  const isFirstOfKind = analysis.inputs.find(({ kind }) => kind === input.kind) === input;
  if (appliesModel || !isFirstOfKind || !isMain(analysis, input)) return [];
  const found = likeliest(holdings, input.kind, expressionId);
  return found ? [found] : [];
}
