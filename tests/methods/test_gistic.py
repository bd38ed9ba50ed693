import itertools
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from benchmarks.simulated import LENGTHS, as_segments, simulate_segments
from polars.testing import assert_frame_equal

from genotell.errors import InputError
from genotell.methods.gistic import events as ziggurat
from genotell.methods.gistic.arms import recurrent_arms
from genotell.methods.gistic.profiles import _fuse
from genotell.methods.gistic.run import run_gistic
from genotell.methods.gistic.scores import null_tail
from genotell.methods.gistic.settings import Settings

CHROMS = ("7", "8", "9", "10", "11", "12")
PLANTED = {"EGFR": ("7", 55_100_000, 1, 0.3), "PTEN": ("10", 87_900_000, -1, 0.3)}
GAIN_OF_8Q = ("8", 45_200_001, LENGTHS["8"] + 1, 1, 0.6)


def run(segments, **settings):
    return run_gistic(segments, Settings(**settings), np.random.default_rng(0))


@pytest.fixture(scope="module")
def cohort():
    return simulate_segments(80, np.random.default_rng(1), PLANTED.values(), [GAIN_OF_8Q], CHROMS)


@pytest.fixture(scope="module")
def found(cohort):
    return run(cohort, confidence=0.99)


def plain_events(values, baseline):
    """The paper's words: lower the highest run to its higher neighbour, until all is level."""
    events = [(0, len(values), 0.0, baseline)] if baseline else []
    for sign in (1, -1):
        floor = sign * baseline
        heights = [floor, *np.maximum(sign * values, floor), floor]
        while (top := max(heights)) > floor:
            first = stop = heights.index(top)
            while heights[stop] == top:
                stop += 1
            lower = max(heights[first - 1], heights[stop])
            events.append((first - 1, stop - 1, sign * lower, sign * top))
            heights[first:stop] = [lower] * (stop - first)
    return events


def test_one_sweep_finds_the_events_of_repeated_lowering(rng):
    for _ in range(100):
        values = rng.integers(-4, 5, rng.integers(1, 15)) / 4
        baseline = rng.choice([0, *values])

        rows, levels = ziggurat._deconstruct(
            values, np.array([0, len(values)]), np.array([baseline])
        )

        swept = [
            (*span, *level) for span, level in zip(rows.tolist(), levels.tolist(), strict=True)
        ]
        assert sorted(swept) == sorted(plain_events(values, baseline))


def test_the_cut_and_baselines_are_the_best_of_all(rng):
    log_p = np.log(rng.dirichlet(np.full(2500, 0.3)) ** 0.5)
    sizes = rng.integers(1, 9, 60)
    bounds = np.append(0, np.cumsum(sizes))
    change = rng.normal(0, 0.6, bounds[-1])
    edges = np.append(0, np.cumsum(rng.uniform(0, 0.25, bounds[-1])))

    def score(first, stop, baseline):
        return sum(
            log_p[ziggurat._cell(new - old, edges[first + b] - edges[first + a])]
            for a, b, old, new in plain_events(change[first:stop], baseline)
        )

    def best(first, stop):
        return max(score(first, stop, baseline) for baseline in change[first:stop])

    stretches, baselines = ziggurat._choose_baselines(change, edges[:-1], edges[1:], bounds, log_p)

    assert len(sizes) < len(baselines) < 2 * len(sizes)
    for first, stop in itertools.pairwise(bounds):
        penalty = 3 * np.log(stop - first)
        cuts = (best(first, cut) + best(cut, stop) - penalty for cut in range(first + 1, stop))
        own = np.flatnonzero((stretches >= first) & (stretches < stop))
        chosen = sum(score(*stretches[i : i + 2], baselines[i]) for i in own)
        assert chosen - penalty * (len(own) - 1) == pytest.approx(max([best(first, stop), *cuts]))


def test_small_segments_join_the_closest_neighbour_first():
    value = np.array([0.0, 0.8, 1.0, 3.0, 2.0, 5.0])
    weight = np.array([50.0, 2, 18, 3, 3, 1])

    _fuse(value, weight, np.array([0, 5, 6]), 4)

    assert weight.tolist() == [50, 20, 0, 6, 0, 1]
    assert value[weight > 0] == pytest.approx([0, 0.98, 2.5, 5])


