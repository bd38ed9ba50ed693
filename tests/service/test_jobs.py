"""Runs end in exactly one right result, whatever is killed.

What rests on the database's locks or on the broker is tried on both kinds of installation.
"""

import gc
import shutil
import socket
from pathlib import Path

import psutil
import pytest
from tests.support.servers import QUICK, TOKEN, Postgres, Redis, Service, wait_for

from genotell.jobs.broker import Broker, EmbeddedTransport, make_celery
from genotell.settings import Settings


def on(*installations):
    return pytest.mark.parametrize("service", installations, indirect=True)


def with_cohort(service, files):
    service.project_id = service.project()
    service.cohort = service.upload_cohort(service.project_id, files)
    return service


@pytest.fixture(scope="module")
def embedded(files, tmp_path_factory):
    with Service(tmp_path_factory.mktemp("embedded") / "home") as running:
        yield with_cohort(running, files)


@pytest.fixture(scope="module")
def lab(files, tmp_path_factory):
    with Redis() as redis, Postgres() as postgres:
        home = tmp_path_factory.mktemp("lab") / "home"
        with Service(home, database_url=postgres.url, broker_url=redis.url) as running:
            running.redis, running.postgres = redis, postgres
            yield with_cohort(running, files)


@pytest.fixture
def service(request):
    return request.getfixturevalue(request.param)


def submit_screen(service, **parameters):
    return service.submit(service.project_id, "screen", service.cohort, **parameters)


@pytest.fixture
def run(service):
    """A screen that is part of the way through its folds."""
    wait_until_fitting(service, run := submit_screen(service))
    return run


def wait_until_fitting(service, run):
    wait_for(lambda: service.get(f"/runs/{run}")["status"].startswith("Fitting"))


def log_of(service, run):
    return [line["message"] for line in service.get(f"/runs/{run}/log")]


def busy_shard(service):
    return service.worker("heavy").children()[0]


