"""GISTIC2's peaks and scores, and tables of positions."""

import re

import polars as pl

from genotell.data.kinds import ReadOptions
from genotell.data.loci import GisticScores, Peaks, Positions
from genotell.formats.matrices.layout import GENE_COLUMNS
from genotell.formats.text.numbers import looks_numeric
from genotell.formats.text.records import has_columns, read_records, refuse_unless, with_numbers
from genotell.formats.text.table import Table, column_key
from genotell.genome.coordinates import parse_chromosome
from genotell.genome.names import identify

PLACE = {
    "chrom": ("Chromosome", "chrom", "chr", "contig"),
    "start": ("Start", "loc.start", "Start_Position", "Start.bp", "chromStart", "startpos"),
    "end": ("End", "loc.end", "End_Position", "End.bp", "chromEnd", "endpos", "stop"),
}
_PEAK_TABLE = {
    "chrom": PLACE["chrom"],
    "start": ("enlarged_peak_start", "start"),
    "end": ("enlarged_peak_end", "end"),
    "alteration": ("alteration", "amp"),
    "q_value": ("q_value",),
    "genes": ("genes", "genes_in_region"),
}
_LESIONS = {
    "alteration": ("Unique Name",),
    "cytoband": ("Descriptor",),
    "limits": ("Wide Peak Limits",),
    "q_value": ("q values",),
    "threshold": ("Amplitude Threshold",),
}
_SCORES = PLACE | {"alteration": ("Type",), "g_score": ("G-score",), "q": ("-log10(q-value)",)}
_POSITION = {
    "name": (*GENE_COLUMNS, "band", "cytoband", "marker", "marker_name", "probe", "name"),
    "chrom": PLACE["chrom"],
    "start": (*PLACE["start"], "position", "marker_position", "pos"),
}
_ALTERATION = pl.col("alteration").str.to_lowercase().str.slice(0, 3)
_ALTERATIONS = {"amp": "amplification", "1": "amplification", "del": "deletion", "0": "deletion"}


def is_peaks(table: Table) -> bool:
    """Whether it is a list of peaks' genes, a table of peaks, or all lesions."""
    return _is_gene_columns(table) or any(has_columns(table, c) for c in (_PEAK_TABLE, _LESIONS))


def _is_gene_columns(table: Table) -> bool:
    return any(row.text.lower().lstrip().startswith("wide peak boundaries") for row in table.head)


def read_peaks(table: Table, options: ReadOptions) -> Peaks:
    """Read any of GISTIC2's files of peaks, or Genotell's own."""
    calls = pl.DataFrame()
    if _is_gene_columns(table):
        rows = _with_limits(_gene_columns(table, options))
    elif has_columns(table, _LESIONS):
        rows, calls = _lesions(table, options)
    else:
        rows = read_records(table, _PEAK_TABLE, {"cytoband": ("cytoband",)})
    rows = _placed(table, with_numbers(table, rows, ["start", "end", "q_value"], options.decimal))
    rows = _with_alterations(table, rows)
    refuse_unless(table, rows, pl.col("q_value").is_between(0, 1), "a peak needs a q-value.")
    n_nearest = rows["genes"].str.contains("[", literal=True).sum()
    notices = [f"{n_nearest} peaks hold no gene, and stand for the nearest."] if n_nearest else []
    peaks = rows.select(
        "alteration",
        pl.col("cytoband") if "cytoband" in rows else pl.lit(None, pl.String).alias("cytoband"),
        "chrom",
        "start",
        "end",
        "q_value",
        genes=_symbols(rows["genes"]),
    )
    values = calls.to_numpy().astype("float32") if calls.width else None
    return Peaks(peaks=peaks, samples=calls.columns, calls=values, notices=notices)


def _gene_columns(table: Table, options: ReadOptions) -> pl.DataFrame:
    """amp_genes and del_genes have a column for each peak, and say what they are only by name."""
    named = set(re.findall(r"(?<![a-z])(amp|del)", table.source.file_name.lower()))
    if not (alteration := options.peaks_of or (named.pop() if len(named) == 1 else None)):
        raise table.source.error(
            "its name does not say whether the peaks are amplifications or deletions.",
            code="alteration_needed",
            hint="Say which.",
            option="peaks_of",
        )
    rows = list(table.rows())
    by_name = {column_key(row.cells[0]): row for row in rows}
    if missing := {"cytoband", "qvalue"} - set(by_name):
        raise table.source.error(f"there is no {min(missing)} row.", code="missing_column")
    limits = by_name["widepeakboundaries"]
    peaks = [n for n, cell in enumerate(limits.cells) if n and cell]
    grid = {row.line: row.cells + [""] * len(limits.cells) for row in rows}
    below = [cells for line, cells in grid.items() if line > limits.line]
    return pl.DataFrame(
        {
            "cytoband": [grid[by_name["cytoband"].line][n] for n in peaks],
            "q_value": [grid[by_name["qvalue"].line][n] for n in peaks],
            "limits": [limits.cells[n] for n in peaks],
            "genes": [",".join(cells[n] for cells in below if cells[n]) for n in peaks],
        },
        schema=dict.fromkeys(["cytoband", "q_value", "limits", "genes"], pl.String),
    ).with_columns(alteration=pl.lit(alteration), line=limits.line)


