"""Fifty users browsing 200,000 events while screens run.

It needs Postgres and Redis, and sends requests only to the service that it starts on loopback.
"""

import asyncio
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import httpx
import numpy as np
from tests.support.servers import Postgres, Redis, Service, wait_for

from benchmarks.cohorts import files
from genotell.settings import Settings
from genotell.store.database import Store
from genotell.store.files import run_key
from genotell.store.models import Run, new_id

N_USERS = 50
N_EVENTS = 200_000
SECONDS = 60
PAUSE_SECONDS = (1, 5)
"""How long a user looks at a page."""


def upload(service: Service, project: str, cohort: str) -> dict[str, str]:
    arguments = files(cohort)
    genome = {"genome": arguments.pop("genome")}
    return {name: service.upload(project, path, **genome) for name, path in arguments.items()}


def store_screens(service: Service, project: str, run: dict) -> list[str]:
    """Enough copies of a finished screen, each with files of its own."""
    store, ids = (
        Store(Settings(home=service.home, database_url=service.settings["database_url"])),
        [],
    )
    with store.sessions.begin() as session:
        first = session.get(Run, run["id"])
        fields = {c.name: getattr(first, c.name) for c in Run.__table__.columns}
        while len(ids) * run["record"]["summary"]["n_events"] < N_EVENTS:
            ids.append(copy := new_id())
            folder = f"{run_key(project, copy)}/copy"
            store.files.place(folder).mkdir(parents=True)
            for file in store.files.fetch(first.folder).glob("*.*"):
                (store.files.place(folder) / file.name).write_bytes(file.read_bytes())
            session.add(Run(**fields | {"id": copy, "folder": folder}))
    store.engine.dispose()
    return ids


def a_page(
    rng: random.Random, project: str, runs: list[str], events: list[dict]
) -> list[tuple[str, str, dict]]:
    """The requests of one step of a visit: each with its label, path and query."""
    run, event = f"/runs/{rng.choice(runs)}", rng.choice(events)
    view = {"gene": event["gene"], "alteration": event["alteration"]}
    page = {
        "limit": 20,
        "offset": 20 * rng.randrange(50),
        "sort": rng.choice(["-auroc", "-n_altered", "gene"]),
    }
    return rng.choices(
        [
            [("list", f"/projects/{project}/runs", {})],
            [
                ("run", run, {}),
                *(("overview figure", f"{run}/figures/{n}", {}) for n in ("auroc", "genome")),
            ],
            [("table", f"{run}/tables/events", page)],
            [("search", f"{run}/tables/events", {"search": event["gene"][:4], "limit": 20})],
            [
                ("event figure", f"{run}/figures/{name}", view)
                for name in ("roc", "scores", "top_genes")
            ],
        ],
        weights=[1, 1, 4, 2, 2],
    )[0]


async def browse(service: Service, tokens: list[str], *what) -> tuple[dict[str, list[float]], int]:
    times, errors, deadline = defaultdict(list), [], time.monotonic() + SECONDS

    async def user(number: int, client: httpx.AsyncClient) -> None:
        rng, headers = random.Random(number), {"Authorization": f"Bearer {tokens[number]}"}

        async def get(label: str, path: str, query: dict) -> None:
            began = time.perf_counter()
            response = await client.get(path, params=query, headers=headers)
            times[label].append(time.perf_counter() - began)
            errors.append(response.is_error)

        while time.monotonic() < deadline:
            await asyncio.sleep(rng.uniform(*PAUSE_SECONDS))
            await asyncio.gather(*(get(*request) for request in a_page(rng, *what)))

    limits = httpx.Limits(max_connections=None, keepalive_expiry=2)
    async with httpx.AsyncClient(
        base_url=service.api.base_url, timeout=60, limits=limits
    ) as client:
        await asyncio.gather(*(user(number, client) for number in range(N_USERS)))
    return times, sum(errors)


def under_load(work: Path) -> Iterator[dict[str, object]]:
    """The answer times of each kind of request."""
    with (
        Postgres() as postgres,
        Redis() as redis,
        Service(
            work / "home",
            database_url=postgres.url,
            broker_url=redis.url,
            threads=2,
            lease_seconds=15,
        ) as service,
    ):
        project = service.project()
        wait_for(lambda: all(queue["workers"] for queue in service.get("/admin/status")["queues"]))
        inputs = upload(service, project, "LUSC")
        run = service.settled(f"/runs/{service.submit(project, 'screen', inputs)}")

        runs, tokens = store_screens(service, project, run), []
        events = service.get(f"/runs/{run['id']}/tables/events")["rows"]
        for number in range(N_USERS):
            with service.invite(f"user{number}") as client:
                service.api.put(
                    f"/projects/{project}/members/{client.user_id}", json={"role": "viewer"}
                )
                tokens.append(client.post("/me/tokens", json={"name": "load"}).json()["secret"])
        screens = [service.submit(project, "screen", inputs, seed=seed) for seed in range(1, 9)]
        times, n_errors = asyncio.run(browse(service, tokens, project, runs, events))
        assert service.get(f"/runs/{screens[-1]}")["finished_at"] is None, "the screens ended early"
        assert not n_errors, f"{n_errors} requests failed"

    for label, seconds in (times | {"all": np.concatenate(list(times.values()))}).items():
        median, high = (1000 * np.quantile(seconds, [0.5, 0.95])).round()
        yield {"request": label, "n": len(seconds), "median_ms": median, "p95_ms": high}
