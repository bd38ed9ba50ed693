"""What an earlier release stored still opens, whole.

Each archive in ``stored/`` is the home folder of a release, with every type of dataset and of run.
Never rewrite one. For a new format, add another with ``python -m tests.test_stored``.
"""

import io
import shutil
import tempfile
from pathlib import Path

import pandas as pd
import pytest
from tests.support.commands import repeated
from tests.support.servers import TOKEN, Service

from genotell.analyses.example import GENOME, example_files, example_runs
from genotell.client import Client
from genotell.formats.artifact import FORMAT

STORED = Path(__file__).with_name("stored")
OTHER_FILES = {
    "calls.tsv": ({"kind": "mutations"}, "gene\tA\tB\nTP53\t0\t1\nKRAS\t1\t0\n"),
    "gistic.tsv": ({"kind": "copy_number"}, "gene\tA\tB\nTP53\t-2\t1\nKRAS\t2\t0\n"),
    "patients.tsv": ({"kind": "samples"}, "sample\tpatient\nA\tP\nB\tP\n"),
    "genes.txt": ({"kind": "genes"}, "TP53\nKRAS\n"),
    "map.tsv": ({"kind": "id_map"}, "probe\tgene\ncg1\tTP53\ncg2\tKRAS\n"),
    "markers.tsv": ({"kind": "positions"}, "name\tchrom\tstart\nm1\t1\t100000\nm2\t2\t200000\n"),
    "scores.gistic": (
        {"kind": "gistic_scores"},
        "Type\tChromosome\tStart\tEnd\t-log10(q-value)\tG-score\nAmp\t1\t1\t9000\t2.5\t0.3\n",
    ),
}


@pytest.fixture(scope="module", params=sorted(STORED.glob("*.tar.xz")), ids=lambda path: path.name)
def stored(request, tmp_path_factory):
    """A service on the home folder, and its project's address."""
    home = tmp_path_factory.mktemp("stored") / "home"
    shutil.unpack_archive(request.param, home, filter="data")
    with Service(home) as service:
        yield service, f"/projects/{service.get('/projects')[0]['id']}"


def test_every_dataset_and_run_opens(stored):
    service, project = stored
    datasets, runs = service.get(f"{project}/datasets"), service.get(f"{project}/runs")

    assert len(datasets) > len(runs) > 20
    for dataset in datasets:
        shown = service.api.get(f"/datasets/{dataset['id']}/table", params={"limit": 1})
        assert shown.is_success or "transform is not a table" in shown.text, dataset["name"]
    for run in runs:
        assert service.api.get(f"/runs/{run['id']}/archive").status_code == 200, run["name"]


def test_a_stored_runs_command_repeats_it(stored, tmp_path, monkeypatch):
    service, project = stored
    run = next(run for run in service.get(f"{project}/runs") if run["kind"] == "validate")
    methods = service.get(f"/runs/{run['id']}/methods")
    uploads = example_files(100, 700)
    for file in methods["files"]:
        stored_form = f"/datasets/{run['inputs'][file['slot']]}/archive"
        data = service.api.get(stored_form).content if file["is_stored"] else uploads[file["path"]]
        (tmp_path / file["path"]).write_bytes(data)
    monkeypatch.chdir(tmp_path)

    assert "model (from an earlier Genotell run of “Alteration screen”" in methods["paragraphs"][0]
    assert "--genome hg38" in methods["command"]
    pd.testing.assert_frame_equal(
        pd.read_csv(io.StringIO(service.table(run["id"], "events")), sep="\t")[["gene", "auroc"]],
        repeated(methods["command"]).events[["gene", "auroc"]],
        atol=1e-4,
    )


def test_python_reaches_the_library_and_the_methods(stored):
    service, project = stored
    client, project_id = Client(service.url, TOKEN), project.rpartition("/")[2]
    card = next(card for card in client.models(project_id) if card.validations)
    cohorts = client.cohorts(project_id)

    assert card.dataset.facts["model"] == "First cohort"
    assert sorted(cohort.n_patients for cohort in cohorts) == [50, 100]
    assert card.dataset.facts["fingerprint"] in str(client.methods(card.validations[0]))


def test_what_was_fitted_gives_the_same_numbers(stored):
    service, project = stored
    tables = {"predict": "predictions", "viper": "activity", "score-modules": "scores"}
    runs = [run for run in service.get(f"{project}/runs") if run["kind"] in tables]

    assert {run["kind"] for run in runs} == set(tables)
    for run in runs:
        again = service.submit(run["project_id"], run["kind"], run["inputs"], **run["parameters"])
        assert service.settled(f"/runs/{again}")["state"] == "succeeded"
        then, now = (
            pd.read_csv(io.StringIO(service.table(each, tables[run["kind"]])), sep="\t")
            for each in (run["id"], again)
        )
        pd.testing.assert_frame_equal(then, now[then.columns], atol=1e-4)


def store_a_home_folder(work):
    files = {
        name: ({"genome": GENOME} if name.endswith(".seg") else {}, data)
        for name, data in example_files(100, 700).items()
    } | {name: (options, text.encode()) for name, (options, text) in OTHER_FILES.items()}
    with Service(work / "home") as service:
        project, ids = service.project(), {}
        for name, (options, data) in files.items():
            (work / name).write_bytes(data)
            ids[name] = service.upload(project, work / name, **options)
            assert service.settled(f"/datasets/{ids[name]}")["state"] == "succeeded", name
        for name, (analysis, example) in example_runs().items():
            inputs = {
                role: ids[given] if isinstance(given, str) else [ids[each] for each in given]
                for role, given in example.inputs.items()
            }
            run = service.submit(project, analysis.kind, inputs, **example.parameters)
            ended = service.settled(f"/runs/{run}")
            assert ended["state"] == "succeeded", ended
            ids |= {f"{name}/{output}": made for output, made in ended["outputs"].items()}
    (work / "home/broker.db").unlink()
    shutil.make_archive(STORED / f"format-{FORMAT}", "xztar", work / "home")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        store_a_home_folder(Path(folder))
