"""What new users come to do, in Chromium, on the demo as the installed wheel serves it."""

import io
import re

import polars as pl
import pytest
from playwright.sync_api import expect
from tests.support.browser import (
    assert_accessible,
    browser_page,
    choose,
    downloaded,
    loaded,
    press,
    sign_in,
)
from tests.support.servers import TOKEN, wait_for
from tests.support.wheel import wheel_demo

from genotell.analyses.registry import REGISTRY


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The service, with its project's address and the runs that it started with."""
    with wheel_demo(tmp_path_factory.mktemp("wheel")) as service:
        (project,) = service.get("/projects")
        service.path = f"/projects/{project['id']}"
        service.runs = service.get(f"{service.path}/runs")
        assert project["simulated"]
        yield service


@pytest.fixture
def page(demo):
    """Signed in, at the demo's data."""
    with browser_page() as opened:
        sign_in(opened, demo)
        opened.goto(demo.url + demo.path)
        yield opened


@pytest.fixture(scope="module")
def new_biopsy(demo, tmp_path_factory):
    """The demo's biopsy with most mutations, in a file of its own and under a new name."""
    scored = next(run["id"] for run in demo.runs if run["kind"] == "predict")
    sample = demo.get(f"/runs/{scored}/tables/samples", sort="-n_mutations")["rows"][0]["sample"]
    names = {each["name"]: each["id"] for each in demo.get(f"{demo.path}/datasets")}
    table = demo.api.get(f"/datasets/{names['simulated_biopsies.tsv']}/table?format=tsv")
    path = tmp_path_factory.mktemp("biopsy") / "biopsy.csv"
    counts = pl.read_csv(io.BytesIO(table.content), separator="\t")
    counts.select("gene", pl.col(sample).alias("needle-7")).write_csv(path)
    return path


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def test_the_demo_shows_every_analysis(demo, page):
    assert {run["kind"] for run in demo.runs} == set(REGISTRY)
    assert [run["problem"] for run in demo.runs if run["state"] != "succeeded"] == []

    refused = []
    page.on("response", lambda response: response.ok or refused.append(response.url))
    for run in demo.runs:
        page.get_by_role("navigation").get_by_role("link", name="Runs").click()
        page.locator(f"a[href$='{run['id']}']").click()
        expect(page.get_by_role("tab", name="Results")).to_be_visible()
        loaded(page)
        expect(page.locator(".js-plotly-plot, table").first).to_be_visible()
    assert refused == []


def test_screen_a_cohort_and_score_a_biopsy(page, new_biopsy):
    page.get_by_role("link", name="Which alterations show in expression?").click()
    match = region(page, "How the files match")
    expect(match).to_contain_text("simulated_counts.tsv + simulated_mutations.maf")
    page.get_by_role("button", name="Start the run").click()
    expect(page.get_by_role("progressbar", name="Progress")).to_be_visible()

    violins = region(page, "How well expression predicts each event")
    expect(violins.locator(".annotation", has_text="KRAS").first).to_be_visible()
    expect(page.get_by_text("Expression reveals mutations of")).to_contain_text("TP53")
    assert_accessible(page)
    assert downloaded(page, violins.get_by_role("button", name="SVG")).startswith(b"<svg")
    assert downloaded(page, violins.get_by_role("button", name="PNG")).startswith(b"\x89PNG")
    page.get_by_placeholder("Find a gene").fill("lkb1")
    page.keyboard.press("Enter")
    expect(violins.locator(".annotation", has_text="STK11").first).to_be_visible()

    events = region(page, "Events")
    events.get_by_text("Mutations", exact=True).click()
    events.get_by_role("button", name="Altered").click()
    page.reload()
    tsv = downloaded(page, events.get_by_role("link", name="TSV"))
    rows = pl.read_csv(io.BytesIO(tsv), separator="\t")
    assert set(rows["alteration"]) == {"mutation"}
    assert rows["n_altered"].is_sorted(descending=True)
    expect(events.get_by_role("row").nth(1)).to_contain_text(rows["gene"][0])

    violins.locator(".scatterlayer .trace").last.locator(".point").first.click(force=True)
    expect(page).to_have_url(re.compile(r"/events/mutation/\w+"))
    for title in ("ROC curve", "Precision and recall", "Top genes", "Audit", "Reliability"):
        expect(region(page, title).locator(".trace").first).to_be_attached()
    page.get_by_role("slider", name="Threshold").press("Home")
    expect(region(page, "Calling from 0%")).to_contain_text("Sensitivity 100%")
    page.go_back()

    page.get_by_role("link", name="Predict new samples").click()
    page.locator("input[type=file]").set_input_files(new_biopsy)
    page.get_by_role("button", name="Start the run").click()
    expect(region(page, "Likely alterations")).to_contain_text("needle-7")
    assert_accessible(page)
    page.get_by_role("button", name=re.compile(r"\w+ (high|low),")).first.click()
    expect(page.get_by_role("dialog")).to_contain_text("z = ")
    page.keyboard.press("Escape")
    assert b"research use" in downloaded(page, page.get_by_role("link", name="Printable reports"))
    lookup = region(page, "Look up any event")
    lookup.get_by_placeholder("Search").fill("TTN")
    expect(lookup.get_by_role("row").nth(1)).to_contain_text("No call")


