"""Filtering, sorting and paging any table."""

import polars as pl
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from genotell.errors import InputError
from genotell.genome.names import is_gene

MAX_CELLS = 2_000_000


class Selection(BaseModel):
    """Which rows of a table, in which order."""

    model_config = ConfigDict(extra="forbid")

    where: list[str] = Field(
        [], description="Conditions such as `alteration:mutation`; all must hold."
    )
    gene: str | None = Field(
        None, description="A gene; in tables with a symbol, by any of its names."
    )
    search: str | None = Field(None, description="Text to find in any column, in either case.")
    sort: str | None = Field(None, description="A column; with `-` before it, largest first.")
    offset: int = Field(0, ge=0, lt=2**31)
    limit: int | None = Field(
        None,
        ge=0,
        lt=2**31,
        description=f"By default all rows, but at most {MAX_CELLS:,} cells of JSON.",
    )


def select_rows(table: pl.LazyFrame, selection: Selection) -> pl.LazyFrame:
    """Filter and sort, without paging."""
    schema = table.collect_schema()

    def column(name: str) -> pl.Expr:
        if name not in schema:
            raise InputError(
                f"There is no column {name!r}; there are {', '.join(schema.names()[:30])}.",
                code="no_such_column",
            )
        return pl.nth(schema.names().index(name))  # a name could be read as a pattern

    for condition in selection.where:
        name = condition.partition(":")[0]
        table = table.filter(_equals(column(name), schema[name], condition))
    named_in = "driver" if "driver" in schema and "gene" not in schema else "gene"
    if selection.gene:
        by_name = column(named_in).str.to_uppercase() == selection.gene.upper()
        table = table.filter(is_gene(selection.gene, named_in) if "symbol" in schema else by_name)
    if text := (selection.search or "").strip():
        words = (pl.selectors.string() | pl.selectors.enum()).cast(pl.String).str.to_uppercase()
        found = pl.any_horizontal(words.str.contains(text.upper(), literal=True))
        table = table.filter(found | is_gene(text, named_in) if "symbol" in schema else found)
    if selection.sort:
        key, descending = column(selection.sort.removeprefix("-")), selection.sort.startswith("-")
        table = table.sort(key, descending=descending, nulls_last=True, maintain_order=True)
    return table


def _equals(column: pl.Expr, dtype: pl.DataType, condition: str) -> pl.Expr:
    kind = float if dtype.is_numeric() else bool if dtype == pl.Boolean else str
    try:
        value = TypeAdapter(kind).validate_python(condition.split(":", 1)[1])
    except IndexError, ValueError:
        raise InputError(
            f"{condition!r} does not give a value that the column could hold.",
            code="bad_condition",
            hint="Write column:value, which tests for equality.",
        ) from None
    return (column.cast(pl.String) if kind is str else column).eq(value)
