"""From cohorts' modules to edges, clusters and communities."""

from functools import partial

import numpy as np
import polars as pl

from genotell.analyses.annotation import cohorts_of
from genotell.analyses.communities import CommunitiesParameters
from genotell.analyses.communities.tables import Clustered, CommunitiesJob, Linked, tabulate
from genotell.analyses.pipeline import Stage
from genotell.data.communities import MODULE, Cohorts
from genotell.errors import InputError
from genotell.methods.communities.clusters import KEPT, judge_clusters, leiden, split_large
from genotell.methods.communities.edges import find_edges
from genotell.methods.communities.girvan_newman import girvan_newman
from genotell.methods.communities.layout import lay_out

MOST_TO_SPLIT = 2_000, 10_000
"""The linked modules and the edges that Girvan and Newman's method may be given."""


def link(job: CommunitiesJob) -> Linked:
    """Find the edges."""
    cohorts = cohorts_of(job)
    _check(cohorts)
    parameters = job.parameters
    return Linked(
        cohorts, find_edges(cohorts, fdr=parameters.fdr, min_overlap=parameters.min_overlap)
    )


def _check(cohorts: Cohorts) -> None:
    parts = cohorts.members.partition_by("cohort")
    if len(parts) < 2:
        raise InputError("Communities need the modules of two cohorts or more.", code="bad_inputs")
    seen: dict[frozenset[tuple[str, str]], str] = {}
    for members in parts:
        name = members["cohort"][0]
        if (
            twin := seen.setdefault(frozenset(members.select("module", "symbol").rows()), name)
        ) != name:
            raise InputError(
                f"{twin} and {name} have the very same modules.",
                code="bad_inputs",
                hint="Give each cohort once.",
            )
        others = cohorts.members.filter(pl.col("cohort") != name)
        if not members["symbol"].is_in(others["symbol"].implode()).any():
            raise InputError(
                f"{name} (first genes: {', '.join(members['gene'].head(3))}) has no gene in common "
                f"with the other cohorts ({', '.join(others['gene'].head(3))}).",
                code="no_shared_genes",
            )


def _labels(job: CommunitiesJob, ends: np.ndarray, cohorts: pl.Series) -> np.ndarray:
    """The cluster of each linked module, given its cohort."""
    parameters = job.parameters
    if cohorts.is_empty():
        return np.zeros(0, np.int64)
    weights = job.earlier["edges"].edges["weight"].to_numpy()
    weights = weights if parameters.weighted else np.ones(len(ends))
    labels = _split(parameters, ends, weights, len(cohorts))
    if parameters.filters and parameters.protocol == "rigorous":
        return split_large(labels, ends, weights, cohorts, partial(_split, parameters))
    return labels


def _split(
    parameters: CommunitiesParameters, ends: np.ndarray, weights: np.ndarray, n_nodes: int
) -> np.ndarray:
    if parameters.method == "leiden":
        return leiden(ends, weights, n_nodes, parameters.resolution, parameters.seed)
    if n_nodes > MOST_TO_SPLIT[0] or len(ends) > MOST_TO_SPLIT[1]:
        raise InputError(
            f"The network has {n_nodes:,} modules and {len(ends):,} edges; Girvan-Newman takes up "
            f"to {MOST_TO_SPLIT[0]:,} and {MOST_TO_SPLIT[1]:,}.",
            code="too_large",
            hint="Set method to leiden.",
            option="method",
        )
    return girvan_newman(ends, weights, n_nodes)


def cluster(job: CommunitiesJob) -> Clustered:
    """Split the linked modules, and number the clusters: communities first, then by size."""
    linked: Linked = job.earlier["edges"]
    modules = linked.cohorts.modules
    rows, ends = np.unique(linked.edges.select("a", "b").to_numpy(), return_inverse=True)
    nodes = modules[rows].select(MODULE)
    labels = _labels(job, ends, nodes["cohort"])
    least = min(job.parameters.min_cohorts, modules["cohort"].n_unique())
    clusters = (
        judge_clusters(labels, ends, nodes["cohort"], least if job.parameters.filters else None)
        .sort(pl.col("outcome") == KEPT, "n_modules", descending=True, maintain_order=True)
        .with_columns(cluster=pl.int_range(1, pl.len() + 1))
    )
    numbers = np.zeros(len(rows), np.int64)
    numbers[clusters["label"]] = clusters["cluster"]
    x, y = lay_out(ends, numbers[labels] - 1).round(2).T
    n_edges = np.bincount(ends.ravel())
    return Clustered(
        clusters, nodes.with_columns(cluster=numbers[labels], n_edges=n_edges, x=x, y=y)
    )


STAGES = (
    Stage("edges", "Comparing modules", link, share=0.1),
    Stage("clusters", "Finding communities", cluster, share=0.6),
    Stage("findings", "Naming modules and communities", tabulate, share=0.3),
)
