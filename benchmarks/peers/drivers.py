"""MethylMix, AMARETTO, communities and enrichment."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import genotell
from benchmarks.agreement.amaretto import REFERENCE, held_out_r2, lusc_split
from benchmarks.cohorts import read
from benchmarks.measure import cpu_seconds, measure_genotell
from benchmarks.peers.comparison import Comparison, stored
from benchmarks.simulated import write_module_sets
from genotell.methods.communities.girvan_newman import girvan_newman
from genotell.methods.methylmix.mixtures import fit_mixtures
from genotell.methods.methylmix.states import call_states
from genotell.methods.overlaps import Groups, overlap_tests

METHYLMIX_SECONDS_A_GENE = 1.3


def amaretto(work: Path) -> Iterator[Comparison]:
    """Ours is from start-up to the written files; the peer's is its fit alone."""
    train, test = lusc_split()
    train.to_csv(expression := work / "train.tsv", sep="\t")
    theirs = json.loads((REFERENCE / "amaretto_lusc/result.json").read_text())
    given = {"expression": expression, "drivers": REFERENCE / "amaretto_lusc/drivers.txt"}
    cost = measure_genotell(
        "run", "amaretto", **given, test_fraction=0, threads=1, out=work / "out"
    )
    tables = (read(work / f"out/{name}.tsv").reset_index() for name in ("modules", "programs"))
    yield Comparison(
        "AMARETTO, 100 modules of LUSC",
        "R's AMARETTO (stored)",
        cost.cpu_seconds,
        stored(theirs["cpu_seconds"]),
        f"held-out R² {held_out_r2(*tables, train, test):.3f}",
    )


def methylmix(_work: Path) -> Iterator[Comparison]:
    """The R package's example."""
    tumours, normals = (
        read(REFERENCE / f"methylmix/met_{name}.tsv.gz").to_numpy() for name in ("cancer", "normal")
    )
    _, seconds = cpu_seconds(lambda: call_states(tumours, fit_mixtures(tumours), normals))
    theirs = stored(METHYLMIX_SECONDS_A_GENE * len(tumours))
    yield Comparison(f"MethylMix, {len(tumours)} genes", "R's MethylMix (stored)", seconds, theirs)


def communities(work: Path) -> Iterator[Comparison]:
    """The graph of six simulated cohorts."""
    import igraph

    edges = genotell.communities(write_module_sets(work, 6), method="leiden").edges
    names = [edges[f"cohort_{end}"] + "|" + edges[f"module_{end}"].astype(str) for end in "ab"]
    nodes, ends = np.unique(np.column_stack(names), return_inverse=True)
    graph = igraph.Graph(len(nodes), ends.tolist())
    for kind, weights in (("weighted", edges["weight"].tolist()), ("unweighted", None)):
        given = np.array(weights or np.ones(len(ends)))
        _, ours = cpu_seconds(partial(girvan_newman, ends, given, len(nodes)))
        _, theirs = cpu_seconds(partial(graph.community_edge_betweenness, weights=weights), 1)
        yield Comparison(f"Girvan-Newman, {len(ends):,} {kind} edges", "igraph", ours, theirs)


def enrichment(_work: Path) -> Iterator[Comparison]:
    """SciPy's time is scaled up from one module's tests."""
    from scipy.stats import hypergeom

    rng = np.random.default_rng(0)
    modules = [rng.choice(15_000, size, replace=False) for size in rng.integers(20, 130, 1100)]
    sets = [rng.choice(15_000, size, replace=False) for size in rng.integers(10, 200, 10_000)]
    lists = [
        Groups(np.cumsum([0, *map(len, each)]), np.concatenate(each).astype(np.int32))
        for each in (modules, sets)
    ]
    tests, ours = cpu_seconds(lambda: overlap_tests(*lists, 15_000, 1))
    first, others = set(modules[0]), [set(genes) for genes in sets]
    sizes = list(map(len, others))
    p_values, theirs = cpu_seconds(
        lambda: hypergeom.sf([len(first & s) - 1 for s in others], 15_000, sizes, len(first))
    )
    same = tests.filter(module_at=0)
    error = np.abs(same["p_value"].to_numpy() / p_values[same["set_at"]] - 1).max()
    job = "Enrichment, 1,100 modules × 10,000 sets"
    yield Comparison(job, "SciPy", ours, theirs * len(modules), f"relative error {error:.0e}")
