"""Uploads, and how they were understood."""

from collections.abc import Iterator
from typing import Annotated, Any

from anyio import from_thread
from fastapi import APIRouter, Path, Query, Request, Response
from pydantic import BaseModel, Field

from genotell.api.dependencies import SignedIn
from genotell.api.listing import Listed
from genotell.api.responses import TablePage, TableQuery, TableRequest, download_zip, table_response
from genotell.api.schemas import ONE_LINE, Dataset, Incoming, Run
from genotell.data.datasets import Facts, gene_report
from genotell.data.kinds import OPTIONS_OF, Kind
from genotell.formats.tcga import COHORTS
from genotell.services import datasets, sharing
from genotell.store import models
from genotell.wire import Reading

router = APIRouter(tags=["Datasets"])

_BYTES_AT_ONCE = 2**22
"""Of an upload. Each handing over between the event loop and a thread makes one of them wait."""
_RAW_BODY = {
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
}


class ReadingForm(BaseModel):
    options: dict[str, Any] = Field(description="The JSON Schema of an upload's options.")
    options_of: dict[Kind, list[str]] = Field(description="Which of them apply to each kind.")
    max_upload_bytes: int
    tcga_cohorts: dict[str, str] = Field(description="The cohorts that can be fetched, by code.")


class TcgaRequest(Incoming):
    cohort: str = Field(max_length=20, examples=["LUAD"])


class Publication(Incoming):
    published: bool


class Dependents(BaseModel):
    runs: list[Run]
    n_elsewhere: int = Field(description="Those in projects that you cannot see.")


class MatchInputs(BaseModel):
    """Dataset ids, as for a screen."""

    expression: str
    mutations: str | None = None
    copy_number: str | None = None
    sequenced: str | None = None
    patients: str | None = None


class MatchedSamples(MatchInputs, TableRequest):
    pass


class Match(BaseModel):
    statuses: dict[str, int] = Field(description="Expression samples, counted by status.")
    patients: dict[str, int] = Field(description="Patients in use who have each kind of DNA data.")
    genes: dict[str, Facts] = Field(description="The expression's genes that each kind covers.")


@router.get("/reading")
def get_reading_form(caller: SignedIn) -> ReadingForm:
    """What can be said about an upload, and how large it may be."""
    return ReadingForm(
        options=Reading.model_json_schema(),
        options_of={kind: list(names) for kind, names in OPTIONS_OF.items()},
        max_upload_bytes=caller.store.settings.max_upload_bytes,
        tcga_cohorts=COHORTS,
    )


@router.get("/projects/{project_id}/datasets")
def list_datasets(caller: SignedIn, project_id: str, listed: Listed) -> list[Dataset]:
    return listed([Dataset.of(row) for row in datasets.list_datasets(caller, project_id)])


@router.post("/projects/{project_id}/tcga", status_code=202)
def fetch_tcga(caller: SignedIn, project_id: str, request: TcgaRequest) -> Dataset:
    """Fetch a TCGA cohort in the background. Its parts arrive as datasets with this `study_id`."""
    return Dataset.of(datasets.fetch_tcga(caller, project_id, request.cohort))


def upload_router(max_bytes: int | None) -> APIRouter:
    """The one route that takes large bodies."""
    uploads = APIRouter(tags=router.tags, max_body_size=max_bytes)
    path = "/projects/{project_id}/datasets/{name}"
    uploads.put(path, status_code=202, openapi_extra={"requestBody": _RAW_BODY})(upload_dataset)
    return uploads


def upload_dataset(
    caller: SignedIn,
    project_id: str,
    name: Annotated[str, Path(max_length=255, pattern=ONE_LINE)],
    reading: Annotated[Reading, Query()],
    request: Request,
) -> Dataset:
    """Send a file as the raw body. It is read in the background; a run may name it at once."""
    row = datasets.upload(caller, project_id, name, _body(request), reading.kind, reading.options())
    return Dataset.of(row)


def _body(request: Request) -> Iterator[bytes]:
    """The body as it arrives. None of it is read until the caller is known to be allowed."""
    stream = request.stream()

    async def more() -> bytes:
        pieces, size = [], 0
        while size < _BYTES_AT_ONCE and (piece := await anext(stream, b"")):
            pieces.append(piece)
            size += len(piece)
        return b"".join(pieces)

    return iter(lambda: from_thread.run(more), b"")


