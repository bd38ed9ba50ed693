"""The package as it is built and shipped."""

import json

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from playwright.sync_api import expect
from plotly.offline import get_plotlyjs_version
from scripts.generate import GENERATED, ROOT
from tests.support.browser import browser_page, sign_in
from tests.support.wheel import wheel_demo

from genotell.settings import Settings
from genotell.store.database import Store
from genotell.store.models import Base


@pytest.mark.parametrize("name", GENERATED)
def test_generated_files_are_current(name):
    assert (ROOT / name).read_text(encoding="utf-8") == GENERATED[name](), "run `make generated`"


def test_migrations_make_the_schema_that_the_models_describe(tmp_path):
    store = Store(Settings(home=tmp_path, database_url=None))
    store.migrate()
    with store.engine.connect() as connection:
        differences = compare_metadata(MigrationContext.configure(connection), Base.metadata)
    store.engine.dispose()

    assert differences == []


def test_the_pages_have_the_plotly_that_python_writes_for():
    packages = json.loads((ROOT / "frontend/package.json").read_text())["dependencies"]

    assert packages["plotly.js-cartesian-dist-min"] == get_plotlyjs_version()


def test_the_wheel_runs_the_demo_outside_the_checkout(tmp_path):
    with wheel_demo(tmp_path) as service:
        (project,) = service.get("/projects")
        ended = service.get(f"/projects/{project['id']}/runs")

        assert project["simulated"]
        assert [run["problem"] for run in ended if run["state"] != "succeeded"] == []
        walk_through(service, project["id"], ended)


def walk_through(service, project, runs):
    """Every run's page draws all its figures, and shows no error."""
    with browser_page() as page:
        refused = []
        page.on("response", lambda response: response.ok or refused.append(response.url))
        sign_in(page, service)
        page.goto(f"{service.url}/projects/{project}/runs")
        for run in runs:
            page.get_by_role("link", name=run["name"], exact=True).click()
            expect(page.get_by_role("tab", name="Results")).to_be_visible()
            expect(page.get_by_role("status", name="Loading")).to_have_count(0)
            expect(page.locator(".js-plotly-plot, table").first).to_be_visible()
            page.get_by_role("navigation").get_by_role("link", name="Runs").click()
    assert refused == []
