"""Filtering, sorting and paging a list of projects, datasets or runs."""

from typing import Annotated

import polars as pl
from fastapi import Depends, Query, Response

from genotell.services.tables import Selection, select_rows

_FIELDS = ("name", "kind", "state", "created_at")


class Listing:
    """The query is that of a table, over the fields name, kind, state and created_at."""

    def __init__(self, selection: Annotated[Selection, Query()], response: Response) -> None:
        self._selection, self._response = selection, response

    def __call__[Item](self, items: list[Item]) -> list[Item]:
        """The chosen items. The header ``X-Total-Count`` says how many match on all pages."""
        selection = self._selection
        if selection != Selection(offset=selection.offset, limit=selection.limit):
            columns = {name: [str(getattr(item, name, "")) for item in items] for name in _FIELDS}
            table = pl.LazyFrame(columns, dict.fromkeys(_FIELDS, pl.String)).with_row_index("#")
            items = [items[row] for row in select_rows(table, selection).collect()["#"]]
        self._response.headers["X-Total-Count"] = str(len(items))
        return items[selection.offset :][: selection.limit]


Listed = Annotated[Listing, Depends()]
