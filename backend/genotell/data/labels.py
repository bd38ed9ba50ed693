"""From DNA data to a value per gene and sample. NaN is unknown, which is never wild type."""

from collections.abc import Callable

import numpy as np
import polars as pl

from genotell.data.custom_events import CustomEvent, Term
from genotell.data.datasets import CopyNumber, Mutations, Segments, Variants, positions
from genotell.errors import InputError
from genotell.genome.coordinates import chromosomes

# Stands in for zero copies, whose log2 ratio is infinite.
LEAST_COPIES = 0.25
_GENES_FOR_PLOIDY = 200
_HOTSPOT_PATIENTS = 3
_SAMPLES_AT_ONCE = 60
"""Writing a matrix one column at a time would miss the processor's cache at every gene."""

_CLASS = pl.col("classification").str.to_lowercase()
_IS_TRUNCATING = _CLASS.str.contains(
    r"nonsense|stop_?gain|(^|[^n])frame_?shift|splice_(site|acceptor|donor)|^splic(e|ing)$"
)
_CHANGE = pl.col("protein_change").fill_null("").str.strip_prefix("p.")
_RESIDUE = _CHANGE.str.extract(r"^([A-Z]\d+)")
_OF_KIND = {
    "mutated": pl.col("changes_protein"),
    "truncating": _IS_TRUNCATING,
    "missense": _CLASS.str.contains("missense|nonsynonymous"),
}


def mutation_status(
    mutations: Mutations, symbols: pl.Series, samples: list[str], *, kind: str = "mutated"
) -> np.ndarray:
    """1 for a protein-changing mutation, 0 for none, NaN for unknown; `symbols` × `samples`.

    With another `kind` of `Term`, only such mutations count.
    """
    if not can_tell(mutations, kind):
        return np.full((len(symbols), len(samples)), np.nan, dtype=np.float32)
    if not isinstance(mutations, Variants):
        return mutations.take(symbols, samples)
    is_there = _CHANGE.eq(kind) | (_RESIDUE.eq(kind) & ~_IS_TRUNCATING)
    calls = mutations.calls.filter(_OF_KIND.get(kind, is_there), changes_protein=True)
    rows = positions(calls["symbol"], symbols)
    columns = positions(calls["sample"], pl.Series(samples, dtype=pl.String))
    wanted = (rows >= 0) & (columns >= 0)
    status = np.zeros((len(symbols), len(samples)), dtype=np.float32)
    status[rows[wanted], columns[wanted]] = 1
    if mutations.panel is not None:
        status[~symbols.is_in(mutations.panel).to_numpy()] = np.nan
    return status


def can_tell(mutations: Mutations, kind: str) -> bool:
    """Whether the file says enough about its variants to find those of a `kind` of `Term`."""
    if not isinstance(mutations, Variants):
        return kind == "mutated"
    return kind in _OF_KIND or mutations.calls.select(_RESIDUE.count()).item() > 0


def hotspots(variants: Variants, symbol: str, samples: list[str]) -> list[str]:
    """A gene's residues, such as G12, that several `samples` have changed but not truncated."""
    calls = variants.calls.filter(
        pl.col("sample").is_in(samples), ~_IS_TRUNCATING, symbol=symbol, changes_protein=True
    )
    counts = calls.group_by(residue=_RESIDUE).agg(pl.col("sample").n_unique()).drop_nulls()
    if not (found := counts.filter(pl.col("sample") >= _HOTSPOT_PATIENTS)).height:
        raise InputError(
            f"{symbol} has no hotspot: no residue is changed in {_HOTSPOT_PATIENTS} patients.",
            code="no_events",
        )
    return sorted(found["residue"])


def custom_status(event: CustomEvent, status: Callable[[Term], np.ndarray]) -> np.ndarray:
    """An event's labels from the `status` of its terms.

    It is unknown if any term is. Counting a patient as altered on part of the evidence, but never
    as wild type, would make the label say which assays the patient had.
    """
    return np.max(
        [np.min(list(map(status, terms)), axis=0) for terms in event.alternatives], axis=0
    )


def beyond(signed_ratios: np.ndarray, threshold: float) -> np.ndarray:
    """1 past the threshold, 0 up to it, and NaN where unknown.

    >>> beyond(np.array([0.5, 0.6, np.nan], dtype=np.float32), 0.5)
    array([ 0.,  1., nan], dtype=float32)
    """
    return np.where(np.isnan(signed_ratios), signed_ratios, signed_ratios > threshold)


def thresholded_copy_number(
    copy_number: CopyNumber,
    genes: pl.DataFrame,
    samples: list[str],
    *,
    threshold: float,
    gistic_level: int,
) -> np.ndarray:
    """`gene_copy_number`, with GISTIC calls scaled to pass `threshold` from the level on."""
    ratios = gene_copy_number(copy_number, genes, samples)
    return ratios * (threshold / (gistic_level - 0.5)) if copy_number.units == "gistic" else ratios


