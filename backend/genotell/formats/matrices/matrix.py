"""Tables of numbers with genes on one side and samples on the other."""

from collections import Counter, deque
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain, islice, repeat

import numpy as np
import polars as pl

from genotell.data.kinds import DecimalMark, Orientation, ReadOptions
from genotell.data.merging import Merge, merge_rows
from genotell.formats.matrices.dialects import find_layout
from genotell.formats.matrices.layout import Layout, is_row_numbers
from genotell.formats.source import Source
from genotell.formats.text.lines import Block
from genotell.formats.text.numbers import TOTAL, BadNumberError, is_missing, parse_joined
from genotell.formats.text.records import decimal_mark
from genotell.formats.text.table import Table
from genotell.genome.names import as_short_date, identify

_NOT_GENES = rf"^(__|N_(unmapped|multimapping|noFeature|ambiguous)$)|{TOTAL}"
_AMBIGUOUS_DATE = r"(?i)^0?([12])-Mar$"
_MOUSE_ONLY = r"^ENSMUS|\dRik\d?$|^Gm\d{3,}$|^Trp53$|^Olfr\d|^Zfp\d{3}|^H2-|^Ly6[acf]\d?$|^Mup\d"
_CHARS_TO_SAMPLE = 100_000


@dataclass(frozen=True)
class Matrix:
    """A file's numbers, with genes in rows and every id as it was written."""

    ids: list[str]
    samples: list[str]
    values: np.ndarray
    notices: list[str]
    genes_in: Orientation = "rows"

    def cell(self, where: np.ndarray) -> str:
        """Describe the first cell for which `where` is true."""
        row, column = np.unravel_index(np.argmax(where), where.shape)
        return f"{self.ids[row]} in {self.samples[column]} is {self.values[row, column]:g}"

    def by_gene(self, merge: Merge) -> tuple[pl.DataFrame, np.ndarray]:
        """The ids as `identify` reads them, and the values with one row per gene."""
        ids = identify_rows(self.ids)
        return ids, merge_rows(ids["symbol"], self.values, merge)


def identify_rows(names: list[str]) -> pl.DataFrame:
    """`identify`, with what the rows of one matrix say about each other."""
    # Two names in one matrix are two genes, even if one is also an alias of the other.
    upper = pl.col("id").str.to_uppercase()
    clash = (pl.col("match") == "alias") & (upper.n_unique().over("symbol") > 1)
    # Numbered probes hit a few Entrez ids by chance, and numbered rows hit nearly all.
    is_number = pl.col("id").str.contains(r"^\d+$")
    are_entrez = (pl.col("match").filter(is_number) == "id").mean() > 0.5
    own = clash | (is_number & ~(are_entrez & ~pl.lit(is_row_numbers(names[:100]))))
    return identify(names).with_columns(
        gene=pl.when(own).then("id").otherwise("gene"),
        symbol=pl.when(own).then(upper).otherwise("symbol"),
        match=pl.when(own).then(pl.lit("unmapped")).otherwise("match"),
    )


def refuse_mouse(source: Source, names: list[str]) -> None:
    """Raise if the genes are a mouse's, whose symbols would otherwise pass for human ones."""
    if (mouse := pl.Series(names).str.contains(_MOUSE_ONLY)).sum() > len(names) / 200:
        raise source.error(
            f"genes such as {names[mouse.arg_true()[0]]} are a mouse's.",
            code="not_human",
            hint="Genotell knows only human genes.",
        )


