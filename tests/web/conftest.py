import os
import shutil
from contextlib import ExitStack

import pytest
from web.support import Model, row, running, served, write_rows

from cgvqg.batch.job import Job
from cgvqg.web.engine import Engine
from cgvqg.web.review import Collection


@pytest.fixture(scope="session")
def address():
    """A server that answers from the boxes, which takes no time to load."""
    with served("--answerer", "boxes") as (address, _):
        yield address


@pytest.fixture(scope="session")
def engine():
    return Engine(Job())


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def visit(browser):
    """Opens an address in a fresh profile. Any script error, or request to another site, fails the test."""
    faults = []

    def visit(url):
        context = stack.enter_context(
            browser.new_context(viewport={"width": 1280, "height": 800}, reduced_motion="reduce")
        )
        context.on("weberror", lambda error: faults.append(error.error))
        context.on(
            "console", lambda line: "Content Security Policy" in line.text and faults.append(line.text)
        )
        context.on("request", lambda r: r.url.removeprefix("blob:").startswith(url) or faults.append(r.url))
        page = context.new_page()
        page.goto(url)
        page.locator("#welcome:visible, #workspace:visible").wait_for()
        return page

    with ExitStack() as stack:
        yield visit
    assert faults == []


@pytest.fixture
def page(visit, address):
    return visit(address)


@pytest.fixture
def model(page):
    return Model(page)


@pytest.fixture
def results(tmp_path):
    """A file of three rows, whose photos are beside it."""
    return write_rows(tmp_path / "results.jsonl", [row(tmp_path / f"{number}.jpg") for number in range(3)])


@pytest.fixture
def serve_file(engine):
    with ExitStack() as stack:
        yield lambda path: stack.enter_context(running(engine, collection=Collection(path)))
