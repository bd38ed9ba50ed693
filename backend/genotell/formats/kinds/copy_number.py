"""Copy number, from a SEG file or from a matrix of genes."""

import numpy as np
import polars as pl

from genotell.data.datasets import CopyNumber, GeneCopyNumber, Segments
from genotell.data.kinds import CopyNumberUnits, ReadOptions
from genotell.formats.kinds.loci import PLACE, starts_with_places
from genotell.formats.matrices.matrix import read_matrix
from genotell.formats.text.records import read_records, refuse_unless, with_numbers
from genotell.formats.text.table import Table
from genotell.genome import Build
from genotell.genome.coordinates import chromosomes, parse_chromosome

_SEG_COLUMNS = {
    "sample": (
        "Sample",
        "ID",
        "Sample_ID",
        "Sample_Name",
        "Tumor_Sample_Barcode",
        "barcode",
        "GDC_Aliquot",
    ),
    **PLACE,
    "value": ("Segment_Mean", "seg.mean", "Seg.CN", "log2", "log2_ratio", "Copy_Number", "value"),
}
_MARKERS = {"n_markers": ("Num_Probes", "num.mark", "Num_Markers", "probes", "n_markers")}
# Some callers round a chromosome's last segment up to the end of a bin.
_END_SLACK = 100_000
_LARGEST_LOG2_RATIO = 30


def is_seg(table: Table) -> bool:
    """Whether the header names positions and a segment's value, or a sample, or there is none."""
    found = {role for role, names in _SEG_COLUMNS.items() if table.find(*names) is not None}
    is_about_samples = "value" in found or ("sample" in found and table.find("gene") is None)
    return (set(PLACE) <= found and is_about_samples) or _is_bare_seg(table)


def _is_bare_seg(table: Table) -> bool:
    """GISTIC's own input has no header."""
    return len(table.header) in (5, 6) and starts_with_places(table)


def read_copy_number(table: Table, options: ReadOptions) -> CopyNumber:
    """Read segments or gene-level values, whichever the file holds."""
    if is_seg(table):
        return _read_segments(table, options)
    matrix = read_matrix(table, options)
    units = _units(table, matrix.values, options.copy_number_units)
    ids, values = matrix.by_gene("mean")
    return GeneCopyNumber(
        samples=matrix.samples,
        ids=ids,
        values=values,
        genes_in=matrix.genes_in,
        units=units,
        notices=matrix.notices,
    )


def detect_units(values: np.ndarray) -> CopyNumberUnits | None:
    """Tell log2 ratios, GISTIC calls and absolute copy numbers apart; None if none fits."""
    known = values[~np.isnan(values)]
    median, has_negative = np.median(known), known.min() < 0
    if not has_negative:
        return "absolute" if 1.5 <= median <= 6 else None
    if np.isin(known, (-2, -1, 0, 1, 2)).all():
        return "gistic"
    return "log2_ratio" if abs(median) < 1 and known.max() < _LARGEST_LOG2_RATIO else None


def _units(table: Table, values: np.ndarray, given: CopyNumberUnits | None) -> CopyNumberUnits:
    lowest, highest = np.nanmin(values), np.nanmax(values)
    units = given or detect_units(values)
    if units is None or (units == "absolute" and lowest < 0):
        raise table.source.error(
            f"values from {lowest:g} to {highest:g}, with median {np.nanmedian(values):g}, "
            f"do not look like {given or 'log2 ratios, GISTIC calls or absolute'} copy numbers.",
            code="ambiguous_units",
            hint="Check that this is copy number, and set its units.",
            option="copy_number_units",
        )
    return units


def _read_segments(table: Table, options: ReadOptions) -> Segments:
    source = table.source
    if _is_bare_seg(table):
        last = [*_MARKERS, "value"] if len(table.header) == 6 else ["value"]
        table.assume_header(["sample", *PLACE, *last])
    rows = read_records(table, _SEG_COLUMNS, _MARKERS)
    rows = with_numbers(table, rows, ["value", "start", "end", *_MARKERS], options.decimal)
    rows = rows.with_columns(chrom=parse_chromosome(pl.col("chrom")))
    is_sound = (pl.col("sample") != "") & pl.col("start").is_between(0, pl.col("end"))
    is_sound &= (pl.col("end") < 2**32) & pl.col("value").is_finite().fill_null(True)
    rule = "a segment needs a sample, a finite value, and a start that is not after its end."
    refuse_unless(table, rows, is_sound, rule)
    segments = rows.drop_nulls([*_SEG_COLUMNS]).with_columns(
        pl.selectors.float().exclude("value").cast(pl.Int64, strict=False),
        pl.col("value").cast(pl.Float32),
    )
    if not segments.height:
        raise source.error("no segment has a value on chromosomes 1-22, X or Y.", code="empty_file")
    notices = []
    if n_dropped := rows.height - segments.height:
        notices.append(f"{n_dropped:,} segments without a value or on other contigs were left out.")
    if options.genome is None:
        raise source.error(
            "a SEG file does not say which genome build it uses.",
            code="genome_needed",
            hint="Set the genome to hg19 or hg38.",
            option="genome",
        )
    if options.genome != "other":
        _check_build(table, segments, options.genome)
    if options.gaps is None:
        _check_coverage(table, segments)
    return Segments(
        samples=segments["sample"].unique(maintain_order=True).to_list(),
        segments=segments.drop("line"),
        units=_units(table, segments["value"].to_numpy(), options.copy_number_units),
        genome=options.genome,
        gaps_are_neutral=options.gaps == "neutral",
        notices=notices,
    )


def _check_build(table: Table, segments: pl.DataFrame, build: Build) -> None:
    sized = segments.join(chromosomes(build), on="chrom", maintain_order="left")
    if (beyond := sized.filter(pl.col("end") > pl.col("length") + _END_SLACK)).height:
        first = beyond.row(0, named=True)
        raise table.source.error(
            f"a segment ends at {first['end']:,}, but chromosome {first['chrom']} "
            f"has {first['length']:,} bases in {build}.",
            line=first["line"],
            code="wrong_genome",
            hint="Check the genome build.",
            option="genome",
        )


def _check_coverage(table: Table, segments: pl.DataFrame) -> None:
    bases = segments.group_by("sample").agg((pl.col("end") - pl.col("start")).sum())["end"]
    covered = float(np.median(bases.to_numpy())) / int(chromosomes("hg38")["length"].sum())
    if covered < 0.5:
        raise table.source.error(
            f"a typical sample's segments cover only {covered:.0%} of the genome.",
            code="sparse_segments",
            hint="Set gaps to neutral if only altered regions are listed, or else to unknown.",
            option="gaps",
        )
