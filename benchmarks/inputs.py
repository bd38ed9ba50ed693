"""The input files of each size, by the part that they play.

The small ones are simulated, with a seed of their own. The large ones have ten noisy copies of each
real sample, so that only the number of samples differs from the real ones.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

import genotell
from benchmarks.cohorts import SHARED, read
from benchmarks.simulated import planted_screen, write_module_sets
from genotell.analyses.crispr_screen.example import as_h5ad
from genotell.data.datasets import with_samples
from genotell.formats.exports import gmt
from genotell.genome.bundle import bundled
from genotell.genome.names import identify, is_transcription_factor
from genotell.methods.crispr.simulation import SimulatedScreen
from genotell.methods.simulated_experiments import blood, follow_up, knockdowns
from genotell.methods.simulation import REGULATORS, simulate_cohort

Inputs = dict[str, Any]
"""Paths by part, and the `genome` of the segments. `second_*` is another cohort."""

DATA = SHARED / "data"
COPIES = 10
_N_REGULATORS = 200
_N_CODING = 19_000


def _write(folder: Path, tables: dict[str, pl.DataFrame]) -> Inputs:
    for part, table in tables.items():
        table.write_csv(folder / f"{part}.tsv", separator="\t")
    return {part: folder / f"{part}.tsv" for part in tables}


def simulated_cohort(folder: Path, n_patients: int, n_genes: int) -> Inputs:
    """What a screen needs. Past the coding genes, others get shuffled counts."""
    rng = np.random.default_rng(3)
    cohort = simulate_cohort(n_patients, min(n_genes, _N_CODING), rng)
    n_more = max(n_genes - cohort.counts.height, 0)
    others = bundled("genes").filter(~pl.col("coding"), pl.col("hg38_chrom").is_not_null())
    noise = rng.permuted(cohort.counts[:n_more, 1:].to_numpy(), axis=1)
    more = with_samples(others.select(gene="symbol").head(n_more), noise, cohort.counts.columns[1:])
    counts = pl.concat([cohort.counts, more])
    tables = {"expression": counts, "mutations": cohort.maf, "copy_number": cohort.segments}
    return _write(folder, tables) | {"genome": "hg38"}


def small(folder: Path) -> Inputs:
    """Two cohorts of 100 patients and 2,000 genes, and 2,000 cells."""
    rng = np.random.default_rng(7)
    cohort = simulate_cohort(200, 2000, rng)
    signature, bloods = blood(cohort, 6, rng)
    tables = {
        "clinical": cohort.clinical.hstack(follow_up(cohort, rng)),
        "normals": cohort.normals,
        "regulators": pl.DataFrame({"gene": REGULATORS}),
        "knockdowns": knockdowns(cohort, rng),
        "signature": signature,
        "blood": bloods,
    }
    for prefix, names in zip(("", "second_"), np.split(cohort.clinical["sample"], 2), strict=True):
        tables |= {
            f"{prefix}expression": cohort.counts.select("gene", *names),
            f"{prefix}methylation": cohort.methylation.select("gene", *names),
            f"{prefix}mutations": cohort.maf.filter(pl.col("Tumor_Sample_Barcode").is_in(names)),
            f"{prefix}copy_number": cohort.segments.filter(pl.col("Sample").is_in(names)),
        }
    (cells := folder / "cells.h5ad").write_bytes(as_h5ad(planted_screen(2000, 500, 4, 4)[0]))
    modules = write_module_sets(folder, 3)
    return _write(folder, tables) | {"cells": cells, "modules": modules, "genome": "hg38"}


def real(folder: Path) -> Inputs:
    """TCGA's LUSC, with LUAD as the second cohort, and the other public data."""
    genes = identify(list(read(DATA / "LUSC/counts.tsv.gz").index))
    factors = genes.filter(is_transcription_factor(pl.col("symbol"))).select("gene")
    modules = pl.read_csv(SHARED / "reference/communities/modules.tsv.gz", separator="\t")
    cohorts = modules.partition_by("run", as_dict=True)
    for (name,), rows in cohorts.items():
        sets = rows.group_by(pl.col("module").cast(pl.String), maintain_order=True).agg("gene")
        (folder / f"{name}.gmt").write_bytes(gmt(dict(sets.rows())))
    return _write(folder, {"regulators": factors.sample(_N_REGULATORS, seed=0)}) | {
        "expression": DATA / "LUSC/counts.tsv.gz",
        "mutations": DATA / "LUSC/mutations.maf.gz",
        "copy_number": DATA / "LUSC/segments.seg.gz",
        "methylation": DATA / "LUSC/methylation_states.tsv.gz",
        "clinical": DATA / "LUSC/clinical.tsv",
        "second_expression": DATA / "LUAD/fpkm.tsv.gz",
        "second_mutations": DATA / "LUAD/mutations.maf.gz",
        "second_copy_number": DATA / "LUAD/segments.seg.gz",
        "second_methylation": DATA / "LUAD/methylation_beta.tsv.gz",
        "normals": DATA / "LUAD/methylation_beta_normals.tsv.gz",
        "knockdowns": DATA / "knockdown/lincs_hepg2_shrna_26_signatures.tsv.gz",
        "signature": DATA / "deconvolution/ABIS_signature.tsv",
        "blood": DATA / "deconvolution/ABIS_pbmc_tpm.tsv.gz",
        "cells": DATA / "single_cell/papalexi2021_thp1.h5ad",
        "modules": [folder / f"{name}.gmt" for (name,) in cohorts],
        "genome": "hg19",
    }