def gene_copy_number(
    copy_number: CopyNumber, genes: pl.DataFrame, samples: list[str]
) -> np.ndarray:
    """Log2 ratios (or GISTIC calls, if that is what was given) for `genes` × `samples`.

    `genes` comes from `locate`. Absolute copy numbers are compared with the sample's ploidy: its
    median over the genome, or 2 if the file covers too little of the genome to tell.
    """
    absolute = copy_number.units == "absolute"
    if isinstance(copy_number, Segments):
        values, ploidy = _from_segments(copy_number, genes, samples)
        if copy_number.gaps_are_neutral:
            placed = genes["chrom"].is_not_null().to_numpy()[:, None]
            values[np.isnan(values) & placed] = 2 if absolute else 0
    else:
        values, ploidy = copy_number.take(genes["symbol"], samples), np.full(len(samples), 2)
        if absolute and copy_number.genes.height >= _GENES_FOR_PLOIDY:
            ploidy = np.nanmedian(copy_number.take(copy_number.genes["symbol"], samples), axis=0)
    if absolute:
        return np.log2(np.maximum(values, LEAST_COPIES) / np.maximum(ploidy, 1), dtype=np.float32)
    return values


def _from_segments(
    data: Segments, genes: pl.DataFrame, samples: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's value, and each sample's ploidy if the values are absolute."""
    offsets = chromosomes(data.build)

    def end_to_end(table: pl.DataFrame) -> pl.DataFrame:
        joined = table.join(offsets, on="chrom", how="left", maintain_order="left")
        clipped = pl.min_horizontal("end", "length")
        return joined.with_columns(
            pl.col("start") + pl.col("offset"), end=clipped + pl.col("offset")
        )

    # A gene without coordinates goes before the genome, where no segment reaches it.
    gene_start, gene_end = end_to_end(genes).select("start", "end").fill_null(-1).to_numpy().T
    known = pl.Series(data.samples, dtype=pl.String)
    segments = end_to_end(data.segments).with_columns(
        number=positions(data.segments["sample"], known)
    )
    segments = segments.sort("number", "start", "end")
    starts, ends, levels = (segments[name].to_numpy() for name in ("start", "end", "value"))
    numbers = positions(pl.Series(samples, dtype=pl.String), known)
    firsts, stops = (segments["number"].to_numpy().searchsorted(numbers + end) for end in (0, 1))
    half_genome = offsets["length"].to_numpy().sum() / 2
    medians = np.full(len(samples), 2.0)

    def of_sample(column: int) -> np.ndarray:
        start, end, level = (
            each[firsts[column] : stops[column]] for each in (starts, ends, levels)
        )
        if data.units == "absolute" and (lengths := end - start + 1).sum() > half_genome:
            medians[column] = np.quantile(level, 0.5, weights=lengths, method="inverted_cdf")
        best = most_overlapping(gene_start, gene_end, start, end)
        return np.r_[level, np.nan].astype(np.float32)[best]

    values = np.empty((genes.height, len(samples)), dtype=np.float32)
    for first in range(0, len(samples), _SAMPLES_AT_ONCE):
        columns = range(len(samples))[first : first + _SAMPLES_AT_ONCE]
        values[:, first : columns.stop] = np.array([of_sample(each) for each in columns]).T
    return values, medians


def most_overlapping(
    gene_start: np.ndarray, gene_end: np.ndarray, start: np.ndarray, end: np.ndarray
) -> np.ndarray:
    """For each gene, the index of the segment that shares most bases with it, or -1.

    Segments are sorted by start. A tie goes to the earlier segment.

    >>> most_overlapping(*np.array([[8, 50], [20, 60]]), *np.array([[1, 11], [10, 30]]))
    array([ 1, -1])
    """
    first = np.searchsorted(np.maximum.accumulate(end), gene_start)
    # Nearly all genes lie within the first segment that reaches them, and none can share more.
    is_within = (np.r_[start, 0][first] <= gene_start) & (gene_end <= np.r_[end, -2][first])
    best = np.where(is_within, first, -1)
    genes = np.flatnonzero(~is_within)
    segment, stop = first[genes], np.searchsorted(start, gene_end[genes], side="right")
    most = np.zeros(genes.size, dtype=np.int64)
    while (left := segment < stop).any():
        genes, segment, stop, most = genes[left], segment[left], stop[left], most[left]
        shared = 1 + np.minimum(gene_end[genes], end[segment])
        shared -= np.maximum(gene_start[genes], start[segment])
        best[genes[shared > most]] = segment[shared > most]
        most, segment = np.maximum(most, shared), segment + 1
    return best
