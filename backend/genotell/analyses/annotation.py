"""From runs to cohorts, and from cohorts to the names and gene sets that `pathways` declares."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from genotell.analyses.pathways import BEST_SETS, TEST_COLUMNS
from genotell.analyses.pipeline import Job
from genotell.data.communities import Cohorts, Communities
from genotell.data.gene_lists import GeneSets
from genotell.errors import InputError
from genotell.methods.enrichment import (
    CutOffs,
    Library,
    Trial,
    average_over_communities,
    cohort_trials,
    enrich_communities,
)
from genotell.methods.naming import IS_HALLMARK, name_lists


@dataclass(frozen=True)
class Annotation:
    """Of modules, or of communities."""

    names: pl.DataFrame
    enrichment: pl.DataFrame


def cohorts_of(job: Job[Any]) -> Cohorts:
    """The cohorts of the input ``runs``. A network of communities brings its own."""
    runs, names = job.inputs["runs"], job.parameters.names
    if networks := [name for name, run in runs.items() if isinstance(run, Communities)]:
        if len(runs) > 1 or names:
            raise InputError(
                f"{networks[0]} holds communities, whose cohorts are already named and complete.",
                code="bad_inputs",
                hint="Give it alone, or give the run of each cohort.",
            )
        return runs[networks[0]].cohorts
    names = names or [_default_name(name) for name in runs]
    if not len(set(names)) == len(names) == len(runs):
        raise InputError(
            f"The {len(runs)} runs need as many different names, not {', '.join(names)}.",
            code="bad_parameter",
            option="names",
        )
    return Cohorts.of(dict(zip(names, runs.values(), strict=True)))


def _default_name(name: str) -> str:
    """
    >>> [_default_name(n) for n in ("GBM", "runs.2")]
    ['GBM', 'Cohort 2']
    """
    if unnamed := re.fullmatch(r"runs(?:\.(\d+))?", name):  # a value that Python was given
        return f"Cohort {unnamed[1] or 1}"
    return name


def universe_notices(job: Job[Any]) -> list[str]:
    """What is assumed of GMT files."""
    return [
        f"{name}: the {run.genes.height:,} genes of its sets are taken as all that were analysed."
        for name, run in job.inputs["runs"].items()
        if type(run) is GeneSets
    ]


def annotate_cohort(members: pl.DataFrame) -> Annotation:
    """One cohort's modules, from the columns module, gene and symbol, by the bundled sets."""
    trial = Trial(members, ["module"], Library.bundled(), members["symbol"])
    return _annotate_modules(members, [trial], [trial.hits(CutOffs())], best_only=True)


def _annotate_modules(
    members: pl.DataFrame, trials: Sequence[Trial], hits: Sequence[pl.DataFrame], *, best_only: bool
) -> Annotation:
    """`hits` are those of each trial."""
    by = trials[0].lists.columns
    rows = (
        trial.with_genes(_best(found, by) if best_only else found)
        for trial, found in zip(trials, hits, strict=True)
    )
    names = name_lists(members, pl.concat(hits), by)
    return Annotation(names, pl.concat(rows).select(*by, *TEST_COLUMNS))


def _best(hits: pl.DataFrame, by: list[str]) -> pl.DataFrame:
    return hits.filter(IS_HALLMARK | (pl.int_range(pl.len()).over(by) < BEST_SETS))


def annotate(
    cohorts: Cohorts,
    library: Library,
    cut_offs: CutOffs,
    *,
    protocol: str,
    best_only: bool,
    background: pl.Series | None = None,
) -> tuple[Annotation, Annotation]:
    """Of the modules, and of the communities."""
    trials = cohort_trials(cohorts, library, background)
    hits = [trial.hits(cut_offs) for trial in trials]
    if protocol == "published":
        found = average_over_communities(cohorts, trials, cut_offs)
        found = found.with_columns(pl.lit(None).alias(c) for c in TEST_COLUMNS if c not in found)
    else:
        found = enrich_communities(cohorts, library, cut_offs, background)
    keys = ["community", "set_at"]
    singly = cohorts.in_communities(pl.concat(hits)).group_by(keys).agg(n_modules=pl.len())
    rows = (
        (_best(found, ["community"]) if best_only else found)
        .join(singly, on=keys, how="left", maintain_order="left")
        .select("community", *TEST_COLUMNS, pl.col("n_modules").fill_null(0))
    )
    names = name_lists(cohorts.community_genes(), found, ["community"])
    of_modules = _annotate_modules(cohorts.members, trials, hits, best_only=best_only)
    return of_modules, Annotation(names, rows)
