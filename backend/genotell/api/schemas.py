"""The JSON that the API takes and gives."""

from datetime import datetime
from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal, Self, cast

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, create_model
from sqlalchemy.orm import object_session

from genotell import wire
from genotell.analyses.declaration import Analysis, FigureSpec, FileSpec, Input, TableSpec, Topic
from genotell.analyses.registry import REGISTRY
from genotell.data.kinds import Kind
from genotell.errors import Problem
from genotell.jobs.turns import queue_position
from genotell.states import Role
from genotell.store import models
from genotell.wire import Outgoing

ONE_LINE = r"^[^\x00-\x1f\x7f]*$"
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=ONE_LINE)
]


class Incoming(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Failure(BaseModel):
    """The body of every error."""

    error: Problem


class ProjectFields(Incoming):
    name: Name
    description: str = Field("", max_length=2000, pattern=r"^[^\x00]*$")


class Project(wire.Project):
    @classmethod
    def of(cls, row: models.Project, role: Role | None) -> Self:
        return _from_row(cls, row, {"role": role})


class Dataset(wire.Dataset):
    @classmethod
    def of(cls, row: models.Dataset) -> Self:
        run, is_upload = row.run, row.run.kind == models.IMPORT
        reading = (
            {"kind": run.parameters["kind"], **run.parameters["options"]} if is_upload else None
        )
        derived: dict[str, Any] = {"state": run.state, "problem": run.problem, "reading": reading}
        derived |= {"status": run.status, "study_id": run.parameters.get("study_id")}
        return _from_row(cls, row, derived | {"run_id": None if is_upload else run.id})


class Run(wire.Run):
    @classmethod
    def of(cls, row: models.Run) -> Self:
        session = object_session(row)
        derived = {
            "outputs": {each.output: each.id for each in row.outputs},
            "queue_position": session and queue_position(session, row),
        }
        return _from_row(cls, row, derived)


def _from_row[ModelT: BaseModel](
    schema: type[ModelT], row: object, derived: dict[str, Any]
) -> ModelT:
    stored = {name: getattr(row, name) for name in schema.model_fields if name not in derived}
    return schema.model_validate(stored | derived)


class LogLine(Outgoing):
    time: datetime
    message: str


class InputDescription(Outgoing):
    name: str
    kind: Kind
    kinds: list[Kind] = Field(description="The kinds of dataset that it takes.")
    title: str
    description: str
    required: bool
    repeated: bool
    main: bool


class AnalysisDescription(Outgoing):
    """An analysis's declaration, from which a form and a results page can be made."""

    kind: str
    title: str
    description: str
    topic: Topic
    inputs: list[InputDescription]
    one_of: list[str]
    parameters: dict[str, Any] = Field(description="A JSON Schema.")
    tables: list[TableSpec]
    figures: list[FigureSpec]
    view: dict[str, Any] = Field(description="A JSON Schema of what a figure can be about.")
    files: list[FileSpec]
    outputs: dict[str, Kind]

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        models = {"parameters": analysis.parameters, "view": analysis.view}
        return _from_row(cls, analysis, {k: v.model_json_schema() for k, v in models.items()})


def _field_for(spec: Input) -> Any:
    ids: Any = str | Annotated[list[str], Field(max_length=100)] if spec.repeated else str
    if spec.required:
        return ids, Field(description=spec.description)
    return ids | None, Field(None, description=spec.description)


def _request_for(analysis: Analysis) -> type[BaseModel]:
    title = analysis.kind.title().replace("-", "")
    inputs = {spec.name: _field_for(spec) for spec in analysis.inputs}
    return create_model(
        f"{title}Request",
        __base__=Incoming,
        __doc__=analysis.description,
        kind=cast(Any, Literal)[analysis.kind],
        name=(Name | None, None),
        inputs=create_model(f"{title}Inputs", __base__=Incoming, __doc__="Dataset ids.", **inputs),
        parameters=(analysis.parameters, Field({}, validate_default=True)),
    )


RunRequest: Any = reduce(or_, map(_request_for, REGISTRY.values()))
