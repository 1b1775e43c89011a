"""Forms record what was meant, in Chromium."""

from playwright.sync_api import expect

from tests.heatledger.web.gm import card


def latest(campaign):
    return campaign.log(last=1)[0].command


def test_tab_goes_from_die_to_die_however_fast_it_is_typed(console, table, campaign):
    table.play("""
        slice slicer Teela --hacking d8 --vigor d6
        slice host Dock --security basic
        slice begin Teela Dock --passcode user
    """)
    gm = console()
    gm.press("Roll")
    expect(gm.sheet.get_by_label("Expression")).to_be_focused()
    gm.recorded(lambda: gm.keys("2d6\t6\t6\n"))
    assert latest(campaign) == "roll 2d6 --faces 6,6"
    gm.press("Draw", card(gm.page, "Teela"))
    expect(gm.sheet.locator(".suggestions button")).to_have_count(54)
    gm.press("7S", gm.sheet)
    gm.record()
    gm.press("Roll", card(gm.page, "Teela"))
    expect(gm.sheet.get_by_label("Trait", exact=True)).to_be_focused()
    gm.recorded(lambda: gm.keys("8\t8\t3\t2\n"))
    assert latest(campaign) == "slice roll Teela --trait 8,8,3 --wild 2"


def test_an_attack_keeps_its_settings_for_its_target_and_a_script_goes_on_the_deck(
    console, nyx, table, campaign
):
    table.play("""
        grid script Spike --ram 1
        grid device Door
        grid intrude Nyx Door -a 1 --hardline --fail
        grid intrude Nyx Turret -a 2 --shards 1 --mod 5 --hot d6=2 --hits 1
    """)
    gm = console()
    gm.press("Intrude", card(gm.page, "Nyx"))
    expect(gm.sheet.get_by_label("Shards")).to_be_visible()
    gm.record(**{"hot, die 1": 4})
    assert latest(campaign).endswith("Turret --aggression 2 --shards 1 --mod 5 --hot d6=4")
    gm.press("Intrude", card(gm.page, "Nyx"))
    gm.fill(device="Door")
    expect(gm.sheet.get_by_label("Hardline")).to_be_checked()
    gm.press("More options")
    gm.fill("Authorized")
    expect(gm.sheet.get_by_role("alert").first).to_contain_text("Leave out “Aggression” or")
    gm.sheet.get_by_label("Authorized").uncheck()
    gm.record()
    assert latest(campaign) == "grid intrude Nyx Door --aggression 1 --hardline"
    gm.act("Spike", "Load")
    assert latest(campaign) == "grid load Slate Spike"
    campaign.batch(["grid device Spare --ram 2", "grid device Lamp"])
    gm.press("Equip", card(gm.page, "Nyx"))
    expect(gm.sheet.get_by_label("Device")).to_have_value("Spare")


def test_a_form_that_replaces_values_begins_with_them(console, table, campaign):
    table.play("""
        chrome hacker Ines --hacking 2 --deck field --program worm
        chrome system Tower --layers 3 --wall 3 --tracer
        nodes program Relay --alert 4 --interception 2
        nodes node Relay "Main Gate" --vigilance 7 --threat 2
        nodes node Relay Core --vigilance 9 --threat 1 --after "Main Gate" --on noticed "alert -1"
    """)
    gm = console()
    gm.act("Ines", "Load", "ghost")
    assert sorted(latest(campaign).split()[3:]) == ["ghost", "worm"]
    gm.press("Node", card(gm.page, "Relay"))
    gm.fill(node="Core", threat=3)
    gm.fill("Replace")
    expect(gm.sheet.get_by_label("Vigilance")).to_have_value("9")
    gm.record()
    assert latest(campaign).endswith(
        '--vigilance 9 --threat 3 --after "Main Gate" --on noticed "alert -1" --replace'
    )
    gm.press("All commands")
    gm.sheet.get_by_text("Edit", exact=True).click()
    gm.fill(name="Tower")
    gm.press("Next")
    expect(gm.sheet.get_by_label("Tracer")).to_be_checked()
    expect(gm.sheet.get_by_label("Wall")).to_have_value("3")
    gm.record(wall="2, 3")
    assert latest(campaign) == "edit Tower --wall 2 --wall 3"
    gm.add("Track add", name="Food", state="0=starving, 1=low")
    assert campaign.get("Food", "state") == "starving"


def test_a_dispute_is_listed_marked_corrected_and_ruled_on(console, table, campaign):
    table.play('track add Doom\ntrack up Doom 2\ndispute open 3 "It fell first."')
    gm = console()
    disputed = gm.page.locator("#log .entry", has=gm.page.get_by_text("disputed", exact=True))
    expect(disputed).to_contain_text("Entry 3")
    gm.press("Entry 3 is disputed", gm.page.get_by_role("list", name="Open disputes"))
    gm.press("Retcon: insert before")
    gm.sheet.get_by_text("Track up", exact=True).click()
    gm.fill(amount=3, **{"retcon reason": "forgotten"})
    gm.press("Preview")
    gm.recorded(lambda: gm.press("Apply the retcon"))
    assert campaign.get("Doom", "value") == 5
    gm.press("Rule on dispute 1", disputed)
    gm.record(text="It rose first.")
    expect(gm.page.get_by_role("button", name="Rule on dispute 1")).to_have_count(0)
