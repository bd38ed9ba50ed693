import polars as pl
from benchmarks.simulated import planted_screen
from playwright.sync_api import expect
from tests.support.browser import browser_page, sign_in

from genotell.analyses.crispr_screen.example import as_h5ad


def test_from_a_file_of_cells_to_those_that_escaped(service, tmp_path):
    screen, network = planted_screen(500, 300, 1, 1, umis_per_gene=3)
    is_control = pl.col("target") == "non-targeting"
    is_thin = pl.when(is_control).then(is_control.cum_sum() <= 3).otherwise(pl.row_index() < 30)
    lanes = screen.cells.select("cell", lane=is_thin.replace_strict({True: "thin", False: "full"}))
    (tmp_path / "cells.h5ad").write_bytes(as_h5ad(screen))
    lanes.write_csv(tmp_path / "lanes.csv")
    knockout = network["regulator"][0]

    with browser_page() as page:

        def choose(field, option):
            page.get_by_role("combobox", name=field).click()
            page.get_by_role("option", name=option).click()
            page.keyboard.press("Escape")

        sign_in(page, service)
        page.get_by_role("button", name="New project").click()
        page.get_by_label("Name").fill("Knockouts")
        page.get_by_role("button", name="Create").click()
        expect(page.get_by_text("No data yet")).to_be_visible()
        project = page.url.partition("/projects/")[2].partition("/")[0]
        page.locator("input[type=file]").set_input_files(sorted(tmp_path.glob("*.*")))
        expect(page.get_by_text("500 samples")).to_have_count(2)

        page.goto(f"{service.url}/projects/{project}/new/crispr-screen")
        choose("Tables about the cells", "lanes.csv")
        choose("Target column", "target")
        choose("Guide column", "guide")
        choose("Batch column", "lane")
        choose("Control label", "non-targeting")
        thin = page.get_by_role("region", name="Controls per batch").get_by_role("row").last
        expect(thin).to_contain_text("Too few controls")
        expect(thin.get_by_role("cell").nth(2)).to_have_text("3")

        page.get_by_role("button", name="Start the run").click()
        expect(page.get_by_text("thin has 3")).to_be_visible()
        page.get_by_role("link", name=knockout).click()
        expect(page.get_by_text("It leaves a signature.")).to_be_visible()
        cells = page.get_by_role("region", name="Cells", exact=True)
        expect(cells.get_by_role("row").nth(1)).to_contain_text("Escaped")
