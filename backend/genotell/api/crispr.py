"""What the form of a CRISPR screen shows before the run."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field

from genotell.analyses.crispr_screen.parameters import Labelling
from genotell.api.dependencies import SignedIn
from genotell.services.crispr import count_labels

router = APIRouter(tags=["Datasets"])


class LabelsRequest(Labelling):
    """Dataset ids and parameters, as for a CRISPR screen."""

    model_config = ConfigDict(defer_build=False)  # or pydantic warns at the first request

    cells: str
    clinical: list[str] = Field([], max_length=20)


class BatchControls(BaseModel):
    batch: str | None
    n_cells: int
    n_controls: int
    n_control_guides: int


class CellLabels(BaseModel):
    targets: list[tuple[str, int]] = Field(description="Labels and their cells, commonest first.")
    statuses: dict[str, int] = Field(description="Cells by whether their labels can be used.")
    batches: list[BatchControls]


@router.get("/cell-labels")
def get_cell_labels(caller: SignedIn, request: Annotated[LabelsRequest, Query()]) -> CellLabels:
    """The target labels that a CRISPR screen would find, and the controls in each batch."""
    inputs = request.model_dump(include={"cells", "clinical"})
    targets, statuses, batches = count_labels(caller, inputs, request)
    return CellLabels(
        targets=targets.rows(),
        statuses=dict(statuses.rows()),
        batches=[BatchControls(**row) for row in batches.rows(named=True)],
    )
