"""Each expression file with its DNA, and the cohort of each of its samples."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import polars as pl

from genotell.analyses.overview import OverviewParameters
from genotell.analyses.pipeline import Job
from genotell.data.datasets import CopyNumber, Expression, Mutations, SampleSheet, Variants, varies
from genotell.data.grouping import as_labels
from genotell.data.matching import match_cohort
from genotell.data.samples import SampleId, SampleIndex
from genotell.errors import InputError

OverviewJob = Job[OverviewParameters]

MOST_SAMPLES = 20_000
_MOST_COHORTS = 60
_LARGEST_PANEL = 1000
_PANEL_CALLS_PER_GENE = 5


@dataclass(frozen=True)
class Source:
    """An expression file, and what goes with it."""

    name: str
    expression: Expression
    mutations: Mutations | None
    copy_number: CopyNumber | None
    samples: pl.DataFrame
    """A row for each of its samples: cohort, sample, patient, tissue, failed, counted (whether it
    stands for its patient), and its names in the mutations and the copy_number, or null."""

    @property
    def usable(self) -> list[str]:
        return self.samples.filter(failed=False)["sample"].to_list()


@dataclass(frozen=True)
class Sources:
    """All the files of a run."""

    each: list[Source]
    notices: list[str]


def gather(job: OverviewJob) -> Sources:
    """Name the cohorts, and pair their files."""
    files: dict[str, Expression] = job.inputs["expression"]
    names = job.parameters.names or list(files)
    if not len(names) == len(set(names)) == len(files):
        raise InputError(
            f"There are {len(files)} expression files, but {len(set(names))} different names.",
            code="bad_parameter",
            hint="Give one word for each file.",
        )
    if (n_samples := sum(len(each.samples) for each in files.values())) > MOST_SAMPLES:
        raise InputError(
            f"There are {n_samples:,} samples; an overview takes {MOST_SAMPLES:,}.",
            code="too_large",
            hint="Choose some with where.",
        )
    cohorts = dict(zip(names, files.values(), strict=True))
    notices = [
        f"{one} and {two} have sample names in common, which get the same clinical values."
        for one, two in combinations(cohorts, 2)
        if job.clinical.names and _share_plain_names(cohorts[one], cohorts[two])
    ]
    paired = {
        kind: _pair(kind, job.inputs.get(kind, {}), cohorts, notices)
        for kind in ("mutations", "copy_number", "sequenced")
    }
    sources = []
    for name, expression in cohorts.items():
        mutations, copy_number, sequenced = (each.get(name) for each in paired.values())
        samples = _samples(job, name, expression, mutations, copy_number, sequenced)
        if isinstance(mutations, Variants):
            mutations = _with_panel(name, mutations, notices)
            unknown = samples.filter("counted")["mutations"].null_count()
            if unknown and not (sequenced or mutations.lists_sequenced):
                notices.append(
                    f"{name}: with no list of sequenced samples, the mutations of the {unknown:,} "
                    "tumours that are not in the MAF are unknown."
                )
        sources.append(Source(name, expression, mutations, copy_number, samples))
    if (n := pl.concat(s.samples["cohort"] for s in sources).n_unique()) > _MOST_COHORTS:
        raise InputError(f"There are {n:,} cohorts; an overview takes {_MOST_COHORTS}.")
    return Sources(sources, notices)


def _share_plain_names(one: Expression, two: Expression) -> bool:
    """Whether both have a name such as S1, which unlike a barcode need not be one tumour."""
    keys = [
        {sample.key for sample in map(SampleId.parse, each.samples) if not sample.is_barcode}
        for each in (one, two)
    ]
    return not keys[0].isdisjoint(keys[1])


def _pair(
    kind: str, files: Mapping[str, Any], cohorts: dict[str, Expression], notices: list[str]
) -> dict[str, Any]:
    """Each cohort's file of one kind: by shared samples or, where those mislead, by order."""
    words, takers = kind.replace("_", " "), {}
    for name, dataset in files.items():
        index = SampleIndex(dataset.samples)
        takers[name] = [c for c, each in cohorts.items() if any(map(index.find, each.samples))]
        if not takers[name]:
            firsts = "; ".join(", ".join(each.samples[:3]) for each in (dataset, *cohorts.values()))
            raise InputError(
                f"The {words} file {name} has no tumour in common with any expression "
                f"(first names: {firsts}).",
                code="no_shared_samples",
                hint="Check whether one file names patients and the other samples.",
            )
    pairs = [(cohort, files[name]) for name in files for cohort in takers[name]]
    if len(dict(pairs)) == len(pairs) and not any(
        _share_plain_names(cohorts[one], cohorts[two])
        for theirs in takers.values()
        for one, two in combinations(theirs, 2)
    ):
        return dict(pairs)
    in_order = list(zip(cohorts, files, strict=False))
    if len(files) != len(cohorts) or any(cohort not in takers[name] for cohort, name in in_order):
        overlaps = "; ".join(f"{name} fits {' and '.join(takers[name])}" for name in files)
        raise InputError(
            f"Sample names do not settle which {words} file goes with which cohort: {overlaps}.",
            code="ambiguous_sample",
            hint="Give exactly one for each expression file, in the same order.",
        )
    notices.append(f"Cohorts share sample names, so they took the {words} files in order.")
    return {cohort: files[name] for cohort, name in in_order}


def _samples(
    job: OverviewJob,
    name: str,
    expression: Expression,
    mutations: Mutations | None,
    copy_number: CopyNumber | None,
    sequenced: SampleSheet | None,
) -> pl.DataFrame:
    names, values, patients = expression.samples, expression.values, job.clinical.patients or {}
    ids = [SampleId.parse(sample) for sample in names]
    listed = SampleIndex(list(patients), with_normals=True).find_all(names)
    table = pl.DataFrame({"sample": names}).with_columns(
        cohort=as_labels(job.clinical.about(names, [by]).to_series()).fill_null("unknown")
        if (by := job.parameters.cohort_by)
        else pl.lit(name),
        patient=pl.Series([patients[n] if n else i.key for n, i in zip(listed, ids, strict=True)]),
        tissue=pl.Series(
            [("normal" if i.is_normal else "tumour") if i.sample_type else None for i in ids],
            dtype=pl.String,
        ),
        failed=~varies(values, axis=0),
    )
    if not (mutations or copy_number):
        nothing = pl.lit(None, pl.String)
        return table.with_columns(mutations=nothing, copy_number=nothing, counted=False)
    sheet = SampleSheet(samples=list(patients), patients=patients) if any(listed) else None
    matches = match_cohort(expression, mutations, copy_number, sequenced, sheet)
    # A patient without DNA is still shown, as unknown.
    is_used, lacks_dna = pl.col("status") == "used", pl.col("status") == "no DNA"
    stands_in = lacks_dna & (lacks_dna.cum_sum() == 1) & ~is_used.any()
    return table.hstack(
        matches.select("mutations", "copy_number", counted=is_used | stands_in.over("patient"))
    )


def _with_panel(name: str, maf: Variants, notices: list[str]) -> Variants:
    """An exome would scatter its calls over thousands of genes before it hit a few so often."""
    n_genes = maf.genes.height
    typical = maf.calls["symbol"].value_counts().select(pl.col("count").median()).item() or 0
    if maf.panel is not None or n_genes > _LARGEST_PANEL or typical < _PANEL_CALLS_PER_GENE:
        return maf
    notices.append(
        f"{name}: the MAF names only {n_genes:,} genes, most of them often, so it was taken for a "
        "panel, and other genes' mutations are unknown."
    )
    return replace(maf, panel=maf.genes["symbol"].to_list())
