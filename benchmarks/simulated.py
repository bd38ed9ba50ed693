"""Simulated segments, CRISPR screens and modules, for the benchmarks and the tests."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from genotell.data.datasets import Segments
from genotell.formats.exports import gmt
from genotell.genome.bundle import bundled
from genotell.genome.coordinates import Chromosome, chromosomes
from genotell.genome.gene_sets import bundled_sets
from genotell.methods.crispr.simulation import SimulatedScreen, simulate_screen

LENGTHS = dict(chromosomes("hg38").select("chrom", "length").rows()[:22])


def as_segments(rows: pl.DataFrame | list[tuple], **fields: Any) -> Segments:
    """`rows` hold sample, chrom, start, end and value, or are a frame with those columns."""
    if not isinstance(rows, pl.DataFrame):
        rows = pl.DataFrame(rows, ["sample", "chrom", "start", "end", "value"], orient="row")
    return Segments(
        samples=rows["sample"].unique(maintain_order=True).to_list(),
        segments=rows.cast({"chrom": Chromosome, "value": pl.Float32}),
        **{"units": "log2_ratio", "genome": "hg38", "gaps_are_neutral": False} | fields,
    )


def simulate_segments(
    n_samples: int,
    rng: np.random.Generator,
    planted: Collection[tuple] = (),
    broad: Collection[tuple] = (),
    chroms: Collection[str] = tuple(LENGTHS),
) -> Segments:
    """Passengers fall evenly along `chroms`, a gain or a loss about every 100 Mb.

    `planted` holds (chrom, position, sign, share of samples), and `broad` holds
    (chrom, start, end, sign, share).
    """
    rows = []
    for sample in range(n_samples):
        for chrom in chroms:
            length = LENGTHS[chrom]
            targets = [
                (at, rng.choice([-1, 1]))
                for at in rng.uniform(-2e7, length + 2e7, rng.poisson((length + 4e7) / 1e8))
            ]
            targets += [
                (at, s) for c, at, s, share in planted if c == chrom and rng.random() < share
            ]
            events = [
                (at - rng.exponential(2e6), at + rng.exponential(2e6), sign * rng.uniform(0.2, 0.9))
                for at, sign in targets
            ]
            events += [
                (start, end, sign * 0.5)
                for c, start, end, sign, share in broad
                if c == chrom and rng.random() < share
            ]
            starts, ends, changes = np.array(events).reshape(-1, 3).T
            starts, ends = (np.clip(at, 1, length + 1).astype(int) for at in (starts, ends))
            cuts = np.unique([1, length + 1, *starts, *ends])
            covered = (starts <= cuts[:-1, None]) & (cuts[:-1, None] < ends)
            copies = np.maximum(2 + covered @ changes, 0.3)
            values = np.log2(copies / 2) + rng.normal(0, 0.01, len(copies))
            rows += [
                (f"T{sample:03}", chrom, int(start), int(stop) - 1, value)
                for start, stop, value in zip(cuts, cuts[1:], values, strict=False)
            ]
    return as_segments(rows)


def planted_screen(
    n_cells: int, n_genes: int, n_regulators: int, n_inert: int, **options: float
) -> tuple[SimulatedScreen, pl.DataFrame]:
    """A screen in which each regulator has 30 targets, and its network."""
    rng = np.random.default_rng(1)
    known = bundled("genes").filter(
        pl.col("hg38_chrom").is_not_null(), pl.col("cycle_phase").is_null()
    )
    genes = known["symbol"].gather(rng.permutation(known.height)[: n_genes - 97])
    n_edges, n_targets = 30 * n_regulators, n_regulators + n_inert
    regulons = pl.DataFrame(
        {
            "regulator": genes.gather(np.arange(n_edges) // 30),
            "target": genes[n_targets : n_targets + n_edges],
            "effect": rng.choice([1.0, -1.0], n_edges, p=[0.8, 0.2]),
        }
    )
    inert = genes[n_regulators:n_targets].to_list()
    screen = simulate_screen(genes, regulons, inert, n_cells, rng, **options)
    return screen, regulons.rename({"effect": "mode"})


def write_module_sets(folder: Path, n_cohorts: int) -> list[Path]:
    """100 modules of 7,500 genes each. Most mix one of 110 programmes with a random other."""
    rng = np.random.default_rng(0)
    symbols = bundled_sets()["symbols"].explode().unique().sort().cast(pl.String)
    genes = rng.choice(symbols.to_numpy(), 11_000, replace=False)
    paths = []
    for cohort in range(n_cohorts):
        chosen = rng.choice(len(genes), 7500, replace=False)
        homes, luck = rng.integers(100, size=(2, 110)), rng.random(len(chosen))
        modules = np.select(
            [luck < 0.4, luck < 0.48], homes[:, chosen // 100], rng.integers(100, size=len(chosen))
        )
        paths.append(folder / f"cohort{cohort + 1}.gmt")
        paths[-1].write_bytes(
            gmt({str(m): genes[chosen[modules == m]].tolist() for m in range(100)})
        )
    return paths
