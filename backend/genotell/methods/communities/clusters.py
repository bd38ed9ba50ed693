"""Leiden's clusters, and the paper's filters that make a cluster a community."""

from collections.abc import Callable

import numpy as np
import polars as pl

KEPT = "community"
_MODULES_A_COHORT = 10
"""A community has fewer than this."""


def leiden(
    ends: np.ndarray, weights: np.ndarray, n_nodes: int, resolution: float, seed: int
) -> np.ndarray:
    """Each node's cluster, by modularity. Every node must have an edge."""
    import graspologic_native

    edges = [(str(a), str(b), w) for (a, b), w in zip(ends.tolist(), weights.tolist(), strict=True)]
    _, found = graspologic_native.leiden(edges, resolution=resolution, iterations=20, seed=seed)
    return np.array([found[str(node)] for node in range(n_nodes)])


def split_large(
    labels: np.ndarray,
    ends: np.ndarray,
    weights: np.ndarray,
    cohorts: pl.Series,
    split: Callable[[np.ndarray, np.ndarray, int], np.ndarray],
) -> np.ndarray:
    """Cluster again, on its own edges, each cluster that is too large to be a community.

    `split` takes ends, weights and the number of nodes. Labels are first nodes.
    """
    found = np.empty_like(labels)
    for label in np.unique(labels):
        nodes, is_inside = np.flatnonzero(labels == label), (labels[ends] == label).all(axis=1)
        found[nodes] = nodes[0]
        if len(nodes) >= _MODULES_A_COHORT * cohorts[nodes].n_unique():
            own = np.searchsorted(nodes, ends[is_inside]), weights[is_inside]
            if np.ptp(parts := split(*own, len(nodes))):
                found[nodes] = nodes[split_large(parts, *own, cohorts[nodes], split)]
    return found


def judge_clusters(
    labels: np.ndarray, ends: np.ndarray, cohorts: pl.Series, min_cohorts: int | None
) -> pl.DataFrame:
    """A row for each label, whose outcome is `KEPT` or the first filter that it fails.

    `cohorts` has an entry for each node. Without `min_cohorts`, no filter applies.
    """
    a, b = labels[ends].T
    clusters = (
        pl.DataFrame({"label": labels, "cohort": cohorts})
        .group_by("label", maintain_order=True)
        .agg(
            n_modules=pl.len(),
            n_cohorts=pl.n_unique("cohort"),
            cohorts=pl.col("cohort").unique(maintain_order=True).str.join(","),
        )
    )
    inside, outside = (
        np.bincount(each, minlength=len(labels))[clusters["label"]]
        for each in (a[a == b], np.r_[a[a != b], b[a != b]])
    )
    size, n_cohorts = pl.col("n_modules"), pl.col("n_cohorts")
    failures = {
        "too few cohorts": n_cohorts < (min_cohorts or 0),
        "too small": 100 * size <= len(labels),
        "too large for its cohorts": _MODULES_A_COHORT * n_cohorts <= size,
        "too many edges out": 2 * pl.col("edges_inside") <= pl.col("edges_outside"),
    }
    outcomes = [
        pl.when(fails).then(pl.lit(name)) for name, fails in failures.items() if min_cohorts
    ]
    return clusters.with_columns(edges_inside=inside, edges_outside=outside).with_columns(
        outcome=pl.coalesce(*outcomes, pl.lit(KEPT))
    )
