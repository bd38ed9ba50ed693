"""Ranked lists: an RNK, or a matrix or GCT with a column of scores for each experiment."""

import re
from itertools import chain, islice

import polars as pl

from genotell.data.gene_lists import RankedList, strongest_rows
from genotell.data.kinds import ReadOptions
from genotell.formats.matrices.dialects import find_layout
from genotell.formats.matrices.layout import GENE_COLUMNS, Layout
from genotell.formats.matrices.matrix import Matrix, identify_rows, read_matrix
from genotell.formats.text.table import Table
from genotell.genome.names import gene_likeness

_MARKS = {
    "landmark": ("pr_is_lm", "pr_is_lmark", "is_lm", "is_lmark", "is_landmark", "landmark"),
    "inferred_well": ("pr_is_bing", "is_bing", "bing"),
    "space": ("feature_space", "gene_space"),
}
_SYMBOLS = ("pr_gene_symbol", *GENE_COLUMNS[2:7], "description", "pr_gene_id")
_TARGETS = ("cmap_name", "pert_iname", "pert_desc", "target")
_KNOCKDOWN = re.compile(r"(^|_)(sh|si|sg)[A-Z]|_\d+H:|(?i:(^|[\W_])(kd|ko|knockdown)($|[\W_]))")
_YES = r"(?i)^(1(\.0)?|y(es)?|t(rue)?)$"
_NO_GENE = r"(?i)^(|-+|-666|n/?a)$|///"


def is_ranked_list(table: Table) -> bool:
    """Whether a matrix holds signed changes, and has LINCS's marks or knockdowns as columns."""
    is_marked = any(table.find(*names) for names in _MARKS.values())
    n_knockdowns = sum(bool(_KNOCKDOWN.search(name)) for name in table.header[1:])
    last = [row.cells[-1] for row in table.head]
    is_signed = 5 * sum(cell.startswith("-") for cell in last) > len(last)
    return is_signed and (is_marked or 2 * n_knockdowns >= len(table.header))


def read_ranked_list(table: Table, options: ReadOptions) -> RankedList:
    """Keep the genes that LINCS measured or inferred well, if marked, and collapse probes."""
    matrix = read_matrix(table, options, any_species=True)  # GSEA matches orthologues by name
    layout, notices = find_layout(table, options.measure), list(matrix.notices)
    rows = _described(table, layout, matrix)
    if not (
        kept := rows.filter(pl.col("reliable") & ~pl.col("name").str.contains(_NO_GENE))
    ).height:
        raise table.source.error("no gene is a landmark or well inferred.", code="empty_file")
    if kept.height < rows.height:
        notices.append(
            f"{rows.height - kept.height:,} of {rows.height:,} rows were left out: they are "
            "neither landmarks nor well inferred, or have no one gene."
        )
    marks = {table.header[at] for names in _MARKS.values() if (at := table.find(*names))}
    columns = [at for at, name in enumerate(matrix.samples) if name not in marks]
    if not columns:
        raise table.source.error("no column holds scores.", code="not_a_matrix")
    ids, is_landmark = identify_rows(kept["name"].to_list()), kept["landmark"].to_numpy()
    values = matrix.values[:, columns][kept["row"].to_numpy()]
    if len(values := strongest_rows(ids["symbol"], values, is_landmark)) < kept.height:
        notices.append("A gene with several rows took the score farthest from zero.")
    return RankedList(
        samples=[matrix.samples[at] for at in columns],
        ids=ids,
        values=values,
        genes_in=matrix.genes_in,
        targets=_targets(table, layout),
        landmarks=ids["symbol"].filter(is_landmark).unique(maintain_order=True).to_list(),
        notices=notices,
    )


def _described(table: Table, layout: Layout, matrix: Matrix) -> pl.DataFrame:
    """For each row of the matrix: row, name, and whether it is a landmark and is reliable."""
    rows = pl.DataFrame({"id": matrix.ids}).with_row_index("row")
    found = {role: table.find(*names) for role, names in _MARKS.items()}
    found["name"] = _symbol_column(table, layout)
    wanted = {role: at for role, at in found.items() if at not in (None, layout.ids)}
    if wanted and matrix.genes_in == "rows":
        repeat = pl.int_range(pl.len()).over("id")
        notes = table.columns(id=layout.ids, **wanted).with_columns(repeat=repeat)
        rows = rows.with_columns(repeat=repeat).join(
            notes, on=["id", "repeat"], how="left", maintain_order="left"
        )
    absent = {role: pl.lit(None, pl.String) for role in found if role not in rows.columns}
    space = pl.col("space").str.to_lowercase()
    landmark = pl.coalesce(pl.col("landmark").str.contains(_YES), space == "landmark", False)
    inferred_well = pl.coalesce(
        pl.col("inferred_well").str.contains(_YES), space != "inferred", True
    )
    return rows.with_columns(**absent).select(
        "row", name=pl.coalesce("name", "id"), landmark=landmark, reliable=landmark | inferred_well
    )


def _symbol_column(table: Table, layout: Layout) -> int | None:
    """The column that names the rows' genes, if their ids do so less clearly."""
    rows = [row.cells for row in table.head[layout.header_rows - 1 :]]
    named = [at for name in _SYMBOLS if (at := table.find(name)) is not None]
    if not rows:  # the rows that describe experiments are too many to see past
        return next(iter(named), None)
    likeness = {
        at: gene_likeness([row[at] for row in rows if at < len(row)]) for at in (layout.ids, *named)
    }
    return max(likeness, key=likeness.__getitem__)


def _targets(table: Table, layout: Layout) -> dict[str, str]:
    """What the rows above a GCT's scores say that each experiment perturbed."""
    if not (table.gct_shape and layout.header_rows > 1):
        return {}
    above = islice(chain.from_iterable(table.blocks()), layout.header_rows - 1)
    notes = {row.cells[0].lower(): row.cells for row in above}
    cells = next((notes[name] for name in _TARGETS if name in notes), None)
    return {layout.header[at]: cells[at] for at in layout.values if cells and cells[at] != "-666"}
