"""Where a file's bytes come from."""

import hashlib
import io
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from genotell.errors import InputError

if TYPE_CHECKING:
    import numpy as np

MANIFEST = "artifact.json"
"""The file that marks a folder or an archive as a saved value."""
MAX_MEMBERS = 20_000


@dataclass(frozen=True)
class Grid:
    """A table of numbers that is in memory already, and so need not be written out and parsed."""

    start: bytes
    """The header and the first rows, as text."""
    names: list[str]
    """The first column."""
    values: np.ndarray
    """The other columns, in C order."""


@dataclass(frozen=True)
class Source:
    """Bytes that can be read more than once, and the name that the user knows them by."""

    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    members: tuple[Source, ...] = ()
    """The files of a folder, which has no bytes of its own."""
    path: Path | None = None
    comments: tuple[str, ...] = ()
    """Comment lines that it is to be read with, though another file had them."""
    grid: Grid | None = None

    @classmethod
    def from_path(cls, path: Path, name: str | None = None) -> Source:
        """A file, or a folder with all the files in it that are not hidden."""
        name = name or path.absolute().name
        if path.is_file():
            return cls(name, lambda: path.open("rb"), path=path)
        if not path.is_dir():
            raise InputError(f"There is no file {path}.", code="no_such_file")
        inside = (file.relative_to(path) for file in path.rglob("*") if file.is_file())
        shown = (file for file in inside if not any(p.startswith(".") for p in file.parts))
        files = sorted(islice(shown, MAX_MEMBERS + 1))
        if not 0 < len(files) <= MAX_MEMBERS:
            raise InputError(f"The folder {path} must hold from 1 to {MAX_MEMBERS:,} files.")
        members = (cls.from_path(path / file, f"{name}/{file.as_posix()}") for file in files)
        return cls(name, io.BytesIO, tuple(members), path)

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> Source:
        return cls(name, lambda: io.BytesIO(data))

    @property
    def file_name(self) -> str:
        """Its name without those of its folders and archive."""
        return self.name.rpartition("/")[2]

    @property
    def start(self) -> Source:
        """What to read for its first lines."""
        return Source.from_bytes(self.grid.start, self.name) if self.grid else self

    def starts_with(self, magic: bytes) -> bool:
        with self.start.open() as file:
            return file.read(len(magic)) == magic

    def sha256(self) -> str:
        """The hash of a file, or of the names and hashes of a folder's files."""
        if self.grid:
            digest = hashlib.sha256(self.grid.start + "\n".join(self.grid.names).encode())
            digest.update(self.grid.values.data)
            return digest.hexdigest()
        if self.members:
            listing = "".join(f"{file.sha256()}  {file.file_name}\n" for file in self.members)
            return hashlib.sha256(listing.encode()).hexdigest()
        with self.open() as file:
            return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]

    def error(self, message: str, *, line: int | None = None, **details: Any) -> InputError:
        """An error that names this file and, if given, a line of it."""
        place = self.name if line is None else f"{self.name}, line {line}"
        return InputError(f"{place}: {message}", **details)
