"""Projects, datasets and runs as the API sends them and the client receives them."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from genotell.analyses.record import RunRecord
from genotell.data.kinds import Kind, ReadOptions
from genotell.errors import Problem
from genotell.states import Role, State


class Outgoing(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Project(Outgoing):
    id: str
    name: str
    description: str
    simulated: bool
    role: Role = Field(description="Yours.")
    created_at: datetime


class Reading(ReadOptions):
    """How to read an upload."""

    kind: Kind | None = Field(None, title="Kind of data", description="What the file holds.")

    def options(self) -> ReadOptions:
        return ReadOptions(**self.model_dump(exclude={"kind"}))


class Dataset(Outgoing):
    id: str
    project_id: str
    name: str
    kind: Kind | None
    state: State
    status: str = Field(description="What its import, or its run, last did.")
    problem: Problem | None
    study_id: str | None = Field(description="The study that it came in, if any.")
    reading: Reading | None = Field(description="The options that an upload was read with.")
    run_id: str | None = Field(description="The run that made it, if it is not an upload.")
    sha256: str
    size: int
    facts: dict[str, str | int | float]
    published: bool
    notices: list[str]
    created_at: datetime


class Run(Outgoing):
    id: str
    project_id: str
    kind: str
    name: str
    state: State
    progress: float = Field(description="From 0 to 1.")
    status: str = Field(description="The last line of its log.")
    queue_position: int | None = Field(description="While it waits for a worker: 1 if it is next.")
    problem: Problem | None
    inputs: dict[str, str | list[str]]
    parameters: dict[str, Any]
    outputs: dict[str, str] = Field(
        description="The ids of the datasets that it makes. A run that names one waits for it."
    )
    record: RunRecord | None = Field(description="Once it has succeeded: what `run.json` holds.")
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


class ModelCard(Outgoing):
    dataset: Dataset = Field(description="Its facts say how it was made.")
    version: int = Field(description="From 1, among the project's models of that name.")
    validations: list[Run] = Field(description="Of any copy of this model, newest first.")


class Cohort(Outgoing):
    name: str
    inputs: dict[str, Dataset]
    n_patients: int