@router.get("/datasets/{dataset_id}")
def get_dataset(caller: SignedIn, dataset_id: str) -> Dataset:
    return Dataset.of(caller.get(models.Dataset, dataset_id))


@router.put("/datasets/{dataset_id}/reading", status_code=202)
def read_dataset_again(caller: SignedIn, dataset_id: str, reading: Reading) -> Dataset:
    """Read an upload again with other options, without sending it again."""
    return Dataset.of(datasets.read_again(caller, dataset_id, reading.kind, reading.options()))


@router.delete("/datasets/{dataset_id}", status_code=204)
def delete_dataset(caller: SignedIn, dataset_id: str) -> None:
    datasets.delete_dataset(caller, dataset_id)


@router.get("/datasets/{dataset_id}/dependents")
def list_dependents(caller: SignedIn, dataset_id: str) -> Dependents:
    """The runs that were given it. They keep their results if it is deleted."""
    found = datasets.dependents(caller, [caller.get(models.Dataset, dataset_id)])
    visible = [Run.of(run) for run in found if caller.role_in(run.project_id)]
    return Dependents(runs=visible, n_elsewhere=len(found) - len(visible))


@router.put("/datasets/{dataset_id}/published")
def publish_dataset(caller: SignedIn, dataset_id: str, publication: Publication) -> Dataset:
    """Let the whole lab run with a model or a network, though not read or download it."""
    return Dataset.of(sharing.set_published(caller, dataset_id, publication.published))


@router.get("/published")
def list_published(caller: SignedIn, listed: Listed) -> list[Dataset]:
    """What the lab has published. These ids can be the inputs of runs in any project."""
    private: dict[str, Any] = {
        "notices": [],
        "reading": None,
        "run_id": None,
        "project_id": "",
        "status": "",
    }
    rows = sharing.list_published(caller)
    return listed([Dataset.of(row).model_copy(update=private) for row in rows])


@router.get("/datasets/{dataset_id}/table", response_model=TablePage)
def get_dataset_table(caller: SignedIn, dataset_id: str, query: TableQuery) -> Response:
    """The contents as they were understood. As JSON, a matrix has only its first 12 samples."""
    table = datasets.contents_of(caller, dataset_id).table(12 if query.format == "json" else None)
    return table_response(table.lazy(), query, caller.get(models.Dataset, dataset_id).name)


@router.get("/datasets/{dataset_id}/columns")
def get_clinical_columns(caller: SignedIn, dataset_id: str) -> dict[str, list[str]]:
    """A clinical table's columns, each with its values if it has at most 40."""
    return datasets.clinical_columns(caller, dataset_id)


@router.get("/datasets/{dataset_id}/archive", response_class=Response)
def download_dataset(caller: SignedIn, dataset_id: str) -> Response:
    """A model or any other dataset as one file, which can be uploaded to another project."""
    name = caller.get(models.Dataset, dataset_id).name
    return download_zip(datasets.archive(caller, dataset_id), name)


@router.get("/datasets/{dataset_id}/genes", response_model=TablePage)
def get_gene_report(caller: SignedIn, dataset_id: str, query: TableQuery) -> Response:
    """Each gene id in the file, and what it was taken to be."""
    return table_response(
        gene_report(datasets.contents_of(caller, dataset_id)).lazy(), query, "genes"
    )


@router.get("/match")
def match_datasets(caller: SignedIn, inputs: Annotated[MatchInputs, Query()]) -> Match:
    """How a screen would join these datasets."""
    samples, genes = datasets.match(caller, inputs.model_dump(exclude_none=True))
    used = samples.filter(status="used")
    return Match(
        statuses=dict(samples["status"].value_counts().rows()),
        patients={name: used[name].count() for name in genes},
        genes=genes,
    )


@router.get("/match/samples", response_model=TablePage)
def list_matched_samples(caller: SignedIn, query: Annotated[MatchedSamples, Query()]) -> Response:
    """Each expression sample, its partners in the DNA data, and whether a screen would use it."""
    inputs = query.model_dump(include=set(MatchInputs.model_fields), exclude_none=True)
    return table_response(datasets.match(caller, inputs)[0].lazy(), query, "samples")