def large(folder: Path) -> Inputs:
    """Ten times the real samples and cells, and eleven cohorts' modules: nine times the pairs."""
    given, rng = real(folder), np.random.default_rng(7)

    def vary_levels(values: np.ndarray) -> np.ndarray:
        return (values * rng.lognormal(0, 0.4, values.shape)).round(4)

    def jitter(values: np.ndarray) -> np.ndarray:
        varied = values + rng.normal(0, 0.01, values.shape)
        return varied.clip(np.nanmin(values), np.nanmax(values)).round(4)

    noise = {
        "expression": lambda counts: rng.poisson(vary_levels(counts)),
        "second_expression": vary_levels,
        "blood": vary_levels,
        "second_methylation": jitter,
        "knockdowns": jitter,
        "methylation": lambda states: states,
    }
    named_in = {"mutations": "Tumor_Sample_Barcode", "copy_number": 0}
    named_in |= {f"second_{part}": column for part, column in named_in.items()} | {"clinical": 0}
    for part, vary in noise.items():
        given |= _write(folder, {part: _more_columns(read(given[part]), vary)})
    for part, column in named_in.items():
        # Copies that shared their mutations would give them away across folds.
        shuffler = rng if part == "mutations" else None
        given |= _write(folder, {part: _more_rows(given[part], column, shuffler)})
    (cells := folder / "cells.h5ad").write_bytes(_more_cells(given["cells"], rng))
    return given | {"cells": cells, "modules": write_module_sets(folder, 11)}


def _copy_of(name: str, copy: int) -> str:
    """A TCGA barcode stays one, and becomes another patient's."""
    return f"TCGA-{chr(65 + copy)}{name[6:]}" if name.startswith("TCGA-") else f"{name}.{copy}"


def _more_columns(table: pd.DataFrame, vary: Callable[[np.ndarray], np.ndarray]) -> pl.DataFrame:
    copies = (
        pl.DataFrame(vary(table.to_numpy()), [_copy_of(n, copy) for n in table], orient="row")
        for copy in range(COPIES)
    )
    return pl.concat([pl.DataFrame({"gene": list(table.index)}), *copies], how="horizontal")


def _more_rows(path: Path, column: str | int, shuffler: np.random.Generator | None) -> pl.DataFrame:
    table = pl.read_csv(path, separator="\t", infer_schema=False, quote_char=None)
    names = table[:, column]
    samples = names.unique(maintain_order=True).to_numpy()
    copies = []
    for copy in range(COPIES):
        owners = shuffler.permutation(samples) if shuffler else samples
        copies.append(
            table.with_columns(names.replace(samples, [_copy_of(n, copy) for n in owners]))
        )
    return pl.concat(copies)


def _more_cells(path: Path, rng: np.random.Generator) -> bytes:
    cells = genotell.inspect(path).dataset
    rows = np.tile(np.arange(len(cells.samples)), COPIES)
    counts = cells.counts.matrix[rows]
    counts.data = rng.poisson(counts.data).astype(np.float32)
    labels = cells.metadata[rows].with_columns(
        cell=pl.format("cell{}", pl.row_index()), batch=pl.col("replicate").cast(pl.String)
    )
    return as_h5ad(SimulatedScreen(counts, cells.genes["gene"], labels))


SIZES = {size.__name__: size for size in (small, real, large)}
