"""Cohorts of modules with planted hallmarks, as GMT files and as saved AMARETTO models."""

import numpy as np
import polars as pl

from genotell.data.modules import Modules, Standard
from genotell.formats.exports import gmt
from genotell.genome.gene_sets import bundled_sets

PLANTED = {
    "HALLMARK_E2F_TARGETS": "E2F1",
    "HALLMARK_INTERFERON_ALPHA_RESPONSE": "STAT1",
    "HALLMARK_OXIDATIVE_PHOSPHORYLATION": "ESRRA",
}
"""Modules 1 to 3 of each cohort are drawn from these, and have these drivers."""


def planted_modules(seed, shuffled=False):
    """Twenty modules of 50 genes by name, out of about 1,200 genes that all cohorts draw on."""
    rng, hallmarks = np.random.default_rng(seed), bundled_sets().filter(collection="hallmark")
    taken, modules = set(), []
    for name in PLANTED:
        genes = [g for g in hallmarks.filter(set=name)["symbols"][0] if g not in taken][:70]
        taken.update(genes)
        modules.append(rng.choice(genes, 50, replace=False))
    rest = sorted(set(hallmarks["symbols"].explode()) - taken)[::4]
    modules += np.split(rng.choice(rest, 850, replace=False), 17)
    if shuffled:
        modules = np.split(rng.permutation(np.concatenate(modules)), 20)
    return {str(number): genes.tolist() for number, genes in enumerate(modules, 1)}


def write_gmt(path, sets):
    path.write_bytes(gmt(sets))
    return path


def as_model(modules):
    members = pl.DataFrame({"module": range(1, 21), "gene": list(modules.values())}).explode("gene")
    drivers = [*PLANTED.values(), *(genes[0] for genes in list(modules.values())[3:])]
    symbols = sorted({*members["gene"], *drivers})
    return Modules(
        members=members.select("gene", symbol="gene", module="module", averaged=True),
        programs=pl.DataFrame(
            {"module": range(1, 21), "driver": drivers, "symbol": drivers, "weight": 0.5}
        ),
        fit=pl.DataFrame({"module": range(1, 21), "r2_train": 0.5, "r2_test": 0.5}),
        directions=pl.DataFrame({"symbol": drivers[:1], "direction": "gain,hypo"}),
        standard=Standard(symbols, "log", *np.ones((3, len(symbols)))),
        covariates=[],
        n_patients=100,
    )
