"""Commands for whoever looks after an installation. They need the service's environment."""

import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from genotell.errors import InputError, NotFoundError

if TYPE_CHECKING:
    from genotell.store.database import Store


@contextmanager
def opened_store(*, migrate: bool = True) -> Iterator[Store]:
    """The installation, whose database's failures are then reported without a traceback."""
    from sqlalchemy.exc import ArgumentError, OperationalError

    from genotell.settings import load_settings
    from genotell.store.database import Store

    os.umask(0o077)  # patient data is for this account alone
    try:
        store = Store(load_settings())
        if migrate:
            store.migrate()
        yield store
    except (ArgumentError, OperationalError) as error:
        raise InputError(f"Cannot use the database: {getattr(error, 'orig', error)}") from error


@click.command()
def migrate() -> None:
    """Create the database's tables, or bring them up to date."""
    with opened_store():
        click.echo("The database is up to date.")


@click.group()
def user() -> None:
    """Add the first administrator, or help one who is locked out."""


@user.command()
@click.argument("name")
@click.option("--admin", is_flag=True, help="They can then invite the others, in the browser.")
@click.option("--password-stdin", is_flag=True, help="Read a password, and print no link.")
def add(name: str, admin: bool, password_stdin: bool) -> None:
    """Add a user, and print the link that sets their password."""
    from genotell.services import accounts, people

    with opened_store() as store, store.sessions.begin() as session:
        added, path = people.add_user(session, name, is_admin=admin, by=None)
        if password_stdin:
            accounts.set_password(session, added, sys.stdin.readline().rstrip("\r\n"))
    click.echo(f"{added.name} can sign in." if password_stdin else store.settings.address + path)


@user.command()
@click.argument("name")
def reset(name: str) -> None:
    """Print a link that sets a user's password."""
    from genotell.services import accounts, people

    with opened_store() as store, store.sessions.begin() as session:
        if not (found := accounts.find_user(session, name)):
            raise NotFoundError(f"There is no user {name}.")
        path = people.reset_password(session, found, by=None)
    click.echo(store.settings.address + path)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write the database and all files to a new tar FILE. The service may keep running."""
    from genotell.store.backup import back_up

    if file.exists():
        raise InputError(f"{file} exists.", code="would_overwrite", hint="Choose another name.")
    with opened_store(migrate=False) as store:
        back_up(store, file)
    click.echo(f"{file} has {file.stat().st_size / 2**20:,.0f} MB.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Fill an unused installation from a backup, whichever database and storage each has."""
    from genotell.cli.home import only_service
    from genotell.store.backup import restore

    with opened_store(migrate=False) as store, only_service(store.settings.home):
        restore(store, file)
    click.echo("Restored. Runs that were unfinished start again with the service.")


@click.command(hidden=True)
def worker_alive() -> None:
    """Fail unless a worker of this machine has been heard from lately."""
    from genotell.jobs.workers import live_workers

    with opened_store(migrate=False) as store:
        if not any(each.name.endswith(f"@{socket.gethostname()}") for each in live_workers(store)):
            raise NotFoundError("No worker of this machine is alive.")


COMMANDS = [migrate, user, backup, restore, worker_alive]
