"""axe-core on every page, and on each sort of sheet."""

import shutil

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.heatledger.web.gm import card

AXE = Axe()


def check(page, part="html"):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.axe_script)
    # It would fetch the style sheets, which the content policy forbids. Target size is WCAG 2.2's.
    options = {
        "preload": False,
        "resultTypes": ["violations"],
        "rules": {"target-size": {"enabled": True}},
    }
    result = page.evaluate("([part, options]) => axe.run(part, options)", [part, options])
    assert result["passes"]
    assert not {
        rule["id"]: [(node["html"][:150], node["failureSummary"]) for node in rule["nodes"][:3]]
        for rule in result["violations"]
    }


def test_both_pages_and_the_sheets(served, visit, console, nyx, table):
    table.play("""
        session start
        track add Doom --max 4 --secret
        nodes runner Kat --capture 1
        nodes program Relay --alert 4 --interception 2
        nodes node Relay Gate --vigilance 7 --threat 2
        nodes node Relay Core --vigilance 9 --threat 2 --after Gate --critical
        nodes begin Kat Relay
        grid intrude Nyx Turret --aggression 5 --roll 34 --die 11 --firewall 4 --label push
        dispute open push "That was a 7."
        note slip
        undo
    """)
    screen = visit(served.access.players_link)
    check(screen)
    screen.set_viewport_size({"width": 390, "height": 844})
    check(screen)

    gm = console()
    gm.recorded(lambda: gm.press("+1m"))
    gm.type("damage Nobody 1")
    expect(gm.presses("refused")).to_be_visible()
    expect(card(gm.page, "Nyx").get_by_role("button", name="Intrude")).to_be_visible()
    check(gm.page)
    for buttons in (
        ["Intrude"],
        ["More about Nyx"],
        ["5 of 20"],
        ["Entry 12"],
        ["Add…", "Pack add"],
        ["Charts"],
        ["Backups"],
    ):
        for button in buttons:
            within = gm.sheet if gm.sheet.is_visible() else gm.page
            title = gm.page.locator("#sheet-body").inner_text()
            within.get_by_role("button", name=button).first.click()
            expect(gm.page.locator("#sheet-body")).not_to_have_text(title, use_inner_text=True)
            expect(gm.sheet).to_be_visible()
            check(gm.page, "dialog")
        gm.press("Close")


def test_the_start_page_and_recovery(folder, visit, campaign):
    campaign.run(f'backup "{folder.path / "sound.campaign"}"')
    shutil.copy(__file__, folder.path / "damaged.campaign")
    page = visit(folder.link)
    check(page)
    page.get_by_role("link", name="Recover").click()
    expect(page.get_by_role("heading", name="Recover")).to_be_visible()
    check(page)