def test_the_null_counts_every_choice_of_markers(rng):
    bins = rng.integers(0, 6, (5, 4))
    totals = np.array([sum(choice) for choice in itertools.product(*bins)])

    tail = null_tail(np.repeat(np.arange(5), 4), bins.ravel(), np.full(20, 0.25))

    assert tail[:-1] == pytest.approx([(totals >= t).mean() for t in range(totals.max() + 1)])


def test_the_null_keeps_its_far_tail():
    tail = null_tail(np.repeat(np.arange(50), 2), np.tile([0, 1], 50), np.tile([0.999, 0.001], 50))

    assert tail[50] == pytest.approx(1e-150, rel=1e-9, abs=0)


def test_planted_targets_are_the_strongest_peaks(found):
    strongest = found.peaks.head(2).sort("alteration")

    assert strongest["cytoband"].to_list() == ["7p11.2", "10q23.31"]
    assert all(gene in genes for gene, genes in zip(PLANTED, strongest["genes"], strict=True))
    assert (strongest["end"] - strongest["start"]).max() < 5e6
    # Passengers that interrupt the gain of 8q make some of it look focal, as in GISTIC 2.
    assert found.peaks[2:].filter(pl.col("chrom") != "8")["q_value"].min() > 0.01


def test_a_planted_arm_is_the_only_significant_one(found):
    arms = recurrent_arms(found.arm_levels, found.genes, 0.1).filter(pl.col("q_value") < 0.05)

    assert arms.select("arm", "alteration").rows() == [("8q", "amplification")]
    assert arms["frequency"].item() == pytest.approx(0.6, abs=0.12)


def test_noise_seldom_gives_a_peak():
    cohorts = (simulate_segments(40, np.random.default_rng(n), chroms=CHROMS) for n in range(12))

    n_with_peaks = sum(run(each, q_value=0.05).peaks["alteration"].n_unique() for each in cohorts)

    assert n_with_peaks <= 3  # of 24 tests, each with a chance of 5%


def test_two_targets_in_one_amplicon_are_told_apart():
    planted = [("12", 57_750_000, 1, 0.3), ("12", 68_820_000, 1, 0.3)]
    cohort = simulate_segments(150, np.random.default_rng(2), planted, chroms=CHROMS)

    for arm_peel in (False, True):
        genes = run(cohort, confidence=0.99, arm_peel=arm_peel).peaks["genes"][:2].to_list()
        assert sorted(("CDK4" in g, "MDM2" in g) for g in genes) == [(False, True), (True, False)]


def test_gene_values_are_means_over_markers(found):
    segments = found.profiles.segments
    dense = np.repeat(segments["change"], segments["stop"] - segments["first"]).reshape(80, -1)
    spans = found.genes.select("first", "stop").rows()[::20]

    expected = [dense[:, first:stop].mean(axis=1) for first, stop in spans]

    np.testing.assert_allclose(found.gene_changes[::20], expected, atol=2e-6)


def test_the_order_of_rows_and_a_sample_s_level_change_nothing(cohort, found):
    level = pl.when(sample="T003").then(0.25).otherwise(0).cast(pl.Float32)
    rows = cohort.segments.with_columns(pl.col("value") + level).sample(
        fraction=1, shuffle=True, seed=0
    )

    assert_frame_equal(run(as_segments(rows), confidence=0.99).peaks, found.peaks)


def test_absolute_copies_are_compared_with_the_ploidy(cohort, found):
    ploidy = pl.when(pl.col("sample") < "T040").then(2).otherwise(4)
    rows = cohort.segments.with_columns(value=ploidy * 2 ** pl.col("value"))

    again = run(as_segments(rows, units="absolute"), confidence=0.99)

    assert_frame_equal(again.peaks, found.peaks, rel_tol=1e-3)


def test_normals_and_second_samples_are_left_out(cohort, found):
    def named(ending):
        return cohort.segments.with_columns(sample="TCGA-AA-" + pl.col("sample") + ending)

    flipped = (named(ending).with_columns(-pl.col("value")) for ending in ("-10A", "-02A", "-01B"))

    again = run(as_segments(pl.concat([*flipped, named("-01A")])), confidence=0.99)

    assert_frame_equal(again.peaks, found.peaks)
    assert "80 normal; 160 from a patient who has another" in again.notices[0]


