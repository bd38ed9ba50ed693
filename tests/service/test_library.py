"""A project's cohorts and models, through REST, the command line and the browser."""

import os
import subprocess
import sys

import polars as pl
import pytest
from playwright.sync_api import expect
from tests.support.browser import browser_page, downloaded, sign_in
from tests.support.servers import TOKEN

from genotell.analyses.example import example_files

KINDS = {"expression": "counts.tsv", "mutations": "mutations.maf", "copy_number": "segments.seg"}


def command(service, *arguments):
    return subprocess.check_output(
        [sys.executable, "-m", "genotell", "library", *arguments, "--server", service.url],
        env=os.environ | {"GENOTELL_TOKEN": TOKEN},
        text=True,
    )


@pytest.fixture(scope="module")
def project(service, tmp_path_factory):
    """Two cohorts with their blood and some biopsies, screened by one command, and validated."""
    project, folder = service.project("Command line"), tmp_path_factory.mktemp("cohorts")
    ids = {}
    for name, text in example_files(120, 700).items():
        if name.endswith((*KINDS.values(), "biopsies.tsv", "blood.tsv")):
            (folder / name).write_bytes(text)
            ids[name] = service.upload(project, folder / name, genome="hg38")
            service.settled(f"/datasets/{ids[name]}")
    command(service, "screen-all", "--folds", "3", "--out", folder / "view")
    assert "simulated_second\t" in (folder / "view/cohorts.tsv").read_text()

    model = service.get(f"/projects/{project}/models")[0]["dataset"]["id"]
    (folder / "copy.zip").write_bytes(service.api.get(f"/datasets/{model}/archive").content)
    inputs = {role: ids[f"simulated_second_{file}"] for role, file in KINDS.items()}
    inputs["model"] = service.upload(project, folder / "copy.zip")
    service.settled(f"/runs/{service.submit(project, 'validate', inputs)}")
    return project


def test_each_expression_file_is_paired_with_its_own_dna(service, project):
    cohorts = service.get(f"/projects/{project}/cohorts")

    assert [[each["name"] for each in cohort["inputs"].values()] for cohort in cohorts] == [
        [f"{prefix}_{file}" for file in KINDS.values()]
        for prefix in ("simulated", "simulated_second")
    ]
    assert service.api.post(f"/projects/{service.project()}/cohorts/screens").status_code == 422


def test_one_command_leads_from_files_to_shared_drivers(service, project, tmp_path):
    cohorts = ["--cohort", "simulated=<b>", "--cohort", "simulated_second"]
    command(service, "link-all", *cohorts, "--modules", "15", "--out", tmp_path / "out")

    programs = pl.read_csv(tmp_path / "out/programs.tsv", separator="\t")
    myc = programs.filter(driver="MYC").select("cohort", "direction").unique(maintain_order=True)
    assert myc.rows() == [("<b>", "gain"), ("simulated_second", "gain")]
    refused = service.api.post(f"/projects/{service.project()}/cohorts/communities")
    assert "needs two cohorts" in refused.json()["error"]["message"]


def test_an_imported_copy_is_the_same_model_and_adds_to_its_card(service, project):
    first, second = service.get(f"/projects/{project}/models")

    assert (first["version"], len(first["validations"]), second["validations"]) == (1, 1, [])
    assert "n_patients=60, n_training_patients=0" in command(service, "models")


def test_from_the_library_to_a_validation_and_the_pan_cancer_view(service, project):
    with browser_page() as page:
        sign_in(page, service)
        page.goto(f"{service.url}/projects/{project}/library")
        page.get_by_role("link", name="simulated", exact=True).click()
        assert downloaded(page, page.get_by_role("link", name="Export")).startswith(b"PK")
        page.get_by_role("region", name="External validations").get_by_role("link").click()
        expect(page.get_by_text("None was in the training cohort")).to_be_visible()

        page.get_by_role("link", name="Library").click()
        page.get_by_role("button", name="Screen every cohort").click()
        violins = page.get_by_role("region", name="AUROC in each cohort")
        expect(violins.locator(".violinlayer .trace")).to_have_count(6)
        assert downloaded(page, page.get_by_role("link", name="AUROC workbook")).startswith(b"PK")

    assert [card["version"] for card in service.get(f"/projects/{project}/models")] == [2, 1, 2, 1]
