"""The measurements as Markdown tables."""

import json
from pathlib import Path

import polars as pl

from benchmarks.inputs import SIZES
from benchmarks.suite import INTERFACES

_KEYS = {
    "start-up": ["command"],
    "jobs": ["job", "size", "interface", "threads"],
    "scale": ["patients", "threads"],
    "peers": ["job", "peer"],
    "load": ["request"],
}
_MARKDOWN = {
    "tbl_formatting": "ASCII_MARKDOWN",
    "tbl_hide_column_data_types": True,
    "tbl_hide_dataframe_shape": True,
    "tbl_rows": -1,
    "tbl_cols": -1,
    "tbl_width_chars": -1,
    "fmt_str_lengths": 200,
}


def _short(value: float) -> str:
    """Two significant digits, and all the whole ones."""
    return f"{value:,.0f}" if value >= 9.95 else f"{value:#.2g}"


def _shown(column: pl.Expr) -> pl.Expr:
    return column.map_elements(_short, return_dtype=pl.String)


def _side_by_side(rows: pl.DataFrame) -> pl.DataFrame:
    """A row a job: wall seconds on one and on two threads, and the most memory at each size."""
    rows = rows.cast({"size": pl.Enum(list(SIZES)), "interface": pl.Enum(INTERFACES)})
    each = (
        _shown(pl.col("wall_seconds")).filter(pl.col("threads") == n).first().fill_null("-")
        for n in (1, 2)
    )
    seconds = rows.group_by("job", "size", "interface").agg(
        cell=pl.concat_str(each, separator=" / ")
    )
    peaks = rows.group_by("job", "size").agg(cell=_shown(pl.col("peak_gb").max()))
    cells = pl.concat([seconds, peaks], how="diagonal").sort("size", "interface", nulls_last=True)
    column = pl.format("{} {}", "size", pl.col("interface").cast(pl.String).fill_null("GB"))
    wide = cells.with_columns(column=column).pivot("column", index="job", values="cell")
    return (
        rows.select("job").unique(maintain_order=True).join(wide, on="job", maintain_order="left")
    )


def _tables(part: str, rows: pl.DataFrame) -> dict[str, pl.DataFrame]:
    if part == "peers":
        ratio = pl.col("peer_seconds") / pl.col("our_seconds")
        rows = rows.select(pl.exclude("agreement"), ratio.alias("ratio"), "agreement")
    if part != "jobs":
        return {part: rows}
    tables = {part: _side_by_side(rows.remove(interface="browser"))}
    if (pages := rows.filter(interface="browser")).height:
        newest = pages.pivot("size", index="job", values="wall_seconds", aggregate_function="last")
        tables["pages"] = newest
    return tables


def print_tables(results: Path) -> None:
    """The newest figure of each job in a file of JSON lines."""
    measured = list(map(json.loads, results.read_text().splitlines()))
    for part, keys in _KEYS.items():
        newest = {tuple(row[key] for key in keys): row for row in measured if row["part"] == part}
        if not newest:
            continue
        rows = pl.DataFrame(list(newest.values()), infer_schema_length=None).drop("part")
        for title, table in _tables(part, rows).items():
            table = table.with_columns(_shown(pl.selectors.float())).cast(pl.String).fill_null("")
            with pl.Config(**_MARKDOWN):
                print(f"\n## {title}\n\n{table}")