def test_the_file_s_marker_counts_decide_what_is_joined():
    def cohort(n_markers, others=9000):
        rows = [
            (f"T{n}", "7", start, end, value, count)
            for n in range(10)
            for start, end, value, count in [
                (1, 50_000_000, 0, others),
                (50_000_001, 51_000_000, -1, n_markers),
                (51_000_001, LENGTHS["7"], 0, others),
            ]
        ]
        names = ["sample", "chrom", "start", "end", "value", "n_markers"]
        return as_segments(pl.DataFrame(rows, names, orient="row"))

    assert [run(cohort(n)).peaks.height for n in (3, 200, None)] == [0, 1, 1]
    assert run(cohort(1, others=1)).peaks.height == 1


def test_an_unprobed_centromere_does_not_make_an_arm_focal():
    rows = [
        (f"T{n}", chrom, start, end, value)
        for n in range(20)
        for chrom, start, end, value in [
            ("1", 1, 120_000_000, 0),
            ("1", 150_000_000, LENGTHS["1"], 0.4),
            ("2", 1, LENGTHS["2"], 0),
        ]
    ]
    # These span the gap in one segment, as most samples of a real file do.
    rows += [(f"U{n}", chrom, 1, LENGTHS[chrom], 0) for n in range(30) for chrom in "12"]

    found = run(as_segments(rows))

    assert found.peaks.is_empty()
    assert found.arm_levels.filter(pl.col("change") > 0.1)["arm"].to_list() == ["1q"] * 20


def test_a_missing_chromosome_is_unknown_and_a_poor_sample_is_left_out(cohort):
    sample, chrom = pl.col("sample"), pl.col("chrom")
    rows = cohort.segments.remove(
        (sample == "T000") & (chrom == "9") | (sample == "T001") & (chrom > "7")
    )
    shattered = [
        ("T999", c, 1 + n * 10**6, (n + 1) * 10**6, n % 2) for c in CHROMS for n in range(130)
    ]

    found = run(as_segments(pl.concat([rows, as_segments(shattered).segments])), max_segments=500)

    statuses = dict(found.samples.filter(pl.col("status") != "used")["sample", "status"].rows())
    assert statuses == {"T001": "incomplete", "T999": "noisy"}
    assert (np.isnan(found.gene_changes[:, 0]) == (found.genes["chrom"] == "9").to_numpy()).all()
    assert not np.isnan(found.gene_changes[:, 1:]).any()


def test_a_list_of_altered_regions_is_enough_if_gaps_are_neutral(cohort):
    altered = cohort.segments.filter(pl.col("value").abs() > 0.05)

    peaks = run(as_segments(altered, gaps_are_neutral=True)).peaks

    assert {"7p11.2", "10q23.31"} == set(peaks["cytoband"][:2])


def test_segments_that_share_an_end_are_not_an_overlap(cohort, found):
    rows = cohort.segments.with_columns(pl.col("end") + (pl.col("end") < 1e8).cast(pl.Int64))

    assert_frame_equal(
        run(as_segments(pl.concat([rows, rows])), confidence=0.99).peaks, found.peaks
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda c: c.only(["T000"]), "at least 2 tumours"),
        (lambda c: replace(c, units="gistic"), "measured amplitudes"),
        (lambda c: replace(c, genome="other"), "need a gene table and cytobands"),
        (
            lambda c: as_segments(
                c.segments.with_columns(pl.col("sample").replace("T001", "T000"))
            ),
            "'T000' has two values for chromosome 7",
        ),
        (
            lambda c: as_segments([(f"TCGA-AA-000{n}-10A", "1", 1, 9999, 0.0) for n in range(3)]),
            "3 normal",
        ),
        (lambda c: as_segments([(s, "X", 1, 9999, 0.0) for s in "ab"]), "chromosomes 1 to 22"),
        (lambda c: as_segments([(f"T{n}", "1", 1, 9, 0.0) for n in range(12_001)]), "up to 12,000"),
    ],
    ids=["one sample", "calls", "other build", "overlap", "normals", "only X", "too many"],
)
def test_what_cannot_be_analysed_is_refused(cohort, change, message):
    with pytest.raises(InputError, match=message):
        run(change(cohort))
