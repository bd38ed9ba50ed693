"""The layouts that AnnData and Cell Ranger give an HDF5 file."""

from typing import Any

import h5py
import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from genotell.data.kinds import ReadOptions
from genotell.formats.kinds.cells import MAX_ENTRIES, CellMatrix, check_size
from genotell.formats.source import Source

_VALUES_AT_ONCE = 10_000_000
_COUNTS = ("counts", "raw_counts", "raw")


def read_hdf5(source: Source, options: ReadOptions) -> CellMatrix:
    """Read an h5ad, or a Cell Ranger matrix of version 2 or 3."""
    try:
        with source.open() as stream, h5py.File(stream) as file:
            file.visit_links((parts := list[str]()).append)
            for name in parts:
                _check(source, file, name)
            return _anndata(source, file, options) if "obs" in file else _cell_ranger(source, file)
    except (OSError, LookupError, ValueError, TypeError, AttributeError) as error:
        raise source.error(
            f"it is not an h5ad (from AnnData 0.7 on) or a Cell Ranger file: {str(error)[:200]}.",
            code="damaged",
        ) from error


def _check(source: Source, file: h5py.File, name: str) -> None:
    """HDF5 can point at other files, which on a server would be someone else's."""
    item = file[name] if isinstance(file.get(name, getlink=True), h5py.HardLink) else None
    is_array = isinstance(item, h5py.Dataset)
    if item is None or (is_array and (item.external or item.is_virtual)):
        raise source.error(f"its part {name} is a link, which is not followed.", code="damaged")
    if is_array and item.ndim == 1 and item.nbytes > 8 * MAX_ENTRIES:
        raise source.error(f"its part {name} is too large.", code="too_large")


def _cell_ranger(source: Source, file: h5py.File) -> CellMatrix:
    if len(file) != 1:
        raise ValueError(f"it has {len(file)} matrices")
    (group,) = file.values()
    paths = {
        "id": ("features/id", "genes"),
        "name": ("features/name", "gene_names"),
        "type": ("features/feature_type",),
        "target": ("features/target_gene_name",),
    }
    features = {role: _column(group[p]) for role in paths for p in paths[role] if p in group}
    values = _compressed(source, group, group["shape"][:][::-1])
    return CellMatrix(values, _column(group["barcodes"]).to_list(), pl.DataFrame(features))


def _anndata(source: Source, file: h5py.File, options: ReadOptions) -> CellMatrix:
    layers = {"X": "X", "raw": "raw/X"} | {
        name: f"layers/{name}" for name in file.get("layers", ())
    }
    layers = {name: path for name, path in layers.items() if path in file}
    chosen = options.measure or next((name for name in _COUNTS if name in layers), "X")
    if chosen not in layers:
        raise source.error(
            f"it has the layers {', '.join(layers)}.",
            code="measure_needed",
            hint="Say which to read.",
            option="measure",
            choices=list(layers),
        )
    barcodes, metadata = _frame(file["obs"])
    names, described = _frame(file["raw/var" if chosen == "raw" else "var"])
    roles = {"id": "gene_ids", "name": "feature_name", "type": "feature_types"}
    features = {"id": names, "name": names} | {
        r: described[c] for r, c in roles.items() if c in described
    }
    notices = (f"Of the layers {', '.join(layers)}, {chosen} was read.",) if len(layers) > 1 else ()
    return CellMatrix(
        _matrix(source, file[layers[chosen]]),
        barcodes.to_list(),
        pl.DataFrame(features).cast(pl.String).fill_null(""),
        pl.DataFrame(metadata) if metadata else None,
        notices,
    )


def _matrix(source: Source, item: Any) -> csr_array:
    if isinstance(item, h5py.Group):
        shape = item.attrs["shape"]
        if item.attrs["encoding-type"] == "csc_matrix":
            return _compressed(source, item, shape[::-1]).T.tocsr()
        return _compressed(source, item, shape)
    check_size(source, item.shape, item.size)
    step = _VALUES_AT_ONCE // item.shape[1] + 1
    chunks = (item[first : first + step] for first in range(0, len(item), step))
    return vstack([csr_array(chunk, dtype=np.float32) for chunk in chunks], format="csr")


def _compressed(source: Source, group: h5py.Group, shape: np.ndarray) -> csr_array:
    check_size(source, shape.tolist(), group["data"].size)
    parts = (("data", np.float32), ("indices", np.int32), ("indptr", np.int32))
    matrix = csr_array(tuple(group[n].astype(dtype)[:] for n, dtype in parts), shape=tuple(shape))
    matrix.check_format(full_check=True)
    return matrix


def _frame(group: h5py.Group) -> tuple[pl.Series, dict[str, pl.Series]]:
    """An AnnData table's index and columns."""
    columns = {}
    for name in group.attrs["column-order"]:
        item = group[name]
        if (levels := f"__categories/{name}") in group:  # as AnnData 0.7 wrote them
            item = {"categories": group[levels], "codes": item}
        columns[name] = _column(item)
    return _column(group[group.attrs["_index"]]).cast(pl.String), columns


def _column(item: Any) -> pl.Series:
    """Float64 for numbers, and String for the rest."""
    if isinstance(item, h5py.Dataset):
        if h5py.check_string_dtype(item.dtype):
            return pl.Series(item.asstr("utf-8")[:].tolist(), dtype=pl.String)
        values = pl.Series(item[:], nan_to_null=True)
        return values.cast(pl.String if values.dtype == pl.Boolean else pl.Float64)
    if "codes" in item:
        codes = pl.Series(item["codes"][:]).replace(-1, None)
        if ((codes < 0) | (codes >= len(levels := _column(item["categories"])))).any():
            raise ValueError("a category has no name")
        return levels.gather(codes)
    return _column(item["values"]).scatter(np.flatnonzero(item["mask"][:]), None)
