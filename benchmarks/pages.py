"""How long each main page takes to show, in Chromium."""

import time
from collections.abc import Iterator

from tests.support.browser import browser_page, loaded, sign_in

from benchmarks.interfaces import Rest
from benchmarks.measure import Cost

_IDLE_SECONDS = 0.5
"""How long the network must be quiet for Playwright to call it idle."""
_DRAWN = "new Promise(done => requestIdleCallback(() => done()))"


def main_pages(rest: Rest) -> dict[str, str]:
    """The project's own pages, and the results of each analysis that was run in it."""
    project = f"/projects/{rest.project}"
    pages = {"projects": "/", "data": project, "gene": "/genes/TP53"}
    pages |= {"analyses": f"{project}/new", "form": f"{project}/new/screen"}
    pages |= {name: f"{project}/{name}" for name in ("runs", "library", "sharing")}
    pages["dataset"] = f"{project}/datasets/{next(iter(rest.uploads.values())).id}"
    for run in reversed(rest.client.runs(rest.project)):
        pages[run.kind] = f"{project}/runs/{run.id}"
    if "screen" in pages:
        pages["event"] = f"{pages['screen']}/events/mutation/TP53"
    return pages


def load_pages(rest: Rest) -> Iterator[tuple[str, Cost]]:
    """From the address to the last figure, on a first visit with the scripts in the cache."""
    with browser_page() as page:
        sign_in(page, rest.service)
        for name, address in main_pages(rest).items():
            began = time.perf_counter()
            page.goto(rest.service.url + address, wait_until="networkidle", timeout=300_000)
            loaded(page)
            page.evaluate(_DRAWN)
            yield name, Cost(time.perf_counter() - began - _IDLE_SECONDS)