def test_find_how_shallow_a_cohort_can_be_sequenced(page):
    page.get_by_role("link", name="How shallow can I sequence?").click()
    page.get_by_role("combobox", name="Genes").press_sequentially("TP53,TTN,")
    page.get_by_role("textbox", name="Repeats").fill("4")
    assert_accessible(page)
    page.get_by_role("button", name="Start the run").click()

    planner = region(page, "Depth planner")
    expect(planner).to_contain_text(
        re.compile(r"reads per sample keep the accuracy for .*TP53 mutation")
    )
    expect(planner).to_contain_text("TTN mutation is not clearly predicted")
    depth = re.search(r"(\d+)([kM]) reads per sample", planner.inner_text())
    choose(page, "Event", "TP53 mutation")
    expect(region(page, "ROC curves by level")).to_contain_text(re.compile(r"30k: [01]\..*TP53"))

    page.get_by_role("tab", name="Methods").click()
    expect(page.get_by_role("button", name="Copy command")).to_be_visible()
    assert_accessible(page)
    page.go_back()

    planner.get_by_role("link", name="Train a model").click()
    reads = depth[1] + {"k": "000", "M": "000000"}[depth[2]]
    expect(page.get_by_role("textbox", name="Thin to")).to_have_value(reads)


def test_invite_a_colleague_who_uses_a_shared_model_by_keyboard(demo, page, new_biopsy):
    press(page, page.get_by_role("link", name="Sharing"))
    press(page, page.get_by_role("textbox", name="Someone new"), "C")
    page.keyboard.type("olleague\n")
    link = page.get_by_text("/welcome#secret=").inner_text()
    expect(page.get_by_label("Role of colleague")).to_have_value("viewer")
    model = page.get_by_role("switch", name="engine on genes").last
    press(page, model, "Space")
    expect(region(page, "Audit log").get_by_role("row").nth(1)).to_contain_text("published")
    assert_accessible(page)

    page.context.clear_cookies()
    page.goto(link)
    expect(page.get_by_role("textbox", name="Password")).to_be_focused()
    page.keyboard.type("a long password\n")
    press(page, page.get_by_role("button", name="Predict new samples"))
    expect(page.get_by_role("menuitem")).to_have_text(["In a new project"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("combobox", name="Model")).to_have_value(re.compile("published"))
    with page.expect_file_chooser() as chooser:
        press(page, page.locator(".mantine-Dropzone-root"))
    chooser.value.set_files(new_biopsy)
    press(page, page.get_by_role("button", name="Start the run", disabled=False))
    expect(region(page, "Likely alterations")).to_contain_text("needle-7")

    # A viewer takes a model that is not published to a project of their own.
    other = next(run for run in demo.runs if run["kind"] == "screen")
    page.goto(f"{demo.url}{demo.path}/new/predict?model={other['outputs']['model']}")
    expect(page.get_by_text("You can only view this project")).to_be_visible()
    press(page, page.get_by_role("link", name="Skip to the content"))
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.get_by_role("menuitem", name="In New samples").press("Enter")
    expect(page.get_by_role("combobox", name="Model")).to_have_value(other["name"])


def test_a_dropped_folder_is_read_and_a_failed_run_corrected(demo, files):
    with browser_page() as page:
        scripts = []
        page.on("request", lambda sent: sent.url.endswith(".js") and scripts.append(sent.url))
        page.goto(f"{demo.url}{demo.path}/runs/0123")
        page.get_by_role("textbox", name="Token").fill(TOKEN)
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("alert")).to_contain_text("There is no such run.")

        page.get_by_role("link", name="Genotell").click()
        page.get_by_role("button", name="New project").click()
        page.get_by_label("Name").fill("Lung <b>cohort</b>")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="Lung <b>cohort</b>")).to_be_visible()
        chooser, folder = page.locator("input[type=file]"), files["expression"].parent
        chooser.evaluate("input => input.webkitdirectory = true")
        chooser.set_input_files(folder)
        page.get_by_role("button", name="hg38").click()
        match = region(page, "How the files match")
        expect(match).to_contain_text("Copy number: 150 patients")
        expect(match).to_contain_text(f"{folder.name}_calls.maf")
        assert_accessible(page)
        assert not re.search("plotly|Canvas|ApiDocs", str(scripts)), "they are large"

        page.get_by_role("link", name="Set up a screen").click()
        page.get_by_role("button", name="Clear Copy number").click()
        page.get_by_role("button", name="Options").click()
        genes = page.get_by_role("combobox", name="Genes", exact=True)
        genes.press_sequentially("KRAS,TP35,")
        page.get_by_role("textbox", name="Folds").fill("3")
        page.get_by_role("button", name="Start the run").click()
        expect(page.get_by_role("alert")).to_contain_text("No gene is called TP35")
        page.get_by_role("link", name="Change the settings").click()
        genes.press("Backspace")
        page.get_by_role("button", name="Start the run").click()
        expect(page.get_by_text("1 event, 3-fold cross-validation")).to_be_visible()


