"""What the commands share: options made from fields, and the display of progress."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, get_args, get_origin

import click
from pydantic.fields import FieldInfo

from genotell.analyses.declaration import OnProgress, flag

server_option = click.option(
    "--server", metavar="URL", required=True, help="Signed in to by $GENOTELL_TOKEN."
)


def option_for(name: str, field: FieldInfo) -> click.Option:
    """Values are converted only as far as their type; the pydantic model judges them."""
    is_list = get_origin(field.annotation) is list
    types = [field.annotation, *get_args(field.annotation)]
    literals = [each for each in types if get_origin(each) is Literal]
    kind = next((each for each in types if each in (int, float, bool)), str)
    has_default = not (is_list or field.is_required())
    return click.Option(
        [f"{flag(name)}/{flag(f'no_{name}')}" if kind is bool else flag(name)],
        type=str if is_list else click.Choice(get_args(literals[0])) if literals else kind,
        multiple=is_list,
        required=field.is_required(),
        default=field.default if has_default else None,
        show_default=has_default,
        callback=(lambda _, __, values: list(values) or None) if is_list else None,
        help=field.description,
    )


@contextmanager
def progress_display() -> Iterator[OnProgress]:
    """A bar on a terminal, and a line for each step anywhere else."""
    if not sys.stderr.isatty():
        shown = set()

        def line(share: float, message: str) -> None:
            if message not in shown:
                shown.add(message)
                click.echo(f"[{share:4.0%}] {message}", err=True)

        yield line
        return

    from rich import console, progress

    text = progress.TextColumn("{task.description}", markup=False)
    columns = progress.BarColumn(), progress.TimeElapsedColumn(), text
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda share, message: bar.update(task, completed=share, description=message)
