"""A simulated cohort with planted alterations, for the demo and the tests.

Gene names and positions are real. Everything else is invented.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from genotell.data.datasets import with_samples
from genotell.genome.bundle import bundled
from genotell.genome.coordinates import CHROMOSOMES, chromosomes, locate

DRIVERS = {"TP53": (0.45, 0.48), "KRAS": (0.3, 0.45), "STK11": (0.18, 0.48), "EGFR": (0.14, 0.35)}
"""Mutations that leave a signature: their prevalence, and the size of their effects."""
PASSENGERS = {"TTN": 0.4, "MUC16": 0.3, "CSMD3": 0.25, "USH2A": 0.2, "XIRP2": 0.15, "FLG": 0.15}
"""Mutations that leave none."""
COPY_NUMBER = {
    "MYC": (0.3, 1, 18e6),
    "EGFR": (0.2, 1, 4e6),
    "SOX2": (0.25, 1, 30e6),
    "CCND1": (0.15, 1, 3e6),
    "KRAS": (0.14, 1, 8e6),
    "MCL1": (0.2, 1, 25e6),
    "CDKN2A": (0.3, -1, 6e6),
    "PTEN": (0.18, -1, 20e6),
    "RB1": (0.16, -1, 25e6),
    "TP53": (0.15, -1, 10e6),
}
"""Recurrent gains and losses: their prevalence, their sign, and their typical reach in bases."""
METHYLATION = {"GATA4": (0.35, 1), "HOXA9": (0.4, 1), "SOX17": (0.3, 1), "HNF1B": (0.35, -1)}
"""Genes that methylation silences (1) or that its loss wakes (-1), and in what share of tumours."""
REGULATORS = ("MYC", "SOX2", *METHYLATION, "E2F1", "FOXM1", "STAT1", "IRF1", "SNAI2", "NFE2L2")
"""Each has targets of its own, which follow its expression."""
_SIGNATURE_GENES = 40
_METHYLATED_GENES = 300
_N_NORMALS = 20


@dataclass(frozen=True)
class SimulatedCohort:
    """Tables as a lab would have them. Segments are on hg38."""

    counts: pl.DataFrame
    maf: pl.DataFrame
    segments: pl.DataFrame
    methylation: pl.DataFrame
    normals: pl.DataFrame
    """Beta values of normal tissue."""
    clinical: pl.DataFrame
    regulons: pl.DataFrame
    """The truth: columns regulator, target and effect."""


def simulate_cohort(n_samples: int, n_genes: int, rng: np.random.Generator) -> SimulatedCohort:
    """Counts shaped by subtypes, signatures, dosage and regulators, with the DNA behind them."""
    samples = [f"SIM-{number + 1:03}" for number in range(n_samples)]
    genes = _choose_genes(n_genes, rng)
    shape = (genes.height, n_samples)
    purity = rng.uniform(0.55, 1, n_samples)
    log2 = rng.normal(8, 1.8, (genes.height, 1)) + rng.normal(0, 0.5, shape)
    factors = rng.normal(size=(8, n_samples))
    log2 += rng.normal(0, 0.18, (genes.height, 8)) @ factors
    batches = rng.integers(3, size=n_samples)
    log2 += rng.normal(0, 0.1, (genes.height, 3))[:, batches]

    mutated = {gene: rng.random(n_samples) < share for gene, share in PASSENGERS.items()}
    for gene, (share, effect) in DRIVERS.items():
        mutated[gene] = rng.random(n_samples) < share
        activity = mutated[gene] * purity + rng.normal(0, 0.3, n_samples)
        targets = rng.choice(genes.height, min(_SIGNATURE_GENES, genes.height), replace=False)
        log2[targets] += rng.normal(0, effect, (targets.size, 1)) * activity

    segments = _segments(samples, genes, purity, rng)
    places = genes.select(Chromosome=pl.col("chrom").cast(pl.String), Start="start")
    at_genes = (
        places.join_asof(own, on="Start", by="Chromosome", check_sortedness=False)
        for own in segments.partition_by("Sample")
    )
    dosage = np.column_stack([each["Segment_Mean"] for each in at_genes])
    slopes = rng.uniform(0.1, 1, genes.height)
    is_regulator = genes["gene"].is_in(REGULATORS).to_numpy()
    slopes[is_regulator] = 2  # so that their gains drive their targets
    log2 += slopes[:, None] * dosage
    methylation, normals = _methylate(log2, genes["gene"], rng)
    regulons = _regulate(log2, genes["gene"], rng)
    counts = rng.poisson(2**log2 * rng.uniform(0.6, 1.6, n_samples))
    return SimulatedCohort(
        counts=with_samples(genes.select("gene"), counts, samples).sort("gene"),
        maf=_maf(samples, genes, mutated, rng),
        segments=segments,
        methylation=_beta_table(methylation, samples),
        normals=_beta_table(normals, [f"NORMAL-{number + 1:02}" for number in range(_N_NORMALS)]),
        clinical=pl.DataFrame(
            {
                "sample": samples,
                "subtype": np.array(["A", "B", "C"])[factors[:3].argmax(axis=0)],
                "batch": [f"plate {batch + 1}" for batch in batches],
                "purity": purity.round(2),
                "age": rng.normal(64, 10, n_samples).astype(int),
            }
        ),
        regulons=regulons,
    )


def _methylate(
    log2: np.ndarray, genes: pl.Series, rng: np.random.Generator
) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """Beta values of tumours and of normals, by gene. The planted ones act on `log2`."""
    tumours, normals = dict[str, np.ndarray](), dict[str, np.ndarray]()
    bystanders = rng.choice(genes.to_numpy(), min(_METHYLATED_GENES, len(genes)), replace=False)
    for gene in sorted({*METHYLATION, *bystanders}):
        share, sign = METHYLATION.get(gene, (0, rng.choice([-1, 1])))
        usual = 0.5 - 0.35 * sign
        means = usual + 0.5 * sign * (rng.random(log2.shape[1]) < share)
        tumours[gene] = np.asarray(rng.beta(40 * means, 40 * (1 - means)))
        normals[gene] = rng.beta(80 * usual, 80 * (1 - usual), _N_NORMALS)
        log2[genes.index_of(gene)] -= 3 * (means - usual)
    return tumours, normals


def _beta_table(values: dict[str, np.ndarray], samples: list[str]) -> pl.DataFrame:
    genes = pl.DataFrame({"gene": list(values)})
    return with_samples(genes, np.array(list(values.values())).round(4), samples)


def _regulate(log2: np.ndarray, genes: pl.Series, rng: np.random.Generator) -> pl.DataFrame:
    """Make each regulator's targets follow it, in `log2`."""
    free = rng.permutation(np.flatnonzero(~genes.is_in([*REGULATORS, *COPY_NUMBER]).to_numpy()))
    size = min(60, len(free) // (2 * len(REGULATORS)))
    regulons = []
    for position, regulator in enumerate(REGULATORS):
        level, targets = log2[genes.index_of(regulator)], free[position * size :][:size]
        effects = rng.uniform(0.7, 1.3, size) * rng.choice([1, -1], size, p=[0.8, 0.2])
        log2[targets] += effects[:, None] * (level - level.mean())
        regulons.append({"regulator": regulator, "target": genes[targets], "effect": effects})
    return pl.concat(map(pl.DataFrame, regulons))


def _choose_genes(n_genes: int, rng: np.random.Generator) -> pl.DataFrame:
    coding = bundled("genes").filter(pl.col("coding"), pl.col("hg38_chrom") != "Y")["symbol"]
    symbols = {
        *rng.choice(coding.to_numpy(), n_genes, replace=False),
        *DRIVERS,
        *PASSENGERS,
        *COPY_NUMBER,
        *REGULATORS,
    }
    genes = pl.DataFrame({"gene": sorted(symbols), "symbol": sorted(symbols)})
    return locate(genes, "hg38").sort("chrom", "start", "symbol")


def _segments(
    samples: list[str], genes: pl.DataFrame, purity: np.ndarray, rng: np.random.Generator
) -> pl.DataFrame:
    lengths = dict(zip(CHROMOSOMES[:-1], chromosomes("hg38")["length"], strict=False))
    peaks = (
        genes.filter(pl.col("gene").is_in(list(COPY_NUMBER)))
        .select("gene", "chrom", "start", "end")
        .rows()
    )
    rows = []
    for sample, pure in zip(samples, purity, strict=True):
        changes: dict[str, list[tuple[int, int, float]]] = {chrom: [] for chrom in lengths}
        for gene, chrom, start, end in peaks:
            share, sign, reach = COPY_NUMBER[gene]
            if rng.random() < share:
                left, right = (rng.uniform(0.2, 1.5, 2) * reach).astype(int)
                changes[chrom].append(
                    (start - left, end + right, sign * rng.uniform(0.6, 1.3) * pure)
                )
        for chrom, length in lengths.items():
            if rng.random() < 0.3:
                changes[chrom].append((int(rng.integers(length)), length, rng.normal(0, 0.2)))
            cuts = {
                1,
                length + 1,
                *(at for *ends, _ in changes[chrom] for at in ends if 1 < at < length),
            }
            for start, stop in pairwise(sorted(cuts)):
                level = sum(size for first, last, size in changes[chrom] if first <= start < last)
                rows.append((sample, chrom, start, stop - 1, round(level + rng.normal(0, 0.03), 4)))
    return pl.DataFrame(
        rows, ["Sample", "Chromosome", "Start", "End", "Segment_Mean"], orient="row"
    )


def _maf(
    samples: list[str],
    genes: pl.DataFrame,
    mutated: dict[str, np.ndarray],
    rng: np.random.Generator,
) -> pl.DataFrame:
    rows = []
    for column, sample in enumerate(samples):
        rows += [(gene, "Missense_Mutation", sample) for gene in mutated if mutated[gene][column]]
        for gene in rng.choice(genes["gene"].to_numpy(), 6):
            rows.append((gene, "Silent" if gene in mutated else "Nonsense_Mutation", sample))
    columns = ["Hugo_Symbol", "Variant_Classification", "Tumor_Sample_Barcode"]
    return pl.DataFrame(rows, columns, orient="row")