def test_the_report_opens_without_the_service(demo, tmp_path):
    screen = [run for run in demo.runs if run["kind"] == "screen"][-1]
    (tmp_path / "report.html").write_bytes(demo.api.get(f"/runs/{screen['id']}/report").content)

    with browser_page() as page:
        page.context.set_offline(True)
        page.goto((tmp_path / "report.html").as_uri())
        expect(page.locator("#auroc .violinlayer .trace").nth(2)).to_be_attached()


def open_run(demo, page, kind, query=""):
    """Go to the demo's first run of a kind, and return its id."""
    run = [run for run in demo.runs if run["kind"] == kind][-1]
    page.goto(f"{demo.url}{demo.path}/runs/{run['id']}{query}")
    return run["id"]


def row(page, section, text):
    return region(page, section).locator("tr", has_text=text)


def test_find_which_knockouts_leave_a_signature(page):
    page.get_by_role("link", name="Which knockouts leave a signature?").click()
    batches = region(page, "Controls per batch")
    expect(batches.get_by_role("row").nth(2)).to_be_visible()  # columns and control were filled in
    page.get_by_role("button", name="Options").click()
    page.get_by_role("textbox", name="Fewest cells").fill("1000")
    expect(batches.get_by_role("row").last).to_contain_text("Too few controls")
    page.get_by_role("textbox", name="Fewest cells").clear()
    page.get_by_role("button", name="Start the run").click()

    answer = page.get_by_role("group", name="Seen in other genes")
    expect(answer).to_contain_text("STAT1")
    expect(answer).to_be_in_viewport()
    expect(answer).not_to_contain_text(re.compile("PTEN|RB1|CDKN2A|KRAS|EGFR"))
    assert_accessible(page)
    press(page, answer.get_by_role("link").first)
    expect(page.get_by_text("It leaves a signature.")).to_be_visible()
    expect(region(page, "Cells").get_by_role("row").nth(1)).to_contain_text("Escaped")
    page.get_by_role("link", name="All about").click()
    expect(page).to_have_url(re.compile(r"/genes/\w+$"))


