"""The one reader of delimited text, under every format."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, pairwise, repeat

import numpy as np
import polars as pl

from genotell.formats.source import Source
from genotell.formats.text.lines import Block, Row, lines, passages
from genotell.formats.text.numbers import looks_numeric

_HEAD_LINES = 200
_HEAD_CELLS = 30_000
_FEWEST_HEAD_LINES = 12
_PUNCTUATION = re.compile(r"[\W_]")
_SEPARATORS = "\t;,"


def column_key(name: str) -> str:
    """A column's name without case or punctuation.

    >>> column_key("Seg.Mean") == column_key("seg_mean")
    True
    """
    return _PUNCTUATION.sub("", name.lower())


class Table:
    """A TSV or CSV file, gzipped or not, read past its comments, title and empty rows."""

    def __init__(self, source: Source) -> None:
        self.source = source
        head = list(_head(source.start))
        self.comments = [*source.comments, *(text for _, text in head if text.startswith("#"))]
        self._has_header = True
        self.gct_shape: list[int] = []
        """A GCT file's numbers of genes and samples and, in version 1.3, of their descriptions."""
        if len(head) > 2 and re.match(r"#1\.[23]\b", head[0][1]):
            self.gct_shape = [int(size) for size in re.findall(r"\d{1,9}", head[1][1])]
            del head[:2]
        self.separator = _find_separator([text for _, text in head if not text.startswith("#")])
        rows = list(self._parse_quotes(head, (), strict=False))
        if all(row.text.startswith("#") for row in rows):
            raise source.error("the file is empty.", code="empty_file")
        start = _find_header(rows)
        self.first_row = rows[start]
        """The header, unless the format finds that the file has none."""
        self.head = [row for row in rows[start + 1 :] if not self._is_comment(row)]
        """The first rows below the header."""
        self.header = self.first_row.cells
        self.header[0] = self.header[0].lstrip("# ")
        # R leaves out the header of the column that holds its row names.
        longer = [row.cells[len(self.header) :] for row in self.head]
        if longer and all(len(extra) == 1 for extra in longer) and any(map(any, longer)):
            self.header.insert(0, "")
        self._keys = list(map(column_key, self.header))

    def assume_header(self, names: Sequence[str]) -> None:
        """Take the first row as data, in columns of which the first are called `names`."""
        self.header = [*names, *[""] * len(self.header)][: len(self.header)]
        self.head.insert(0, self.first_row)
        self._keys, self._has_header = list(map(column_key, self.header)), False

    def rows(self) -> Iterator[Row]:
        """Every row but comments, however wide, for formats that are not rectangles."""
        rows = chain.from_iterable(self._split(1))
        return (row for row in rows if not row.text.startswith("#"))

    def find(self, *names: str) -> int | None:
        """The position of the first of `names` that is in the header."""
        return next(
            (self._keys.index(key) for key in map(column_key, names) if key in self._keys), None
        )

    def require(self, columns: Mapping[str, Sequence[str]]) -> dict[str, int]:
        """The position of each column, given its possible names with the usual one first."""
        found = {}
        for role, names in columns.items():
            if (position := self.find(*names)) is None:
                raise self.source.error(
                    f"there is no {names[0]} column among {', '.join(self.header[:12])}.",
                    line=self.first_row.line,
                    code="missing_column",
                )
            found[role] = position
        return found

    def blocks(self, *, skip: int = 1, needed: int | None = None) -> Iterator[Block]:
        """The rows, each as wide as the header.

        `skip` rows are left out, counting from the header. A row may stop short once it has passed
        the first `needed` cells.
        """
        for whole in self._split(self.first_row.line):
            block = Block(whole.lines[skip:], whole.texts[skip:]) if skip else whole
            skip = max(skip - len(whole.texts), 0)
            n_tabs = set(map(str.count, block.texts, repeat("\t")))
            if n_tabs != {len(self.header) - 1} or len(self.first_row.cells) == 1:
                block = Block.of(self._fit(r, needed) for r in block if not self._is_comment(r))
            if block.texts:
                yield block

    def columns(self, **wanted: int) -> pl.DataFrame:
        """The chosen columns as stripped text, and ``line``. Repeats of the header are left out."""
        parts, schema = [], {str(position): pl.String for position in range(len(self.header))}
        for block in self.blocks(skip=int(self._has_header), needed=max(wanted.values()) + 1):
            if self._has_header and self.first_row.text in block.texts:
                block = Block.of(row for row in block if row.text != self.first_row.text)
            cells = pl.read_csv(
                "\n".join(block.texts).encode(),
                has_header=False,
                schema=schema,
                columns=sorted(set(wanted.values())),
                separator="\t",
                quote_char=None,
                raise_if_empty=False,
            )
            parts.append(cells.hstack([pl.Series("line", np.array(block.lines, dtype=np.int64))]))
        if not parts:
            raise self.source.error("there is nothing below the header.", code="empty_file")
        chosen = {n: pl.col(str(at)).str.strip_chars().fill_null("") for n, at in wanted.items()}
        return pl.concat(parts).select("line", **chosen)

    def _is_comment(self, row: Row) -> bool:
        """Below the header, a row of full width is data, as a sample may be called #12."""
        return row.text.startswith("#") and len(row.cells) < max(len(self.first_row.cells), 2)

    def _fit(self, row: Row, needed: int | None) -> Row:
        if row.text.count("\t") + 1 == (width := len(self.header)):
            return row
        cells = row.cells
        named = len("\t".join(self.header).rstrip("\t").split("\t"))
        least = named if needed is None else min(needed + 1, named)
        if len(cells) < least or any(cells[width:]):
            raise self.source.error(
                f"{len(cells)} cells, where the header has {width}.",
                line=row.line,
                code="ragged_row",
                hint="Check whether the file was cut short, or a cell holds the separator.",
            )
        return Row(row.line, "\t".join([*cells, *[""] * width][:width]))

    def _split(self, first_line: int) -> Iterator[Block]:
        """The rows from a line on, with their cells joined by tabs and without quotes."""
        # Most quotation marks are around a whole cell that has no need of them.
        needless = re.compile(
            rf'"(?<![^{self.separator}\n]")([^"{self.separator}\t\n]*)"(?![^{self.separator}\n])'
        )
        remaining = passages(self.source, first_line)
        for text, line in remaining:
            bare = "".join(needless.split(text)) if '"' in text else text
            if '"' in bare:
                more = (Block.split(*passage) for passage in remaining)
                yield Block.of(self._parse_quotes(Block.split(text, line), more))
            else:
                yield Block.split(self._with_tabs(bare), line)

    def _with_tabs(self, text: str) -> str:
        if self.separator == "\t":
            return text
        return text.replace("\t", " ").replace(self.separator, "\t")

    def _parse_quotes(
        self, rows: Iterable[Row], more: Iterable[Block], *, strict: bool = True
    ) -> Iterator[Row]:
        """A quoted cell may run on over the next `rows`, and even into `more`."""
        waiting, later = deque(rows), iter(more)

        def following() -> Iterator[str]:
            while waiting or (block := next(later, None)):
                if waiting:
                    yield waiting.popleft().text + "\n"
                elif block:
                    waiting.extend(block)

        reader = csv.reader(
            following(), delimiter=self.separator, skipinitialspace=True, strict=strict
        )
        while waiting:
            line, text = waiting[0]
            if '"' not in text or text.startswith("#"):
                yield Row(line, self._with_tabs(waiting.popleft().text))
                continue
            try:
                cells = next(reader)
            except csv.Error:
                raise self.source.error(
                    "a quotation mark is not closed at the end of its cell.",
                    line=line,
                    code="bad_quotes",
                ) from None
            if any(cells):
                yield Row(line, "\t".join(c.replace("\t", " ").replace("\n", " ") for c in cells))


