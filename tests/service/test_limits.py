"""Sharing a machine, on Postgres and Redis: turns, memory and a full disk."""

import os
import shutil
import subprocess

import psutil
import pytest
from tests.support.servers import QUICK, Postgres, Redis, Service, wait_for


@pytest.fixture(scope="module")
def servers():
    with Postgres() as postgres, Redis() as redis:
        yield {"database_url": postgres.url, "broker_url": redis.url}


@pytest.fixture(scope="module")
def used(servers, files, tmp_path_factory):
    """A service with a cohort, whose home later tests take over."""
    with Service(tmp_path_factory.mktemp("limits") / "home", **servers) as service:
        project = service.project()
        inputs = service.upload_cohort(project, files)
        assert all(service.settled(f"/datasets/{each}")["facts"] for each in inputs.values())
        yield service, project, inputs


def test_users_take_turns_and_see_their_places(used):
    service, project, inputs = used
    with service.invite("late") as late:
        service.api.put(f"/projects/{project}/members/{late.user_id}", json={"role": "editor"})
        (worker := service.worker("heavy")).suspend()  # the owner's imports were their turn
        runs = [service.submit(project, "screen", inputs, **QUICK) for _ in range(2)]
        body = {"kind": "screen", "inputs": inputs, "parameters": QUICK}
        runs.append(late.post(f"/projects/{project}/runs", json=body).json()["id"])
        places = [service.get(f"/runs/{run}")["queue_position"] for run in runs]
        worker.resume()
        began = [service.settled(f"/runs/{run}")["started_at"] for run in runs]

    assert places == [2, 3, 1]
    assert sorted(began) == [began[2], *began[:2]]


@pytest.mark.parametrize(
    ("memory", "workers", "message"),
    [("1MB", "--no-workers", "need about"), ("30MB", "--workers", "passed its limit")],
)
def test_a_run_that_cannot_fit_fails_with_the_reason(servers, used, memory, workers, message):
    earlier, project, inputs = used
    earlier.stop()
    with Service(earlier.home, workers, **servers, memory_bytes=memory) as service:
        answer = service.api.post(
            f"/projects/{project}/runs", json={"kind": "screen", "inputs": inputs}
        ).json()
        problem = answer.get("error") or service.settled(f"/runs/{answer['id']}")["problem"]

    assert (problem["code"], message in problem["message"]) == ("out_of_memory", True)


@pytest.fixture
def small_disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    root = ["sudo"] if os.geteuid() and os.environ.get("CI") else []
    mount = [*root, "mount", "-t", "tmpfs", "-o", f"size=40m,uid={os.geteuid()}", "tmpfs", folder]
    if not shutil.which(mount[0]) or subprocess.run(mount, capture_output=True).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("a small disk cannot be mounted")
    yield folder
    subprocess.run([*root, "umount", "--lazy", folder], check=True)


def test_a_full_disk_fails_what_is_new_and_loses_nothing(servers, files, saved_screen, small_disk):
    with Service(small_disk / "home", **servers) as service:
        project = service.project()
        inputs = service.upload_cohort(project, files)
        assert all(service.settled(f"/datasets/{each}")["facts"] for each in inputs.values())
        (filler := small_disk / "filler").write_bytes(
            bytes(psutil.disk_usage(small_disk).free - 20_000)
        )
        upload = service.api.put(f"/projects/{project}/datasets/more", content=bytes(100_000))
        run = service.submit(project, "screen", inputs)

        assert (upload.status_code, upload.json()["error"]["code"]) == (507, "storage_error")
        assert service.settled(f"/runs/{run}")["problem"]["code"] == "storage_error"
        filler.unlink()
        service.post(f"/runs/{run}/retry")
        wait_for(lambda: service.get(f"/runs/{run}")["state"] == "succeeded")
        assert service.table(run, "events") == (saved_screen / "events.tsv").read_text()
        assert len(service.get(f"/projects/{project}/datasets")) == 4
