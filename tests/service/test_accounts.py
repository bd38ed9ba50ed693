import sqlite3
from contextlib import closing

import httpx
import pytest
from playwright.sync_api import expect
from tests.support.browser import assert_accessible, browser_page
from tests.support.identity import identity_provider
from tests.support.servers import Service, command

PASSWORD = "a long password"


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with identity_provider() as (issuer, claims):
        running = Service(tmp_path_factory.mktemp("accounts") / "home", "--no-workers")
        running.settings |= {
            "url": running.url,
            "oidc_issuer": issuer,
            "oidc_client_id": "genotell",
        }
        running.claims = claims
        with running:
            yield running


@pytest.fixture
def anonymous(service):
    with httpx.Client(base_url=service.api.base_url) as client:
        yield client


def sign_in(client, name, password=PASSWORD):
    return client.post("/auth/session", json={"name": name, "password": password})


def secret_of(link):
    return link.strip().partition("#secret=")[2]


def test_a_cookie_is_of_no_use_to_scripts_or_other_sites(service, anonymous):
    with service.invite("cookie"):
        cookie = sign_in(anonymous, " Cookie").headers["set-cookie"]
    ours = {"X-Requested-With": "a page"}

    assert "HttpOnly" in cookie
    assert "SameSite=strict" in cookie
    assert anonymous.post("/projects", json={"name": "x"}).status_code == 403
    assert anonymous.post("/projects", json={"name": "x"}, headers=ours).status_code == 201
    elsewhere = anonymous.get("/projects", headers={"Host": "elsewhere.example"})
    assert elsewhere.json()["error"]["code"] == "wrong_host"
    assert anonymous.delete("/auth/session", headers=ours).status_code == 204
    assert anonymous.get("/me", headers={"Cookie": cookie.partition(";")[0]}).status_code == 401


def test_a_link_works_once_and_signs_old_browsers_out(service, anonymous):
    with service.invite("forgetful") as old:
        secret = secret_of(service.post(f"/admin/users/{old.user_id}/link")["link"])

        def use(password):
            return anonymous.post("/auth/password", json={"secret": secret, "password": password})

        assert (
            anonymous.get("/me", headers={"Authorization": f"Bearer {secret}"}).status_code == 401
        )
        assert use("short").json()["error"]["code"] == "weak_password"
        assert [use("another password").status_code for _ in range(2)] == [204, 401]
        assert old.get("/me").status_code == 401
    assert sign_in(anonymous, "forgetful").status_code == 401


def test_guessing_is_throttled_whether_or_not_the_name_exists(service, anonymous):
    with service.invite("target"):
        for name in ("target", "nobody"):
            answers = [
                sign_in(anonymous, name, "a guess").json()["error"]["code"] for _ in range(6)
            ]
            assert answers == ["wrong_password"] * 5 + ["too_many"]
    assert sign_in(anonymous, "target").status_code == 429


def test_tokens_and_passwords_are_kept_as_hashes_and_can_be_revoked(service, anonymous):
    with service.invite("scripter") as client:
        first, second = (client.post("/me/tokens", json={"name": n}).json() for n in "ab")

        def status(token):
            return anonymous.get(
                "/me", headers={"Authorization": f"Bearer {token['secret']}"}
            ).status_code

        client.delete(f"/me/tokens/{first['id']}").raise_for_status()
        assert (status(first), status(second)) == (401, 200)
        with closing(sqlite3.connect(service.home / "genotell.db")) as database:
            stored = "\n".join(database.iterdump())
        assert "$argon2id$" in stored
        assert not any(secret in stored for secret in (PASSWORD, second["secret"]))
        rights = {"is_admin": False, "is_active": False, "quota_bytes": None}
        service.api.put(f"/admin/users/{client.user_id}", json=rights).raise_for_status()
        assert (status(second), sign_in(anonymous, "scripter").status_code) == (401, 401)


