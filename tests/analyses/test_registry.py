"""What every analysis must do, tried on each of its examples with a small cohort."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Literal, get_args, get_origin

import pytest
from polars.testing import assert_frame_equal
from pydantic import ValidationError
from tests.support.commands import parsed

from genotell.analyses.declaration import CohortParameters
from genotell.analyses.example import GENOME, example_files, example_runs
from genotell.analyses.local import prepare_job
from genotell.analyses.paper.command import repeating_command
from genotell.analyses.paper.methods import methods_of
from genotell.analyses.paper.report import render_report
from genotell.analyses.pipeline import Part, run_part, run_whole, stages_of
from genotell.analyses.registry import REGISTRY
from genotell.analyses.result import Result
from genotell.formats.source import Source
from genotell.formats.tsv import tsv_chunks
from genotell.services.genes import gene_rows

HOSTILE = "=<img src=x onerror=alert(1)>"
EXAMPLES = example_runs()


def hostile(text):
    return text.replace("SIM-001", HOSTILE).replace("NEW-01", f"{HOSTILE}2")


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    """Functions from an example's name to a new job for it, and to its result."""
    folder = tmp_path_factory.mktemp("examples")
    for name, data in example_files(100, 700).items():
        (folder / name).write_bytes(data if ".h5ad" in name else hostile(data.decode()).encode())

    def new_job(name):
        analysis, example = EXAMPLES[name]
        arguments = {"genome": GENOME} if "genome" in analysis.read_options else {}
        for spec, given in analysis.slots(example.inputs).values():
            maker, _, output = given.partition("/")
            value = result(maker).outputs[output] if output else folder / given
            arguments.setdefault(spec.name, []).append(value)
        arguments |= example.parameters
        return prepare_job(analysis, arguments, threads=1, progress=lambda *_: None)

    @cache
    def result(name):
        return run_whole(EXAMPLES[name][0], new_job(name))

    return new_job, result


@pytest.fixture(params=EXAMPLES, ids=lambda name: f"{EXAMPLES[name][0].kind}: {name}")
def name(request):
    return request.param


@pytest.fixture
def analysis(name):
    return EXAMPLES[name][0]


@pytest.fixture
def new_job(examples, name):
    return lambda: examples[0](name)


@pytest.fixture
def result(examples, name):
    return examples[1](name)


@pytest.mark.parametrize("kind", REGISTRY)
def test_an_analysis_has_an_example_and_can_be_limited_to_some_samples(kind):
    analysis = REGISTRY[kind]
    of_samples = {"expression", "mutations", "copy_number", "methylation", "cells"}

    assert analysis.examples
    assert issubclass(analysis.parameters, CohortParameters) == any(
        spec.kind in of_samples for spec in analysis.inputs
    )
    assert not set(analysis.outputs) & {spec.name for spec in analysis.tables}
    assert not set(analysis.read_options) & set(analysis.parameters.model_fields)


def test_sharding_and_storing_leave_results_unchanged(analysis, new_job, result, tmp_path):
    finished = []

    def shard(part):
        out = tmp_path / f"shard-{len(finished)}"
        ending = run_part(analysis, new_job(), part, finished=finished, out=out, shard_seconds=1e-6)
        finished.append(out)
        return ending

    ending = shard(Part())
    while not isinstance(ending, Result):
        for index in reversed(range(ending.n_parts)):
            assert shard(Part(ending.stage, index, ending.n_parts)) is None
        ending = shard(Part(ending.stage + 1))
    ending.store(tmp_path / "stored")
    stored = Result.open(analysis, tmp_path / "stored")

    assert stored.record == result.record
    for name, table in result.tables.items():
        assert_frame_equal(stored.table(name), table, check_exact=True)


def test_tables_are_as_declared(analysis, result):
    assert list(result.tables) == [spec.name for spec in analysis.tables]
    assert {
        name: made.kind for name, made in result.outputs.items()
    }.items() <= analysis.outputs.items()
    assert all(result.file(spec.name) for spec in analysis.files)
    assert sum(stage.share for stage in stages_of(analysis)) == pytest.approx(1)
    for spec in analysis.tables:
        columns = result.table(spec.name).collect_schema().names()
        assert (columns[: len(spec.columns)] if spec.by_sample else columns) == list(spec.columns)


def test_rows_about_a_gene_reach_its_page(analysis, result):
    for number, spec in enumerate(analysis.gene_page):
        for gene in result.table(spec.table).collect()[spec.key].drop_nulls().head(1):
            _, rows = list(gene_rows(result, gene, [gene.upper()]))[number]
            assert rows.collect().select(spec.columns).height


def with_record(result, **changes):
    return replace(result, record=result.record.model_copy(update=changes))


def variations(analysis, parameters):
    """The parameters, and then with each other value of each switch and choice in turn."""
    yield parameters
    for name, field in analysis.parameters.model_fields.items():
        types = [field.annotation, *get_args(field.annotation)]
        choices = [each for kind in types if get_origin(kind) is Literal for each in get_args(kind)]
        for value in choices or [True, False] * (field.annotation is bool):
            if value != parameters[name]:
                yield parameters | {name: [value] if isinstance(field.default, list) else value}


def test_methods_are_whole_sentences_that_cite_what_they_list(analysis, result):
    assert result.record.summary.keys() & analysis.headlines.keys()
    for parameters in variations(analysis, result.record.parameters):
        methods = methods_of(with_record(result, parameters=parameters))
        text = " ".join(methods.paragraphs)

        assert all(paragraph.endswith(".") for paragraph in methods.paragraphs)
        assert not re.search(r"None|\bnone\b|[{}\[\]]|\.\.|,\.|\( | \)|\(\)", text), text
        years = set(re.findall(r"[ (]((?:19|20)\d\d)[);]", text))
        assert years == {re.search(r"\((\d{4})\)", each)[1] for each in methods.references}
    for library, version in result.record.libraries.items():
        assert f"{library} {version}" in text


def test_the_command_says_what_the_run_was_given(analysis, result):
    record, valid = result.record, []
    for values in variations(analysis, record.parameters):
        with suppress(ValidationError):
            valid.append(analysis.parameters(**values, seed=7))

    for wanted in valid:
        changes = {"parameters": wanted.model_dump(mode="json"), "seed": 7}
        command, _ = repeating_command(analysis, record.model_copy(update=changes))
        slots, options, parameters = parsed(command)
        assert parameters == wanted
    assert list(slots) == list(record.inputs)
    for (spec, path), given in zip(slots.values(), record.inputs.values(), strict=True):
        assert options.model_dump(include=spec.options, exclude_none=True) == given.options
        if given.given_as == "file":
            assert Source.from_path(path.expanduser()).sha256() == given.sha256


def test_users_text_stays_text_in_figures_reports_and_tables(name, analysis, result):
    view = json.loads(hostile(json.dumps(dict(EXAMPLES[name][1].view))))
    for spec in analysis.figures:
        drawn = json.loads(result.figure(spec.name, **view).to_json())
        assert drawn["data"] or drawn["layout"]["annotations"], spec.name
        shown = [{**trace, "customdata": None} for trace in drawn["data"]]
        assert "<img" not in json.dumps([shown, drawn["layout"]])

    briefly = replace(result, analysis=replace(analysis, figures=analysis.figures[:1]))
    assert "<img src=x" not in render_report(briefly, methods_of(result))
    text = b"".join(
        chunk for table in result.tables.values() for chunk in tsv_chunks(table.collect())
    )
    assert text.count(HOSTILE.encode()) == text.count(f"'{HOSTILE}".encode())
