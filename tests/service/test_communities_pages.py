import re

from click.testing import CliRunner
from playwright.sync_api import expect
from tests.support.browser import browser_page, downloaded, sign_in
from tests.support.servers import TOKEN

from genotell.analyses.example import example_files
from genotell.cli.library import library


def test_one_action_leads_from_raw_files_to_a_network_to_explore(service, tmp_path):
    project = service.project("Two cohorts")
    for name, text in example_files(100, 700).items():
        if re.search("counts|segments|methylation", name):
            (path := tmp_path / name.replace("simulated_second", "<b>")).write_bytes(text)
            if name == "simulated_second_counts.tsv":
                refused = service.api.post(f"/projects/{project}/cohorts/communities")
                assert "needs two cohorts" in refused.json()["error"]["message"]
            options = {"genome": "hg38"} if "segments" in name else {}
            service.settled(f"/datasets/{service.upload(project, path, **options)}")

    arguments = ["link-all", "--server", service.url, "--project", project, "--modules", "15"]
    done = CliRunner(env={"GENOTELL_TOKEN": TOKEN}).invoke(
        library, [*arguments, "--no-compare", "--out", str(tmp_path / "out")]
    )

    assert done.exit_code == 0, done.output
    cohorts = {
        row.split("\t")[1] for row in (tmp_path / "out/communities.tsv").read_text().splitlines()
    }
    assert cohorts == {"cohort", "simulated", "<b>"}
    driver = (tmp_path / "out/drivers.tsv").read_text().splitlines()[1].split("\t")[1]

    run = service.get(f"/projects/{project}/runs")[0]["id"]
    assert service.get(f"/runs/{run}/tables/programs", search=driver)["total"]

    with browser_page() as page:
        sign_in(page, service)
        page.get_by_role("link", name="Two cohorts").click()
        page.get_by_role("link", name="Library").click()
        expect(page.get_by_role("button", name="Find shared drivers")).to_be_enabled()
        page.get_by_role("link", name="Runs").click()
        page.get_by_role("link", name="Communities of 2 cohorts").click()

        network = page.get_by_role("region", name="Network")
        assert downloaded(page, network.get_by_role("button", name="PNG")).startswith(b"\x89PNG")
        assert b"<graphml" in downloaded(page, network.get_by_role("link", name="For Cytoscape"))
        network.get_by_label("Find a gene").fill(driver.lower())
        expect(network).to_contain_text(re.compile(r"drives [1-9]"))
        network.get_by_text("Cohort", exact=True).click()
        expect(network).to_contain_text("<b>")

        page.get_by_role("link", name=re.compile(r"^1\. ")).click()
        page.get_by_role("link", name=re.compile("^<b>")).first.click()
        expect(page.get_by_role("link", name="Heatmap and fit")).to_be_visible()
        drivers = page.get_by_role("region", name="Drivers")
        drivers.get_by_role("cell").get_by_role("link").first.click()
        expect(page.get_by_text(re.compile(r"Drives \d+ modules? in"))).to_be_visible()
