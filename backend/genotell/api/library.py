"""A project's models and cohorts."""

from typing import Annotated

from fastapi import APIRouter, Body, Depends, Query
from pydantic import StringConstraints

from genotell.analyses.amaretto.parameters import AmarettoParameters
from genotell.analyses.screen import ScreenParameters
from genotell.api.dependencies import SignedIn
from genotell.api.schemas import Dataset, Run
from genotell.services import cohorts, library
from genotell.wire import Cohort, ModelCard

router = APIRouter(prefix="/projects/{project_id}", tags=["Library"])


_IdAndName = Annotated[
    str, StringConstraints(pattern=rf"^\w+:[^\x00-\x1f]{{1,{cohorts.LONGEST_NAME + 10}}}$")
]
_WHICH = "A cohort to use, as ID:NAME, where ID is its expression's. By default all are used."


def _names(
    cohort: Annotated[list[_IdAndName], Query(default_factory=list, description=_WHICH)],
) -> dict[str, str]:
    return dict(each.split(":", 1) for each in cohort)


Names = Annotated[dict[str, str], Depends(_names)]


@router.get("/models")
def list_models(caller: SignedIn, project_id: str) -> list[ModelCard]:
    return [
        ModelCard(
            dataset=Dataset.of(card.dataset),
            version=card.version,
            validations=list(map(Run.of, card.validations)),
        )
        for card in library.list_cards(caller, project_id)
    ]


@router.get("/cohorts")
def list_cohorts(caller: SignedIn, project_id: str) -> list[Cohort]:
    """Each uploaded expression file, with the DNA files that share most patients with it."""
    return [
        Cohort(
            name=cohort.name,
            inputs={role: Dataset.of(dataset) for role, dataset in cohort.inputs.items()},
            n_patients=cohort.n_patients,
        )
        for cohort in cohorts.find_cohorts(caller, project_id)
    ]


@router.post("/cohorts/screens", status_code=202)
def screen_cohorts(
    caller: SignedIn,
    project_id: str,
    names: Names,
    parameters: Annotated[ScreenParameters | None, Body()] = None,
) -> list[Run]:
    """Queue a screen of each cohort that has mutations or copy number, then a pan-cancer view."""
    given = parameters.model_dump() if parameters else {}
    return list(map(Run.of, cohorts.screen_cohorts(caller, project_id, names, given)))


@router.post("/cohorts/communities", status_code=202)
def link_cohorts(
    caller: SignedIn,
    project_id: str,
    names: Names,
    parameters: Annotated[AmarettoParameters | None, Body()] = None,
) -> list[Run]:
    """Queue AMARETTO on each cohort that has copy number or methylation, then the communities."""
    given = parameters.model_dump() if parameters else {}
    return list(map(Run.of, cohorts.link_cohorts(caller, project_id, names, given)))
