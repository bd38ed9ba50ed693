"""A real CRISPR screen, and a simulated whole transcriptome with its truth.

python -m benchmarks.agreement.crispr [real] [transcriptome]
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import polars as pl

from benchmarks.cohorts import SHARED
from benchmarks.simulated import planted_screen
from genotell.analyses.crispr_screen import CRISPR_SCREEN
from genotell.analyses.crispr_screen.example import as_h5ad
from genotell.analyses.local import prepare_job
from genotell.analyses.pipeline import run_whole

PAPALEXI = SHARED / "data/single_cell/papalexi2021_thp1.h5ad"
LABELS = {"target_column": "target", "guide_column": "guide", "control": "non-targeting"}
INTERFERON = ["JAK2", "IFNGR1", "IFNGR2", "STAT1"]


def job_on(cells: object, **more: object):
    arguments = {"cells": cells} | LABELS | more
    return prepare_job(CRISPR_SCREEN, arguments, threads=1, progress=lambda *_: None)


def real() -> None:
    """Accuracy under five seeds, and the false discoveries when guides are shuffled."""
    cells = job_on(PAPALEXI).inputs["cells"]
    for seed in range(5):
        targets = run_whole(CRISPR_SCREEN, job_on(cells, seed=seed)).table("targets").collect()
        four = targets.filter(pl.col("target").is_in(INTERFERON))
        print(
            f"{seed}: mean {targets['auroc'].mean():.3f}, interferon {four['auroc'].mean():.3f}"
            f" (q <= {four['q_value'].max():.0e}), {targets['significant'].sum()} significant"
        )
    shuffles = []
    for seed in range(20):
        shuffled = replace(
            cells, metadata=cells.metadata.sample(fraction=1, shuffle=True, seed=seed)
        )
        shuffles.append(run_whole(CRISPR_SCREEN, job_on(shuffled)).table("targets").collect())
    found, low = (pl.concat(shuffles).select("significant", pl.col("p_value") < 0.05)).sum().row(0)
    print(f"20 shuffles of 25 targets: {found} significant, {low} with p < 0.05")


def transcriptome() -> None:
    """12,500 cells × 20,000 genes, with 20 regulators and 20 inert targets."""
    screen, network = planted_screen(12_500, 20_000, 20, 20, umis_per_gene=0.25)
    with tempfile.TemporaryDirectory() as folder:
        (cells := Path(folder, "cells.h5ad")).write_bytes(as_h5ad(screen))
        network.write_csv(edges := Path(folder, "network.tsv"), separator="\t")
        result = run_whole(CRISPR_SCREEN, job_on(cells, network=edges, batch_column="batch"))
    targets, scores = (result.table(name).collect() for name in ("targets", "scores"))
    print(result.record.summary)
    print(
        targets.group_by("features", planted=pl.col("target").is_in(network["regulator"].implode()))
        .agg(
            pl.col("auroc", "share_escaped").mean(),
            pl.col("significant").sum(),
            without_own=(pl.col("q_value_without_own") <= 0.05).sum(),
        )
        .sort("features", "planted")
    )
    calls = scores.drop_nulls("call").join(screen.cells, on="cell")
    print("calls right:", ((calls["call"] == "perturbed") == calls["perturbed"]).mean(), flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("real", "transcriptome"):
        globals()[part]()
