"""A finished run: its tables, figures and outputs, and how the service stores them."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, wraps
from importlib import import_module
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

import polars as pl

from genotell.analyses.declaration import Analysis
from genotell.analyses.publishing import RECORD_FILE
from genotell.analyses.record import RunRecord
from genotell.data.datasets import Dataset
from genotell.errors import InputError, NotFoundError, validated
from genotell.formats import artifact
from genotell.formats.saved import load_dataset

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True)
class Result:
    """The same object whether the run just ended or was stored long ago."""

    analysis: Analysis
    record: RunRecord
    tables: dict[str, pl.LazyFrame]
    outputs: Mapping[str, Dataset]
    folder: Path | None = None
    """Where it is stored, if it was opened from there."""

    def table(self, name: str) -> pl.LazyFrame:
        """One of the declared tables."""
        if name not in self.tables:
            raise NotFoundError(f"There is no table {name!r}; there are {', '.join(self.tables)}.")
        return self.tables[name]

    def figure(self, name: str, /, **fields: Any) -> Figure:
        """Draw one of the declared figures, about what the `fields` of its view say."""
        specs = {spec.name: spec for spec in self.analysis.figures}
        if name not in specs:
            raise NotFoundError(f"There is no figure {name!r}; there are {', '.join(specs)}.")
        view = validated(self.analysis.view, fields)
        if missing := [field for field in specs[name].needs if getattr(view, field) is None]:
            raise InputError(f"The {name} figure needs {' and '.join(missing)}.")
        return getattr(import_module(f"{self.analysis.package}.figures"), name)(self, view)

    def file(self, name: str) -> bytes:
        """Make one of the declared downloads."""
        if name not in [spec.name for spec in self.analysis.files]:
            raise NotFoundError(f"There is no file {name!r}.")
        return getattr(import_module(f"{self.analysis.package}.files"), name.replace(".", "_"))(
            self
        )

    def store(self, folder: Path) -> None:
        """Write the record, each table as Parquet, and each output, into a new folder."""
        folder.mkdir(parents=True)
        for name, table in self.tables.items():
            artifact.write_table(table.collect(), folder / f"{name}.parquet")
        self.write_record_and_outputs(folder)

    def write_record_and_outputs(self, folder: Path) -> None:
        """Write the files that are the same in a stored result and an exported one."""
        (folder / RECORD_FILE).write_text(self.record.model_dump_json(indent=2), encoding="utf-8")
        for name, dataset in self.outputs.items():
            artifact.save(dataset, folder / name)

    @classmethod
    def open(cls, analysis: Analysis, folder: Path) -> Result:
        """Open what `store` wrote. Tables and outputs are read only as far as they are needed."""
        record = RunRecord.model_validate_json((folder / RECORD_FILE).read_bytes())
        tables = {f.stem: pl.scan_parquet(f, glob=False) for f in sorted(folder.glob("*.parquet"))}
        made = [folder / name for name in analysis.outputs if (folder / name).is_dir()]
        outputs = _StoredOutputs({path.name: path for path in made})
        return cls(analysis, record, tables, outputs, folder)


def read_once[Key: Hashable, Value](
    read: Callable[[Result, Key], Value],
) -> Callable[[Result, Key], Value]:
    """Share a small value among a page's figures, which ask a stored result for it all at once."""

    @lru_cache(maxsize=64)
    def slot(_folder: Path, _key: Key) -> tuple[Lock, list[Value]]:
        return Lock(), []

    @wraps(read)
    def shared(result: Result, key: Key) -> Value:
        if result.folder is None:
            return read(result, key)
        lock, values = slot(result.folder, key)
        with lock:
            if not values:
                values.append(read(result, key))
        return values[0]

    return shared


@dataclass(frozen=True)
class _StoredOutputs(Mapping[str, Dataset]):
    folders: dict[str, Path]

    def __getitem__(self, name: str) -> Dataset:
        return load_dataset(self.folders[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self.folders)

    def __len__(self) -> int:
        return len(self.folders)
