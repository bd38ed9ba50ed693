"""``genotell inspect`` and ``genotell import``."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from genotell.cli.options import option_for, progress_display
from genotell.data.kinds import Kind, ReadOptions
from genotell.errors import GenotellError, InputError, validated
from genotell.formats.tcga import find_cohort
from genotell.threads import default_threads, thread_environment

if TYPE_CHECKING:
    from genotell.client import Client

_READING = [
    click.Option(["--kind"], type=click.Choice(get_args(Kind)), help="By default, detected."),
    *(option_for(name, field) for name, field in ReadOptions.model_fields.items()),
]
_SERVER = "A server, signed in by $GENOTELL_TOKEN. By default, the one of $GENOTELL_HOME."


@click.command(params=[*_READING])
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the contents as they were understood, as TSV. A matrix has genes in rows.",
)
@click.option(
    "--genes-out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write what each gene id was taken to be, as TSV.",
)
def inspect(
    file: Path,
    kind: Kind | None,
    as_json: bool,
    out: Path | None,
    genes_out: Path | None,
    **rest: Any,
) -> None:
    """Show how a file, a folder or an archive is understood."""
    os.environ |= thread_environment(default_threads())
    from genotell.data.datasets import gene_report
    from genotell.formats.inspection import describe, read_to_inspect
    from genotell.formats.paths import source_for
    from genotell.formats.tsv import write_tsv

    if any(
        path and path.exists() and file.exists() and path.samefile(file)
        for path in (out, genes_out)
    ):
        raise InputError(f"{file} would be overwritten.", code="would_overwrite")
    dataset = read_to_inspect(source_for(file, kind), kind, validated(ReadOptions, rest))
    if out:
        write_tsv(dataset.table(), out)
    if genes_out:
        write_tsv(gene_report(dataset), genes_out)
    found = describe(dataset)
    if as_json:
        click.echo(json.dumps(found, indent=2))
        return
    for notice in found.pop("notices"):
        click.echo(f"Note: {notice}", err=True)
    for name, value in found.items():
        click.echo(f"{name}\t{'' if value is None else value}")


@click.group("import")
def import_() -> None:
    """Bring data into a project."""


@import_.command()
@click.argument("cohort")
@click.option("--project", help="By default, one named after the cohort.")
@click.option("--server", metavar="URL", help=_SERVER)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write the files to this folder instead, with no project and no server.",
)
def tcga(cohort: str, project: str | None, server: str | None, out: Path | None) -> None:
    """Fetch a TCGA cohort, such as LUAD, from cBioPortal."""
    code = find_cohort(cohort)
    if out:
        from genotell.formats.inspection import fetch_tcga

        with progress_display() as progress:
            paths = fetch_tcga(code, out, progress)
        click.echo("\n".join(map(str, paths)))
        return

    def send(client: Client, project_id: str) -> list[str]:
        return [client.call("POST", f"/projects/{project_id}/tcga", json={"cohort": code})["id"]]

    _import(server, project or f"TCGA {code}", send)


@import_.command(params=[*_READING])
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--project", required=True, help="It is made if there is none of that name.")
@click.option("--server", metavar="URL", help=_SERVER)
def files(
    paths: list[Path], project: str, server: str | None, kind: Kind | None, **rest: Any
) -> None:
    """Upload files, folders of per-sample files, or a cBioPortal study."""
    from genotell.formats.paths import source_for

    sources, options = [source_for(path, kind) for path in paths], validated(ReadOptions, rest)
    _import(server, project, lambda to, id_: [to.send(id_, s, kind, options).id for s in sources])


def _import(server: str | None, project: str, send: Callable[[Client, str], list[str]]) -> None:
    with _connected(server) as client, progress_display() as progress:
        project_id = client.project(project)
        datasets = client.wait_for_imports(project_id, send(client, project_id), progress)
    for dataset in datasets:
        click.echo("\t".join([dataset.id, dataset.kind or "", dataset.state, dataset.name]))
    if problems := [dataset.problem for dataset in datasets if dataset.problem]:
        raise GenotellError(**problems[0].model_dump())


@contextmanager
def _connected(server: str | None) -> Iterator[Client]:
    from genotell.client import Client

    if server:
        yield Client.signed_in(server)
        return
    from genotell.cli.home import service_at_home

    with service_at_home() as (address, token):
        yield Client(address, token)
