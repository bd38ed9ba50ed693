import pandas as pd
import pytest
from benchmarks.agreement import gistic as published
from benchmarks.simulated import LENGTHS
from playwright.sync_api import expect
from tests.support.browser import browser_page, sign_in

import genotell
from genotell.errors import NotFoundError
from genotell.genome.coordinates import cytobands
from genotell.methods.simulation import COPY_NUMBER


@pytest.fixture(scope="module")
def segments(simulated):
    table = simulated.segments.to_pandas()
    return table[table["Sample"] <= "SIM-080"]


@pytest.fixture(scope="module")
def result(segments):
    return genotell.gistic(segments, genome="hg38", confidence=0.99)


def test_the_planted_genes_lie_in_peaks_of_their_kind(result):
    members = result.peaks.assign(gene=result.peaks["genes"].str.split(",")).explode("gene")
    # The others are planted with a reach of about an arm, and so are broad.
    for gene in ("EGFR", "CCND1", "KRAS", "CDKN2A", "MYC"):
        kind = "amplification" if COPY_NUMBER[gene][1] > 0 else "deletion"
        assert (gene, kind) in set(zip(members["gene"], members["alteration"], strict=True))


def test_values_and_calls_follow_the_segments(result, segments):
    covering = segments.query("Chromosome == '7' and Start <= 55_020_000 and End >= 55_210_000")
    expected = covering.set_index("Sample")["Segment_Mean"]
    values = result.gene_values.set_index("gene").loc["EGFR", expected.index]
    calls = result.gene_calls.set_index("gene").loc["EGFR", expected.index]

    assert values.to_numpy() == pytest.approx(expected.to_numpy(), abs=0.04)
    assert (calls[expected > 0.3] > 0).all() and (calls[expected.abs() < 0.03] == 0).all()
    gained = result.genes.set_index("gene").loc["EGFR", "gained"]
    assert gained == pytest.approx((calls > 0).mean(), abs=0.02)


def test_later_runs_take_its_folder_or_its_tables(result, frames, tmp_path):
    result.save(tmp_path)
    screens = [
        genotell.screen(frames["expression"], copy_number=given, genes=["EGFR"]).events
        for given in (tmp_path, tmp_path / "gene_values.tsv")
    ]

    pd.testing.assert_frame_equal(*screens)
    assert screens[0].query("alteration == 'amplification'")["auroc"].item() > 0.75
    assert published.read(tmp_path / "peaks.tsv").members.equals(result.peak_set.members)


def test_another_build_takes_its_own_genes_and_bands(result, segments):
    bands = cytobands("hg38").to_pandas().astype({"chrom": str}).assign(start=0)
    genes = pd.DataFrame(
        {
            "gene": ["ERBB1", "MyGene", "MyGene"],
            "chrom": "chr7",
            "start": [55_019_017, 100, 1000],
            "end": [55_211_628, 200, 9000],
        }
    )

    other = genotell.gistic(segments, genes=genes, cytobands=bands, confidence=0.99)

    gains = "alteration == 'amplification'"
    places = ["chrom", "start", "end", "q_value"]
    assert (
        other.peaks.query(gains)[places].values.tolist()
        == result.peaks.query(gains)[places].values.tolist()
    )
    assert other.genes[["gene", "symbol", "start"]].values.tolist() == [
        ["MyGene", "MYGENE", 1000],
        ["ERBB1", "EGFR", 55_019_017],
    ]
    assert "ERBB1" in other.peaks["drivers"].to_list()


def test_a_germline_region_makes_no_peak_and_figures_cope_with_none():
    rows = [
        (f"T{n}", chrom, start, end, value)
        for n in range(12)
        for chrom, start, end, value in [
            ("7", 1, 50_000_000, 0.01),
            ("7", 50_000_001, 50_400_000, -1.2),
            ("7", 50_400_001, LENGTHS["7"], 0.01),
        ]
    ]
    segments = pd.DataFrame(rows, columns=["ID", "chrom", "loc.start", "loc.end", "seg.mean"])
    region = pd.DataFrame({"name": ["CNV1"], "chrom": "7", "start": 49_990_000, "end": 50_410_000})
    options = {"genome": "hg38", "gaps": "unknown"}

    masked = genotell.gistic(segments, germline=region, **options)

    assert len(genotell.gistic(segments, **options).peaks) == 1
    assert masked.peaks.empty
    assert "no significant peak" in masked.figure("locus").layout.annotations[0].text
    assert all(masked.figure(name).data for name in ("genome", "arms", "profiles"))
    assert masked.figure("locus", gene="ikzf1").data
    with pytest.raises(NotFoundError, match="no gene 'MYC'"):
        masked.figure("locus", gene="MYC")


