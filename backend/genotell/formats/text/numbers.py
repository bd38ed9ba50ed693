"""Numbers as people write them: with a decimal point or comma, and thousands marked or not."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from genotell.data.kinds import DecimalMark

_TRUTH = {"TRUE": "1", "FALSE": "0"}
MISSING = ["", "NA", "N/A", "#N/A", "NAN", "NULL", "NONE", "-", "."]
NUMBER = r"[-+−]?(\d[\d., '’\xa0\u202f]*|[.,]\d+)([eE][-+]?\d+)?"
TOTAL = r"(?i)^(grand )?total$"
"""What a spreadsheet calls the row that sums up the others."""
_SWAP = str.maketrans(".,", ",.")
_NUMERIC = re.compile(NUMBER)
_THOUSANDS = r"^[-+]?[1-9]\d{{0,2}}([{marks}]\d{{3}})+({decimal}\d*)?$"
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def is_missing(text: pl.Expr) -> pl.Expr:
    """Whether a cell is blank, or says that it is."""
    return text.str.to_uppercase().is_in(MISSING)


class BadNumberError(ValueError):
    """The cell at `index` is not a number."""

    def __init__(self, index: int, text: str) -> None:
        self.index, self.text = index, text


def is_number(cell: str) -> bool:
    """Whether a cell is a number, in any style."""
    return bool(_NUMERIC.fullmatch(cell)) or cell.upper() in _TRUTH


def looks_numeric(cell: str) -> bool:
    """Whether a cell is a number or a missing value, in any style."""
    return cell.upper() in MISSING or is_number(cell)


def find_decimal_mark(cells: Sequence[str], *, separator: str) -> DecimalMark | None:
    """The decimal mark that `cells` use, or None if they could be read either way.

    >>> [find_decimal_mark(c, separator=";") for c in (["0,5"], ["1,234,567"], ["1,234", "7"])]
    ['comma', 'point', None]
    """
    marked = []
    for cell in (cell for cell in cells if ("." in cell or "," in cell) and is_number(cell)):
        marked.append(cell)
        if not _EITHER_WAY.fullmatch(cell):
            last = re.findall("[.,]", cell)[-1]
            return "point" if (last == ".") == (cell.count(last) == 1) else "comma"
    # Only 1.234 and 1,234 are left. Beside whole numbers, the mark could be for thousands.
    beside_whole = any(cell.isdigit() and int(cell) > 0 for cell in cells)
    if any("," in cell for cell in marked) or (marked and beside_whole and separator != ","):
        return None
    return "point"


def parse_joined(text: str, decimal: DecimalMark) -> np.ndarray:
    """Parse cells, each followed by a tab, as float32. Missing values become NaN.

    One long column parses several times faster than a wide table, and needs no transpose.

    >>> parse_joined("1.234,5\\tNA\\t", "comma")
    array([1234.5,    nan], dtype=float32)
    """

    def read(text: str, dtype: type[pl.DataType]) -> pl.Series:
        return pl.read_csv(
            text.encode(),
            has_header=False,
            schema={"cell": dtype},
            separator="\n",
            eol_char="\t",
            quote_char=None,
            null_values="NA" if "N" in text else None,
            raise_if_empty=False,
        ).to_series()

    try:
        return read(text.translate(_SWAP) if decimal == "comma" else text, pl.Float32).to_numpy()
    except pl.exceptions.ComputeError:  # some cell is not written plainly
        return parse_cells(read(text, pl.String), decimal).cast(pl.Float32).to_numpy()


def parse_cells(cells: pl.Series, decimal: DecimalMark) -> pl.Series:
    """Text as Float64, with null for missing values."""
    plain = cells.str.replace_many(list(".,"), list(",.")) if decimal == "comma" else cells
    values = plain.cast(pl.Float64, strict=False)
    # The fast parser gives up on few cells: look at those again.
    if (unread := (values.is_null() & cells.is_not_null()).arg_true()).len():
        try:
            values.scatter(unread, _parse_styled(cells.gather(unread), decimal))
        except BadNumberError as error:
            raise BadNumberError(int(unread[error.index]), error.text) from None
    return values.fill_nan(None)


def _parse_styled(cells: pl.Series, decimal: DecimalMark) -> pl.Series:
    mark, other = (",", ".") if decimal == "comma" else (".", ",")
    marks = f"{other} '’\xa0\u202f"
    cell = pl.first().str.strip_chars().str.replace("−", "-", literal=True)
    cell = cell.str.to_uppercase().replace(_TRUTH)
    has_thousands = cell.str.contains(_THOUSANDS.format(marks=marks, decimal=f"[{mark}]"))
    bare = pl.when(has_thousands).then(cell.str.replace_all(f"[{marks}]", "")).otherwise(cell)
    number = bare.str.replace(mark, ".", literal=True).cast(pl.Float64, strict=False)
    number = pl.when(~bare.str.contains(other, literal=True)).then(number)
    parsed = cells.to_frame().select(number=number, bad=number.is_null() & ~is_missing(cell))
    if (bad := parsed["bad"].arg_true()).len():
        raise BadNumberError(bad[0], cells[bad[0]].strip())
    return parsed["number"]
