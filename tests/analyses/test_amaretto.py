from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from benchmarks.agreement.amaretto import held_out_r2, lusc_split
from sklearn.metrics import adjusted_rand_score
from tests.support.originals import read_original
from tests.support.planted import DRIVERS, plant

import genotell
from genotell.errors import InputError, NotFoundError
from genotell.methods.simulation import METHYLATION

SMALL = {"modules": 5, "threads": 1}


@pytest.fixture(scope="module")
def planted():
    return plant()


@pytest.fixture(scope="module")
def found(planted):
    return genotell.amaretto(**planted.inputs(), **SMALL, bootstraps=10)


def labels(drivers):
    return {row.gene: (row.evidence, row.direction) for row in drivers.itertuples()}


def module_of(found, planted, driver):
    return found.modules.set_index("gene")["module"][planted.targets.eq(driver).idxmax()]


@pytest.mark.parametrize("protocol", ["rigorous", "published"])
def test_planted_drivers_directions_and_modules_are_recovered(planted, protocol):
    # From the paper's random start, five clusters would seldom be the right five.
    found = genotell.amaretto(
        **planted.inputs(), modules=5 if protocol == "rigorous" else 12, protocol=protocol
    )
    assert labels(found.drivers) == DRIVERS
    assert sorted(found.modules["gene"]) == sorted(planted.expression.index)
    modules = found.modules.set_index("gene")["module"][planted.targets.index]
    assert planted.targets.groupby(modules).nunique().max() == 1
    if protocol == "rigorous":
        assert adjusted_rand_score(planted.targets, modules) == 1
    strongest = found.programs.groupby("module").first()
    for driver in DRIVERS:
        program = strongest.loc[module_of(found, planted, driver)]
        assert (program["driver"], program["weight"] > 0) == (driver, driver != "CDKN2A")
    assert found.summary["protocol"] == protocol


def test_the_funnel_says_why_each_decoy_went(found):
    outcomes = found.candidates.set_index(["gene", "evidence"])["outcome"]
    assert outcomes["EGFR", "copy_number"] == "effect has the wrong sign"
    assert outcomes["BRCA1", "methylation"] == "no recurrent alteration"
    assert outcomes["MYC", "copy_number"] == "in a program"
    assert [(bar.x[0], bar.x[-1]) for bar in found.figure("funnel").data] == [(5, 3), (5, 3)]


def test_both_kinds_of_evidence_predict_better_than_either(found):
    comparison = found.comparison.set_index("evidence")
    assert list(comparison["n_candidates"]) == [3, 3, 5]
    assert comparison["gene_r2_test"].idxmax() == "both"
    assert comparison.loc["both", "r2_test"] == pytest.approx(found.fit["r2_test"].mean())


def test_true_drivers_are_stable(found):
    assert (found.programs.groupby("module").first()["stability"] == 1).all()


def test_the_fit_can_be_recomputed_from_the_tables(planted, found):
    status = found.samples.set_index("sample")["status"]
    train, test = (planted.expression[status.index[status == part]] for part in ("train", "test"))
    own = found.programs[["driver", "module"]].rename(columns={"driver": "gene"})
    targets = pd.concat([found.modules[["gene", "module"]], own, own]).drop_duplicates(keep=False)
    assert test.shape[1] == 30
    assert held_out_r2(targets, found.programs, train, test) == pytest.approx(
        found.fit["r2_test"].mean(), abs=1e-4
    )


def test_held_out_patients_change_nothing_that_is_fitted(planted, found, rng):
    held_out = found.samples.query("status == 'test'")["sample"]
    changed = {name: table.copy() for name, table in planted.inputs().items()}
    for name in ("expression", "copy_number", "methylation"):
        changed[name][held_out] = rng.permuted(changed[name][held_out].to_numpy(), axis=1) * 0.9
    again = genotell.amaretto(**changed, **SMALL, bootstraps=10)
    for table in ("drivers", "modules", "programs", "candidates"):
        pd.testing.assert_frame_equal(
            getattr(again, table), getattr(found, table), check_exact=True
        )
    np.testing.assert_array_equal(again.model.standard.sd, found.model.standard.sd)
    assert again.summary["mean_r2_test"] < 0 < 0.9 < found.summary["mean_r2_test"]


def test_the_order_of_rows_and_columns_makes_no_difference(planted, found):
    turned = {name: table.iloc[::-1, ::-1] for name, table in planted.inputs().items()}
    again = genotell.amaretto(**turned, **SMALL, bootstraps=10)
    pd.testing.assert_frame_equal(again.programs, found.programs)


def test_saved_states_and_peaks_stand_in_for_raw_data(planted):
    states = genotell.methylmix(planted.methylation, planted.expression, planted.normals).states
    states["gene"] += "---Cluster1"
    peaks = pd.DataFrame(
        {"alteration": "amplification", "chrom": ["8", "3"], "start": 1, "end": 2, "q_value": 0.01}
    ).assign(genes=["MYC,PVT1", "SOX2"])
    found = genotell.amaretto(
        planted.expression, planted.copy_number, states.set_index("gene"), peaks=peaks, **SMALL
    )
    assert labels(found.drivers) == {g: both for g, both in DRIVERS.items() if g != "CDKN2A"}


