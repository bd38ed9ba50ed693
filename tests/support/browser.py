"""Chromium, for the tests that use the pages."""

import contextlib
import re
from pathlib import Path

from playwright.sync_api import expect, sync_playwright
from tests.support.servers import program

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"
_FAULT = re.compile("Content Security Policy|^WARN:")
_RUN_AXE = """async (options) => {
    const passing = document.getAnimations().filter((each) => each instanceof CSSTransition);
    await Promise.allSettled(passing.map((each) => each.finished));
    return (await axe.run({ ...options, resultTypes: ["violations"] })).violations;
}"""


@contextlib.contextmanager
def browser_page():
    """A page that must end with no script error, breach of the content policy or Plotly warning."""
    expect.set_options(timeout=180_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 900})
        errors = []
        page.on("pageerror", errors.append)
        page.on("console", lambda message: _FAULT.search(message.text) and errors.append(message))
        page.set_default_timeout(180_000)
        yield page
        browser.close()
    assert errors == []


def sign_in(page, service):
    page.goto(service.sign_in_link)
    page.wait_for_url(f"{service.url}/")


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path().read_bytes()


def choose(page, field, option):
    """Pick an option of a list that drops down."""
    page.get_by_role("combobox", name=field).click()
    page.get_by_role("option", name=option).click()
    page.keyboard.press("Escape")


def press(page, control, key="Enter"):
    """Reach a control with the Tab key alone, and press a key on it."""
    element = control.element_handle()
    for _ in range(100):
        if element.evaluate("element => element === document.activeElement"):
            return page.keyboard.press(key)
        page.keyboard.press("Tab")
    raise AssertionError(f"the keyboard does not reach {control}")


def loaded(page):
    """Wait until a page that has begun to show has all its tables and figures."""
    expect(page.get_by_role("status", name="Loading")).to_have_count(0)


def axe_findings(page):
    """What axe finds in the colours of the dark theme, and in all of the light one."""
    loaded(page)
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    found = []
    for scheme, options in {"dark": {"runOnly": ["color-contrast"]}, "light": {}}.items():
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("html")).to_have_attribute("data-mantine-color-scheme", scheme)
        found += [
            (rule["impact"], scheme, rule["id"], node["html"][:200], node["failureSummary"])
            for rule in page.evaluate(_RUN_AXE, options)
            for node in rule["nodes"][:3]
        ]
    return found


def assert_accessible(page):
    serious = [found for found in axe_findings(page) if found[0] in ("serious", "critical")]
    assert not serious, "\n".join([page.url, *map(str, serious)])
