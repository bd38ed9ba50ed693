"""The manual's examples, run as they are written, and the names and links in its text."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir
from functools import cache
from pathlib import Path
from unittest import mock

import click
import pytest
from scripts.generate import ROOT
from tests.support.commands import parsed
from tests.support.servers import TOKEN, Service, program
from tests.support.studies import study_server

from genotell.analyses.registry import REGISTRY
from genotell.cli.main import genotell

PAGES = {
    path.name: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if path.name != "reference.md"
}
NOT_RUN = {
    r"^make ": "They are these tests, and the demo that another of them serves.",
    r"docker compose|caddy": "They need a Docker engine or a public host name.",
    r"python -m benchmarks": "They need real cohorts and the peers, and take hours.",
}
ONLY_PARSED = {
    r"segmentationfile|LUAD/|\$c/|a549": "They need files that are not ours to ship.",
}
CHECKED_APART = ("README.md", "service.md", "architecture.md")


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", PAGES[page], re.DOTALL | re.MULTILINE)


def examples(page):
    return [
        (language, code)
        for language, code in blocks(page)
        if language != "text" and not re.search("|".join(NOT_RUN | ONLY_PARSED), code)
    ]


def output_of(*command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.check_output(command, env=os.environ | {"PATH": path}, text=True)


def shell(code):
    """Bash expands the words and runs all but ``genotell``, whose arguments it hands back."""
    printed = output_of("bash", "-ec", f'genotell() {{ printf "\\1%s" "$@"; echo; }}\n{code}')
    print(re.sub("\1.*\n", "", printed))
    return [line.split("\1") for line in re.findall("\1(.*)", printed)]


def run_example(language, code):
    """In this process, where the libraries are already loaded."""
    with mock.patch.dict(os.environ):
        if language == "python":
            exec(code, {})
        elif language == "r":
            print(output_of(program("Rscript"), "-e", code))
        else:
            assert language == "sh"
            for arguments in shell(code):
                genotell(arguments, standalone_mode=False)


@pytest.fixture(scope="module")
def service(frames, tmp_path_factory):
    program("curl")
    with (
        study_server(frames) as (source, _),
        Service(tmp_path_factory.mktemp("service") / "home", tcga_source=source) as running,
    ):
        variables = {"SERVER": running.url, "GENOTELL_TOKEN": TOKEN, "GENOTELL_TCGA_SOURCE": source}
        with mock.patch.dict(os.environ, variables):
            yield running


@pytest.fixture(scope="module")
def folder_after(tmp_path_factory, request):
    """A page's examples run once, with the files of the examples that it links to."""

    @cache
    def folder_after(page):
        folder = tmp_path_factory.mktemp(Path(page).stem)
        lead_ins = re.findall(r"(?:.+\n)+\n```", PAGES[page])
        for earlier in re.findall(r"\(([\w-]+\.md)#example\)", "".join(lead_ins)):
            shutil.copytree(folder_after(earlier), folder, dirs_exist_ok=True)
        for language, code in examples(page):
            if "SERVER" in code:
                service = request.getfixturevalue("service")
            if "RUN" in code:
                project = service.get("/projects", search="Lung", sort="created_at")[0]["id"]
                os.environ["RUN"] = service.get(f"/projects/{project}/runs")[0]["id"]
            with chdir(folder):
                run_example(language, code)
        return folder

    return folder_after


def test_the_readme_in_a_real_shell(tmp_path):
    ((_, code),) = examples("README.md")
    with chdir(tmp_path):
        output_of("bash", "-ec", code)

    assert "\taltered\t" in (tmp_path / "calls/predictions.tsv").read_text()


@pytest.mark.parametrize("page", [p for p in PAGES if examples(p) and p not in CHECKED_APART])
def test_a_pages_examples_write_the_files_that_it_describes(folder_after, page):
    folder = folder_after(page)
    written = {path.name for path in folder.rglob("*")}
    reading = re.findall(r"^## Reading the results\n(.*?)^## ", PAGES[page], re.S | re.M)
    outs = re.findall(r"--out (\S+)", "".join(code for _, code in examples(page)))
    described = re.findall(r"`(\w+\.(?:tsv|gmt|html|xlsx|graphml))`", "".join(reading))

    assert set(outs) <= written
    assert set(described) <= written


def test_the_clients_print_a_screens_events(folder_after, capsys):
    folder_after("service.md")
    printed = capsys.readouterr().out

    assert "MYC\tamplification" in printed
    assert printed.count("KRAS") >= 2


def test_adding_an_analysis(tmp_path, files):
    package = shutil.copytree(ROOT / "backend/genotell", tmp_path / "genotell")
    (package / "analyses/detection").mkdir()
    names = re.findall(r"^`(detection/\S+)`", PAGES["architecture.md"], re.MULTILINE)
    for name, (_, code) in zip(names, examples("architecture.md"), strict=True):
        (package / "analyses" / name).write_text(code)
    command = ["run", "detection", "--expression", files["expression"], "--out", "out"]
    with chdir(tmp_path):
        output_of("python", "-m", "genotell", *command)
    report = (tmp_path / "out/report.html").read_text(encoding="utf-8")

    assert "Genes per sample" in report
    assert "at least 1 were counted in 150 samples." in report


def test_examples_on_other_data_have_valid_options():
    every = [code for page in PAGES for _, code in blocks(page)]
    commands = shell("".join(code for code in every if re.search("|".join(ONLY_PARSED), code)))

    assert commands
    for arguments in commands:
        assert parsed(shlex.join(["genotell", *arguments]))


def options_of(command):
    context = click.Context(command)
    names = command.list_commands(context) if isinstance(command, click.Group) else []
    below = [options_of(command.get_command(context, name)) for name in names]
    own = {flag for option in command.params for flag in option.opts + option.secondary_opts}
    return own.union(*below)


def test_options_in_the_text_exist():
    spans = re.findall(r"`([^`\n]+)`", "".join(PAGES.values()))
    ours = (span for span in spans if not re.search("docker|alembic|npm|benchmarks|--help", span))

    assert set(re.findall(r"--[a-z][\w-]*", " ".join(ours))) <= options_of(genotell)


def test_the_papers_figures_are_made_by_features_that_exist():
    named = re.findall(r"`([\w-]+): ([\w.]+)`", PAGES["papers.md"])

    assert named
    for kind, name in named:
        analysis = REGISTRY[kind]
        tables = [f"{spec.name}.tsv" for spec in analysis.tables if spec.exported]
        assert name in [*tables, *(spec.name for spec in analysis.figures + analysis.files)], kind


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        text = page.read_text(encoding="utf-8")
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", text):
            target = page.parent / (file or page.name)
            assert target.exists(), f"{page.name}: {file}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {file}#{anchor}"

    assert set(PAGES) - set(re.findall(r"docs/(\S+\.md)", PAGES["README.md"])) == {"README.md"}
