import type { Run } from "../../api/client";
import { type Alteration, AlterationLabel, GeneList } from "../../components/alterations";
import { clipped, exactPValue, linked, share, whole } from "../../components/columns";
import type { Column } from "../../components/DataTable";
import { detailLink, TextLink } from "../../components/links";
import { count } from "../../lib/format";

interface Place {
  cytoband: string;
  chrom: string;
  start: number;
  end: number;
}

export interface Peak extends Place {
  peak: string;
  alteration: Alteration;
  q_value: number;
  residual_q_value: number;
  g_score: number;
  genes: string;
  n_genes: number;
  drivers: string | null;
  frequency: number;
  high_frequency: number;
}

export interface Gene extends Place {
  gene: string;
  gained: number;
  amplified: number;
  lost: number;
  deleted: number;
}

interface Arm {
  arm: string;
  alteration: Alteration;
  frequency: number;
  expected: number;
  q_value: number;
}

export const place = ({ chrom, start, end }: Place) => `chr${chrom}:${count(start)}–${count(end)}`;

export function width({ start, end }: Place): string {
  const bases = end - start + 1;
  return bases < 1e6 ? `${Math.ceil(bases / 1e3)} kb` : `${(bases / 1e6).toFixed(1)} Mb`;
}

const ALTERATION = {
  key: "alteration",
  render: (row: Peak | Arm) => <AlterationLabel alteration={row.alteration} />,
} as const;

export const peakColumns = (run: Run): Column<Peak>[] => [
  {
    key: "cytoband",
    title: "Peak",
    render: (row) => <TextLink {...detailLink(run, "peaks", row.peak)}>{row.cytoband}</TextLink>,
  },
  ALTERATION,
  exactPValue("q_value", "q-value"),
  exactPValue(
    "residual_q_value",
    "Residual q",
    "Without the events that belong to neighbouring peaks",
  ),
  share("frequency", "Altered", "Tumours altered at the summit, broadly or focally"),
  whole("n_genes", "Genes"),
  clipped("drivers", 180, "Known drivers"),
  {
    key: "genes",
    title: "In the wide peak",
    render: (row) => <GeneList genes={row.n_genes ? row.genes : `nearest: ${row.genes}`} />,
  },
];

export const armColumns: Column<Arm>[] = [
  { key: "arm" },
  ALTERATION,
  share("frequency", "Frequency", "Among the tumours that do not have the opposite alteration"),
  share("expected", "Expected", "For an arm with this many genes"),
  exactPValue("q_value", "q-value"),
];

export const GENE_SHARES = [
  { key: "gained", title: "Gained", help: "By more than the threshold" },
  { key: "amplified", title: "Amplified", help: "By more than any arm of that tumour" },
  { key: "lost", title: "Lost", help: "By more than the threshold" },
  { key: "deleted", title: "Deeply deleted", help: "By more than any arm of that tumour" },
] as const;

export const geneColumns = (run: Run): Column<Gene>[] => [
  linked(run, "genes", "gene"),
  { key: "cytoband", title: "Band" },
  ...GENE_SHARES.map(({ key, title, help }) => share<Gene>(key, title, help)),
];
