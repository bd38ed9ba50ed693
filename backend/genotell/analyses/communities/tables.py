"""From clusters to named communities, their drivers, and the tables."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from genotell.analyses.annotation import annotate, universe_notices
from genotell.analyses.communities import COMMUNITIES, CommunitiesParameters
from genotell.analyses.pipeline import Findings, Job
from genotell.data.communities import MODULE, Cohorts, Communities, count_drivers
from genotell.data.datasets import Facts, positions, with_samples
from genotell.data.modules import Modules
from genotell.genome.names import identify
from genotell.methods.communities.clusters import KEPT
from genotell.methods.enrichment import CutOffs, Library

CommunitiesJob = Job[CommunitiesParameters]


@dataclass(frozen=True)
class Linked:
    cohorts: Cohorts
    edges: pl.DataFrame


@dataclass(frozen=True)
class Clustered:
    clusters: pl.DataFrame
    nodes: pl.DataFrame
    """The modules that have an edge: cohort, module, cluster, n_edges, x and y."""


def _left(table: pl.DataFrame, *others: pl.DataFrame, on: list[str]) -> pl.DataFrame:
    for other in others:
        table = table.join(other, on=on, how="left", maintain_order="left")
    return table


def _listed(drivers: pl.DataFrame, by: list[str]) -> pl.DataFrame:
    return drivers.group_by(by).agg(drivers=pl.col("driver").head(5).str.join(","))


def tabulate(job: CommunitiesJob) -> Findings:
    """Name the modules and communities, and count their drivers."""
    linked: Linked = job.earlier["edges"]
    found: Clustered = job.earlier["clusters"]
    clusters = found.clusters.with_columns(community=pl.when(outcome=KEPT).then("cluster"))
    membership = _left(found.nodes, clusters.select("cluster", "community"), on=["cluster"])
    membership = membership.select("community", *MODULE).drop_nulls()
    cohorts = replace(linked.cohorts, membership=membership.sort("community", maintain_order=True))
    of_modules, of_communities = annotate(
        cohorts, Library.bundled(), CutOffs(), protocol=job.parameters.protocol, best_only=True
    )
    modules, programs = map(cohorts.in_communities, (cohorts.modules, cohorts.programs))
    names = modules["cohort"].unique(maintain_order=True)
    drivers, recurring = count_drivers(programs, "community"), cohorts.recurring_genes()
    ends = (
        modules[linked.edges[end]].select(pl.col(MODULE).name.suffix(f"_{end}")) for end in "ab"
    )
    tables = {
        "clusters": _left(
            clusters, of_communities.names, _listed(drivers, ["community"]), on=["community"]
        ),
        "communities": cohorts.membership,
        "drivers": drivers,
        "edges": linked.edges.hstack([column for end in ends for column in end]),
        "modules": _left(
            modules, found.nodes, of_modules.names, _listed(programs, MODULE), on=MODULE
        ).with_columns(pl.col("n_edges").fill_null(0)),
        "community_enrichment": of_communities.enrichment,
        "enrichment": of_modules.enrichment,
        "recurring": recurring,
        "programs": _left(programs, _directions(job, names), on=["cohort", "symbol"]),
        "members": cohorts.in_communities(cohorts.members),
    }
    tables = {
        t.name: tables[t.name].select(*t.columns) for t in COMMUNITIES.tables if not t.by_sample
    }
    tables["driver_matrix"] = _driver_matrix(programs, modules, names)
    network = Communities(
        ids=identify(recurring["symbol"].unique(maintain_order=True).to_list()),
        members=recurring.select(set=pl.format("Community_{}", "community"), symbol="symbol"),
        cohorts=cohorts,
    )
    summary: Facts = {
        "protocol": job.parameters.protocol,
        "n_cohorts": len(names),
        "n_modules": modules.height,
        "n_linked_modules": found.nodes.height,
        "n_edges": linked.edges.height,
        "n_clusters": clusters.height,
        "n_communities": clusters["community"].count(),
        "n_drivers": drivers["symbol"].n_unique(),
    }
    return Findings(tables, summary, _notices(job, summary), {"network": network})


def _directions(job: CommunitiesJob, cohorts: pl.Series) -> pl.DataFrame:
    """Columns cohort, symbol and direction, from the runs that know how drivers are altered."""
    schema = pl.Schema(dict.fromkeys(["symbol", "direction", "cohort"], pl.String))
    known = [
        run.directions.with_columns(cohort=pl.lit(cohort)).cast(schema)
        for cohort, run in zip(cohorts, job.inputs["runs"].values(), strict=False)
        if isinstance(run, Modules) and run.directions is not None
    ]
    return pl.concat([schema.to_frame(), *known])


def _driver_matrix(
    programs: pl.DataFrame, modules: pl.DataFrame, cohorts: pl.Series
) -> pl.DataFrame:
    """Those of most cohorts first, and then those that account for most variance.

    By the number of modules, a bystander with small weights in many would outrank a true driver.
    """
    variance = (pl.col("weight") ** 2 * pl.col("n_genes")).sum().round(6)
    explained = programs.join(modules, on=MODULE).group_by("symbol").agg(variance=variance)
    drivers = _left(
        count_drivers(programs.with_columns(everywhere=1), "everywhere"), explained, on=["symbol"]
    ).sort("n_cohorts", "variance", descending=True, maintain_order=True)
    counts = np.zeros((drivers.height, len(cohorts)), np.int32)
    cells = positions(programs["symbol"], drivers["symbol"]), positions(programs["cohort"], cohorts)
    np.add.at(counts, cells, 1)
    return with_samples(
        drivers.select("driver", "n_modules", "n_cohorts"), counts, cohorts.to_list()
    )


def _notices(job: CommunitiesJob, summary: Facts) -> list[str]:
    notices = universe_notices(job)
    if not summary["n_edges"]:
        notices.append("No two modules share more genes than chance would give them.")
    elif not summary["n_communities"]:
        notices.append("No cluster passed the filters; the table of clusters says why.")
    elif job.parameters.filters and int(summary["n_cohorts"]) < job.parameters.min_cohorts:
        notices.append(
            f"With {summary['n_cohorts']} cohorts, a community needs only those, and not "
            f"{job.parameters.min_cohorts}."
        )
    return notices
