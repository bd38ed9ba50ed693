"""Genes: their copy number in each sample, and those that lie in peaks."""

import numpy as np
import polars as pl

from genotell.genome.bundle import bundled
from genotell.methods.gistic.markers import Markers, loci
from genotell.methods.gistic.profiles import Profiles


def place_genes(genes: pl.DataFrame, markers: Markers) -> pl.DataFrame:
    """The genes of analysed chromosomes in genome order, with cytoband, first and stop.

    A gene that holds no marker takes those on either side of it.
    """
    whole = markers.chromosomes.select("chrom", low="first", high="stop")
    placed = markers.spans(genes.join(whole, on="chrom").sort("chrom", "start", "end", "symbol"))
    is_bare = (pl.col("first") == pl.col("stop")).cast(pl.Int64)
    return placed.with_columns(
        markers.cytobands(loci(placed, "start")),
        first=pl.max_horizontal(pl.col("first") - is_bare, "low"),
        stop=pl.min_horizontal(pl.col("stop") + is_bare, "high"),
    ).drop("low", "high")


def mean_changes(profiles: Profiles, spans: pl.DataFrame) -> np.ndarray:
    """The mean copy change over each span of markers: float32, spans × samples.

    It is NaN for a span that lies wholly in a gap of the sample's segments.
    """
    first, stop = (spans[name].to_numpy().astype(np.float64) for name in ("first", "stop"))
    means = np.empty((len(profiles.samples), spans.height), np.float32)
    samples, starts, stops, changes = (
        profiles.segments[name].to_numpy() for name in ("sample", "first", "stop", "change")
    )
    bounds = np.searchsorted(samples, np.arange(len(means) + 1))
    for sample, rows in enumerate(map(slice, bounds[:-1], bounds[1:], strict=True)):
        edges = np.append(0, stops[rows])
        area = np.append(0, np.cumsum(changes[rows] * (stops[rows] - starts[rows])))
        means[sample] = (np.interp(stop, edges, area) - np.interp(first, edges, area)) / (
            stop - first
        )
    for sample, low, high in profiles.gaps.rows():
        means[sample, (first >= low) & (stop <= high)] = np.nan
    return np.ascontiguousarray(means.round(6).T)


def genes_in(peaks: pl.DataFrame, genes: pl.DataFrame) -> pl.DataFrame:
    """Add n_genes, and the lists genes and symbols: those that a peak overlaps.

    If there are none, the nearest stands in, passing over those known not to code for a protein.
    """
    non_coding = bundled("genes").filter(coding=False)["symbol"].implode()
    genes = genes.with_columns(non_coding=pl.col("symbol").is_in(non_coding))
    by_chrom = genes.partition_by("chrom", as_dict=True)
    rows = []
    for chrom, start, end in peaks.select("chrom", "start", "end").rows():
        near = by_chrom.get((chrom,), genes.clear()).with_columns(
            distance=pl.max_horizontal(pl.col("start") - end, start - pl.col("end"), 0)
        )
        inside = near.filter(distance=0)
        found = inside if inside.height else near.sort("non_coding", "distance", "symbol").head(1)
        rows.append((inside.height, found["gene"].to_list(), found["symbol"].to_list()))
    schema = {"n_genes": pl.Int64, "genes": pl.List(pl.String), "symbols": pl.List(pl.String)}
    return peaks.hstack(pl.DataFrame(rows, schema, orient="row"))  # type: ignore[arg-type]
