"""Runs and their results."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Header, Request, Response

from genotell.analyses.paper.methods import methods_of
from genotell.analyses.paper.report import render_report
from genotell.analyses.publishing import REPORT_FILE
from genotell.analyses.record import Methods
from genotell.analyses.registry import REGISTRY
from genotell.api.dependencies import SignedIn
from genotell.api.listing import Listed
from genotell.api.responses import TablePage, TableQuery, download, download_zip, table_response
from genotell.api.schemas import AnalysisDescription, LogLine, Run, RunRequest
from genotell.services import runs

router = APIRouter(tags=["Runs"])


@router.get("/analyses")
def list_analyses(caller: SignedIn) -> list[AnalysisDescription]:
    """The kinds of run, with their inputs, parameters, tables and figures."""
    return [AnalysisDescription.of(analysis) for analysis in REGISTRY.values()]


@router.get("/projects/{project_id}/runs")
def list_runs(caller: SignedIn, project_id: str, listed: Listed) -> list[Run]:
    return listed([Run.of(row) for row in runs.list_runs(caller, project_id)])


@router.post("/projects/{project_id}/runs", status_code=202)
def submit_run(
    caller: SignedIn,
    project_id: str,
    request: Annotated[RunRequest, Body(discriminator="kind")],
    idempotency_key: Annotated[
        str | None,
        Header(min_length=1, max_length=200, description="Makes a request safe to send again."),
    ] = None,
) -> Run:
    """Queue a run, and poll it until its state is succeeded, failed or cancelled."""
    inputs, parameters = (
        request.inputs.model_dump(exclude_none=True),
        request.parameters.model_dump(),
    )
    return Run.of(
        runs.submit(
            caller, project_id, request.kind, inputs, parameters, request.name, idempotency_key
        )
    )


@router.get("/runs/{run_id}")
def get_run(caller: SignedIn, run_id: str) -> Run:
    return Run.of(runs.get_run(caller, run_id))


@router.delete("/runs/{run_id}", status_code=204)
def delete_run(caller: SignedIn, run_id: str) -> None:
    """Delete a run, with its results and any model that it saved."""
    runs.delete_run(caller, run_id)


@router.post("/runs/{run_id}/cancel")
def cancel_run(caller: SignedIn, run_id: str) -> Run:
    return Run.of(runs.cancel(caller, run_id))


@router.post("/runs/{run_id}/retry")
def retry_run(caller: SignedIn, run_id: str) -> Run:
    """Queue a failed or cancelled run again."""
    return Run.of(runs.retry(caller, run_id))


@router.get("/runs/{run_id}/log")
def get_log(caller: SignedIn, run_id: str) -> list[LogLine]:
    return [LogLine.model_validate(line) for line in runs.read_log(caller, run_id)]


@router.get("/runs/{run_id}/tables/{name}", response_model=TablePage)
def get_table(caller: SignedIn, run_id: str, name: str, query: TableQuery) -> Response:
    file_name = "_".join([name, *(condition.partition(":")[2] for condition in query.where)])
    return table_response(runs.open_result(caller, run_id).table(name), query, file_name)


@router.get("/runs/{run_id}/figures/{name}", response_model=dict[str, Any])
def get_figure(caller: SignedIn, run_id: str, name: str, request: Request) -> Response:
    """A Plotly figure. The query holds fields of the analysis's `view`, such as `gene`."""
    drawn = runs.figure_json(caller, run_id, name, dict(request.query_params))
    return Response(drawn, media_type="application/json")


@router.get("/runs/{run_id}/methods")
def get_methods(caller: SignedIn, run_id: str) -> Methods:
    """The methods of a finished run as prose, with references and the command that repeats it."""
    return methods_of(runs.result_to_report(caller, run_id))


@router.get("/runs/{run_id}/report", response_class=Response)
def download_report(caller: SignedIn, run_id: str) -> Response:
    """A self-contained HTML page."""
    result = runs.result_to_report(caller, run_id)
    page = render_report(result, methods_of(result))
    return download([page.encode()], REPORT_FILE, "text/html")


@router.get("/runs/{run_id}/archive", response_class=Response)
def download_archive(caller: SignedIn, run_id: str) -> Response:
    """A zip of the files that `genotell run` writes."""
    return download_zip(runs.archive(caller, run_id), runs.get_run(caller, run_id).name)


@router.get("/runs/{run_id}/files/{name}", response_class=Response)
def download_file(caller: SignedIn, run_id: str, name: str) -> Response:
    """One of the analysis's further `files`, such as a GMT."""
    return download([runs.open_result(caller, run_id).file(name)], name, "application/octet-stream")
