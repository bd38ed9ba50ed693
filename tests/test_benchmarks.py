"""The benchmarks keep up with the product. No time is judged here."""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.jobs import ANALYSES
from benchmarks.suite import Bench

from genotell.analyses.registry import REGISTRY


def test_every_analysis_has_a_job_that_it_would_accept():
    assert ANALYSES.keys() == REGISTRY.keys()
    for kind, (parts, parameters) in ANALYSES.items():
        slots, *_ = REGISTRY[kind].sort_arguments(parts | parameters)
        assert {spec.name for spec, _ in slots.values()} == parts.keys()


def test_one_command_times_a_job_and_prints_its_table(tmp_path):
    options = "jobs --size small --only gsea --threads 1 --interface cli --interface python"
    printed = subprocess.check_output(
        [sys.executable, "-m", "benchmarks", *options.split(), "--no-warm-up", "--work", tmp_path],
        cwd=Path(__file__).parents[1],
        text=True,
    )

    rows = list(map(json.loads, (tmp_path / "results.jsonl").read_text().splitlines()))
    assert [(row["job"], row["interface"]) for row in rows] == [("gsea", "cli"), ("gsea", "python")]
    assert "| gsea |" in printed
    assert (Bench.of("small", tmp_path).folder / "gsea/enrichment.tsv").exists()
