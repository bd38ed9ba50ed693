import io
import json
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from tests.support.servers import QUICK, TOKEN, Service, wait_for

import genotell


@pytest.fixture(scope="module")
def ids(service, files):
    """A project with a cohort and a finished screen."""
    project = service.project()
    inputs = service.upload_cohort(project, files)
    run = service.settled(f"/runs/{service.submit(project, 'screen', inputs)}")
    assert run["state"] == "succeeded"
    return (
        {"project_id": project, "run_id": run["id"], "dataset_id": inputs["expression"]}
        | inputs
        | run["outputs"]
    )


def test_the_service_gives_the_same_files_as_python(service, ids, saved_screen):
    with zipfile.ZipFile(
        io.BytesIO(service.api.get(f"/runs/{ids['run_id']}/archive").content)
    ) as archive:
        downloaded = {name: archive.read(name) for name in archive.namelist()}
    local = {
        str(path.relative_to(saved_screen)): path.read_bytes() for path in saved_screen.rglob("*.*")
    }

    assert downloaded.keys() == local.keys()
    with_paths = {"run.json", "report.html", "methods.txt"}  # a server knows only files' names
    assert {name for name in local if downloaded[name] != local[name]} == with_paths
    here, there = (json.loads(files["run.json"]) for files in (local, downloaded))
    assert here | {"inputs": None} == there | {"inputs": None}


def test_tables_are_filtered_sorted_and_paged(service, ids, screen):
    path = f"/runs/{ids['run_id']}/tables/events"
    page = service.get(path, where="alteration:deletion", sort="-n_altered", offset=2, limit=3)
    deletions = screen.events.query("alteration == 'deletion'").sort_values(
        "n_altered", ascending=False, kind="stable"
    )

    assert [row["gene"] for row in page["rows"]] == deletions["gene"][2:5].tolist()
    assert (page["total"], page["next_offset"]) == (len(deletions), 5)
    assert len(service.get(path)["rows"]) == len(screen.events)
    assert [row["gene"] for row in service.get(path, search="lkb1")["rows"]] == ["STK11"]
    assert (
        service.api.get(path, params={"sort": "^.*$"}).json()["error"]["code"] == "no_such_column"
    )


def test_the_match_report_counts_samples_and_genes(service, ids, frames):
    match = service.get("/match", expression=ids["expression"], copy_number=ids["copy_number"])

    assert (match["statuses"], match["patients"]) == ({"used": 150}, {"copy_number": 150})
    assert match["genes"]["copy_number"]["n_shared"] == len(frames["expression"])


def test_a_prediction_works_from_a_saved_or_an_uploaded_model(
    service, ids, biopsy, saved_screen, tmp_path
):
    project, zipped = ids["project_id"], tmp_path / "model.zip"
    shutil.make_archive(tmp_path / "model", "zip", saved_screen)
    sample = service.upload(project, biopsy)
    runs = [
        service.settled(
            f"/runs/{service.submit(project, 'predict', {'model': model, 'expression': sample})}"
        )
        for model in (ids["model"], service.upload(project, zipped))
    ]
    first, second = (service.table(run["id"], "predictions") for run in runs)

    assert first == second
    expected = genotell.predict(saved_screen / "model", biopsy).predictions["probability"]
    assert pd.read_csv(io.StringIO(first), sep="\t")["probability"].tolist() == expected.tolist()


def test_an_upload_that_needs_an_answer_is_read_again_without_being_sent_again(service, files):
    project = service.project()
    inputs = {name: service.upload(project, files[name]) for name in ("expression", "copy_number")}
    dataset = f"/datasets/{inputs['copy_number']}"

    assert service.settled(dataset)["problem"]["option"] == "genome"
    refused = service.api.post(
        f"/projects/{project}/runs", json={"kind": "screen", "inputs": inputs}
    )
    assert refused.json()["error"]["code"] == "genome_needed"
    service.api.put(f"{dataset}/reading", json={"genome": "hg38"}).raise_for_status()
    assert service.settled(dataset)["facts"]["genome"] == "hg38"
    assert service.upload(project, files["expression"]) == inputs["expression"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"kind": "guess"}, "'screen'"),
        ({"parameters": {"folds": 1}}, "folds: Input should be greater"),
        ({"parameters": {"fold": 5}}, "fold: Extra inputs"),
        ({"inputs": {"expression": "mutations", "mutations": "mutations"}}, "must be expression"),
        ({"inputs": {"expression": "expression"}}, "needs mutations or copy number"),
    ],
)
def test_a_bad_run_is_refused_at_once(service, ids, change, message):
    body = {
        "kind": "screen",
        "inputs": {"expression": "expression", "mutations": "mutations"},
    } | change
    body["inputs"] = {name: ids[dataset] for name, dataset in body["inputs"].items()}
    response = service.api.post(f"/projects/{ids['project_id']}/runs", json=body)

    assert response.status_code == 422
    assert message in response.json()["error"]["message"]


