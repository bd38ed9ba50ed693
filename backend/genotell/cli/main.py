"""The commands, and how their errors are shown."""

import sys
from pathlib import Path

import click

from genotell import __version__
from genotell.analyses.declaration import QUEUES, Queue, flag
from genotell.cli.admin import COMMANDS
from genotell.cli.data import import_, inspect
from genotell.cli.genes import gene
from genotell.cli.library import library
from genotell.cli.run import run
from genotell.errors import GenotellError
from genotell.garbage import collect_seldom


@click.group(
    commands=[*COMMANDS, run, inspect, import_, gene, library],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="genotell")
def genotell() -> None:
    """Predict cancer mutations, amplifications and deletions from gene expression."""


@genotell.command()
@click.option("--demo", is_flag=True, help="Add a project with a simulated cohort.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 takes a free one.",
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--workers/--no-workers", default=True, help="Whether to start workers as well.")
def serve(demo: bool, port: int, host: str, workers: bool) -> None:
    """Start the web service. Its state is in $GENOTELL_HOME (by default ~/.genotell)."""
    from genotell.cli.serve import serve

    serve(host, port, demo=demo, workers=workers)


@genotell.command()
@click.argument("queue", type=click.Choice(QUEUES))
@click.option("--until-stdin-closes", is_flag=True, hidden=True)
def worker(queue: Queue, until_stdin_closes: bool) -> None:
    """Start one more worker, with the same environment as the service.

    The quick queue has imports and predictions, and the heavy queue has longer runs.
    """
    from genotell.cli.workers import work

    work(queue, until_stdin_closes=until_stdin_closes)


@genotell.command()
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path))
def example(out: Path) -> None:
    """Write the demo's simulated input files."""
    from genotell.analyses.example import example_files

    out.mkdir(parents=True, exist_ok=True)
    for name, text in example_files().items():
        (out / name).write_bytes(text)
        click.echo(out / name)


def main() -> None:
    """Run a command, and end with a message instead of a traceback if the user can act on it."""
    collect_seldom()
    try:
        genotell(prog_name="genotell")
    except GenotellError as error:
        option = error.problem.option
        is_offered = option and (option != "kind" or "run" not in sys.argv[1:2])
        sys.exit(f"Error: {error}" + (f" Use {flag(option)}." if option and is_offered else ""))
    except OSError as error:
        sys.exit(f"Error: {error}")
    except MemoryError:
        sys.exit("Error: the machine ran out of memory.")