def test_samples_can_be_listed_and_share_a_patient(segments):
    listed = pd.DataFrame({"sample": [f"sim.{n:03}" for n in (*range(1, 21), 999)]})
    patients = pd.DataFrame({"sample": ["SIM-001", "SIM-002"], "patient": "A"})

    result = genotell.gistic(segments, listed, patients, genome="hg38")

    assert result.summary["n_patients"] == 19
    assert result.samples.query("status != 'used'")["sample"].to_list() == ["SIM-002"]
    assert "no segments, such as sim.999" in result.notices[0]


def test_gene_values_are_refused(result):
    with pytest.raises(genotell.InputError, match="needs segments"):
        genotell.gistic(result.copy_number)


def test_the_glioma_example_of_gistic_2(shared):
    """Its results are from GISTIC 2.0.23, with deletions scored by gene, which ours are not."""
    result = genotell.gistic(**published.arguments("glioma"))

    theirs = published.published_peaks("glioma", result.peaks)
    gains, losses = (group for _, group in theirs.groupby("alteration"))
    assert gains["found"].sum() == 13
    assert losses.nsmallest(10, "q_value")["found"].all()
    assert losses["found"][:10].all()  # the file's order is by residual q-value
    assert len(gains.merge(result.peaks, on=["alteration", "chrom", "start", "end"])) >= 10
    assert len(result.peaks) <= 2 * len(theirs)
    assert published.median_width(result.peaks) <= 2 * published.median_width(theirs)
    scores = published.glioma_scores(result.scores).query("alteration == 'amplification'")
    # A few samples have two nearly equal deconstructions, which the binning decides between.
    assert (scores["g_score"] - scores["g_score_ours"]).abs().max() < 0.02
    assert scores["q_value_ours"].min() == pytest.approx(scores["q_value"].min(), rel=0.5, abs=0)


@pytest.mark.parametrize(("cohort", "gene"), [("GBM", "PTEN"), ("LUAD", "NKX2-1")])
def test_the_published_peaks_of_tcga(shared, cohort, gene):
    ours = genotell.gistic(**published.arguments(cohort)).peaks

    theirs = published.published_peaks(cohort, ours)
    assert theirs.nsmallest(20, "q_value")["found"].mean() >= 0.8
    assert len(ours) <= 2 * len(theirs)
    assert published.median_width(ours) <= 2 * published.median_width(theirs)
    assert gene in ",".join(ours["genes"][:10]).split(",")


def test_from_the_genome_to_a_peak_and_a_gene_in_the_browser(service, files):
    project = service.project()
    inputs = {"copy_number": service.upload(project, files["copy_number"], genome="hg38")}
    run = service.submit(project, "gistic", inputs, confidence=0.99)

    with browser_page() as page:
        sign_in(page, service)
        page.get_by_role("link", name="Test").wait_for()
        page.goto(f"{service.url}/projects/{project}/runs/{run}")
        genome = page.get_by_role("region", name="Focal alterations along the genome")
        expect(genome.locator(".annotation", has_text="EGFR")).to_be_visible()
        peaks = page.get_by_role("region", name="Peaks", exact=True)
        peaks.get_by_placeholder("Search").fill("CDKN2A")
        peaks.get_by_role("link", name="9p21.3").click()
        expect(page.get_by_role("heading", name="9p21.3 deletion")).to_be_visible()
        page.get_by_role("link", name="CDKN2A", exact=True).click()
        expect(page.get_by_text("Deeply deleted")).to_be_visible()
        expect(page.locator(".textpoint", has_text="CDKN2A").first).to_be_visible()