def read_matrix(
    table: Table, options: ReadOptions, *, first_block: bool = False, any_species: bool = False
) -> Matrix:
    """Read a matrix in either orientation, leaving out columns that describe genes.

    With `first_block`, stop after some megabytes, which is enough to tell what the file holds.
    """
    layout = find_layout(table, options.measure)
    blocks = islice(table.blocks(skip=layout.header_rows), 1 if first_block else None)
    ids, values = _at_hand(table, layout) or _read_rows(table, blocks, layout, options.decimal)
    if layout.n_rows not in (None, len(ids)) and not first_block:
        raise table.source.error(
            f"it declares {layout.n_rows} genes below {layout.header_rows - 1} rows that describe "
            f"samples, but has {len(ids)} there.",
            code="wrong_shape",
            hint="Correct the sizes on its second line, or check whether it was cut short.",
        )
    names, notices = [layout.header[position] for position in layout.values], list(layout.notices)
    matrix = Matrix(ids, names, values, notices)
    if options.genes_in == "columns" or (not options.genes_in and layout.has_genes_in_header(ids)):
        notices.append("Samples were in rows and genes in columns.")
        matrix = Matrix(names, ids, values.T, notices, "columns")
    if not any_species:
        refuse_mouse(table.source, matrix.ids)
    return _tidy(table, _with_dates_settled(table, matrix, options))


def _with_dates_settled(table: Table, matrix: Matrix, options: ReadOptions) -> Matrix:
    """A spreadsheet makes 1-Mar of both MARC1 and MARCH1, and likewise 2-Mar."""
    day = as_short_date(pl.col("id")).str.extract(_AMBIGUOUS_DATE)
    rows = pl.DataFrame({"id": matrix.ids}).with_columns(day=day)
    if not (dates := rows.drop_nulls()).height:
        return matrix
    names = " and ".join(f"{day}-Mar" for day in dates["day"].unique().sort())
    cause = f"a spreadsheet has turned MARC and MARCH genes into {names}, which could be either"
    if options.dates is None:
        if dates["day"].is_duplicated().any():
            raise table.source.error(
                f"{cause}.",
                code="ambiguous_gene",
                hint="Say which comes first (sorted by name, MARC does), or leave them out.",
                option="dates",
            )
        notice = f"As {cause}, those rows match no gene; the option dates can say which."
        return replace(matrix, notices=[*matrix.notices, notice])
    is_marc = pl.col("day").is_first_distinct() == (options.dates == "marc")
    settled = pl.when(is_marc).then(pl.lit("MARC")).otherwise(pl.lit("MARCH")) + pl.col("day")
    if options.dates == "omit":
        settled = pl.when(pl.col("day").is_not_null()).then(pl.lit(""))
    return replace(matrix, ids=rows.select(pl.coalesce(settled, "id")).to_series().to_list())


def _at_hand(table: Table, layout: Layout) -> tuple[list[str], np.ndarray] | None:
    """What `_read_rows` would give, if the source is a grid whose first column has the ids."""
    grid, is_plain = table.source.grid, table.first_row.line == layout.header_rows == 1
    if not (grid and is_plain and layout.ids == 0 and all(grid.names)):
        return None
    with np.errstate(over="ignore"):
        values = grid.values.astype(np.float32)
    if len(layout.values) < values.shape[1]:
        values = values[:, np.array(layout.values) - 1]
    return None if np.isinf(values).any() else (grid.names, values)


