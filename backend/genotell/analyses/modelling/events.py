"""Which events a cohort has often enough to test, and who has them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import polars as pl

from genotell.analyses.modelling import EventParameters
from genotell.analyses.pipeline import Job
from genotell.data.custom_events import CustomEvent, Term
from genotell.data.datasets import GeneData
from genotell.data.labels import (
    beyond,
    can_tell,
    custom_status,
    hotspots,
    mutation_status,
    thresholded_copy_number,
)
from genotell.data.matching import DNA, match_genes
from genotell.errors import InputError
from genotell.genome import Build
from genotell.genome.bundle import bundled
from genotell.genome.coordinates import locate
from genotell.genome.names import identify_typed, is_known_driver, is_likely_passenger
from genotell.methods.blocks import by_blocks
from genotell.methods.regions import group_neighbours

SIGNS = {"amplification": 1, "deletion": -1}
IS_COPY_NUMBER = pl.col("alteration").is_in(list(SIGNS))
ARM = pl.col("cytoband").str.extract(r"^(\w+?[pq])")
LEADS = ~IS_COPY_NUMBER | pl.col("region").str.ends_with("(" + pl.col("gene") + ")")
LEADS |= pl.col("region") == pl.col("gene")
"""Whether an event stands for its region."""
MAX_LABELS = 200_000_000
"""Events × patients. A screen holds about 60 bytes for each."""
_MIN_WILD_TYPE = 3


@dataclass(frozen=True)
class Dna:
    """The DNA of some patients. Arrays have a column for each, with NaN for unknown."""

    inputs: Mapping[str, Any]
    patients: pl.DataFrame
    """With each patient's name in the mutations and in the copy number."""
    genome: Build
    threshold: float
    gistic_level: int

    def mutated(self, symbols: pl.Series, kind: str = "mutated") -> np.ndarray:
        """1 or 0 for each gene; `kind` is that of a `Term`."""
        return self._for_all("mutations", len(symbols), mutation_status, symbols, kind=kind)

    def ratios(self, genes: pl.DataFrame) -> np.ndarray:
        """Log2 ratios of located `genes`, or what stands for them at this threshold."""
        settings = {"threshold": self.threshold, "gistic_level": self.gistic_level}
        return self._for_all(
            "copy_number", genes.height, thresholded_copy_number, genes, **settings
        )

    def custom(self, event: CustomEvent) -> np.ndarray:
        """One row of labels, for an event whose genes are given by their symbols."""

        def status(term: Term) -> np.ndarray:
            genes = pl.DataFrame({"symbol": [term.gene]})
            if term.needs == "mutations":
                return self.mutated(genes["symbol"], term.kind)[0]
            sign = 1 if term.kind == "amplified" else -1
            return beyond(sign * self.ratios(locate(genes, self.genome))[0], self.threshold)

        return custom_status(event, status)

    def _for_all(self, name: str, n_rows: int, read: Any, genes: Any, **options: Any) -> np.ndarray:
        names = self.patients[name]
        if not names.count():
            return np.broadcast_to(np.float32(np.nan), (n_rows, len(names)))
        values: np.ndarray = read(self.inputs[name], genes, names.drop_nulls().to_list(), **options)
        if names.has_nulls():
            values = values.take(np.cumsum(names.is_not_null().to_numpy()) - 1, axis=1, mode="clip")
            values[:, names.is_null().to_numpy()] = np.nan
        return values


@dataclass(frozen=True)
class Events:
    """Mutations, amplifications and deletions, each in genome order, and then custom events."""

    table: pl.DataFrame
    values: np.ndarray
    """Events × patients: labels, or for copy number the log2 ratio times the event's sign."""
    threshold: float

    @property
    def labels(self) -> np.ndarray:
        is_ratio = self.table.select(IS_COPY_NUMBER).to_numpy()
        return np.where(is_ratio, beyond(self.values, self.threshold), self.values)

    @property
    def clear_labels(self) -> np.ndarray:
        """Without the ratios that fall just short of the threshold, which no RNA could judge."""
        is_near = (self.values > self.threshold / 2) & (self.values <= self.threshold)
        return np.where(self.table.select(IS_COPY_NUMBER).to_numpy() & is_near, np.nan, self.labels)

    def only(self, kept: np.ndarray) -> Self:
        """Those of a mask."""
        return replace(self, table=self.table.filter(kept), values=self.values[kept])


