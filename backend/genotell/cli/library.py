"""``genotell library``: the models and cohorts of a project on a server."""

from collections.abc import Iterator, Sequence
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from genotell.analyses.amaretto.parameters import AmarettoParameters
from genotell.analyses.communities import COMMUNITIES
from genotell.analyses.declaration import Analysis, Parameters
from genotell.analyses.pan_cancer import PAN_CANCER
from genotell.analyses.publishing import publishing
from genotell.analyses.screen import ScreenParameters
from genotell.cli.options import option_for, progress_display, server_option
from genotell.errors import InputError, validated

if TYPE_CHECKING:
    from genotell.wire import Cohort

_NEED_MORE_INPUTS = ("model_name", "covariates", "where")

_project = click.option("--project", default="Command line", show_default=True)


@click.group()
def library() -> None:
    """Work with all the models or cohorts of a project on a server."""


@library.command()
@server_option
@_project
def models(server: str, project: str) -> None:
    """Print each model's card, with its validations."""
    from genotell.client import Client

    client = Client.signed_in(server)
    for card in client.models(client.project(project)):
        facts = card.dataset.facts
        click.echo(f"{facts.pop('model')}, version {card.version}")
        click.echo(f"  dataset={card.dataset.id}, {_pairs(facts)}")
        for run in card.validations:
            click.echo(f"  {run.name}: {_pairs(run.record.summary if run.record else {})}")


def _pairs(facts: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value}" for name, value in facts.items())


def _chosen(cohorts: Sequence[Cohort], choices: Sequence[str]) -> Iterator[Cohort]:
    by_name = {cohort.name: cohort for cohort in cohorts}
    for choice in choices:
        name, _, new_name = (choice, "", "") if choice in by_name else choice.rpartition("=")
        if name not in by_name:
            raise InputError(
                f"There is no cohort {name or choice!r}; there are {', '.join(by_name)}."
            )
        yield by_name[name].model_copy(update={"name": new_name or name})


def _for_all_cohorts(name: str, each: type[Parameters], last: Analysis, description: str) -> None:
    """Add a command for the client's method of that name, which downloads the last of its runs."""
    fields = {n: field for n, field in each.model_fields.items() if n not in _NEED_MORE_INPUTS}

    @library.command(name, params=list(starmap(option_for, fields.items())), help=description)
    @server_option
    @_project
    @click.option("--out", type=click.Path(path_type=Path), required=True, help="For its files.")
    @click.option(
        "--cohort",
        multiple=True,
        metavar="NAME[=NEW]",
        help="A cohort to use, and a new name for it. By default all are used.",
    )
    def command(
        server: str, project: str, out: Path, cohort: Sequence[str], **options: Any
    ) -> None:
        from genotell.client import Client

        given = {name: value for name, value in options.items() if value is not None}
        parameters = validated(each, given).model_dump(mode="json")
        client = Client.signed_in(server)
        with progress_display() as progress, publishing(last, out) as folder:
            project_id = client.project(project)
            chosen = list(_chosen(client.cohorts(project_id), cohort)) if cohort else []
            for run in getattr(client, name.replace("-", "_"))(project_id, chosen, **parameters):
                progress(0, run.name)
                client.wait(run, progress)
            client.download(run, folder)
        click.echo(f"Results are in {out}; report.html shows them.", err=True)


_for_all_cohorts(
    "screen-all",
    ScreenParameters,
    PAN_CANCER,
    "Screen every cohort of a project, and download the pan-cancer view.",
)
_for_all_cohorts(
    "link-all",
    AmarettoParameters,
    COMMUNITIES,
    "Run AMARETTO on every cohort of a project, and download their communities.",
)
