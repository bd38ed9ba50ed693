"""ARACNe, VIPER and WGCNA on 500 lung tumours. No side counts start-up or reading."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.agreement.networks import correlated_regulons, lusc
from benchmarks.measure import cpu_seconds
from benchmarks.peers.comparison import Comparison, run_r, stored
from genotell.genome.names import identify, is_transcription_factor
from genotell.methods.aracne import inference, information
from genotell.methods.regulons import Regulons
from genotell.methods.viper import Viper
from genotell.methods.wgcna.modules import find_modules

ARACNE3_SECONDS_A_PAIR = 7.9e-6
PYVIPER_SECONDS = 2.9


def aracne(_work: Path) -> Iterator[Comparison]:
    """One resample of 317 samples, from ranks to pruned edges."""
    rng = np.random.default_rng(0)
    is_factor = identify(list(lusc().index)).select(is_transcription_factor(pl.col("symbol")))
    factors = np.flatnonzero(is_factor["symbol"])[:100]
    order = information.sample_order(lusc().to_numpy(), rng)
    min_mi = information.threshold(317, 1e-8, rng)
    _, seconds = cpu_seconds(lambda: inference.infer_resample(order, factors, min_mi, rng))
    theirs = stored(ARACNE3_SECONDS_A_PAIR * factors.size * (len(order) - 1))
    yield Comparison("ARACNe, a resample of 100 regulators", "ARACNe3 (stored)", seconds, theirs)


def viper(_work: Path) -> Iterator[Comparison]:
    values, edges = lusc().to_numpy(np.float32), correlated_regulons()
    _, seconds = cpu_seconds(lambda: Viper.fit(values, Regulons.from_edges(*edges)).apply(values))
    yield Comparison("VIPER, 1,000 regulons", "pyviper (stored)", seconds, stored(PYVIPER_SECONDS))


def wgcna(work: Path) -> Iterator[Comparison]:
    from sklearn.metrics import adjusted_rand_score

    table = lusc().head(5000)
    table.to_csv(work / "wgcna.csv")
    *_, blas, numbers = run_r("wgcna.R", work / "wgcna.csv").splitlines()
    if "openblas" not in blas:
        raise RuntimeError(f"R would be unfairly slow with {blas.strip()}. Install OpenBLAS.")
    theirs, *labels = map(float, numbers.split())
    found, seconds = cpu_seconds(lambda: find_modules(table.to_numpy(np.float32), power=6))
    agreement = f"ARI {adjusted_rand_score(np.array(labels, dtype=int), found.labels):.3f}"
    yield Comparison("WGCNA, 5,000 genes", "R's WGCNA", seconds, theirs, agreement)
