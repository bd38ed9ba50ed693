"""``genotell run``: a subcommand for each analysis, made from its declaration."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import click

from genotell.analyses.declaration import Analysis, flag
from genotell.analyses.publishing import RECORD_FILE, publishing
from genotell.analyses.record import RunRecord
from genotell.cli.options import option_for, progress_display
from genotell.threads import default_threads, thread_environment


def _command(analysis: Analysis) -> click.Command:
    path = click.Path(path_type=Path)
    fields = analysis.read_options | analysis.parameters.model_fields
    options = [
        *(
            click.Option(
                [flag(spec.name)],
                type=path,
                multiple=spec.repeated,
                required=spec.required,
                help=spec.description + (" May be given several times." if spec.repeated else ""),
            )
            for spec in analysis.inputs
        ),
        click.Option(["--out"], type=path, required=True, help="The folder to write results to."),
        *(option_for(name, field) for name, field in fields.items()),
        click.Option(
            ["--threads"], type=click.IntRange(1), help="By default the processors, up to three."
        ),
        click.Option(
            ["--server"], metavar="URL", help="Run on this server, signed in by $GENOTELL_TOKEN."
        ),
        click.Option(
            ["--project"],
            default="Command line",
            show_default=True,
            help="The project on that server.",
        ),
    ]
    return click.Command(
        analysis.kind,
        params=[*options],
        callback=partial(_run, analysis),
        help=analysis.description,
    )


def _run(
    analysis: Analysis,
    out: Path,
    threads: int | None,
    server: str | None,
    project: str,
    **arguments: Any,
) -> None:
    with progress_display() as progress, publishing(analysis, out) as folder:
        if server:
            from genotell.client import Client

            Client.signed_in(server).run(
                analysis, arguments, project=project, folder=folder, progress=progress
            )
        else:
            threads = threads or default_threads()
            os.environ |= thread_environment(threads)
            from genotell.analyses.export import export
            from genotell.analyses.local import run_locally

            result = run_locally(analysis, arguments, threads=threads, progress=progress)
            progress(0.97, "Writing the results")
            export(result, folder)
    record = RunRecord.model_validate_json((out / RECORD_FILE).read_bytes())
    for notice in record.notices:
        click.echo(f"Note: {notice}", err=True)
    for name, value in record.summary.items():
        click.echo(f"{name}\t{value}")
    click.echo(f"Results are in {out}; report.html shows them, with their methods.", err=True)


class _Analyses(click.Group):
    """The declarations are loaded only if they are needed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        from genotell.analyses.registry import REGISTRY

        return list(REGISTRY)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        from genotell.analyses.registry import REGISTRY

        return _command(REGISTRY[cmd_name]) if cmd_name in REGISTRY else None


run = _Analyses("run", help="Run an analysis on files, with or without a server.")
