"""Working with a Genotell server from Python."""

import io
import os
import tempfile
import time
import uuid
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import quote

import httpx

from genotell.analyses.declaration import Analysis, OnProgress
from genotell.analyses.record import Methods
from genotell.data.kinds import OPTIONS_OF, Kind, ReadOptions
from genotell.errors import GenotellError, InputError, validated
from genotell.formats.archives import zipped
from genotell.formats.paths import source_for
from genotell.formats.source import Source
from genotell.states import ACTIVE
from genotell.wire import Cohort, Dataset, ModelCard, Project, Run

if TYPE_CHECKING:
    import pandas as pd

_POLL_SECONDS = 0.2
_PATIENCE_SECONDS = 120
_PASSING = ("unreachable", "unavailable")

Given = Dataset | str


def _quietly(share: float, message: str) -> None:
    pass


class Client:
    """A connection to a server's REST API. Its refusals are raised as `GenotellError`."""

    def __init__(self, server: str, token: str) -> None:
        self.server = server.rstrip("/")
        self._headers = {"Authorization": f"Bearer {token}"}
        self._tls = httpx.create_ssl_context()  # which takes longer than a request

    @classmethod
    def signed_in(cls, server: str, token: str | None = None) -> Self:
        """By default with the token in ``$GENOTELL_TOKEN``."""
        if not (token := token or os.environ.get("GENOTELL_TOKEN")):
            raise InputError("A server needs your token in $GENOTELL_TOKEN.")
        return cls(server, token)

    @contextmanager
    def _request(
        self, method: str, path: str, headers: Mapping[str, str] | None = None, **details: Any
    ) -> Iterator[httpx.Response]:
        url, timeout = f"{self.server}/api/v1{path}", httpx.Timeout(600, connect=10)
        details |= {"headers": self._headers | dict(headers or {}), "verify": self._tls}
        try:
            with httpx.stream(method, url, timeout=timeout, **details) as response:
                if not response.is_success:
                    response.read()
                    raise _refusal(response)
                yield response
        except (httpx.TransportError, httpx.InvalidURL) as error:
            raise GenotellError(
                f"Cannot reach {self.server}: {error}.", code="unreachable"
            ) from error

    def call(self, method: str, path: str, **details: Any) -> Any:
        """The JSON that any endpoint answers with, if it has a body."""
        with self._request(method, path, **details) as response:
            return response.json() if response.read() else None

    def _insist(self, method: str, path: str, **details: Any) -> Any:
        """`call` for a request that is safe to repeat, riding out a restart of the server."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            try:
                return self.call(method, path, **details)
            except GenotellError as error:
                if error.problem.code not in _PASSING or time.monotonic() > deadline:
                    raise
            time.sleep(_POLL_SECONDS)

    def projects(self) -> list[Project]:
        """Yours, newest first."""
        return list(map(Project.model_validate, self.call("GET", "/projects")))

    def project(self, name: str) -> str:
        """The id of the project with this name or id, which is made if there is none.

        Of several with one name, it is the oldest of those that you own, so that nobody can draw
        your uploads into a project of theirs by sharing one of the same name.
        """
        found = [project for project in self.projects() if name in (project.name, project.id)]
        if not found:
            return self.call("POST", "/projects", json={"name": name})["id"]
        if chosen := [p for p in found if p.role == "owner" or p.id == name]:
            return chosen[-1].id
        raise InputError(
            f"The project {name} is someone else's.", hint=f"To use it, give its id: {found[0].id}."
        )

    def datasets(self, project_id: str) -> list[Dataset]:
        """A project's uploads and outputs, newest first."""
        listed = self.call("GET", f"/projects/{project_id}/datasets")
        return list(map(Dataset.model_validate, listed))

    def runs(self, project_id: str) -> list[Run]:
        """A project's runs, newest first."""
        return list(map(Run.model_validate, self.call("GET", f"/projects/{project_id}/runs")))

    def models(self, project_id: str) -> list[ModelCard]:
        """A project's models with their validations, by name and then newest first."""
        listed = self.call("GET", f"/projects/{project_id}/models")
        return list(map(ModelCard.model_validate, listed))

    def cohorts(self, project_id: str) -> list[Cohort]:
        """Each uploaded expression file, with the DNA files that share most patients with it."""
        listed = self.call("GET", f"/projects/{project_id}/cohorts")
        return list(map(Cohort.model_validate, listed))

    def screen_all(
        self, project_id: str, cohorts: Sequence[Cohort] = (), **parameters: Any
    ) -> list[Run]:
        """Queue a screen of each cohort, and last a pan-cancer view.

        By default they are all of the project's. Those that are given go by their `name`.
        """
        return self._with_each(f"/projects/{project_id}/cohorts/screens", cohorts, parameters)

    def link_all(
        self, project_id: str, cohorts: Sequence[Cohort] = (), **parameters: Any
    ) -> list[Run]:
        """Queue AMARETTO on each cohort, as in `screen_all`, and last their communities."""
        return self._with_each(f"/projects/{project_id}/cohorts/communities", cohorts, parameters)

    def _with_each(self, path: str, cohorts: Sequence[Cohort], parameters: Any) -> list[Run]:
        chosen = [f"{cohort.inputs['expression'].id}:{cohort.name}" for cohort in cohorts]
        queued = self.call("POST", path, params={"cohort": chosen}, json=parameters)
        return list(map(Run.model_validate, queued))

    def gene(self, name: str) -> Any:
        """What the user's runs have found about a gene."""
        return self.call("GET", f"/genes/{quote(name, safe='')}")

    def upload(
        self,
        project_id: str,
        path: str | os.PathLike[str],
        kind: Kind | None = None,
        **options: Any,
    ) -> Dataset:
        """Send a file or a folder, with any reading options. A run can name it at once."""
        source = source_for(Path(path).expanduser(), kind)
        return self.send(project_id, source, kind, validated(ReadOptions, options))

    def send(
        self, project_id: str, source: Source, kind: Kind | None, options: ReadOptions
    ) -> Dataset:
        """`upload`, for a source. A folder goes as a zip."""
        names = set(OPTIONS_OF[kind]) if kind else None
        reading = options.model_dump(include=names, exclude_none=True)
        with zipped(source) if source.members else source.open() as file:
            most = self.call("GET", "/reading")["max_upload_bytes"]
            if file.seek(0, os.SEEK_END) > most:
                raise source.error(f"the server takes at most {most:,} bytes.", code="too_large")
            file.seek(0)
            address = f"/projects/{project_id}/datasets/{quote(source.name, safe='')}"
            query = reading | ({"kind": kind} if kind else {})
            return Dataset.model_validate(self.call("PUT", address, params=query, content=file))

    def wait_for_imports(
        self, project_id: str, ids: Sequence[str], progress: OnProgress = _quietly
    ) -> list[Dataset]:
        """The datasets once they are read or refused, with those that a study among them held."""
        while True:
            ours = [d for d in reversed(self.datasets(project_id)) if {d.id, d.study_id} & set(ids)]
            if not (active := [dataset for dataset in ours if dataset.state in ACTIVE]):
                return ours
            progress(1 - len(active) / len(ours), active[0].status)
            time.sleep(_POLL_SECONDS)

    def submit(
        self,
        project_id: str,
        kind: str,
        inputs: Mapping[str, Given | Sequence[Given]],
        /,
        **parameters: Any,
    ) -> Run:
        """Queue a run of datasets, or of their ids. It is made once, however often it is sent."""

        def ids(given: Given | Sequence[Given]) -> Any:
            if isinstance(given, Dataset | str):
                return given.id if isinstance(given, Dataset) else given
            return list(map(ids, given))

        body = {
            "kind": kind,
            "inputs": {k: ids(v) for k, v in inputs.items()},
            "parameters": parameters,
        }
        key = {"Idempotency-Key": uuid.uuid4().hex}
        return Run.model_validate(
            self._insist("POST", f"/projects/{project_id}/runs", json=body, headers=key)
        )

    def wait(self, run: Run | str, progress: OnProgress = _quietly) -> Run:
        """The run once it has succeeded. If it fails, its problem is raised."""
        while True:
            run = Run.model_validate(self._insist("GET", f"/runs/{_id_of(run)}"))
            waiting = run.queue_position and f"Number {run.queue_position} in the queue"
            progress(run.progress, waiting or run.status)
            if run.state == "succeeded":
                return run
            if run.problem:
                raise GenotellError(**run.problem.model_dump())
            if run.finished_at:
                raise GenotellError("The run was cancelled.")
            time.sleep(_POLL_SECONDS)

    def table(self, run: Run | str, name: str, **selection: Any) -> "pd.DataFrame":
        """A run's table, or the rows that `where`, `gene`, `search`, `sort` and `limit` choose."""
        import pandas as pd

        address = f"/runs/{_id_of(run)}/tables/{quote(name, safe='')}"
        with self._request("GET", address, params=selection | {"format": "parquet"}) as response:
            return pd.read_parquet(io.BytesIO(response.read()))

    def methods(self, run: Run | str) -> Methods:
        """A run's methods as prose, with their references and the repeating command."""
        return Methods.model_validate(self.call("GET", f"/runs/{_id_of(run)}/methods"))

    def download(self, run: Run | str, folder: str | os.PathLike[str]) -> None:
        """Unpack a run's files into `folder`."""
        with (
            self._request("GET", f"/runs/{_id_of(run)}/archive") as response,
            tempfile.TemporaryFile() as file,
        ):
            file.writelines(response.iter_bytes())
            with zipfile.ZipFile(file) as archive:
                archive.extractall(folder)

    def run(
        self,
        analysis: Analysis,
        arguments: Mapping[str, Any],
        *,
        project: str,
        folder: Path,
        progress: OnProgress,
    ) -> None:
        """Upload the input files, run there, and download the results."""
        slots, options, parameters = analysis.sort_arguments(arguments)
        project_id, inputs = self.project(project), dict[str, Any]()
        for spec, path in slots.values():
            source = source_for(Path(path).expanduser(), spec.kind, one_of_several=spec.repeated)
            progress(0, f"Uploading {source.name}")
            sent = self.send(project_id, source, spec.kind, spec.reading(options))
            inputs[spec.name] = [*inputs.get(spec.name, []), sent] if spec.repeated else sent
        run = self.submit(project_id, analysis.kind, inputs, **parameters.model_dump(mode="json"))
        try:
            self.wait(run, progress)
        except KeyboardInterrupt:
            self.call("POST", f"/runs/{run.id}/cancel")
            raise
        progress(1, "Downloading the results")
        self.download(run, folder)


def _id_of(run: Run | str) -> str:
    return run if isinstance(run, str) else run.id


def _refusal(response: httpx.Response) -> GenotellError:
    try:
        return GenotellError(**response.json()["error"])
    except ValueError, LookupError, TypeError:
        message = f"{response.url} answered {response.status_code} {response.reason_phrase}."
        return GenotellError(
            message, code="unavailable" if response.status_code in (502, 503) else None
        )
