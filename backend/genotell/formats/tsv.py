"""Result tables as TSV that is safe to open in a spreadsheet."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl
import polars.selectors as cs

_FORMULA = r"^[-=+@\t\r]"
_CELLS_AT_ONCE = 1_000_000


def defused[TextT: (pl.Expr, pl.Series)](texts: TextT) -> TextT:
    """Text that a spreadsheet would run as a formula gets a leading quote."""
    return texts.str.replace(_FORMULA, "'$0")


def write_tsv(table: pl.DataFrame, path: Path) -> None:
    """Write the table to a file."""
    with path.open("wb") as file:
        file.writelines(tsv_chunks(table))


def _has_formula(texts: pl.Series) -> bool:
    """Looking is far quicker than replacing, and of an Enum only the categories need a look."""
    values = texts.dtype.categories if isinstance(texts.dtype, pl.Enum) else texts
    return values.str.contains(_FORMULA).any()


def tsv_chunks(table: pl.DataFrame) -> Iterator[bytes]:
    """The table in pieces."""
    header = defused(pl.Series(table.columns)).to_list()
    risky = [text.name for text in table.select(cs.string() | cs.enum()) if _has_formula(text)]
    texts = defused(cs.by_name(risky).cast(pl.String))
    step = _CELLS_AT_ONCE // table.width + 1
    for start in range(0, max(table.height, 1), step):
        chunk = table.slice(start, step).with_columns(texts)
        chunk.columns = header
        yield chunk.write_csv(separator="\t", include_header=not start).encode()
