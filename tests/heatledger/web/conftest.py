import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.heatledger.web.gm import GM
from tests.heatledger.web.served import Served

# Generous, because nothing here is a test of speed.
PATIENCE = 30_000


@pytest.fixture
def served(campaign, tmp_path):
    server = Served(tmp_path / "test.campaign")
    yield server
    server.stop()


@pytest.fixture
def nyx(table):
    table.play("""
        grid device Slate --firewall d4 --ram 4
        grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15 --deck Slate
        grid device Turret --firewall d6 --shielding 2
    """)


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        wanted = os.environ.get("HEATLEDGER_TEST_EVERYTHING") == "1"
        (pytest.fail if wanted else pytest.skip)("Chromium is not on PATH.")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, served):
    """Opens a page. A script error or a breach of the content policy fails the test."""
    faults, pages = [], []

    def visit(link, width=1440, prepare=None):
        page = browser.new_page(viewport={"width": width, "height": 900})
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
        if prepare:
            prepare(page)
        page.goto(link)
        pages.append(page)
        return page

    yield visit
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture
def console(served, visit):
    """Opens the console, once the test has set its campaign up."""
    return lambda **options: GM(visit(served.access.gm_link, **options))