def find_events(
    job: Job[Any], dna: Dna, genes: pl.DataFrame, ratios: np.ndarray, folds: np.ndarray
) -> tuple[Events, list[str]]:
    """The testable events, and notices. `ratios` belong to the expression's located `genes`."""
    parameters: EventParameters = job.parameters
    named = _identified(job, parameters.genes) if parameters.genes else None
    found = []

    def consider(table: pl.DataFrame, alteration: str, values: np.ndarray) -> None:
        sign = SIGNS.get(alteration, 1)

        @by_blocks
        def is_testable(rows: np.ndarray) -> np.ndarray:
            labels = beyond(sign * rows, dna.threshold) if alteration in SIGNS else rows
            return _is_testable(labels, parameters, folds)

        table = table.with_columns(alteration=pl.lit(alteration))
        kept = is_testable(values)
        found.append(Events(table.filter(kept), sign * values[kept], dna.threshold))

    if mutations := job.inputs.get("mutations"):
        candidates = mutations.genes
        if named is not None:
            candidates = candidates.join(named, on="symbol", how="semi")
        candidates = in_genome_order(candidates, dna.genome)
        consider(_as_uploaded(job, candidates), "mutation", dna.mutated(candidates["symbol"]))
    if "copy_number" in job.inputs:
        if named is not None:
            genes = in_genome_order(named, dna.genome)
            ratios = dna.ratios(genes)
        for alteration in SIGNS:
            consider(_as_uploaded(job, genes), alteration, ratios)
    if typed := list(dict.fromkeys(parameters.custom_events)):
        custom = [_resolved(job, dna, text) for text in typed]
        symbols = [event.terms[0].gene for event in custom]
        table = pl.DataFrame({"gene": typed, "symbol": symbols, "definition": map(str, custom)})
        consider(locate(table, dna.genome), "custom", np.array([dna.custom(e) for e in custom]))

    none = pl.DataFrame(schema={"definition": pl.String})
    table = pl.concat([none, *(each.table for each in found)], how="diagonal")
    left_out = [text for text in typed if text not in table["gene"].to_list()]
    if named is not None:
        plain = table.filter(pl.col("alteration") != "custom")
        untested = named.join(plain, on="symbol", how="anti").unique("symbol", maintain_order=True)
        left_out += untested["gene"].to_list()
    if not table.height:
        raise InputError(
            f"No {'named ' if left_out else ''}gene is {_rule(parameters)}.",
            code="no_events",
            hint=_why_no_events(job),
        )
    if table.height > (most := MAX_LABELS // dna.patients.height):
        raise InputError(
            f"With this many patients one run can test {most:,} events, not {table.height:,}.",
            code="too_large",
            hint="Raise min_prevalence, or name some genes.",
            option="min_prevalence",
        )
    events = Events(table, np.vstack([each.values for each in found]), dna.threshold)
    notices = [f"Not tested, as not {_rule(parameters)}: {', '.join(left_out)}."] * bool(left_out)
    return replace(events, table=_annotated(table, events.labels == 1)), notices


def events_of_model(table: pl.DataFrame, dna: Dna) -> Events:
    """Who has the events of a model's `table`."""
    values = np.full((table.height, dna.patients.height), np.nan, dtype=np.float32)
    for (alteration,), group in table.with_row_index().group_by("alteration"):
        if alteration in SIGNS:
            ratios = dna.ratios(locate(group.select("symbol"), dna.genome))
            values[group["index"]] = SIGNS[alteration] * ratios
        elif alteration == "custom":
            values[group["index"]] = [dna.custom(CustomEvent.parse(d)) for d in group["definition"]]
        else:
            values[group["index"]] = dna.mutated(group["symbol"])
    return Events(table, values, dna.threshold)


def is_driver_event() -> pl.Expr:
    """Whether an event is a known cancer gene's mutation, or its expected gain or loss."""
    has_role = pl.col("symbol").is_in(bundled("genes").drop_nulls("role")["symbol"].implode())
    is_mutation = pl.col("alteration") == "mutation"
    return is_known_driver(pl.col("symbol"), pl.col("alteration")) | (is_mutation & has_role)


def in_genome_order(genes: pl.DataFrame, genome: Build) -> pl.DataFrame:
    """`locate`, sorted."""
    located = locate(genes.unique("symbol", keep="first", maintain_order=True), genome)
    return located.sort("chrom", "start", "symbol", nulls_last=True)


def _gene_tables(job: Job[Any]) -> pl.DataFrame:
    given = [job.inputs.get(name) for name in ("expression", *DNA)]
    return pl.concat(dataset.genes for dataset in given if isinstance(dataset, GeneData))


def _identified(job: Job[Any], names: list[str]) -> pl.DataFrame:
    """Columns gene and symbol for each name that a user typed."""
    return identify_typed(names, _gene_tables(job)["symbol"])


def _as_uploaded(job: Job[Any], genes: pl.DataFrame) -> pl.DataFrame:
    """Give each gene one name: the expression's, or else that of the first file that has it."""
    names = _gene_tables(job).unique("symbol", keep="first")
    return genes.update(names, on="symbol", maintain_order="left")


def _resolved(job: Job[Any], dna: Dna, text: str) -> CustomEvent:
    """With symbols for names, and this cohort's residues for hotspots, so that it travels."""
    event = CustomEvent.parse(text)
    if lacking := {term.needs for term in event.terms} - job.inputs.keys():
        raise InputError(
            f"The custom event {text!r} needs {min(lacking).replace('_', ' ')}.",
            code="bad_inputs",
            option=min(lacking),
        )
    names = [term.gene for term in event.terms]
    symbols = dict(zip(names, _identified(job, names)["symbol"], strict=True))

    def expand(term: Term) -> list[Term]:
        symbol, kinds = symbols[term.gene], [term.kind]
        if term.needs == "mutations" and not can_tell(job.inputs["mutations"], term.kind):
            raise InputError(
                f"The custom event {text!r} needs to know more of each variant than the "
                "mutations say.",
                code="bad_inputs",
                hint="Give a MAF; hotspots and residues need its column HGVSp_Short.",
            )
        if term.kind == "hotspot":
            samples = dna.patients["mutations"].drop_nulls().to_list()
            kinds = hotspots(job.inputs["mutations"], symbol, samples)
        return [Term(symbol, kind) for kind in kinds]

    return event.expanded(expand)


def _is_testable(labels: np.ndarray, parameters: EventParameters, folds: np.ndarray) -> np.ndarray:
    altered, wild_type = labels == 1, labels == 0
    n_altered, n_wild_type = altered.sum(axis=1), wild_type.sum(axis=1)
    prevalence = n_altered / np.maximum(n_altered + n_wild_type, 1)
    testable = (n_altered >= parameters.min_altered) & (n_wild_type >= _MIN_WILD_TYPE)
    testable &= (prevalence >= parameters.min_prevalence) & (
        prevalence <= parameters.max_prevalence
    )
    if parameters.protocol == "published":
        for side in (folds == 0, folds > 0):
            testable &= (altered & side).any(axis=1) & (wild_type & side).any(axis=1)
    return testable


def _rule(parameters: EventParameters) -> str:
    return (
        f"altered in at least {parameters.min_altered} patients and in "
        f"{100 * parameters.min_prevalence:g}% to {100 * parameters.max_prevalence:g}% of them"
    ) + ", on both sides of the split" * (parameters.protocol == "published")


def _why_no_events(job: Job[Any]) -> str:
    copy_number = job.inputs.get("copy_number")
    shares_none = copy_number and not match_genes(job.inputs["expression"], copy_number)["n_shared"]
    if shares_none and not job.parameters.genes:
        return "The copy number covers none of the expression's genes; name its genes in genes."
    if copy_number and copy_number.units == "gistic" and job.parameters.gistic_level == 2:
        return "Only GISTIC calls of 2 and -2 count, unless gistic_level is 1."
    return "Lower min_altered or min_prevalence to test rarer events."


def _annotated(events: pl.DataFrame, altered: np.ndarray) -> pl.DataFrame:
    """Flag passengers, and give each event a region, named by its bands and its lead gene.

    The lead is the most often altered known driver, or else the most often altered gene. Taking
    the best AUROC instead would flatter the region.
    """
    # Other events, and genes that have no position, each stand alone.
    alone = pl.int_range(pl.len()).cast(pl.String)
    arm = pl.when(IS_COPY_NUMBER).then(pl.col("alteration") + ARM).fill_null(alone)
    arms, starts = events.select(arm.rank("dense"), pl.col("start").fill_null(0)).to_numpy().T
    events = events.with_columns(
        founder=group_neighbours(arms, starts, altered), n_altered=altered.sum(axis=1)
    )
    first, last = pl.col("cytoband").first(), pl.col("cytoband").last()
    span = (
        pl.when(first == last)
        .then(first)
        .otherwise(first + "-" + last.str.replace(r"^[\dXY]+", ""))
    )
    is_driver = is_known_driver(pl.col("symbol"), pl.col("alteration"))
    lead = pl.col("gene").sort_by(~is_driver, -pl.col("n_altered"), "start").first().over("founder")
    region = pl.when(IS_COPY_NUMBER).then(span.over("founder") + " (" + lead + ")").fill_null(lead)
    return events.with_columns(
        region=region,
        likely_passenger=(pl.col("alteration") == "mutation")
        & is_likely_passenger(pl.col("symbol")),
    )