def test_find_the_drivers_that_cohorts_share(page):
    page.get_by_label("Name of cohort 2").fill("simulated")
    page.get_by_role("button", name="Find shared drivers").click()
    expect(page.get_by_text("Each cohort needs a name of its own.")).to_be_visible()
    page.get_by_label("Name of cohort 2").fill("<b>Second")
    page.get_by_role("button", name="Find shared drivers").click()

    answer = page.get_by_role("group", name="In all 2 cohorts")
    expect(answer).to_contain_text(re.compile("HNF1B|SOX2|MYC"), timeout=240_000)  # all planted
    expect(answer).to_be_in_viewport()
    network = region(page, "Network")

    def picture():
        return network.locator("canvas").last.evaluate("canvas => canvas.toDataURL()")

    assert downloaded(page, network.get_by_role("button", name="PNG")).startswith(b"\x89PNG")
    assert b"<graphml" in downloaded(page, network.get_by_role("link", name="For Cytoscape"))
    for key in ("+", "ArrowLeft"):
        before = picture()
        network.get_by_role("application").press(key)
        wait_for(lambda before=before: picture() != before)
    network.get_by_text("Cohort", exact=True).click()
    expect(network).to_contain_text("<b>Second")
    assert_accessible(page)

    network.get_by_label("Find a gene").fill("myc")
    press(page, network.get_by_role("combobox", name="Open a marked module"), "Shift")
    page.keyboard.type("<b>Second")
    expect(page.locator("[data-combobox-selected]")).to_contain_text("<b>Second")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Heatmap and fit")).to_be_visible()
    row(page, "Drivers", "MYC").get_by_role("link").click()
    expect(page.get_by_text(re.compile(r"Drives \d+ modules in 2 cohorts"))).to_be_visible()
    expect(row(page, "Modules", "<b>Second").first).to_contain_text("gain")
    page.get_by_role("link", name=re.compile(r"^Community \d")).first.click()
    expect(region(page, "Drivers by cohort")).to_contain_text("gain")


def test_from_a_driver_to_its_module_and_its_methylation(demo, page):
    open_run(demo, page, "amaretto", "?show=Drivers")
    row(page, "Drivers", "hyper").get_by_role("link").first.click()
    row(page, "Modules", "Activates").get_by_role("link").first.click()
    expect(page.get_by_text("Drivers' methylation")).to_be_visible()
    expect(row(page, "Program", "hyper").first).to_be_visible()

    open_run(demo, page, "amaretto", "?show=Candidates")
    page.locator(".barlayer .trace").first.locator(".point path").nth(4).click(force=True)
    expect(region(page, "Genes").get_by_role("row").nth(1)).to_contain_text("the wrong sign")
    page.get_by_role("button", name="Download", exact=True).click()
    assert downloaded(page, page.get_by_role("menuitem", name="GMT")).startswith(b"Module")

    open_run(demo, page, "methylmix")
    row(page, "Genes", "HOXA9").get_by_role("link").click()
    expect(page.get_by_text("Hyper (+0.")).to_be_visible()


def test_from_networks_to_their_targets(demo, page, tmp_path):
    run = open_run(demo, page, "wgcna")
    leaves = demo.get(f"/runs/{run}/tables/tree", where="module:1", sort="x")["rows"]
    n_genes = demo.get(f"/runs/{run}")["record"]["summary"]["n_genes"]
    share = leaves[len(leaves) // 2]["x"] / n_genes
    bands = region(page, "Gene tree and modules").locator(".nsewdrag[data-subplot=xy2]")
    size = bands.bounding_box()
    bands.click(position={"x": share * size["width"], "y": 0.75 * size["height"]})
    expect(page.get_by_role("heading", name="Module 1", exact=True)).to_be_visible()

    open_run(demo, page, "viper")
    region(page, "The most variable activities").locator(".nsewdrag").click()
    parts = page.get_by_role("region", name="Each target's contribution in ")
    expect(parts).to_contain_text("which add up to")

    (tmp_path / "mine.csv").write_text("regulator,target\nMYC,NPM1\nMYC,LDHA\nE2F1,CCNE1\n")
    project = demo.project("Imported network")
    demo.upload(project, tmp_path / "mine.csv")
    page.goto(f"{demo.url}/projects/{project}/library")
    row(page, "Networks", "Imported").get_by_role("link", name="Explore and export").click()
    page.get_by_role("button", name="Start the run").click()
    region(page, "Regulons").get_by_role("link", name="MYC").click()
    expect(region(page, "All its targets")).to_contain_text("2 rows")
    page.get_by_role("link", name="Library").click()
    row(page, "Networks", "Imported").get_by_role("button", name="Download").click()
    assert downloaded(page, page.get_by_role("menuitem", name="GMT")).count(b"\n") == 2
