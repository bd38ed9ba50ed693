"""Tables in which each row is a record, such as a segment, an edge or a peak."""

from collections.abc import Mapping, Sequence

import polars as pl

from genotell.data.kinds import DecimalMark
from genotell.formats.text.numbers import BadNumberError, find_decimal_mark, parse_cells
from genotell.formats.text.table import Table

Names = Mapping[str, Sequence[str]]
"""What each column may be called, the usual name first."""

_ROWS_TO_SAMPLE = 10_000


def has_columns(table: Table, required: Names) -> bool:
    """Whether the header has all of them."""
    return all(table.find(*names) is not None for names in required.values())


def read_records(table: Table, required: Names, optional: Names | None = None) -> pl.DataFrame:
    """The columns as text, and ``line``. An optional one that is absent is left out."""
    found = {role: table.find(*names) for role, names in (optional or {}).items()}
    present = {role: position for role, position in found.items() if position is not None}
    return table.columns(**table.require(required), **present)


def with_numbers(
    table: Table, rows: pl.DataFrame, columns: Sequence[str], given: DecimalMark | None
) -> pl.DataFrame:
    """`rows` with those of `columns` that it has as Float64, and null for missing values."""
    texts = [rows.get_column(name) for name in columns if name in rows.columns]
    cells = [cell for column in texts for cell in column.head(_ROWS_TO_SAMPLE).to_list() if cell]
    decimal = decimal_mark(table, cells, given)

    def parse(column: pl.Series) -> pl.Series:
        try:
            return parse_cells(column, decimal)
        except BadNumberError as error:
            raise table.source.error(
                f"{error.text[:50]!r} is not a number.",
                line=rows["line"][error.index],
                code="not_a_number",
            ) from None

    return rows.with_columns(map(parse, texts))


def refuse_unless(table: Table, rows: pl.DataFrame, is_sound: pl.Expr, rule: str) -> None:
    """Raise for the first row that breaks a `rule`."""
    if (broken := rows.filter(~is_sound.fill_null(False))).height:
        raise table.source.error(rule, line=broken["line"][0], code="bad_row")


def decimal_mark(table: Table, cells: Sequence[str], given: DecimalMark | None) -> DecimalMark:
    """The decimal mark that the user gave, or else the one that `cells` show."""
    if mark := given or find_decimal_mark(cells, separator=table.separator):
        return mark
    example = next(cell for cell in cells if "," in cell or "." in cell)
    raise table.source.error(
        f"the mark in {example} could stand for decimals or for thousands.",
        code="ambiguous_numbers",
        hint="Set the decimal mark to point or comma.",
        option="decimal",
    )