def test_states_without_normals_have_no_direction(planted):
    states = genotell.methylmix(planted.methylation, planted.expression).methylation
    for methylation in (states, planted.methylation):
        found = genotell.amaretto(planted.expression, methylation=methylation, **SMALL)
        assert len(found.drivers) == 3 and found.drivers["direction"].isna().all()


def test_a_gene_gained_in_seven_of_ten_is_a_gain():
    found = genotell.amaretto(
        **plant(10).inputs("expression", "copy_number"), **SMALL, test_fraction=0
    )
    assert labels(found.drivers)["MYC"] == ("copy_number", "gain")
    assert found.fit["r2_test"].isna().all() and any("a guess" in n for n in found.notices)


def test_expression_and_copy_number_of_sixty_samples_are_enough():
    found = genotell.amaretto(**plant(60).inputs("expression", "copy_number"))
    assert set(found.programs["driver"]) == {"MYC", "CDKN2A", "SOX2"}
    assert found.comparison.empty and len(found.modules) == 159
    assert any("too few distinct patterns" in notice for notice in found.notices)


def test_a_list_is_the_candidates_or_joins_or_limits_them(planted):
    listed = {"drivers": ["MYC", "KRAS", "TP53"], **SMALL}
    alone = genotell.amaretto(planted.expression, top_genes=150, **listed)
    assert set(alone.drivers["gene"]) == {"MYC", "KRAS"} and set(alone.drivers["evidence"]) == {
        "list"
    }
    assert len(alone.modules) == 150 and "KRAS" not in set(alone.modules["gene"])
    assert any("TP53" in notice for notice in alone.notices)
    for mode, expected in (("union", {*DRIVERS, "KRAS"}), ("intersect", {"MYC"})):
        found = genotell.amaretto(**planted.inputs(), **listed, drivers_mode=mode)
        assert set(found.drivers["gene"]) == expected


def test_co_amplified_genes_name_each_other(planted, rng):
    expression, copies = planted.expression.copy(), planted.copy_number.copy()
    copies.loc["PVT1"] = copies.loc["MYC"]
    expression.loc["PVT1"] = 8 + 2 * copies.loc["MYC"] + rng.normal(0, 0.5, 150)
    neighbours = genotell.amaretto(expression, copies, **SMALL).drivers.set_index("gene")[
        "neighbours"
    ]
    assert neighbours.dropna().to_dict() == {"MYC": "PVT1", "PVT1": "MYC"}


def test_adjusting_for_purity_removes_a_driver_that_only_follows_it(planted, rng):
    purity, expression, copies = (
        rng.uniform(0.2, 1, 150),
        *(t.copy() for t in (planted.expression, planted.copy_number)),
    )
    copies.loc["KRAS"] = purity + rng.normal(0, 0.05, 150)
    expression.loc["KRAS"] += 3 * purity
    clinical = pd.DataFrame(
        {"sample": copies.columns, "purity": purity, "site": rng.choice(["a", "b"], 150)}
    )
    clinical.loc[:4, "purity"] = np.nan
    plain = genotell.amaretto(expression, copies, clinical=clinical, **SMALL)
    adjusted = genotell.amaretto(
        expression, copies, clinical=clinical, covariates="Purity,site", **SMALL
    )
    assert set(plain.drivers["gene"]) - set(adjusted.drivers["gene"]) == {"KRAS"}
    assert adjusted.samples["status"].eq("no covariates").sum() == 5
    tracks = adjusted.figure("heatmap", module=1, tracks="site,purity").data[:2]
    assert tracks[0].y == tracks[1].y == ("site", "purity")
    assert [list(np.isfinite(track.z).all(axis=1)) for track in tracks] == [[1, 0], [0, 1]]


def test_gaps_in_expression_are_filled(planted, rng):
    gappy = planted.expression.mask(rng.random(planted.expression.shape) < 0.03)
    found = genotell.amaretto(gappy, drivers=list(DRIVERS), **SMALL)
    assert found.summary["mean_r2_test"] > 0.9


def test_noise_gives_no_programs(planted, rng, tmp_path):
    noise = planted.expression * 0 + rng.normal(8, 1, planted.expression.shape)
    found = genotell.amaretto(noise, drivers=list(DRIVERS), **SMALL, bootstraps=2)
    found.save(tmp_path)
    assert found.programs.empty and (found.fit["r2_test"] <= 0).all()
    assert all(found.figure(name, module=1).layout for name in ("heatmap", "program", "prediction"))
    with pytest.raises(InputError, match="Of the copy number genes, "):
        genotell.amaretto(noise, planted.copy_number, **SMALL)


