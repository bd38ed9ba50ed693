"""Typed values as folders of JSON, ``.npy`` and Parquet files. Nothing is ever pickled.

``artifact.json`` holds the format version, the value's type, and its fields. A field that is an
array or a table is replaced by ``{"$file": name}``.
"""

import dataclasses
import io
import json
import re
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from pydantic import BaseModel, ConfigDict, TypeAdapter

from genotell.errors import InputError
from genotell.formats.source import MANIFEST

FORMAT = 1
FILE_NAME = re.compile(r"[\w.]+\.(npy|parquet)|artifact\.json", re.ASCII)


def save(value: object, folder: Path) -> None:
    """Write a dataclass, whose fields may nest, into a new folder."""
    folder.mkdir(parents=True)

    def encode(item: Any, path: str) -> Any:
        if isinstance(item, np.ndarray):
            np.save(folder / f"{path}.npy", np.ascontiguousarray(item), allow_pickle=False)
            return {"$file": f"{path}.npy"}
        if isinstance(item, pl.DataFrame):
            write_table(item, folder / f"{path}.parquet")
            return {"$file": f"{path}.parquet"}
        if isinstance(item, BaseModel):
            return item.model_dump(mode="json")
        if dataclasses.is_dataclass(item):
            item = {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}
        if isinstance(item, dict):
            return {key: encode(part, f"{path}.{key}".lstrip(".")) for key, part in item.items()}
        if isinstance(item, list):
            if all(isinstance(part, str) for part in item):
                return item
            return [encode(part, f"{path}.{index}") for index, part in enumerate(item)]
        return item

    manifest = {
        "format": FORMAT,
        "type": type(value).__name__,
        "kind": getattr(value, "kind", None),
    }
    manifest["value"] = encode(value, "")
    (folder / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")


def write_table(table: pl.DataFrame, path: Path) -> None:
    """Write Parquet. Left to itself, polars would report a full disk as a damaged file."""
    table.write_parquet(packed := io.BytesIO(), compression="lz4")  # pages read it again and again
    path.write_bytes(packed.getbuffer())


def load[T](folder: Path, *types: type[T], name: str | None = None) -> T:
    """Read a value of one of `types`. Arrays are memory-mapped and read-only."""

    def decode(item: dict[str, Any]) -> Any:
        if item.keys() != {"$file"}:
            return item
        if not FILE_NAME.fullmatch(item["$file"]):
            raise ValueError(f"{item['$file']!r} is not one of its files")
        path = folder / item["$file"]
        if path.suffix == ".parquet":
            return pl.read_parquet(path, glob=False)
        return np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))

    try:
        manifest = json.loads((folder / MANIFEST).read_bytes(), object_hook=decode)
        if manifest["format"] > FORMAT:
            raise ValueError("it was saved by a later release")
        found: type = {known.__name__: known for known in types}[manifest["type"]]
        return _adapter(found).validate_python([manifest["value"]])[0]
    except (
        OSError,
        EOFError,
        ValueError,
        LookupError,
        TypeError,
        pl.exceptions.PolarsError,
    ) as error:
        cause = (
            f"{Path(error.filename).name} is missing"
            if isinstance(error, FileNotFoundError)
            else error
        )
        raise InputError(
            f"{name or folder} cannot be read as saved data: {str(cause)[:200]}.",
            code="bad_artifact",
        ) from error


@cache
def _adapter(cls: type) -> TypeAdapter[Any]:
    # Pydantic takes a configuration for a plain dataclass only when it is inside something else.
    return TypeAdapter(list[cls], config=ConfigDict(arbitrary_types_allowed=True))  # type: ignore[valid-type]
