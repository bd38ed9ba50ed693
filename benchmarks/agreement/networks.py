"""What ARACNe and VIPER find where there is nothing to find.

python -m benchmarks.agreement.networks [null_activities] [null_tail] [shuffled_network]
"""

import sys
from functools import cache

import numpy as np
import pandas as pd

import genotell
from benchmarks.cohorts import tumours
from genotell.methods.aracne import information
from genotell.methods.regulons import Regulons
from genotell.methods.viper import Viper


@cache
def lusc() -> pd.DataFrame:
    """Log2(CPM + 1) of 500 primary tumours, for the 10,000 most variable expressed genes."""
    counts = tumours("LUSC").sort_index(axis=1).iloc[:, :500]
    values = np.log2(counts / counts.sum() * 1e6 + 1)
    values = values[values.median(axis=1) >= 1]
    return values.iloc[np.argsort(-values.var(axis=1).to_numpy())[:10_000]].round(4)


def correlated_regulons() -> tuple[np.ndarray, ...]:
    """Each of the first 1,000 genes with its 100 most correlated genes, as edges."""
    values = lusc().to_numpy(np.float32)
    r = np.corrcoef(values, dtype=np.float32)[:1000]
    np.fill_diagonal(r, 0)
    targets = np.argpartition(-np.abs(r), 100)[:, :100]
    mode = np.take_along_axis(r, targets, axis=1).ravel()
    return np.repeat(range(1000), 100), targets.ravel(), mode, np.abs(mode)


def null_activities() -> None:
    """The spread of VIPER's scores, which should be standard normal."""
    values, rng = lusc().to_numpy(np.float32), np.random.default_rng(0)
    groups, rows, mode, weight = correlated_regulons()
    shuffled = rng.permuted(values, axis=1)
    for name, data, *ends in (
        ("random targets", values, rng.permutation(len(values))[rows], mode),
        ("shuffled samples, ARACNe's modes", shuffled, rows, np.tanh(3 * mode)),
        ("shuffled samples, correlations as modes", shuffled, rows, mode),
    ):
        null = Viper.fit(data, Regulons.from_edges(groups, *ends, weight)).apply(data)
        print(f"{name}: SD {null.std():.3f}, {(abs(null) > 1.96).mean():.1%} beyond ±1.96")


def null_tail() -> None:
    """How often a billion independent pairs pass the extrapolated thresholds."""
    rng, p_values = np.random.default_rng(1), np.array([1e-6, 1e-7, 1e-8])
    for n in (100, 317):
        limits = np.array([information.threshold(n, p, rng) for p in p_values])
        nulls = (information.null_information(n, 2000, rng) for _ in range(250))
        passed = sum((null[null > limits[0], None] > limits).sum(axis=0) for null in nulls)
        print(f"{n} samples: {passed} pairs passed, of {p_values * 1e9} expected")


def shuffled_network() -> None:
    """GBM's counts with each gene shuffled on its own, 100 regulators and 100 resamples."""
    counts = tumours("GBM")
    counts[:] = np.random.default_rng(0).permuted(counts.to_numpy(), axis=1)
    result = genotell.aracne(counts, counts.index[::196].to_frame(name="gene"), threads=1)
    print(result.steps.to_string())


if __name__ == "__main__":
    for part in sys.argv[1:] or ("null_activities", "null_tail", "shuffled_network"):
        globals()[part]()
