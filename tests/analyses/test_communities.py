import json
from dataclasses import replace

import igraph
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.stats import false_discovery_control, hypergeom
from tests.support.module_files import PLANTED, as_model, planted_modules, write_gmt
from tests.support.originals import read_original

import genotell
from genotell.analyses.communities import stages
from genotell.errors import InputError
from genotell.genome.gene_sets import bundled_sets

COHORTS = {name: planted_modules(seed) for seed, name in enumerate(["Lung", "Brain", "Skin"])}


@pytest.fixture(scope="module")
def gmts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("modules")
    return [write_gmt(folder / f"{name}.gmt", sets) for name, sets in COHORTS.items()]


@pytest.fixture(scope="module")
def found():
    return genotell.communities([as_model(sets) for sets in COHORTS.values()], names=list(COHORTS))


def test_planted_modules_form_named_communities_with_their_drivers(found):
    assert found.communities.values.tolist() == [
        [number, cohort, str(number)] for number in (1, 2, 3) for cohort in COHORTS
    ]
    assert found.drivers.values.tolist() == [
        [number, driver, 3, 3] for number, driver in enumerate(PLANTED.values(), 1)
    ]
    assert found.clusters["top_set"][:3].tolist() == list(PLANTED)
    assert found.modules["name"][0] == "E2F targets"
    assert found.driver_matrix.set_index("driver").loc["STAT1"].tolist() == [3, 3, 1, 1, 1]


def test_a_strong_driver_of_one_module_outranks_a_weak_one_of_many():
    def with_bystander(sets):
        model = as_model(sets)
        gene = model.programs["symbol"][2]
        weak = pl.DataFrame(
            {"module": range(4, 21), "driver": gene, "symbol": gene, "weight": 0.05}
        )
        return replace(model, programs=pl.concat([model.programs[:2], weak]))

    found = genotell.communities(list(map(with_bystander, COHORTS.values())))

    assert found.driver_matrix["driver"].tolist() == ["E2F1", "STAT1", "ESRRA"]
    assert list(found.figure("drivers").data[0].y) == ["E2F1", "STAT1", "ESRRA"]


def test_each_cohort_says_how_its_drivers_are_altered(found):
    altered = found.programs.dropna(subset="direction")

    assert set(altered["driver"]) == {next(iter(PLANTED.values()))}
    assert list(altered["direction"]) == ["gain,hypo"] * found.programs["cohort"].nunique()
    assert found.figure("drivers").data[0].text.tolist().count(["  gain, hypo"] * len(altered)) == 1


def test_gmt_files_give_the_same_network_and_name_the_cohorts(found, gmts, tmp_path):
    from_files = genotell.communities(gmts, method="leiden")
    from_files.save(tmp_path)

    pd.testing.assert_frame_equal(from_files.edges, found.edges)
    pd.testing.assert_frame_equal(from_files.communities, found.communities)
    assert (tmp_path / "drivers.tsv").read_text() == "community\tdriver\tn_modules\tn_cohorts\n"
    exported = igraph.Graph.Read_GraphML(str(tmp_path / "network.graphml"))
    assert exported.ecount() == len(found.edges)
    assert [exported.vs["community"].count(number) for number in (1, 2, 3)] == [3, 3, 3]
    assert genotell.enrichment(tmp_path, permutations=0).summary["n_communities"] == 3


def test_an_edge_is_tested_on_the_genes_that_both_cohorts_modelled(found):
    edge = found.edges.iloc[0]
    cohorts = [COHORTS[edge[f"cohort_{end}"]] for end in "ab"]
    shared = set.intersection(*({g for genes in c.values() for g in genes} for c in cohorts))
    a, b = (shared & set(c[edge[f"module_{end}"]]) for c, end in zip(cohorts, "ab", strict=True))

    expected = hypergeom.sf(len(a & b) - 1, len(shared), len(a), len(b))
    assert edge["p_value"] == pytest.approx(expected, rel=1e-9, abs=0)
    assert edge["weight"] == pytest.approx(-np.log10(edge["q_value"]))


