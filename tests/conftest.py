import numpy as np
import pytest
from benchmarks.cohorts import SHARED
from tests.support.servers import Service

import genotell
from genotell.methods.simulation import simulate_cohort

N_TRAINING = 150


def pytest_collection_modifyitems(items):
    """The longest files go first, so that the workers end together."""
    longest = ("test_browser.py", "test_manual.py", "test_jobs.py", "test_real_cohorts.py")
    items.sort(key=lambda item: (item.path.name not in longest, item.path.parent.name != "service"))


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data").is_dir():
        pytest.skip("the real data is not here; set GENOTELL_SHARED")
    return SHARED


@pytest.fixture(scope="session")
def simulated():
    return simulate_cohort(N_TRAINING + 100, 1500, np.random.default_rng(1))


@pytest.fixture(scope="session")
def frames(simulated):
    """The arguments of a screen. The last hundred samples' RNA is kept back."""
    return {
        "expression": simulated.counts.to_pandas().set_index("gene").iloc[:, :N_TRAINING],
        "mutations": simulated.maf.to_pandas(),
        "copy_number": simulated.segments.to_pandas(),
        "genome": "hg38",
    }


@pytest.fixture(scope="session")
def new_samples(simulated):
    return simulated.counts.to_pandas().set_index("gene").iloc[:, N_TRAINING:]


@pytest.fixture(scope="session")
def files(frames, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cohort")
    paths = {"expression": "counts.tsv.gz", "mutations": "calls.maf", "copy_number": "tumours.seg"}
    for name, file in paths.items():
        frames[name].to_csv(folder / file, sep="\t", index=name == "expression")
    return {name: folder / file for name, file in paths.items()}


@pytest.fixture(scope="session")
def biopsy(new_samples, tmp_path_factory):
    path = tmp_path_factory.mktemp("new") / "biopsy.csv"
    new_samples[["SIM-154"]].to_csv(path)  # it has alterations of each type
    return path


@pytest.fixture(scope="session")
def screen(files):
    return genotell.screen(**files, genome="hg38")


@pytest.fixture(scope="session")
def saved_screen(screen, tmp_path_factory):
    folder = tmp_path_factory.mktemp("screen")
    screen.save(folder)
    return folder


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("service") / "my home; 100% [é]") as running:
        yield running
