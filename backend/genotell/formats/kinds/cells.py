"""Single cells: 10x's folders and HDF5 files, and h5ad. Their matrices stay sparse."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.io import mminfo, mmread
from scipy.sparse import csr_array

from genotell.data.cells import Cells, SparseRows
from genotell.data.kinds import ReadOptions
from genotell.formats.archives import decompressed
from genotell.formats.kinds.expression import settle_units
from genotell.formats.matrices.matrix import identify_rows, refuse_mouse
from genotell.formats.source import Source
from genotell.formats.text.table import Table

MAX_ENTRIES = 1_000_000_000
MAX_CELLS = 10_000_000
_GENES, _GUIDES = "Gene Expression", "CRISPR Guide Capture"


@dataclass(frozen=True)
class CellMatrix:
    """A file's cells × features, as it has them."""

    values: csr_array
    barcodes: list[str]
    features: pl.DataFrame
    """Columns id, and where the file has them name, type and target."""
    metadata: pl.DataFrame | None = None
    notices: tuple[str, ...] = ()


def check_size(source: Source, shape: Sequence[int], n_entries: int) -> None:
    """Refuse a matrix before its memory is taken."""
    if max(shape) > MAX_CELLS or n_entries > MAX_ENTRIES:
        raise source.error(
            f"a sparse matrix may have {MAX_CELLS:,} cells and {MAX_ENTRIES:,} values.",
            code="too_large",
        )


def read_mtx(source: Source, files: Sequence[Source]) -> CellMatrix:
    """Read a Matrix Market file, with the lists of features and barcodes beside it."""

    def only(*words: str) -> Source:
        found = [file for file in files if any(word in file.file_name.lower() for word in words)]
        if len(found) != 1:
            raise source.error(
                f"it has {len(found)} files named like {words[0]}, where one is expected.",
                code="wrong_kind",
                hint="Give a folder or a zip with matrix.mtx, features.tsv and barcodes.tsv.",
            )
        return found[0]

    matrix = only(".mtx")
    rows = [row.cells for row in Table(only("features.", "genes.")).rows()]
    barcodes = [row.cells[0] for row in Table(only("barcodes.")).rows()]
    try:
        with decompressed(matrix) as file:
            *shape, n_entries, _, _, _ = mminfo(io.BytesIO(file.read(2**20)))
        check_size(source, shape, n_entries)
        with decompressed(matrix) as file:
            values = csr_array(mmread(file, spmatrix=False).T, dtype=np.float32)
    except (ValueError, OverflowError) as error:
        raise matrix.error(f"the matrix cannot be read: {error}", code="damaged") from error
    if values.shape != (len(barcodes), len(rows)) and values.shape == (len(rows), len(barcodes)):
        values = values.T.tocsr()
    features = dict(zip(("id", "name", "type"), zip(*rows, strict=False), strict=False))
    return CellMatrix(values, barcodes, pl.DataFrame(features))


def as_cells(source: Source, matrix: CellMatrix, options: ReadOptions) -> Cells:
    """Part genes from guides and other features, and give each gene one column."""
    if matrix.values.shape != (len(matrix.barcodes), matrix.features.height):
        raise source.error(
            "the matrix has {:,} cells × {:,} features, ".format(*matrix.values.shape)
            + f"but {len(matrix.barcodes):,} and {matrix.features.height:,} are named.",
            code="wrong_shape",
        )
    if (barcodes := pl.Series(matrix.barcodes)).is_duplicated().any():
        raise source.error(
            f"cell {barcodes.filter(barcodes.is_duplicated())[0]!r} appears more than once.",
            code="duplicate_sample",
            hint="Give the cells of each library a suffix of their own.",
        )
    defaults = {"name": pl.col("id"), "type": pl.lit(_GENES), "target": pl.lit(None, pl.String)}
    features = matrix.features.with_columns(
        **{name: value for name, value in defaults.items() if name not in matrix.features}
    ).with_row_index()
    genes, guides = features.filter(type=_GENES), features.filter(type=_GUIDES)
    if not (genes.height and matrix.values.nnz and np.isfinite(matrix.values.data).all()):
        raise source.error("it holds no genes' values, or some are not finite.", code="empty_file")
    refuse_mouse(source, genes["id"].append(genes["name"]).to_list())

    by_id, by_name = identify_rows(genes["id"].to_list()), identify_rows(genes["name"].to_list())
    is_known = pl.lit(by_id["match"]) != "unmapped"
    ids = by_name.with_columns(
        by_id["id"],
        *(pl.when(is_known).then(by_id[name]).otherwise(name) for name in ("symbol", "match")),
    )
    counts = _gather(matrix.values, genes["index"], ids["symbol"])
    notices = list(matrix.notices)
    if n_other := features.height - genes.height - guides.height:
        notices.append(f"{n_other:,} features that are neither genes nor guides were left out.")
    return Cells(
        samples=matrix.barcodes,
        ids=ids,
        counts=counts,
        units=settle_units(source, counts.values[:, None], options),
        metadata=matrix.metadata,
        guide_counts=_gather(matrix.values, guides["index"], guides["id"]) if len(guides) else None,
        guides=guides.select(guide="id", target="target").unique("guide", maintain_order=True)
        if len(guides)
        else None,
        notices=notices,
    )


def _gather(values: csr_array, columns: pl.Series, names: pl.Series) -> SparseRows:
    """The chosen columns, with those of one name added up."""
    if (distinct := names.unique(maintain_order=True)).len() < values.shape[1]:
        into = names.replace_strict(distinct, range(len(distinct))).to_numpy().astype(np.int32)
        entries = np.ones(len(into), np.float32), (columns.to_numpy().astype(np.int32), into)
        values = values @ csr_array(entries, shape=(values.shape[1], len(distinct)))
    values.sum_duplicates()
    return SparseRows.of(values)