def test_shuffled_modules_give_no_edges_and_no_enrichment(tmp_path):
    nothing = genotell.communities([as_model(planted_modules(n, shuffled=True)) for n in range(3)])
    nothing.save(tmp_path)

    assert nothing.edges.empty and nothing.communities.empty and nothing.enrichment.empty
    assert nothing.modules["cohort"].unique().tolist() == ["Cohort 1", "Cohort 2", "Cohort 3"]
    assert "No two modules" in nothing.notices[0]
    again = genotell.enrichment(tmp_path, permutations=2)
    again.save(tmp_path / "again")
    assert again.control["observed"].tolist() == [0, 0, 0]


# The reference takes an old symbol and its successor for two genes, as we do with unknown names.
@pytest.mark.parametrize("prefix", ["unknown-", ""])
def test_edges_and_clusters_match_the_reference(shared, tmp_path, prefix):
    genes = read_original(shared, "communities/modules")
    runs = genes.assign(gene=prefix + genes["gene"]).groupby("run")
    files = [
        write_gmt(
            tmp_path / f"{run}.gmt", {str(m): list(g) for m, g in rows.groupby("module")["gene"]}
        )
        for run, rows in runs
    ]
    ours = genotell.communities(files, weighted=False, filters=False)

    edges = read_original(shared, "communities/edges_shared_universe").reset_index()
    expected = {frozenset((e.a, e.b)): (e.overlap, e.p, e.padj) for e in edges.itertuples()}
    assert len(ours.edges) == len(expected) == 24
    for e in ours.edges.itertuples():
        pair = frozenset((f"{e.cohort_a}|{e.module_a}", f"{e.cohort_b}|{e.module_b}"))
        assert 0 <= e.overlap - expected[pair][0] <= (0 if prefix else 2)
        if prefix:
            assert (e.p_value, e.q_value) == pytest.approx(expected[pair][1:], rel=1e-6, abs=0)
    theirs = read_original(shared, "communities/membership_shared_universe").groupby("community")
    ids = ours.communities["cohort"] + "|" + ours.communities["module"]
    assert {frozenset(group) for _, group in ids.groupby(ours.communities["community"])} == {
        frozenset(group.index) for _, group in theirs
    }


def test_runs_that_cannot_be_compared_are_refused(gmts, tmp_path, monkeypatch):
    other = write_gmt(tmp_path / "yeast.gmt", {"a": ["YAL001C", "YAL002W"]})
    (tmp_path / "counts.tsv").write_text("gene\ta\tb\nTP53\t1\t2\n")
    monkeypatch.setattr(stages, "MOST_TO_SPLIT", (8, 100))

    for arguments, message in [
        ({"runs": gmts[:1]}, "two cohorts or more"),
        ({"runs": [gmts[0], gmts[0]]}, "the very same modules"),
        ({"runs": [*gmts, other]}, "yeast .* has no gene in common"),
        ({"runs": [gmts[0], tmp_path / "counts.tsv"]}, "not a saved modules"),
        ({"runs": gmts, "names": "A,B"}, "3 runs need as many different names"),
        ({"runs": gmts}, "Set method to leiden"),
    ]:
        with pytest.raises(InputError, match=message):
            genotell.communities(**arguments)


def test_enrichment_matches_scipy_and_its_control_is_quiet(gmts):
    result = genotell.enrichment(gmts[0], collections="hallmark", permutations=30)

    modules = COHORTS["Lung"]
    universe = {gene for genes in modules.values() for gene in genes}
    hallmarks = bundled_sets().filter(collection="hallmark").select("set", "symbols").rows()
    sets = {name: universe & set(genes) for name, genes in hallmarks}
    plain = pd.DataFrame(
        [(m, s, sorted(sets[s] & set(modules[m])), len(sets[s])) for m in modules for s in sets],
        columns=["module", "set", "genes", "size"],
    )
    overlap = plain["genes"].map(len)
    plain["p_value"] = hypergeom.sf(overlap - 1, len(universe), plain["size"], 50)
    plain["q_value"] = false_discovery_control(plain["p_value"])
    plain["genes"] = plain["genes"].map(",".join)
    plain = plain[(plain["q_value"] < 0.05) & (overlap > 5)].drop(columns="size")
    pd.testing.assert_frame_equal(
        result.enrichment[plain.columns].set_index(["module", "set"]).sort_index(),
        plain.set_index(["module", "set"]).sort_index(),
        rtol=1e-9,
        atol=0,
    )
    control = result.control.iloc[0]
    assert control["observed"] == len(plain) / 20 > 20 * control["shuffled_mean"]
    assert control["p_value"] == 1 / 31


