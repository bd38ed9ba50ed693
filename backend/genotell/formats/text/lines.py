"""A text file's lines, a block at a time, so that no Python code need run for each."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple, Self

from genotell.formats.archives import MAX_UNPACKED_BYTES, decompressed
from genotell.formats.source import Source

_MAX_LINE_CHARS = 2**25
_BLOCK_CHARS = 2**21
_CHARS_TO_PEEK = 2**13
_FILLERS = " \t;,\xa0"
_GEO_NOTES = ("!Series_", "!Sample_", "!series_")


class Row(NamedTuple):
    """A line's number in the file, and its text. A `Table` joins the cells by tabs."""

    line: int
    text: str

    @property
    def cells(self) -> list[str]:
        return list(map(str.strip, self.text.split("\t")))


@dataclass(frozen=True)
class Block:
    """Some rows that hold anything, as two lists."""

    lines: Sequence[int]
    texts: list[str]

    @classmethod
    def of(cls, rows: Iterable[Row]) -> Self:
        rows = list(rows)
        return cls([row.line for row in rows], [row.text for row in rows])

    @classmethod
    def split(cls, text: str, first_line: int) -> Self:
        """The lines of `text`, less the empty rows of a spreadsheet and GEO's notes."""
        texts = text.split("\n")
        if not texts[-1]:
            texts.pop()
        block = cls(range(first_line, first_line + len(texts)), texts)
        if not block.has_initial(_FILLERS + "!"):
            return block
        return cls.of(
            row
            for row in block
            if row.text.lstrip(_FILLERS) and not row.text.startswith(_GEO_NOTES)
        )

    def has_initial(self, characters: str) -> bool:
        """Whether any row is empty, or starts with one of `characters`."""
        return not {"", *characters}.isdisjoint(map(itemgetter(slice(1)), self.texts))

    def __iter__(self) -> Iterator[Row]:
        return map(Row, self.lines, self.texts, strict=True)


def passages(source: Source, first_line: int = 1, size: int = 0) -> Iterator[tuple[str, int]]:
    """Whole lines, about `size` characters at a time, each time with the number of the first."""
    n_chars, line = 0, 1
    try:
        with decompressed(source) as raw, io.TextIOWrapper(raw, "utf-8-sig") as file:
            while True:
                start = file.read(size or _BLOCK_CHARS) if line >= first_line else ""
                end = file.readline(_MAX_LINE_CHARS)
                if not (text := start + end):
                    return
                n_chars += len(text)
                if len(end) == _MAX_LINE_CHARS or n_chars > MAX_UNPACKED_BYTES:
                    raise source.error(
                        f"it is past the limit of {MAX_UNPACKED_BYTES >> 30} GB of text, "
                        f"or {_MAX_LINE_CHARS >> 20} MB a line.",
                        code="too_large",
                    )
                if line >= first_line:
                    yield text.replace("\0", ""), line
                line += text.count("\n")
    except UnicodeDecodeError:
        raise source.error(
            "this is not UTF-8 text.",
            code="not_text",
            hint="Save it as tab-separated text, CSV UTF-8 or .xlsx.",
        ) from None


def lines(source: Source) -> Iterator[Row]:
    """The lines that hold anything, one by one, for small files and the start of large ones."""
    for passage in passages(source, size=_CHARS_TO_PEEK):
        yield from Block.split(*passage)