def _head(source: Source) -> Iterator[Row]:
    """The first lines, and fewer if they are long."""
    n_rows = n_cells = 0
    for row in islice(lines(source), _HEAD_LINES):
        yield row
        if not row.text.startswith("#"):
            n_rows, n_cells = n_rows + 1, n_cells + max(map(row.text.count, _SEPARATORS))
        if n_rows >= _FEWEST_HEAD_LINES and n_cells > _HEAD_CELLS:
            return


def _find_separator(texts: Sequence[str]) -> str:
    """The first separator that most lines have. A comma comes last, as it may be a decimal mark."""
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in texts]

    def even_lines(separator: str) -> int:
        counts = Counter(line.count(separator) for line in unquoted if separator in line)
        return max(counts.values(), default=0)

    for separator in _SEPARATORS:
        if 3 * sum(separator in line for line in unquoted) >= 2 * len(texts):
            # Semicolons inside the cells of a CSV file leave its header and its columns alone.
            return "," if separator == ";" and even_lines(",") > even_lines(";") else separator
    return "\t"


def _find_header(rows: Sequence[Row]) -> int:
    """The first row that is neither a comment nor a title."""
    filled = [sum(map(bool, row.cells)) for row in rows]
    body = [count for row, count in zip(rows, filled, strict=True) if not row.text.startswith("#")]
    usual = Counter(reversed(body)).most_common(1)[0][0]
    for position, (row, below) in enumerate(pairwise(rows)):
        heads_numbers = len(row.cells) + 1 >= len(below.cells) > 1 and _all_numeric(below.cells[1:])
        is_comment = row.text.startswith("#")
        if is_comment and below.text.startswith("#"):
            continue
        is_title = bool(row.cells[0]) and filled[position] <= usual / 2
        if (heads_numbers and not (is_comment and filled[position] == 1)) or not (
            is_comment or is_title
        ):
            return position
    return len(rows) - 1


def _all_numeric(cells: Iterable[str]) -> bool:
    return all(map(looks_numeric, cells))