def test_own_sets_replace_the_bundled_and_a_background_is_the_universe(tmp_path):
    genes = COHORTS["Lung"]["1"]
    alone = write_gmt(tmp_path / "hits.gmt", {"hits": genes})
    sets = write_gmt(tmp_path / "mine.gmt", {"<img>": [*genes[:10], "NONESUCH"], "big": genes})
    background = [*genes, *COHORTS["Lung"]["2"]]

    result = genotell.enrichment(
        alone, sets, background=background, max_set_size=20, permutations=0
    )

    columns = ["set", "collection", "overlap", "set_size", "set_total", "n_genes", "fold"]
    assert result.enrichment[columns].values.tolist() == [["<img>", "mine", 10, 10, 11, 100, 2]]
    assert result.notices == ["mine: 1 sets are above max_set_size, and were left out."]
    with pytest.raises(InputError, match="no gene in common with the background"):
        genotell.enrichment(alone, background=COHORTS["Lung"]["2"])


def test_a_communitys_drivers_are_counted_by_hallmark_and_tested_against_lists(found, tmp_path):
    (listed := tmp_path / "interferon.txt").write_text("STAT1\nOAS2\nTRIM22\n")
    result = genotell.enrichment(
        found.network, gene_lists=[listed], collections="hallmark", permutations=0
    )

    top = result.set_drivers.groupby("set").first().loc[list(PLANTED)]
    assert top.values.tolist() == [[driver, 3, 3] for driver in PLANTED.values()]
    (overlap,) = result.driver_overlap.itertuples()
    assert (overlap.community, overlap.set, overlap.genes) == (2, "interferon", "STAT1")
    assert overlap.p_value == pytest.approx(1 / found.programs["symbol"].nunique())
    assert overlap.q_value == pytest.approx(3 * overlap.p_value)
    assert json.loads(result.figure("set_drivers", set=next(iter(PLANTED))).to_json())["data"]
    with pytest.raises(InputError, match="no gene set called 'NONESUCH'"):
        genotell.enrichment(found.network, driver_sets="NONESUCH", collections="hallmark")


def test_a_community_is_tested_on_recurring_genes_or_by_the_papers_mean(found):
    name = next(iter(PLANTED))
    ours, theirs = (
        genotell.enrichment(found.network, collections="hallmark", permutations=0, protocol=each)
        for each in ("rigorous", "published")
    )
    row, mean = (r.community_enrichment.set_index("set").loc[name] for r in (ours, theirs))

    counts = pd.Series([gene for sets in COHORTS.values() for gene in sets["1"]]).value_counts()
    assert row["genes"].split(",") == sorted(counts.index[counts > 1])
    assert row["n_genes"] == (found.members["symbol"].value_counts() > 1).sum()
    assert row["n_modules"] == mean["n_modules"] == 3
    singly = ours.enrichment.query("set == @name")["p_value"]
    assert mean["p_value"] == pytest.approx(singly.mean(), abs=0, rel=1e-9)


def test_a_gmt_file_cannot_score_samples(gmts, new_samples):
    with pytest.raises(InputError, match="no programs"):
        genotell.score_modules(model=gmts[0], expression=new_samples.iloc[:200, :3])


def test_amaretto_names_its_modules_as_enrichment_does(rng):
    modules = list(COHORTS["Lung"].values())[:3]
    values = np.repeat(rng.normal(size=(3, 60)), 50, axis=0) + rng.normal(8, 0.3, (150, 60))
    expression = pd.DataFrame(values, np.concatenate(modules)).add_prefix("P")

    fit = genotell.amaretto(expression, drivers=[m[0] for m in modules], modules=3, units="log")

    assert set(fit.fit["top_set"]) == set(PLANTED)
    assert (
        fit.fit["name"].tolist()
        == genotell.enrichment(fit.model, permutations=0).modules["name"].tolist()
    )
