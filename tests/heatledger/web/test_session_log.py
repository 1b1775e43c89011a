"""The exported HTML log, in a real browser."""

import pytest
from playwright.sync_api import expect

from heatledger.app.jobs.export import Export


@pytest.mark.parametrize("width", [320, 1280])
def test_the_log_fits_the_screen_and_loads_nothing(browser, table, tmp_path, width):
    name = "W" * 200
    table.play(f"session start {name}\ntrack add {name} --max 9\ntrack up {name} 4\nnote {name}")
    table.campaign.ask(Export(format="html", session=1, output=tmp_path / "log.html"))
    with browser.new_page(viewport={"width": width, "height": 800}) as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "log.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert page.locator(".chart .serie-1 path").bounding_box()["height"] > 50
        assert requests == [(tmp_path / "log.html").as_uri()]


def test_a_player_unfolds_an_action_and_turns_to_a_character(browser, night, table, tmp_path):
    table.play("session start Two\nroll d6 --by Nyx")
    night.ask(Export(format="html", output=tmp_path / "log.html"))
    with browser.new_page(
        viewport={"width": 360, "height": 700}, java_script_enabled=False
    ) as page:
        page.goto((tmp_path / "log.html").as_uri())
        sums = page.get_by_text("rolls 34 against 65")
        assert not sums.is_visible()
        page.locator("summary", has_text="Nyx hacks Lobby Door").first.click()
        assert sums.is_visible()
        page.get_by_role("link", name="Nyx").click()
        assert page.locator("h1:visible").all_inner_texts() == ["Nyx"]
        page.locator("article").get_by_role("link", name="Session 2: Two").click()
        assert page.locator("h1:visible").all_inner_texts() == ["Test"]


def test_the_console_offers_the_recap_when_a_session_starts(night, console):
    gm = console()
    gm.press("Start session")
    gm.record()
    gm.press("Read the recap")
    expect(gm.sheet).to_contain_text("Rain on the skybridge.")
    assert "sold them out" not in gm.sheet.inner_text()
