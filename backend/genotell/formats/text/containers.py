"""Workbooks and Parquet files, turned into text for the one table reader."""

import csv
import datetime
import io

import polars as pl

from genotell.formats.archives import entries_of, is_workbook
from genotell.formats.source import Source
from genotell.formats.text.table import Table

MAX_WORKBOOK_BYTES = 2**30
"""Once unpacked. A workbook is held in memory as a whole."""
MAX_PARQUET_CELLS = 250_000_000


def open_table(source: Source, sheet: str | None) -> Table:
    """A text file, a sheet of a workbook or a Parquet file, as a table."""
    if source.starts_with(b"PAR1"):
        return Table(_parquet_as_text(source))
    if is_workbook(entries := entries_of(source)):
        if sum(entry.file_size for entry in entries) > MAX_WORKBOOK_BYTES:
            raise source.error(
                f"a workbook may hold {MAX_WORKBOOK_BYTES >> 30} GB.",
                code="too_large",
                hint="Save it as text.",
            )
        return Table(_sheet_as_text(source, sheet))
    return Table(source)


def _sheet_as_text(source: Source, sheet: str | None) -> Source:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with source.open() as file:
            workbook = CalamineWorkbook.from_filelike(file)
            sheets = {
                name: workbook.get_sheet_by_name(name, load_merged_cells=False)
                for name in workbook.sheet_names
            }
    except CalamineError as error:
        raise source.error(f"the workbook cannot be read: {error}.", code="damaged") from error
    # A sheet of one row or one column is a note, unless there is nothing else.
    filled = [name for name, each in sheets.items() if min(each.height, each.width) > 1]
    filled = filled or [max(sheets, key=lambda name: sheets[name].height)]
    if len(filled) > 1 and sheet not in filled:
        raise source.error(
            f"the workbook has the sheets {', '.join(filled)}.",
            code="sheet_needed",
            hint="Say which to read.",
            option="sheet",
            choices=filled,
        )
    # Empty rows stay, so that line numbers in messages are the sheet's own.
    rows = sheets[sheet if sheet in filled else filled[0]].to_python(skip_empty_area=False)
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows(map(_cell, row) for row in rows)
    return Source.from_bytes(text.getvalue().encode(), source.name)


def _cell(value: object) -> object:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _parquet_as_text(source: Source) -> Source:
    with source.open() as file:
        scan = pl.scan_parquet(file.read())
    text = io.BytesIO()
    try:
        if scan.select(pl.len()).collect().item() * len(scan.collect_schema()) > MAX_PARQUET_CELLS:
            raise source.error(
                f"a Parquet file may hold {MAX_PARQUET_CELLS:,} cells.", code="too_large"
            )
        scan.collect().write_csv(text, separator="\t")
    except pl.exceptions.PolarsError as error:
        raise source.error(f"the Parquet file cannot be read: {error}.", code="damaged") from error
    return Source.from_bytes(text.getvalue(), source.name)