def test_a_quota_stops_an_upload_and_keeps_nothing_of_it(service):
    with service.invite("hoarder") as client:
        rights = {"is_admin": False, "is_active": True, "quota_bytes": 100}
        service.api.put(f"/admin/users/{client.user_id}", json=rights).raise_for_status()
        project = client.post("/projects", json={"name": "x"}).json()["id"]
        first, second = (
            client.put(f"/projects/{project}/datasets/{n}", content=b"x" * 60) for n in "ab"
        )

        assert second.json()["error"]["code"] == "over_quota"
        assert len(list(service.home.glob(f"projects/{project}/*"))) == 1
        client.delete(f"/datasets/{first.json()['id']}").raise_for_status()
        assert client.get("/me").json()["used_bytes"] == 0


@pytest.mark.parametrize(
    ("claims", "ending"),
    [
        ({}, "/"),
        ({"email_verified": False, "sub": "2"}, "/sign-in#problem=not_invited"),
        ({"sub": "3"}, "/sign-in#problem=not_invited"),
        ({"aud": "another"}, "/sign-in#problem=provider"),
        ({"nonce": "replayed"}, "/sign-in#problem=provider"),
    ],
)
def test_oidc_lets_in_only_the_one_who_was_invited(service, anonymous, claims, ending):
    service.api.post("/admin/users", json={"name": "invited@lab.example"})
    usual = {"sub": "1", "email": "Invited@lab.example", "email_verified": True}

    def arrive(claims):
        anonymous.cookies.clear()
        service.claims.clear()
        service.claims.update(claims)
        response = anonymous.get("/auth/oidc")
        for _ in range(2):
            response = anonymous.get(response.headers["location"])
        return response.headers["location"]

    arrive(usual)
    assert arrive(usual | claims) == ending
    assert anonymous.get("/me").is_success == (ending == "/")


def test_from_the_first_administrator_to_a_shared_project(service):
    link = command("user", "add", "first", "--admin", **service.settings).stdout.strip()

    def accept(link):
        page.goto(link)
        page.get_by_role("textbox", name="Password").fill(PASSWORD)
        page.get_by_role("button", name="Set it and sign in").click()
        expect(page.get_by_role("heading", name="Projects")).to_be_visible()

    def choose(item):
        page.get_by_role("button", name="Your account").click()
        page.get_by_role("menuitem", name=item).click()

    with browser_page() as page:
        accept(link)
        choose("Administration")
        expect(page.get_by_role("alert")).to_contain_text("No heavy worker is alive")
        page.get_by_label("Someone new").fill("second")
        page.get_by_role("button", name="Invite").click()
        accept(page.get_by_role("status").locator("code").inner_text())

        page.get_by_role("button", name="New project").click()
        page.get_by_label("Name").fill("Ours")
        page.get_by_role("button", name="Create").click()
        page.get_by_role("link", name="Sharing").click()
        page.get_by_label("Colleague").select_option(label="first")
        page.get_by_role("button", name="Add").click()
        expect(page.get_by_role("region", name="Audit log")).to_contain_text("made viewer")
        choose("Sign out")

        page.get_by_role("textbox", name="Name").fill("first")
        page.get_by_role("textbox", name="Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_text("Shared with you as viewer")).to_be_visible()
        choose("Account and API tokens")
        page.get_by_label("What it is for").fill("A script")
        page.get_by_role("button", name="Make a token").click()
        expect(page.get_by_role("status")).to_contain_text("will not be shown again")


def test_the_api_docs_need_nothing_from_elsewhere(service):
    with browser_page() as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(f"{service.url}/api/v1/docs")
        expect(page.get_by_text("Runs", exact=True)).to_be_visible()
        assert_accessible(page)
        page.get_by_text("Runs", exact=True).click()

        expect(page.get_by_text("/api/v1/analyses")).to_be_visible()
    assert all(url.startswith((service.url, "data:")) for url in asked)
