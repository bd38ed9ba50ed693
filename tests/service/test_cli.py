import json
import os
import subprocess
import sys

import pytest
from tests.support.servers import TOKEN, free_port


def genotell(*arguments, token=TOKEN):
    command = [sys.executable, "-m", "genotell", *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"GENOTELL_TOKEN": token}
    )


def options(files):
    return [part for name, path in files.items() for part in (f"--{name.replace('_', '-')}", path)]


@pytest.mark.parametrize("remote", [False, True], ids=["here", "on a server"])
def test_screen_then_predict(request, remote, files, biopsy, saved_screen, tmp_path):
    where = ["--server", request.getfixturevalue("service").url] if remote else []
    screen, prediction = tmp_path / "screen", tmp_path / "prediction"

    done = genotell("run", "screen", *options(files), "--genome", "hg38", "--out", screen, *where)
    assert done.returncode == 0, done.stderr
    assert "Fitting the folds" in done.stderr
    with_paths = [] if remote else ["run.json", "report.html"]  # a server knows only their names
    for name in ("events.tsv", "scores.tsv", "methods.bib", "model/artifact.json", *with_paths):
        assert (screen / name).read_bytes() == (saved_screen / name).read_bytes(), name

    done = genotell(
        "run",
        "predict",
        "--model",
        screen / "model",
        "--expression",
        biopsy,
        "--out",
        prediction,
        *where,
    )
    assert done.returncode == 0, done.stderr
    assert "--genome hg38" in (screen / "methods.txt").read_text(encoding="utf-8")
    assert json.loads((prediction / "run.json").read_text())["summary"]["n_samples"] == 1
    assert (
        (prediction / "predictions.tsv")
        .read_text()
        .startswith("sample\tgene\talteration\tprobability\tcall")
    )


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ([], "Use --genome."),
        (["--genome", "hg38", "--genes", "TP53,TP35"], "No gene is called TP35"),
        (["--genome", "hg38", "--folds", "1"], "folds: Input should be"),
        (["--genome", "hg38", "--mutations", "absent.maf"], "no file absent.maf"),
        (["--genome", "hg38", "--server", "nowhere"], "Cannot reach nowhere"),
    ],
)
def test_bad_input_ends_with_a_message_and_leaves_nothing(files, tmp_path, more, message):
    done = genotell("run", "screen", *options(files), "--out", tmp_path / "out", *more)

    assert done.returncode != 0
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_servers_refusals_are_shown(service, files, tmp_path):
    arguments = ["run", "screen", *options(files), "--out", tmp_path, "--server"]

    assert "token is not valid" in genotell(*arguments, service.url, token="wrong").stderr
    assert "Use --genome." in genotell(*arguments, service.url).stderr
    assert "Cannot reach" in genotell(*arguments, f"http://127.0.0.1:{free_port()}").stderr


def test_other_files_in_the_folder_are_not_overwritten(files, tmp_path):
    (tmp_path / "samples.tsv").write_text("mine")
    done = genotell("run", "screen", *options(files), "--genome", "hg38", "--out", tmp_path)

    assert "samples.tsv exists" in done.stderr
    assert (tmp_path / "samples.tsv").read_text() == "mine"


def test_help_loads_no_numerics():
    script = (
        "import sys, genotell.cli.main; print({'numpy', 'polars', 'sqlalchemy'} & set(sys.modules))"
    )

    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
