"""Folders, and zip and tar archives, as lists of files."""

import gzip
import shutil
import tarfile
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from genotell.formats.source import MAX_MEMBERS, Source

MAX_UNPACKED_BYTES = 20 * 2**30
"""The most that one file or archive may hold once decompressed."""


def unpack(source: Source) -> list[Source]:
    """The files in a folder or an archive, or else the file itself."""
    with decompressed(source.start) as file:
        is_tar = file.read(262)[257:] == b"ustar"
    if is_tar:
        return _shown(source, _untar(source))
    entries = entries_of(source)
    if not entries or is_workbook(entries):
        return list(source.members) or [source]
    _check_size(source, len(entries), sum(entry.file_size for entry in entries))
    archive = _Zip(source)
    members = [
        Source(f"{source.name}/{entry.filename}", partial(archive.open, entry))
        for entry in entries
        if not entry.is_dir()
    ]
    return _shown(source, members)


@contextmanager
def decompressed(source: Source) -> Iterator[Any]:
    """The file's bytes, unpacked if it is gzipped."""
    is_gzip = source.starts_with(b"\x1f\x8b")
    try:
        with source.open() as raw:
            yield gzip.GzipFile(fileobj=raw) if is_gzip else raw
    except EOFError, gzip.BadGzipFile, zlib.error, tarfile.TarError:
        raise source.error("the compressed file is damaged or cut short.", code="damaged") from None


def _check_size(source: Source, n_files: int, n_bytes: int) -> None:
    if n_files > MAX_MEMBERS or n_bytes > MAX_UNPACKED_BYTES:
        raise source.error(
            f"an archive may hold {MAX_MEMBERS:,} files and {MAX_UNPACKED_BYTES >> 30} GB.",
            code="too_large",
        )


def _shown(source: Source, members: list[Source]) -> list[Source]:
    if not (shown := [member for member in members if not member.file_name.startswith(".")]):
        raise source.error("the archive is empty.", code="empty_file")
    return sorted(shown, key=lambda member: member.name)


class _Spool:
    """Numbered files, which last as long as something can still open them."""

    def __init__(self) -> None:
        self._folder = Path(tempfile.mkdtemp())
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)

    def open(self, number: int, mode: str = "rb") -> IO[bytes]:
        return (self._folder / str(number)).open(mode)


def _untar(source: Source) -> list[Source]:
    """A tar can only be read from its start, so its files are put aside, under numbers."""
    spool, members, n_bytes = _Spool(), [], 0
    with decompressed(source) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
        for number, entry in enumerate(archive):
            _check_size(source, number + 1, n_bytes := n_bytes + entry.size)
            if entry.isfile() and (packed := archive.extractfile(entry)):
                with spool.open(number, "wb") as file:
                    shutil.copyfileobj(packed, file, 2**20)
                members.append(Source(f"{source.name}/{entry.name}", partial(spool.open, number)))
    return members


def entries_of(source: Source) -> list[zipfile.ZipInfo]:
    """What a zip archive lists; nothing if the file is not one."""
    if not source.starts_with(b"PK\x03\x04"):
        return []
    return _Zip(source).archive.infolist()


def is_workbook(entries: list[zipfile.ZipInfo]) -> bool:
    """Whether an archive is really an Excel file."""
    return any(entry.filename == "xl/workbook.xml" for entry in entries)


def zipped(folder: Source, scratch: Path | None = None) -> IO[bytes]:
    """A folder's files in an archive that goes when closed. The same files give the same bytes."""
    packed = tempfile.TemporaryFile(dir=scratch)  # noqa: SIM115
    with zipfile.ZipFile(packed, "w") as archive:
        for member in folder.members:
            entry = zipfile.ZipInfo(member.name.removeprefix(f"{folder.name}/"))
            if not entry.filename.endswith((".npy", ".gz")):
                entry.compress_type, entry._compresslevel = zipfile.ZIP_DEFLATED, 1  # type: ignore[attr-defined]
            with member.open() as file, archive.open(entry, "w", force_zip64=True) as inside:
                shutil.copyfileobj(file, inside)
    packed.seek(0)
    return packed


class _Zip:
    """An archive that stays open for as long as its members last, so that it is listed once."""

    def __init__(self, source: Source) -> None:
        self._source, opened = source, ExitStack()
        weakref.finalize(self, opened.close)
        with self._reporting_damage():
            file = opened.enter_context(source.open())
            self.archive = opened.enter_context(zipfile.ZipFile(file))

    @contextmanager
    def open(self, entry: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
        with self._reporting_damage(), self.archive.open(entry) as member:
            yield member

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:  # the last for a password
            raise self._source.error(
                "the archive is damaged, cut short or protected by a password.", code="damaged"
            ) from error