def _read_rows(
    table: Table, blocks: Iterable[Block], layout: Layout, decimal: DecimalMark | None
) -> tuple[list[str], np.ndarray]:
    header, columns = layout.header, layout.values
    # The values that end a row stay in one piece, so that a wide row is hardly split at all.
    n_splits = max(set(range(len(header))) - set(columns)) + 1
    value_pieces = [position for position in columns if position <= n_splits]

    def take_apart(block: Block) -> tuple[list[str], str]:
        """The rows' ids, and their numbers, each followed by a tab."""
        cells = list(
            chain.from_iterable(map(str.split, block.texts, repeat("\t"), repeat(n_splits)))
        )
        step = len(cells) // len(block.texts)
        names = list(map(str.strip, cells[layout.ids :: step]))
        if (spare := layout.spare_ids) is not None and not all(names):
            names = [a or b.strip() for a, b in zip(names, cells[spare::step], strict=True)]
        pieces = zip(*(cells[position::step] for position in value_pieces), strict=True)
        return names, "\t".join([*chain.from_iterable(pieces), ""])

    def parse(block: Block, text: str, decimal: DecimalMark) -> np.ndarray:
        try:
            values = parse_joined(text, decimal)
            if (huge := np.isinf(values)).any():
                raise BadNumberError(index := int(huge.argmax()), text.split("\t")[index].strip())
        except BadNumberError as error:
            row, column = divmod(error.index, len(columns))
            raise table.source.error(
                f"{error.text[:50]!r} under {header[columns[column]]!r} is not a finite number.",
                line=block.lines[row],
                code="not_a_number",
                hint="Write missing values as NA, and remove columns that are not samples.",
            ) from None
        return values.reshape(len(block.texts), len(columns))

    ids, parts = [], deque[Future[np.ndarray]]()
    with ThreadPoolExecutor(1) as parser:  # polars parses one block while Python splits the next
        for block in blocks:
            names, text = take_apart(block)
            ids += names
            decimal = decimal or _decimal_in(table, text)
            parts.append(parser.submit(parse, block, text, decimal or "point"))
            if len(parts) > 2:
                parts[-3].result()
    if not parts:
        raise table.source.error("there is nothing below the header.", code="empty_file")
    values, filled = np.empty((len(ids), len(columns)), dtype=np.float32), 0
    while parts:  # each is freed as it is copied
        part = parts.popleft().result()
        values[filled : filled + len(part)] = part
        filled += len(part)
    return ids, values


def _decimal_in(table: Table, text: str) -> DecimalMark | None:
    """The decimal mark of a block's cells, or None if they are all whole numbers."""
    if (mark := max(text.find("."), text.find(","))) < 0:
        return None
    nearby = text[max(mark - _CHARS_TO_SAMPLE, 0) : mark + _CHARS_TO_SAMPLE]
    cells = nearby.split("\t")[mark > _CHARS_TO_SAMPLE : -1]  # the ends are cut cells
    return decimal_mark(table, list(map(str.strip, cells)), None)


def _tidy(table: Table, matrix: Matrix) -> Matrix:
    """Drop empty samples and rows that are not genes; refuse samples that share a name."""
    ids, samples = pl.Series(matrix.ids), pl.Series(matrix.samples)
    notices = list(matrix.notices)
    is_gene = ~pl.select(is_missing(pl.lit(ids))).to_series() & ~ids.str.contains(_NOT_GENES)
    if n_dropped := (~is_gene).sum():
        notices.append(f"{n_dropped:,} rows were left out: they are totals or have no gene id.")
    has_values = pl.Series(~np.isnan(matrix.values).all(axis=0))
    if empty := samples.filter(~has_values & (samples != "")).to_list():
        notices.append(f"Samples without any value were left out: {', '.join(empty)}.")
    if not (is_gene.any() and has_values.any()):
        raise table.source.error("it holds no values for any gene.", code="empty_file")
    names = samples.filter(has_values).to_list()
    name, count = Counter(names).most_common(1)[0]
    if "" in names or count > 1:
        raise table.source.error(
            "a sample has no name." if "" in names else f"sample {name!r} appears {count} times.",
            line=table.first_row.line,
            code="duplicate_sample",
            hint="Give every sample a name of its own.",
        )
    if (n_ids := ids.filter(is_gene).n_unique()) < is_gene.sum() / 10:
        raise table.source.error(
            f"its {len(ids):,} rows name only {n_ids:,} things, so it is not a matrix of genes.",
            code="not_a_matrix",
            hint="Give each gene one row, and each sample one column.",
        )
    values = matrix.values
    if not (is_gene.all() and has_values.all()):
        values = values[np.ix_(is_gene.to_numpy(), has_values.to_numpy())]
    kept = ids.filter(is_gene).to_list()
    return Matrix(kept, names, np.ascontiguousarray(values), notices, matrix.genes_in)