def _lesions(table: Table, options: ReadOptions) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The peaks, and each sample's calls. The file repeats each peak with its copy changes."""
    wanted = table.require(_LESIONS)
    samples = {f"sample {n}": n for n, name in enumerate(table.header) if name}
    samples = {alias: n for alias, n in samples.items() if n > wanted["threshold"]}
    rows = table.columns(**wanted, **samples)
    rows = rows.filter(~pl.col("alteration").str.contains("(?i)CN values"))
    calls = with_numbers(table, rows, [*samples], options.decimal).select(*samples)
    if len(names := {table.header[n] for n in samples.values()}) < calls.width:
        raise table.source.error(f"its {calls.width} samples have only {len(names)} names.")
    calls.columns = [table.header[n] for n in samples.values()]
    return _with_limits(rows).with_columns(genes=pl.lit(None, pl.String)), calls


def _with_limits(rows: pl.DataFrame) -> pl.DataFrame:
    place = pl.col("limits").str.extract_groups(r"(?<chrom>\w+):(?<start>\d+)-(?<end>\d+)")
    return rows.with_columns(place.struct.unnest().fill_null(""))


def _symbols(lists: pl.Series) -> pl.Series:
    """Current symbols, without the brackets of a nearest gene or an Ensembl id after a bar."""
    names = lists.str.replace_all(r"\|[^,]*", "").str.extract_all(r"[^\s,\[\]]+")
    ids = identify(names.explode().drop_nulls().unique().to_list())
    current = pl.element().replace(ids["id"], ids["symbol"]).unique(maintain_order=True)
    return names.list.eval(current).list.join(",")


def _with_alterations(table: Table, rows: pl.DataFrame) -> pl.DataFrame:
    rows = rows.with_columns(_ALTERATION.replace_strict(_ALTERATIONS, default=None))
    is_known = pl.col("alteration").is_not_null()
    refuse_unless(table, rows, is_known, "it is neither an amplification nor a deletion.")
    return rows


def _placed(table: Table, rows: pl.DataFrame) -> pl.DataFrame:
    """With chromosomes and whole positions. Rows on other contigs are left out."""
    is_sound = pl.col("start").is_between(0, pl.col("end")) & (pl.col("end") < 2**32)
    refuse_unless(table, rows, is_sound, "a position needs a start that is not after its end.")
    is_contig = pl.col("chrom").str.contains(r"^[A-Za-z0-9_.-]+$")
    is_named = parse_chromosome(pl.col("chrom")).is_not_null() | is_contig
    refuse_unless(table, rows, is_named, "this is not the name of a chromosome.")
    rows = rows.with_columns(
        parse_chromosome(pl.col("chrom")), pl.col("start", "end").cast(pl.Int64)
    )
    return rows.drop_nulls("chrom")


def is_gistic_scores(table: Table) -> bool:
    """Whether it is a scores.gistic."""
    return has_columns(table, _SCORES)


def read_gistic_scores(table: Table, options: ReadOptions) -> GisticScores:
    """Read G-scores and q-values along the genome."""
    rows = read_records(table, _SCORES)
    rows = with_numbers(table, rows, ["start", "end", "g_score", "q"], options.decimal)
    rows = _with_alterations(table, _placed(table, rows))
    q_value = 10 ** -pl.col("q")
    return GisticScores(scores=rows.select("alteration", *PLACE, "g_score", q_value=q_value))


def is_positions(table: Table) -> bool:
    """Whether the rows are named places, with at most one further number."""
    if has_columns(table, _POSITION):
        return bool(table.head) and sum(map(looks_numeric, table.head[0].cells)) <= 4
    return len(table.header) == 3 and starts_with_places(table)


def starts_with_places(table: Table) -> bool:
    """Whether, with no header, the second and third columns are a chromosome and a position."""
    rows = [row.cells for row in (table.first_row, *table.head)]
    if not all(len(cells) > 2 and looks_numeric(cells[2]) for cells in rows):
        return False
    names = pl.select(parse_chromosome(pl.lit(pl.Series([cells[1] for cells in rows]))))
    return 2 * names.to_series().null_count() < len(rows) and len(rows[-1][2]) > 4


def read_positions(table: Table, options: ReadOptions) -> Positions:
    """Read names with their places. A list of markers to leave out may have names alone."""
    if not has_columns(table, _POSITION) and starts_with_places(table):
        table.assume_header(["name", "chrom", "start", "end"])
    if table.find(*PLACE["chrom"]) is None and len(list(filter(None, table.header))) <= 2:
        table.assume_header(["name"])
        places = table.columns(name=0).with_columns(
            chrom=parse_chromosome(pl.lit("")),
            start=pl.lit(None, pl.Int64),
            end=pl.lit(None, pl.Int64),
        )
    else:
        rows = read_records(table, _POSITION, {"end": PLACE["end"]})
        rows = rows if "end" in rows else rows.with_columns(end="start")
        places = _placed(table, with_numbers(table, rows, ["start", "end"], options.decimal))
    return Positions(places=places.select("name", *PLACE))
