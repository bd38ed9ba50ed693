"""The methods and the repeating command, where users' names and options make them hard."""

import hashlib
import re
from pathlib import Path

import pandas as pd
import pytest
from tests.support.commands import parsed, repeated

import genotell
from genotell.analyses import paper
from genotell.analyses.example import example_files
from genotell.analyses.paper.bibliography import BIBLIOGRAPHY
from genotell.analyses.paper.command import repeating_command
from genotell.analyses.record import InputRecord, RunRecord
from genotell.analyses.registry import REGISTRY

AWKWARD = '-it\'s $HOME; `a` "b" \\ *'


@pytest.fixture(scope="module")
def examples():
    return example_files(60, 300)


@pytest.fixture
def folder(examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, data in examples.items():
        Path(name.replace("simulated_counts", AWKWARD)).write_bytes(data)
    return tmp_path


def command_for(kind, inputs, **parameters):
    records = {
        slot: InputRecord(**{"name": slot, "sha256": slot, "facts": {}, "options": {}} | fields)
        for slot, fields in inputs.items()
    }
    blank = {"seed": 0, "version": "", "annotation": "", "summary": {}, "notices": []}
    record = RunRecord(kind=kind, inputs=records, parameters=parameters, **blank)
    return repeating_command(REGISTRY[kind], record)


def test_commands_repeat_a_screen_and_a_prediction_with_its_model(folder):
    screen = genotell.screen(
        folder / f"{AWKWARD}.tsv",
        mutations="simulated_mutations.maf",
        copy_number="simulated_segments.seg",
        clinical="simulated_clinical.tsv",
        genome="hg38",
        genes=["TP53", "MYC"],
        custom_events="TP53 or KRAS",
        where=["batch!=plate 1", "purity>0"],
        model_name=AWKWARD,
        audit=False,
        folds=3,
        seed=5,
    )
    screen.save("first")
    calls = genotell.predict("first", "simulated_biopsies.tsv")
    methods, text = screen.methods(), Path("first/methods.txt").read_text(encoding="utf-8")

    pd.testing.assert_frame_equal(repeated(methods.command).events, screen.events)
    pd.testing.assert_frame_equal(repeated(calls.methods().command).predictions, calls.predictions)
    digest = hashlib.sha256(Path(f"{AWKWARD}.tsv").read_bytes()).hexdigest()
    assert f"{digest}  {AWKWARD}.tsv" in text
    assert str(folder) not in text
    assert "3-fold cross-validation" in text
    assert "audited" not in text
    assert "DeLong" not in text
    for each in (calls, genotell.predict(screen.model, "simulated_biopsies.tsv")):
        assert "from an earlier Genotell run of “Alteration screen”" in str(each.methods())


def test_an_upload_that_was_read_unlike_the_others_is_given_as_stored():
    command, files = command_for(
        "overview",
        {
            "expression": {"name": "a.tsv", "options": {"units": "log"}},
            "expression.2": {"name": "b.tsv", "facts": {"units": "counts"}},
            "copy_number": {"name": "a.seg", "options": {"genome": "hg19"}},
            "copy_number.2": {"name": "b.seg", "facts": {"genome": "hg19"}},
        },
    )

    assert [file.path for file in files] == ["a.tsv.zip", "b.tsv", "a.seg", "b.seg"]
    assert parsed(command)[1].model_dump(exclude_none=True) == {"genome": "hg19"}


def test_uploads_are_told_apart_and_never_taken_for_options_or_homes():
    names = {"expression": "a.tsv", "expression.2": "a.tsv", "mutations": "~x", "clinical": "--out"}
    command, _ = command_for("overview", {slot: {"name": name} for slot, name in names.items()})

    paths = [path.as_posix() for _, path in parsed(command)[0].values()]
    assert paths == ["expression/a.tsv", "expression.2/a.tsv", "_x", "--out"]


def test_a_list_can_be_emptied():
    command, _ = command_for("crispr-screen", {"cells": {}}, control=["-", "no guide"], ignore=[])

    parameters = parsed(command)[2]
    assert (parameters.control, parameters.ignore) == (["-", "no guide"], [])


def test_the_notices_that_methods_rely_on_are_still_given():
    relied_on = [
        (path.parent, words.removeprefix("viper").removeprefix("wgcna"))
        for path in Path(paper.__file__).parents[1].glob("*/methods.jinja")
        for words in re.findall(r'"([^"]+)" in notices', path.read_text(encoding="utf-8"))
    ]

    assert relied_on
    for package, words in relied_on:
        assert any(words in path.read_text(encoding="utf-8") for path in package.glob("*.py"))


def test_every_reference_is_cited_and_every_citation_is_known():
    sources = [*Path(paper.__file__).parents[1].glob("*/*.jinja"), Path(paper.methods.__file__)]
    text = "".join(path.read_text(encoding="utf-8") for path in sources)

    assert set(re.findall(r"[\"']([a-z]+\d{4})[\"']", text)) == set(BIBLIOGRAPHY)
    assert "author = {Bailey, M. H. and Tokheim, C. and Porta-Pardo, E. and others}," in (
        BIBLIOGRAPHY["bailey2018"].bibtex("bailey2018")
    )
