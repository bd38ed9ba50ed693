"""The package as it is built and shipped."""

import json

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from plotly.offline import get_plotlyjs_version
from scripts.generate import GENERATED, ROOT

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

    assert packages["plotly.js"] == get_plotlyjs_version()