def test_deleting_frees_the_files_but_not_while_a_run_needs_them(service, files):
    project = service.project()
    inputs = service.upload_cohort(project, files)
    run = service.submit(project, "screen", inputs, **QUICK)
    dataset = f"/datasets/{inputs['mutations']}"

    assert service.api.delete(dataset).status_code == 409
    service.settled(f"/runs/{run}")
    assert [each["id"] for each in service.get(f"{dataset}/dependents")["runs"]] == [run]
    assert service.api.delete(dataset).status_code == 204
    assert "TP53" in service.table(run, "events")
    assert service.api.delete(f"/projects/{project}").status_code == 204
    assert not (service.home / "projects" / project).exists()


def test_an_upload_past_the_limit_leaves_nothing(tmp_path):
    with Service(tmp_path / "home", "--no-workers", max_upload_bytes=1000) as small:
        project = small.project()
        for content in (b"x" * 2000, iter([b"x" * 600] * 3)):
            refusal = small.api.put(f"/projects/{project}/datasets/big.tsv", content=content)
            assert (refusal.status_code, refusal.json()["error"]["code"]) == (413, "too_large")

        assert small.get(f"/projects/{project}/datasets") == []
        assert [*small.home.glob("scratch/*"), *small.home.glob("projects/*")] == []


def test_only_uploads_may_be_large(service):
    large = {"token": "x" * 3_000_000}

    assert service.api.post("/auth/session", json=large).status_code == 413
    assert (
        service.api.put(f"/projects/{service.project()}/datasets/large", json=large).status_code
        == 202
    )


@pytest.mark.parametrize("condition", ["auroc:>0.9", "gene", "detectable:perhaps"])
def test_a_condition_that_cannot_hold_is_an_error_and_not_an_empty_table(service, ids, condition):
    response = service.api.get(f"/runs/{ids['run_id']}/tables/events", params={"where": condition})

    assert response.json()["error"]["code"] == "bad_condition"


def test_an_upload_to_a_project_deleted_meanwhile_leaves_nothing(service):
    project = service.project()

    def body():
        yield b"gene,a\n"
        wait_for(lambda: list(service.home.glob("scratch/*")))
        service.api.delete(f"/projects/{project}").raise_for_status()
        yield b"TP53,50\n"

    assert (
        service.api.put(f"/projects/{project}/datasets/late.csv", content=body()).status_code == 404
    )
    assert not (service.home / "projects" / project).exists()


def test_text_that_cannot_be_stored_is_refused(service, ids):
    inputs = {name: ids[name] for name in ("expression", "mutations")}
    body = json.dumps({"kind": "screen", "inputs": inputs, "parameters": {"genes": ["\ud800"]}})
    address, headers = f"/projects/{ids['project_id']}/runs", {"Content-Type": "application/json"}

    assert service.api.post(address, content=body, headers=headers).status_code == 422


def test_lists_are_filtered_sorted_and_paged(service, ids):
    query = {"where": "state:succeeded", "search": "S.", "sort": "-name", "offset": 1, "limit": 1}
    address = f"/projects/{ids['project_id']}/datasets"
    response = service.api.get(address, params=query)
    ready = (dataset["name"] for dataset in service.get(address) if dataset["state"] == "succeeded")
    names = sorted((name for name in ready if "s." in name), reverse=True)

    assert [dataset["name"] for dataset in response.json()] == names[1:2]
    assert response.headers["X-Total-Count"] == str(len(names))


def test_a_request_with_the_same_key_makes_one_run(service, ids, biopsy):
    inputs = {"model": ids["model"], "expression": service.upload(ids["project_id"], biopsy)}

    def send(seed):
        body = {"kind": "predict", "inputs": inputs, "parameters": {"seed": seed}}
        address = f"/projects/{ids['project_id']}/runs"
        return service.api.post(address, json=body, headers={"Idempotency-Key": "once"})

    with ThreadPoolExecutor(4) as pool:
        assert len({response.json()["id"] for response in pool.map(send, [1] * 4)}) == 1
    assert send(2).status_code == 409


def test_the_python_client_returns_data_frames(service, ids, biopsy, screen):
    client = genotell.connect(service.url, TOKEN)
    sample = client.upload(ids["project_id"], biopsy)
    run = client.submit(ids["project_id"], "predict", {"model": ids["model"], "expression": sample})

    pd.testing.assert_frame_equal(
        client.table(client.wait(run), "findings"), genotell.predict(screen.model, biopsy).findings
    )
    assert client.runs(ids["project_id"])[0].id == run.id
