export const count = (value: unknown) => Number(value).toLocaleString("en");

export const plural = (value: unknown, noun: string) =>
  `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

export const percent = (share: number) => `${Math.round(100 * share)}%`;

/** A probability, which is never shown as certain. */
export const chance = (p: number) => (p >= 0.995 ? "> 99%" : p < 0.005 ? "< 1%" : percent(p));

/** A p- or q-value. The far tail is extrapolated, so its digits would mean little. */
export const significance = (p: number) =>
  p < 1e-6 ? "< 1e-6" : p < 0.001 ? p.toExponential(1) : p.toFixed(3);

export function bytes(size: number): string {
  const power = Math.min(3, Math.floor(Math.log2(size || 1) / 10));
  return `${Number((size / 1024 ** power).toFixed(1))} ${["B", "kB", "MB", "GB"][power]}`;
}

export const moment = (time: string) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export function duration(from: string, to: string): string {
  const seconds = (Date.parse(to) - Date.parse(from)) / 1000;
  return seconds < 90
    ? `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`
    : `${Math.round(seconds / 60)} min`;
}

const LABELS: Record<string, string> = {
  counts: "Raw counts",
  linear: "Linear (TPM, FPKM, RSEM)",
  log: "Log2 values",
  zscore: "Z-scores",
  log2_ratio: "Log2 ratios",
  gistic: "GISTIC calls",
  absolute: "Absolute copies",
  beta: "Beta values",
  m_value: "M-values",
  states: "Methylation states",
  id_map: "Mapping table",
  gistic_scores: "GISTIC scores",
  cells: "Single cells",
  marc: "MARC first",
  march: "MARCH first",
  omit: "Leave them out",
  hg19: "hg19",
  hg38: "hg38",
  random: "Random regulons",
  auroc: "AUROC",
  aupr: "AUPR",
  vst: "VST",
  pca: "PCA",
  viper: "VIPER",
  wgcna: "WGCNA",
  aracne: "ARACNe",
  amaretto: "AMARETTO",
  methylmix: "MethylMix",
  gsea: "GSEA",
  gbm: "Gradient boosting (gbm)",
  "girvan-newman": "Girvan–Newman",
  glm: "GLM",
  "bayes-glm": "Bayesian GLM",
  lda: "LDA",
  knn: "k-NN",
  "linear-svm": "Linear SVM",
  "radial-svm": "Radial SVM",
  "pca-neural-net": "Neural-net on components",
};

/** A name from the API, in words. */
export const label = (name: string) =>
  LABELS[name] ?? name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
