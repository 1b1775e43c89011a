"""The console and the players' screen in Chromium."""

from playwright.sync_api import expect

from tests.heatledger.web.gm import GM, card

INTRUDE = "grid intrude Nyx Turret --aggression 5 --roll 34 --die 11 --firewall 4"


def test_a_session_of_every_game_with_the_players_looking_on(served, visit, campaign):
    told = []

    def listen(page):
        page.on("websocket", lambda socket: socket.on("framereceived", lambda t: told.append(t)))

    gm = GM(visit(served.access.gm_link))
    screen = visit(served.access.players_link, prepare=listen)
    gm.press("Start session")
    gm.record(title="The vault job")
    gm.add("Grid device", "Secret", name="Xyzzy")
    gm.press("Note")
    gm.record("Secret", text="Plugh is the traitor.")

    gm.add("Grid runner", name="Nyx", logic=25, instinct=20, hacking=20, coding=15)
    gm.add("Grid device", name="Turret", firewall="d6")
    gm.act("Nyx", "Intrude", "5", device="Turret", roll=34, die=11, firewall=4)
    expect(card(screen, "Nyx")).to_contain_text("5 of 20")
    first_run = campaign.get("campaign", "entries")
    gm.act("Xyzzy", "Intrude", "5", roll=34, die=11)
    expect(card(screen, "Nyx")).to_contain_text("10 of 20")

    gm.add("Chrome hacker", "field", name="Ines", hacking=2)
    gm.add("Chrome system", name="Tower", like="office")
    gm.act("Ines", "Enter")
    gm.act("Ines", "Check", "failure")
    gm.act("Ines", "Check", "failure")
    gm.act("Ines", "Counter", "hit")
    expect(card(screen, "Tower")).to_contain_text("Hunting")

    gm.add("Slice slicer", name="Teela", hacking="d8", vigor="d6")
    gm.add("Slice host", "basic", name="Dockyard")
    gm.act("Teela", "Begin", "user")
    gm.act("Teela", "Draw", card="7H")
    gm.act("Teela", "Roll", trait="8,3", wild=2)
    expect(card(screen, "Teela")).to_contain_text("2 of 5")

    gm.add("Nodes runner", name="Kat", capture=1)
    gm.add("Nodes program", name="Relais", alert=4, interception=2)
    gm.act("Relais", "Node", node="Gate", vigilance=7, threat=2, stealthy="credits +50")
    gm.act("Relais", "Node", "Critical", node="Core", vigilance=9, threat=2, after="Gate")
    gm.act("Relais", "Node", "Secret", node="Plugh", vigilance=9, threat=2)
    gm.act("Kat", "Begin")
    gm.page.get_by_title("Capture Gate").click()
    gm.record(dice="3,4")
    expect(screen.get_by_role("group", name="Map of Relais")).to_contain_text("captured")
    assert campaign.get("Kat", "credits") == 50

    gm.add("Track add", name="Wanted", max=6)
    gm.act("Wanted", "Up")
    expect(card(screen, "Wanted")).to_contain_text("1 of 6")
    gm.recorded(lambda: gm.press("Undo"))
    expect(card(screen, "Wanted")).to_contain_text("0 of 6")

    gm.page.get_by_label("Timeline").fill(str(first_run))
    expect(card(gm.page, "Nyx")).to_contain_text("5 of 20")
    expect(card(gm.page, "Ines")).to_be_hidden()
    expect(gm.page.get_by_role("button", name="Intrude")).to_have_count(0)
    expect(card(screen, "Nyx")).to_contain_text("10 of 20")
    gm.press("Back to now")
    expect(card(gm.page, "Nyx")).to_contain_text("10 of 20")

    gm.press("End session")
    gm.record()
    expect(gm.answer).to_contain_text("Seal:")
    expect(screen.get_by_text("After session 1")).to_be_visible()
    everything = "".join(told)
    assert "Turret" in everything
    for secret in ("Xyzzy", "Plugh", served.access.links.tokens["gm"]):
        assert secret not in everything


def test_an_action_by_keyboard_alone(served, visit, nyx, campaign):
    gm = GM(visit(served.access.gm_link))
    keys = gm.page.keyboard
    keys.type("/intrude Nyx Tur")
    expect(gm.page.get_by_role("option")).to_contain_text(["Turret"])
    keys.press("Tab")
    gm.recorded(lambda: keys.type("-a 5 -r 34 -d 11 -f 4\n"))
    card(gm.page, "Nyx").get_by_role("button", name="Intrude").press("Enter")
    expect(gm.sheet.get_by_label("Roll", exact=True)).to_be_focused()
    expect(gm.sheet.get_by_role("table")).to_contain_text("65.0%")
    for face in ("34", "11"):
        keys.type(face)
        keys.press("Tab")
    gm.recorded(lambda: keys.type("4\n"))
    assert campaign.log(last=1)[0].command == campaign.log(last=2)[0].command
    assert campaign.get("Nyx", "heat") == 10


def test_looking_into_a_number_and_correcting_it(served, visit, nyx, campaign):
    campaign.do(INTRUDE)
    gm = GM(visit(served.access.gm_link))
    gm.press("4 on Turret (Administrator)")
    expect(gm.sheet).to_contain_text("keys on Turret is 4")
    gm.press("Close")
    gm.press("Charts")
    expect(gm.sheet.get_by_role("img", name="Nyx: heat")).to_be_visible()
    gm.press("Close")
    gm.page.get_by_label("Search the log").fill("hacks")
    gm.page.keyboard.press("Enter")
    gm.press("Entry 5", gm.sheet)
    gm.press("Retcon: change it")
    expect(gm.sheet.get_by_label("Roll", exact=True)).to_have_value("34")
    gm.fill(die=6, **{"retcon reason": "misread"})
    gm.press("Preview")
    expect(gm.sheet.get_by_role("row", name="Nyx: heat 5 2")).to_be_visible()
    assert campaign.get("Nyx", "heat") == 5
    gm.recorded(lambda: gm.press("Apply the retcon"))
    expect(card(gm.page, "Nyx")).to_contain_text("2 of 20")
    gm.press("Export")
    with gm.page.expect_download() as download:
        gm.sheet.get_by_role("button", name="csv").click()
    assert download.value.suggested_filename == "test.csv"
    assert "Turret" in download.value.path().read_text(encoding="utf-8")


def test_both_pages_fit_a_phone(served, visit, nyx, campaign):
    campaign.batch(["session start", INTRUDE, f"track add {'W' * 120}"])
    overflow = "element => element.scrollWidth - element.clientWidth"
    for link in (served.access.players_link, served.access.gm_link):
        page = visit(link, width=360)
        assert page.locator("html").evaluate(overflow) == 0
    GM(page).press("Intrude", card(page, "Nyx"))
    assert page.get_by_role("dialog").evaluate(overflow) == 0


def test_the_round_button_counts_a_timer_down(served, visit, table):
    table.play("track add Vault --public\ntimer Lockdown --rounds 3 --on Vault --public")
    gm, screen = GM(visit(served.access.gm_link)), visit(served.access.players_link)
    gm.recorded(gm.page.get_by_role("button", name="Round", exact=True).click)
    expect(card(screen, "Vault")).to_contain_text("2 rounds")
