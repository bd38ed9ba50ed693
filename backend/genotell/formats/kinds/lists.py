"""Lists of names, gene sets and mapping tables."""

import re
from collections.abc import Sequence

import polars as pl

from genotell.data.gene_lists import GeneList, GeneSets
from genotell.data.kinds import ReadOptions
from genotell.data.merging import IdMap, pair_up
from genotell.formats.matrices.layout import GENE_COLUMNS, feature_likeness, plain_layout
from genotell.formats.matrices.matrix import identify_rows, read_matrix
from genotell.formats.text.numbers import is_missing, is_number, looks_numeric
from genotell.formats.text.records import has_columns, read_records
from genotell.formats.text.table import Table
from genotell.genome.names import gene_likeness, identify

_GENE_HEADERS = (*GENE_COLUMNS, "regulator", "regulators", "tf", "driver", "drivers", "name", "id")
_MAP_COLUMNS = {
    "id": (
        "probe", "probe_id", "probe_set_id", "IlmnID", "transcript", "transcript_id", "tx_name",
        "ensembl_transcript_id", "Transcript stable ID", "mirna", "id", "id_ref", "name",
    ),
    "genes": (*GENE_COLUMNS, "UCSC_RefGene_Name", "Gene stable ID"),
}  # fmt: skip
_KEYED_LIST = re.compile(r"(case_list_ids|gene_list):")


def is_list(table: Table) -> bool:
    """Whether the file is one column of names, or a cBioPortal case list or gene panel."""
    rows = [table.first_row, *table.head]
    is_column = len(table.header) == 1 and not any(" " in row.text.strip() for row in table.head)
    return is_column or any(_KEYED_LIST.match(row.text) for row in rows)


def read_names(table: Table, headers: Sequence[str]) -> list[str]:
    """The distinct names in a list, without its header if that is one of `headers`."""
    rows = list(table.rows())
    if keyed := [row for row in rows if _KEYED_LIST.match(row.text)]:
        return list(dict.fromkeys(keyed[0].text.partition(":")[2].split()))
    body = [row for row in rows if row.line >= table.first_row.line + (table.find(*headers) == 0)]
    names = pl.Series([cell for row in body for cell in row.cells], dtype=pl.String).to_frame()
    if not (
        found := names.filter(~is_missing(pl.first())).to_series().unique(maintain_order=True)
    ).len():
        raise table.source.error("it lists nothing.", code="empty_file")
    return found.to_list()


def read_gene_list(table: Table, options: ReadOptions) -> GeneList:
    """Read genes on lines of their own, typed in a row, or in a table or a matrix."""
    if len(table.header) > 1 and table.head and not is_list(table):
        column, is_wide = table.find(*_GENE_HEADERS), gene_likeness(table.header[1:]) > 0.6
        if column is not None and not (table.gct_shape or is_wide):
            cells = table.columns(gene=column)["gene"].to_list()
        elif any(map(is_number, table.head[-1].cells[-1:] + table.head[0].cells[-1:])):
            return GeneList(ids=identify_rows(read_matrix(table, options).ids))
        else:
            cells = [row.cells[0] for row in table.rows()]
    else:
        cells = read_names(table, _GENE_HEADERS)
    names = dict.fromkeys(name for cell in cells for name in re.findall(r"[^\s,;]+", cell))
    return GeneList(ids=identify([name for name in names if name != "NA"]))


def read_gene_sets(table: Table, options: ReadOptions) -> GeneSets:
    """Read a GMT: on each line a set's name, a description, and its genes."""
    sets: dict[str, list[str]] = {}
    for row in table.rows():
        name, *rest = row.cells
        if not (genes := list(filter(None, rest[1:]))):
            continue  # a title, or a set without genes
        if sets.setdefault(name, genes) != genes:
            raise table.source.error(
                f"an earlier set is called {name!r} too.", line=row.line, code="duplicate_set"
            )
    if not sets:
        raise table.source.error("no line has a name, a description and genes.", code="empty_file")
    listed = pl.DataFrame({"set": list(sets), "id": list(map("\t".join, sets.values()))})
    listed = listed.with_columns(pl.col("id").str.split("\t"))
    ids = identify(listed["id"].explode().unique(maintain_order=True).to_list())
    symbol = pl.element().replace_strict(ids["id"], ids["symbol"])
    symbols = pl.col("id").list.eval(symbol).list.unique(maintain_order=True)
    return GeneSets(ids=ids, members=listed.select("set", symbol=symbols).explode("symbol"))


def is_id_map(table: Table) -> bool:
    """Whether the file pairs other ids with genes, and measures nothing."""
    if len(table.header) < 2 or not table.head:
        return False
    if not has_columns(table, _MAP_COLUMNS):
        return _is_bare_map(table)
    numeric = [n for n, cell in enumerate(table.head[0].cells) if cell and looks_numeric(cell)]
    return not numeric or not set(numeric) & set(plain_layout(table, strict=False).values)


def _is_bare_map(table: Table) -> bool:
    pairs = [row.cells for row in table.head if len(row.cells) == 2]
    if len(table.header) != 2 or any(looks_numeric(gene) and "." in gene for _, gene in pairs):
        return False
    ids, genes = [id_ for id_, _ in pairs], [gene for _, gene in pairs]
    return feature_likeness(ids) > 0.5 > gene_likeness(ids) and gene_likeness(genes) > 0.5


def read_id_map(table: Table, options: ReadOptions) -> IdMap:
    """Read ids and their genes: two columns, or an array's whole annotation."""
    if len(table.header) == 2 and not has_columns(table, _MAP_COLUMNS):
        table.assume_header(["id", "gene"])  # a header of other names then maps nothing
    pairs = pair_up(read_records(table, _MAP_COLUMNS))
    if not pairs.height:
        raise table.source.error("no id has a gene.", code="empty_file")
    return IdMap(pairs=pairs)