def is_gone(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


@pytest.fixture
def assert_finishes(service, saved_screen):
    def check(run):
        finished = service.settled(f"/runs/{run}")
        assert finished["state"] == "succeeded", finished["problem"]
        assert service.table(run, "events") == (saved_screen / "events.tsv").read_text()
        assert log_of(service, run).count("Finished") == 1
        folder = service.home / "projects" / finished["project_id"] / run
        wait_for(lambda: len(list(folder.iterdir())) == 1)

    return check


def count_in_log(service, run, words):
    return sum(words in line for line in log_of(service, run))


@on("embedded", "lab")
def test_a_power_cut_and_then_a_frozen_worker_change_no_number(service, run, assert_finishes):
    service.kill()
    service.start()
    wait_for(lambda: count_in_log(service, run, "stopped answering") == 1)
    wait_until_fitting(service, run)

    (worker := service.worker("heavy")).suspend()
    try:
        wait_for(lambda: count_in_log(service, run, "stopped answering") == 2)
    finally:
        worker.resume()  # past its lease, it must not commit

    assert_finishes(run)


@on("lab")
def test_three_crashes_fail_a_run_and_a_retry_finishes_it(service, run, assert_finishes):
    service.worker("heavy").kill()  # the service replaces it
    wait_for(lambda: count_in_log(service, run, "stopped answering"))
    for crash in (1, 2):
        wait_until_fitting(service, run)
        busy_shard(service).kill()
        wait_for(lambda: count_in_log(service, run, "signal 9") == crash)  # noqa: B023

    assert service.settled(f"/runs/{run}")["problem"]["code"] == "crashed"
    service.post(f"/runs/{run}/retry")
    assert_finishes(run)


@on("embedded")
def test_a_screen_holds_up_no_prediction_and_can_be_cancelled_and_retried(
    service, run, biopsy, saved_screen, assert_finishes, tmp_path
):
    (shard := busy_shard(service)).suspend()
    model = shutil.make_archive(tmp_path / "model", "zip", saved_screen / "model")
    paths = {"model": Path(model), "expression": biopsy}
    inputs = {name: service.upload(service.project_id, path) for name, path in paths.items()}
    prediction = service.submit(service.project_id, "predict", inputs)
    assert service.settled(f"/runs/{prediction}")["state"] == "succeeded"

    assert service.post(f"/runs/{run}/cancel")["state"] == "cancelled"
    wait_for(lambda: is_gone(shard), 30)
    assert service.api.get(f"/runs/{run}/tables/events").status_code == 409
    service.post(f"/runs/{run}/retry")
    assert_finishes(run)


@on("embedded")
@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SADeprecationWarning")  # from kombu
def test_a_lost_or_doubled_message_does_no_harm(service, run, assert_finishes):
    (busy := busy_shard(service)).suspend()
    second = submit_screen(service, **QUICK)
    with make_celery(Settings(home=service.home)).connection_for_write() as connection:
        queue = connection.SimpleQueue("heavy")
        for _ in range(2):  # the first is lost, and so sent again
            wait_for(queue.qsize)
            message = queue.get_nowait()
        for _ in range(3):
            connection.default_channel._put("heavy", message.serializable())
    busy.resume()

    assert_finishes(run)
    assert service.settled(f"/runs/{second}")["state"] == "succeeded"
    assert count_in_log(service, second, "Finished") == 1


@on("lab")
def test_the_database_and_the_broker_may_restart(service, run, assert_finishes):
    second = submit_screen(service, **QUICK)  # Redis will forget its message
    service.postgres.stop()
    service.redis.stop()

    assert service.api.get(f"/runs/{run}").json()["error"]["code"] == "unavailable"
    assert "database and the broker" in service.api.get("/ready").json()["error"]["message"]
    service.postgres.start()
    service.redis.start()
    assert_finishes(run)
    assert service.settled(f"/runs/{second}")["state"] == "succeeded"


@on("embedded")
def test_an_upload_cut_short_leaves_nothing(service):
    project = service.project()
    head = (
        f"PUT /api/v1/projects/{project}/datasets/cut.tsv HTTP/1.1\r\nHost: localhost\r\n"
        f"Authorization: Bearer {TOKEN}\r\nContent-Length: 9999\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", service.port)) as connection:
        connection.sendall(f"{head}gene\ta\nTP53\t50\n".encode())
        wait_for(lambda: list(service.home.glob("scratch/*/upload")))
    wait_for(lambda: not list(service.home.glob("scratch/*")))

    assert service.get(f"/projects/{project}/datasets") == []
    assert not list(service.home.glob(f"projects/{project}/*"))


@on("lab")
def test_bad_input_fails_a_run_at_once(service):
    run = submit_screen(service, genes=["TP35"])

    assert service.settled(f"/runs/{run}")["problem"]["code"] == "unknown_gene"
    assert not count_in_log(service, run, "Starting again")


@on("embedded")
def test_a_run_outlives_its_server_and_may_end_in_several_shards(service, run, assert_finishes):
    assert service.stop() == 0
    service.start()
    assert count_in_log(service, run, "was shut down") == 1

    wait_until_fitting(service, run)
    descendants = service.descendants()
    service.process.kill()
    service.process.wait()
    wait_for(lambda: all(map(is_gone, descendants)), 30)  # no orphans

    service.settings["shard_seconds"] = 0.15
    service.start()
    del service.settings["shard_seconds"]
    assert_finishes(run)
    assert log_of(service, run).count("Fitting the folds and the final model") == 2 + 3


def test_the_embedded_broker_is_the_one_that_polls_often(tmp_path):
    with make_celery(Settings(home=tmp_path, broker_url=None)).connection_for_read() as connection:
        assert isinstance(connection.transport, EmbeddedTransport)


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SADeprecationWarning")  # from kombu
def test_the_embedded_broker_gives_its_connections_back(tmp_path):
    broker = Broker(Settings(home=tmp_path, broker_url=None))
    gc.disable()
    try:
        for n_sent in range(20):  # more than its pool holds
            assert broker.backlog("heavy") == n_sent
            broker.send("heavy")
    finally:
        gc.enable()
