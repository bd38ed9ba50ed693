"""Pandas data frames as input. They take the same path as files, and so get the same checks."""

import io
from functools import cache

import numpy as np
import pandas as pd
import polars as pl

from genotell.errors import InputError
from genotell.formats.source import Grid, Source

_START_CELLS = 40_000
_START_ROWS = 12, 200


def frame_source(frame: object, name: str) -> Source:
    """A frame, or some names, as tab-separated text. An index that only counts is dropped."""
    if isinstance(frame, list | tuple | set | pd.Index):
        return Source.from_bytes("\n".join(sorted(map(str, frame))).encode(), name)
    if isinstance(frame, pd.Series):
        frame = frame.to_frame(frame.name or "sample_1")
    if not isinstance(frame, pd.DataFrame):
        raise InputError(
            f"{name} must be a path or a pandas DataFrame, not {type(frame).__name__}."
        )
    text = cache(lambda: _as_text(frame))
    return Source(name, lambda: io.BytesIO(text()), grid=_as_grid(frame))


def _as_grid(frame: pd.DataFrame) -> Grid | None:
    """None unless it is nothing but numbers, in rows with plain names."""
    are_numbers = all(isinstance(t, np.dtype) and t.kind in "iuf" for t in set(frame.dtypes))
    if not (frame.size and are_numbers and frame.index.inferred_type == "string"):
        return None
    if frame.index.hasnans or frame.index.str.contains(r"[\x00-\x1f]").any():
        return None
    first = frame.iloc[: np.clip(_START_CELLS // frame.shape[1], *_START_ROWS)]
    start = first.set_axis(list(map(_name, frame.columns)), axis=1).to_csv(
        sep="\t", index_label=_name(frame.index.name or "id"), float_format="%.12g"
    )
    names = frame.index.str.strip().tolist()
    return Grid(start.encode(), names, np.ascontiguousarray(frame.to_numpy()))


def _as_text(frame: pd.DataFrame) -> bytes:
    columns = [column for _, column in frame.items()]
    index = frame.index
    has_names = any(not pd.api.types.is_numeric_dtype(column) for column in columns[:2])
    if any(index.names) or not (has_names and pd.api.types.is_integer_dtype(index)):
        levels = map(index.get_level_values, range(index.nlevels))
        columns[:0] = [pd.Series(level, name=level.name or "id") for level in levels]
    text = io.BytesIO()
    header = {str(position): [_name(column.name)] for position, column in enumerate(columns)}
    body = {str(position): _cells(column) for position, column in enumerate(columns)}
    for part in (header, body):
        pl.DataFrame(part).write_csv(text, separator="\t", include_header=False, null_value="")
    return text.getvalue()


def _name(label: object) -> str:
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)


def _cells(column: pd.Series) -> pl.Series:
    if isinstance(column.dtype, pd.SparseDtype):
        column = pd.Series(column.to_numpy())
    if not pd.api.types.is_numeric_dtype(column):
        return pl.from_pandas(column.astype("string"))
    cells = pl.from_pandas(column)
    # One gap turns a column of ids into floats, and 7157.0 is not an Entrez id.
    is_whole = cells.dtype.is_float() and ((cells == cells.round()) & (cells.abs() < 2**53)).all()
    return cells.cast(pl.Int64) if is_whole else cells
