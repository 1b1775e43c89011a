import asyncio
import os
import shutil
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.heatledger.web.firefox import Firefox
from tests.heatledger.web.gm import GM
from tests.heatledger.web.served import Served, ServedFolder

# Generous, because nothing here is a test of speed.
PATIENCE = 30_000


@pytest.fixture(autouse=True)
def prompt_servers(monkeypatch):
    """uvicorn naps twice for 0.1 s as it stops, which is longer than most tests take."""
    hurried = vars(asyncio) | {"sleep": lambda seconds: asyncio.sleep(seconds / 10)}
    monkeypatch.setattr("uvicorn.server.asyncio", SimpleNamespace(**hurried))


@pytest.fixture
def served(campaign, tmp_path):
    server = Served(tmp_path / "test.campaign")
    yield server
    server.stop()


@pytest.fixture
def folder(tmp_path):
    """An empty one, with its start page."""
    (tmp_path / "games").mkdir()
    server = ServedFolder(tmp_path / "games")
    yield server
    server.stop()


@pytest.fixture
def nyx(table):
    table.play("""
        grid device Slate --firewall d4 --ram 4 --public
        grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15 --deck Slate --public
        grid device Turret --firewall d6 --shielding 2 --public
    """)


def program(*names):
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    wanted = os.environ.get("HEATLEDGER_TEST_EVERYTHING") == "1"
    return (pytest.fail if wanted else pytest.skip)(f"{names[0]} is not on PATH.")


@pytest.fixture
def firefox(tmp_path):
    with Firefox.started(program("firefox-esr", "firefox"), tmp_path / "firefox") as started:
        yield started
        assert not started.faults


@pytest.fixture(scope="package")
def browser():
    chromium = program("chromium", "chromium-browser")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture(scope="package")
def idle_pages():
    """Opening a window costs more than most tests do, so they are used again."""
    return []


@pytest.fixture
def visit(browser, idle_pages, served):
    """Opens a page. A script error or a breach of the content policy fails the test."""
    faults, pages, listeners = [], [], {}
    listeners["pageerror"] = lambda error: faults.append(error)
    listeners["console"] = lambda said: "Policy" in said.text and faults.append(said.text)

    def visit(link, width=1100, height=700, prepare=None):
        """What `prepare` does to a page cannot be undone, so that page is its own."""
        is_new = prepare or not idle_pages
        page = browser.new_page(reduced_motion="reduce") if is_new else idle_pages.pop()
        pages.append((page, prepare))
        page.set_viewport_size({"width": width, "height": height})
        page.set_default_timeout(PATIENCE)
        for event, listener in listeners.items():
            page.on(event, listener)
        if prepare:
            prepare(page)
        page.goto(link)
        return page

    yield visit
    for page, was_prepared in pages:
        if was_prepared:
            page.close()
            continue
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
        page.unroute_all(behavior="ignoreErrors")
        # A page of the same site keeps the browser's process for it.
        page.goto(f"{served.origin}/static/icon.svg")
        page.evaluate("sessionStorage.clear(), localStorage.clear()")
        idle_pages.append(page)
    assert not faults


@pytest.fixture
def console(served, visit):
    """Opens the console, once the test has set its campaign up."""
    return lambda **options: GM(visit(served.access.gm_link, **options))