def test_the_heatmap_aligns_dna_and_expression_by_score(planted, found):
    module = module_of(found, planted, "SOX2")
    copies, methylation, drivers, targets = found.figure("heatmap", module=module).data
    samples = list(targets.x)
    scores = found.scores.set_index("module").loc[module, samples]
    assert scores.is_monotonic_increasing and "SOX2" not in targets.y
    assert copies.y[0] == methylation.y[0] == drivers.y[0] == "SOX2"
    np.testing.assert_allclose(copies.z[0], planted.copy_number.loc["SOX2", samples], atol=1e-3)
    np.testing.assert_allclose(
        methylation.z[0], planted.methylation.loc["SOX2", samples], atol=1e-3
    )
    with pytest.raises(NotFoundError):
        found.figure("heatmap", module=6)


def test_exports_hold_the_modules_and_the_planted_directions(found, tmp_path):
    found.save(tmp_path)
    sets = [line.split("\t") for line in (tmp_path / "modules.gmt").read_text().splitlines()]
    assert [genes for _, _, *genes in sets] == list(
        found.modules.groupby("module")["gene"].agg(list)
    )
    network = ElementTree.parse(tmp_path / "network.graphml")
    nodes = [{d.get("key"): d.text for d in node} for node in network.iterfind(".//{*}node")]
    drivers = [node for node in nodes if node["v_kind"] == "driver"]
    assert {n["v_name"]: (n["v_evidence"], n["v_direction"]) for n in drivers} == DRIVERS
    assert len(network.findall(".//{*}edge")) == len(found.programs)


def test_what_cannot_work_is_refused(planted):
    expression, copies = planted.expression, planted.copy_number
    ids = pd.DataFrame({"sample": copies.columns, "name": copies.columns + "x"})
    for arguments, message in [
        ({}, "needs copy number or methylation or drivers"),
        ({"copy_number": copies, "normals": planted.normals}, "no use without methylation"),
        ({"copy_number": copies.iloc[:, :6]}, "patients with copy number"),
        ({"copy_number": copies, "test_fraction": 0.005}, "holds out 1 of 150"),
        ({"copy_number": copies, "covariates": "name", "clinical": ids}, "takes 149 terms"),
        ({"drivers": ["TP53"]}, "No gene is a candidate"),
    ]:
        with pytest.raises(InputError, match=message):
            genotell.amaretto(expression, **arguments)


def test_segments_and_beta_values_go_through_gistic_and_methylmix(simulated):
    found = genotell.amaretto(
        simulated.counts.to_pandas().set_index("gene"),
        simulated.segments.to_pandas(),
        *(
            table.to_pandas().set_index("gene")
            for table in (simulated.methylation, simulated.normals)
        ),
        genome="hg38",
        modules=20,
    )
    drivers = labels(found.drivers)
    assert {gene: drivers[gene][1] for gene in METHYLATION} == {
        gene: "hyper" if sign > 0 else "hypo" for gene, (_, sign) in METHYLATION.items()
    }
    assert {way for evidence, way in drivers.values() if evidence == "copy_number"} == {
        "gain",
        "loss",
    }
    in_peaks = found.peaks.assign(gene=found.peaks["genes"].str.split(",")).explode("gene")
    for gene, kind in in_peaks.set_index("gene")["alteration"].filter(drivers).items():
        assert drivers[gene][1] == {"amplification": "gain", "deletion": "loss"}[kind]


@pytest.mark.parametrize("part", ["all_samples", "train"])
def test_the_r_package_s_drivers_are_reproduced(shared, part):
    expression, copies, states, split, expected = (
        read_original(shared, f"amaretto/{name}")
        for name in ("expr", "cnv", "met", "split", f"drivers_{part}")
    )
    if part == "train":
        expression = expression[split.index[split["set"] == "train"]]
    found = genotell.amaretto(
        expression,
        copies,
        states,
        methylation_units="states",
        protocol="published",
        driver_test="separate",
        top_genes=603,
        test_fraction=0,
        compare=False,
        max_iterations=1,
        **SMALL,
    ).drivers.set_index("gene")["evidence"]

    assert set(found.index[found != "methylation"]) == set(expected.index[expected["cnv"] == 1])
    by_methylation = found.index[found != "copy_number"]
    # The package drops every gene that does not have exactly two states.
    has_two = states.loc[by_methylation, expression.columns].nunique(axis=1) == 2
    assert set(by_methylation[has_two]) == set(expected.index[expected["met"] == 1])


def test_lusc_modules_predict_held_out_tumours(shared):
    train, test = lusc_split()
    drivers = shared / "reference/amaretto_lusc/drivers.txt"
    found = genotell.amaretto(train, drivers=drivers, test_fraction=0, threads=1)
    assert (
        len(found.modules) == 7500 and len(found.fit) >= 90 and found.fit["n_drivers"].max() <= 10
    )
    assert held_out_r2(found.modules, found.programs, train, test) >= 0.86
