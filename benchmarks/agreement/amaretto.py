"""MethylMix and AMARETTO beside the stored fits of their R packages.

python -m benchmarks.agreement.amaretto [lusc] [liver] [cohorts] [methylmix]
"""

import json
import sys

import numpy as np
import pandas as pd

import genotell
from benchmarks.cohorts import SHARED, read, without_mutations

REFERENCE = SHARED / "reference"


def lusc_split() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The benchmark's log2(CPM + 1), for its training and its test samples."""
    counts, folder = read(SHARED / "data/LUSC/counts.tsv.gz"), REFERENCE / "amaretto_lusc"
    levels = np.log2(counts / counts.sum() * 1e6 + 1).loc[
        (folder / "genes.txt").read_text().split()
    ]
    part = read(folder / "split.tsv")["part"]
    return levels[part.index[part == "train"]].round(4), levels[part.index[part == "test"]].round(4)


def held_out_r2(
    modules: pd.DataFrame, programs: pd.DataFrame, train: pd.DataFrame, test: pd.DataFrame
) -> float:
    """From the tables alone, for the mean of all a module's genes, as the reference measures it."""
    z = test.sub(train.mean(axis=1), axis=0).div(train.std(axis=1), axis=0)
    means = z.groupby(modules.set_index("gene")["module"]).mean()
    weights = programs.pivot(index="module", columns="driver", values="weight")
    weights = weights.reindex(means.index).fillna(0)
    errors = (means - weights @ z.loc[weights.columns]) ** 2
    return float((1 - errors.mean(axis=1) / means.var(axis=1, ddof=0)).mean())


def lusc() -> None:
    """With five seeds, and by the published protocol."""
    train, test = lusc_split()
    print(f"R package: {json.loads((REFERENCE / 'amaretto_lusc/result.json').read_text())}")
    for protocol, seed in [*(("rigorous", seed) for seed in range(5)), ("published", 0)]:
        drivers = REFERENCE / "amaretto_lusc/drivers.txt"
        fit = genotell.amaretto(
            train, drivers=drivers, test_fraction=0, protocol=protocol, seed=seed
        )
        sizes, r2 = (
            fit.programs.groupby("module").size(),
            held_out_r2(fit.modules, fit.programs, train, test),
        )
        print(
            f"{protocol}, seed {seed}: {fit.modules['module'].nunique()} modules of "
            f"{sizes.mean():.1f} drivers (up to {sizes.max()}); held-out R² {r2:.3f}"
        )


def liver() -> None:
    """The R package's own example, where five of its runs reached 0.555 to 0.654."""
    expression, split, genes, drivers = (
        read(REFERENCE / f"amaretto/{name}.tsv.gz")
        for name in ("expr", "split", "modules", "drivers_train")
    )
    train, test = (
        expression.loc[genes.index, split.index[split["set"] == s]] for s in ("train", "test")
    )
    for protocol in ("rigorous", "published"):
        runs = [
            genotell.amaretto(
                train,
                drivers=list(drivers.index),
                modules=10,
                test_fraction=0,
                protocol=protocol,
                seed=seed,
                threads=1,
            )
            for seed in range(20)
        ]
        r2 = [held_out_r2(run.modules, run.programs, train, test) for run in runs]
        print(
            f"{protocol}, 20 seeds: held-out R² {np.mean(r2):.3f} ({min(r2):.3f} to {max(r2):.3f})"
        )


def cohorts() -> None:
    """Raw files to modules, with the comparison of evidence; LUAD from beta values too."""
    luad = SHARED / "data/LUAD"
    runs = {
        "LUAD, beta values": {
            "methylation": luad / "methylation_beta.tsv.gz",
            "normals": luad / "methylation_beta_normals.tsv.gz",
        }
    } | {
        f"{cohort}, states": {"methylation": SHARED / f"data/{cohort}/methylation_states.tsv.gz"}
        for cohort in ("LUAD", "LUSC", "GBM", "BRCA")
    }
    for name, methylation in runs.items():
        given = without_mutations(name.partition(",")[0]) | methylation
        fit = genotell.amaretto(**given)
        print(f"{name}: {fit.summary}\n{fit.comparison.round(3).to_string()}")


def methylmix() -> None:
    """LUAD's states beside the published ones."""
    luad = SHARED / "data/LUAD"
    found = genotell.methylmix(
        luad / "methylation_beta.tsv.gz",
        luad / "fpkm.tsv.gz",
        luad / "methylation_beta_normals.tsv.gz",
    )
    print(found.summary)
    ours, theirs = found.states.set_index("gene"), read(luad / "methylation_states.tsv.gz")
    shared = ours.index.intersection(theirs.index)
    agree = np.sign(ours.loc[shared].mean(axis=1)) == np.sign(theirs.loc[shared].mean(axis=1))
    print(f"Of {len(shared)} drivers that have published states, {agree.sum()} lean the same way")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (lusc, liver, cohorts, methylmix)}
    for name in sys.argv[1:] or parts:
        parts[name]()
