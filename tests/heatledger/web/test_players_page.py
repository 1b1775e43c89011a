"""A player's page, in a browser the size of a phone."""

import shutil

from playwright.sync_api import expect

from tests.heatledger.web.gm import card
from tests.heatledger.web.test_accessibility import check


def tap(within, name):
    within.get_by_role("button", name=name).first.click()


def test_an_evening_on_a_phone(served, visit, console, nyx, table, campaign):
    table.play("session start")
    gm = console()
    gm.press("Seats")
    gm.press("Add a seat")
    gm.record(name="Ana", plays="Nyx")
    gm.press("Seats")
    gm.press("Link of Ana")
    link = gm.sheet.get_by_role("link").get_attribute("href")
    check(gm.page, "dialog")
    gm.press("Close")

    phone = visit(link, 390, 844)
    sheet = phone.get_by_role("dialog")
    roll = sheet.get_by_role("button", name="Roll", exact=True)
    turret = phone.locator('[data-form="grid intrude"]', has_text="Turret")
    expect(turret).to_be_in_viewport(ratio=1)
    expect(turret).to_contain_text("65%")
    turret.click()
    expect(sheet.get_by_role("group", name="Aggression")).to_be_in_viewport(ratio=1)
    check(phone, "dialog")
    roll.click()
    expect(phone.locator("#spotlight")).to_contain_text("Nyx")
    assert campaign.log()[-1].seat == "Ana"

    gm.sees(campaign.log()[-1].number)
    gm.press("Intrude", card(gm.page, "Nyx"))
    gm.fill(mod=-10)
    gm.recorded(lambda: gm.press("Call for this roll"))
    calls = phone.locator("#calls")
    expect(calls).to_contain_text("“Mod” -10")
    check(phone)
    tap(calls, "Roll")
    expect(calls).to_be_empty()

    phone.get_by_role("radio", name="Log").click()
    expect(phone.locator("#log li").first).to_contain_text("against 55")
    tap(phone.locator("#log"), campaign.log()[-1].id)
    tap(sheet, "Ask for a reroll")
    gm.press("Grant the reroll")
    expect(phone.locator("#log")).to_contain_text("rerolled")
    check(phone)
    phone.locator("#log button").first.click()
    tap(sheet, "Dispute")
    sheet.get_by_role("textbox").first.fill("That was cocked.")
    tap(sheet, "Send")
    expect(gm.page.locator("#disputes")).to_contain_text("That was cocked.")

    phone.get_by_role("radio", name="Table").click()
    tap(card(phone, "Nyx"), "of 20")
    expect(sheet).to_contain_text("Nyx’s heat")
    expect(sheet.get_by_role("button", name="Adjust")).to_have_count(0)
    tap(sheet, "Close")
    phone.get_by_role("radio", name="More").click()
    expect(phone.locator("#kept")).to_contain_text("Dice commitment")
    expect(phone.locator("#rewritten")).to_be_hidden()


def test_the_page_warns_when_history_is_rewritten(served, visit, table, campaign, tmp_path):
    table.play("seat add Ana\nsession start")
    earlier = tmp_path / "earlier.campaign"
    campaign.run(f'backup "{earlier}"')
    phone = visit(str(served.seat(campaign, "Ana").base_url), 390, 844)
    regretted = campaign.run("roll d20").id
    expect(phone.locator("#kept")).to_contain_text(regretted)
    campaign.run(f"hide --entry {regretted}")
    latest = campaign.run("roll d6").id
    expect(phone.locator("#kept")).to_contain_text(latest)
    expect(phone.locator("#rewritten")).to_be_hidden()

    served.stop()
    served.path = shutil.copy(earlier, tmp_path / "forged.campaign")
    served.start()
    expect(phone.locator("#rewritten")).to_contain_text(latest)
    phone.reload()
    tap(phone.locator("#rewritten"), "I have seen this")
    expect(phone.locator("#rewritten")).to_be_hidden()
