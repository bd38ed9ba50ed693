"""An installation as one tar file, which restores to either database and either storage.

It holds ``backup.json`` with the schema's revision, each table as JSON lines, and the files.
"""

import io
import json
import tarfile
import tempfile
from datetime import datetime
from pathlib import Path
from typing import Any

from alembic.migration import MigrationContext
from sqlalchemy import JSON, Connection, DateTime, Integer, MetaData, Table, delete, inspect, select
from sqlalchemy.exc import SQLAlchemyError

from genotell.errors import InputError
from genotell.states import ACTIVE
from genotell.store.database import Store
from genotell.store.files import PROJECTS, upload_key
from genotell.store.models import IMPORT, Run, Shard, in_utc

_MANIFEST = "backup.json"
_PASSING = ("alembic_version", "shards", "workers", "attempts")
"""Tables about the moment, which a restored installation makes for itself."""


def back_up(store: Store, path: Path) -> None:
    """Write a consistent backup, while the service runs or not. Unfinished work is left out."""
    partial = path.with_name(f".{path.name}.partial")
    partial.touch(mode=0o600)
    try:
        with tarfile.open(partial, "w") as archive:
            rows = _snapshot(store, archive)
            for run in rows["runs"]:
                upload = upload_key(run["project_id"], run["id"])
                if run["kind"] == IMPORT and store.files.exists(upload):
                    archive.add(store.files.fetch(upload), upload)
                if run["folder"]:
                    archive.add(store.files.fetch(run["folder"]), run["folder"])
        partial.replace(path)
    except FileNotFoundError as error:
        raise InputError(
            f"{error.filename} is missing, perhaps deleted during the backup.", hint="Try again."
        ) from error
    finally:
        partial.unlink(missing_ok=True)


def _snapshot(store: Store, archive: tarfile.TarFile) -> dict[str, list[dict[str, Any]]]:
    with store.engine.connect() as connection:
        if store.engine.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN")  # its driver begins only for a write
        else:
            connection.execution_options(isolation_level="REPEATABLE READ")
        if not (revision := MigrationContext.configure(connection).get_current_revision()):
            raise InputError(f"There is no installation in {store.settings.home} to back up.")
        rows = {
            table.name: [
                dict(row)
                for row in connection.execute(select(table).order_by(*table.primary_key)).mappings()
            ]
            for table in _tables(connection)
        }
    texts = {_MANIFEST: json.dumps({"revision": revision})} | {
        f"{name}.jsonl": "".join(json.dumps(row, default=_moment) + "\n" for row in table)
        for name, table in rows.items()
    }
    for name, text in texts.items():
        entry = tarfile.TarInfo(name)
        entry.size = len(data := text.encode())
        archive.addfile(entry, io.BytesIO(data))
    return rows


def _moment(time: datetime) -> str:
    return in_utc(time).isoformat()


def _tables(connection: Connection) -> list[Table]:
    """As the database has them, so that a backup of any revision can be read."""
    (metadata := MetaData()).reflect(connection)
    return [table for table in metadata.sorted_tables if table.name not in _PASSING]


def restore(store: Store, path: Path) -> None:
    """Fill an installation that has never been used. Runs that were unfinished start again."""
    if _is_used(store):
        raise InputError(
            "This installation already has users.",
            code="would_overwrite",
            hint="Restore into an empty database and home folder.",
        )
    with tempfile.TemporaryDirectory(dir=store.files.scratch) as scratch:
        folder = Path(scratch)
        try:
            with tarfile.open(path) as archive:
                archive.extractall(folder, filter="data")
            revision = json.loads((folder / _MANIFEST).read_bytes())["revision"]
            with store.engine.begin() as connection:
                (old := MetaData()).reflect(connection)
                old.drop_all(connection)
            store.migrate(revision)
            for kept in folder.glob(f"{PROJECTS}/*/*/*"):
                store.files.remove(key := kept.relative_to(folder).as_posix())
                store.files.keep(key, kept)
            with store.engine.begin() as connection:
                for table in _tables(connection):
                    _fill(connection, table, folder / f"{table.name}.jsonl")
        except (
            tarfile.TarError,
            FileNotFoundError,
            KeyError,
            ValueError,
            SQLAlchemyError,
        ) as error:
            raise InputError(f"{path} is not a whole backup: {error}.", code="damaged") from error
    store.migrate()
    with store.sessions.begin() as session:
        session.execute(delete(Shard))
        for run in session.scalars(
            select(Run).where(Run.state != "succeeded", Run.sources.is_not(None))
        ):
            session.add(
                Shard(run_id=run.id, state="queued" if run.state in ACTIVE else "cancelled")
            )


def _is_used(store: Store) -> bool:
    """Whether the database has users, or tables that are not Genotell's."""
    with store.engine.connect() as connection:
        if "alembic_version" not in (names := inspect(connection).get_table_names()):
            return bool(names)
        return "users" not in names or bool(
            connection.exec_driver_sql("SELECT 1 FROM users").first()
        )


def _fill(connection: Connection, table: Table, path: Path) -> None:
    with path.open(encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    for column in table.columns:
        if isinstance(column.type, JSON):
            column.type.none_as_null = True
        for row in rows:
            if isinstance(column.type, DateTime) and row[column.name]:
                row[column.name] = datetime.fromisoformat(row[column.name])
            elif isinstance(column.type, Integer) and column.primary_key:
                del row[column.name]  # the database numbers them again, in the same order
    if rows:
        connection.execute(table.insert(), rows)
