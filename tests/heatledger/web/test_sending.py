"""Every press is answered truthfully, and every page keeps up, in Chromium."""

import re
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from tests.heatledger.web.gm import GM, card

LOST = "Connection lost"


def lose_the_next_answer(page):
    """The server gets the request and answers it, and then the connection is cut."""

    def cut(route):
        route.fetch()
        route.abort("connectionreset")

    page.route("**/send", cut, times=1)


def stop_time(page):
    page.clock.install()


def test_each_quick_tap_counts_and_undo_names_its_entry(console, campaign):
    gm = console()
    gm.page.get_by_role("button", name="+1d").click(click_count=3)
    expect(gm.presses("recorded")).to_have_count(3)
    assert campaign.get("campaign", "elapsed") == 3 * 86_400
    undo = gm.page.get_by_role("button", name="Undo 4 1d later")
    expect(undo).to_be_visible()
    held = []
    gm.page.route("**/send", lambda route: held.append(route), times=1)
    undo.click()
    expect(gm.presses("waiting")).to_contain_text("undo 4")
    campaign.do("note From another writer")
    gm.sees(5)
    held[0].continue_()
    expect(gm.presses("refused")).to_contain_text("Entry 4 is not the latest")
    expect(gm.answer).not_to_contain_text("--")


def test_the_bar_loses_nothing(console, nyx, campaign):
    gm = console()
    gm.keys("/purge Nxy\nstatus\nnote half")
    expect(gm.sheet).to_contain_text("Turret")
    gm.keys(" done")
    for key in ("ArrowDown", "ArrowUp", "ArrowDown"):
        gm.page.keyboard.press(key)
    expect(gm.bar).to_have_value("note half done")
    gm.keys("\nundo\n")
    gm.sees(6)
    expect(gm.sheet).to_be_hidden()
    assert campaign.log()[-2].void
    campaign.do("note From another writer")
    gm.sees(7)
    expect(gm.presses("refused")).to_contain_text(re.compile("purge Nxy.*Did you mean Nyx", re.S))
    gm.press("Edit", gm.presses("refused"))
    expect(gm.bar).to_have_value("purge Nxy")

    gm.type("damage 2")
    expect(gm.presses("held")).to_contain_text("Did you mean Turret?")
    assert campaign.get("Turret", "health") == 6
    gm.recorded(lambda: gm.type("y"))
    assert campaign.get("Turret", "health") == 4


def test_a_send_that_hangs_or_waits_for_the_lock_shows_and_goes_through(console, served, campaign):
    gm = console(prepare=stop_time)
    gm.page.route("**/send", lambda route: None, times=1)
    with closing(sqlite3.connect(served.path)) as other_writer:
        other_writer.execute("BEGIN EXCLUSIVE")
        gm.keys("/note one\nnote two\nnote three\n")
        expect(gm.presses("waiting")).to_contain_text(["note one", "note two", "note three"])
        gm.press("Cancel", gm.presses("waiting").nth(1))
        for _ in range(2):
            gm.page.clock.fast_forward(5000)
            with gm.page.expect_request("**/send"):
                gm.page.clock.fast_forward(500)
        expect(gm.presses("waiting").first).to_contain_text("No answer yet")
        expect(gm.page.get_by_text(LOST)).to_be_hidden()
    expect(gm.presses("recorded")).to_have_count(2)
    assert [entry.lines for entry in campaign.log()[1:]] == [["one"], ["three"]]


def test_a_press_whose_answer_is_lost_is_recorded_once(console, campaign):
    campaign.batch(["note one", "note two"])
    gm = console()

    def form():
        gm.press("Wait…")
        gm.fill(duration="5m")
        gm.press("Record", gm.sheet)

    def apply():
        gm.type('retcon 2 --with "note again" --reason x')
        expect(gm.sheet).to_contain_text("Apply the retcon")
        lose_the_next_answer(gm.page)
        gm.press("Apply the retcon")

    for press in (lambda: gm.type("roll d100"), form, lambda: gm.press("Undo"), apply):
        if press is not apply:
            lose_the_next_answer(gm.page)
        gm.recorded(press)
        expect(gm.presses("recorded").last).to_contain_text("Already recorded")
    assert campaign.get("campaign", "entries") == 7


def test_both_pages_carry_on_after_a_restart_until_their_links_are_withdrawn(
    console, served, visit, campaign
):
    gm, screen = console(), visit(served.access.players_link)
    served.stop()
    expect(screen.get_by_text(LOST)).to_be_visible()
    gm.keys("/note Sent meanwhile\nnote Half")
    expect(gm.presses("waiting")).to_contain_text("No answer yet")
    served.start()
    expect(screen.get_by_text("Sent meanwhile")).to_be_visible()
    expect(screen.get_by_text(LOST)).to_be_hidden()
    gm.sees(2)
    gm.recorded(lambda: gm.keys(" typed\n"))
    assert campaign.log()[-1].lines == ["Half typed"]

    gm.press("Players’ screen")
    gm.press("Withdraw the players’ link")
    expect(screen.get_by_text("This link is not valid")).to_be_visible()
    expect(gm.sheet).to_contain_text(served.access.players_link)
    with gm.page.expect_navigation():
        gm.press("Withdraw the GM’s link")
    assert served.gm.get("").status_code == 403
    gm.recorded(lambda: gm.press("+5m"))


def test_a_form_that_is_closed_while_it_waits_loses_nothing(console, campaign):
    gm, held = console(), []
    gm.page.route("**/send", lambda route: held.append(route), times=2)
    gm.press("Wait…")
    gm.fill(duration="soon")
    with gm.page.expect_request("**/send"):
        gm.press("Record")
    expect(gm.sheet).to_contain_text("Waiting…")
    gm.press("Close")
    held.pop().continue_()
    expect(gm.presses("refused")).to_contain_text("Wait: duration soon")
    gm.press("Edit", gm.answer)
    expect(gm.sheet.get_by_label("Duration")).to_have_value("soon")
    gm.fill(duration="5m")
    with gm.page.expect_request("**/send"):
        gm.press("Record")
    gm.press("Close")
    gm.press("Stop waiting")
    held[0].fetch()
    held[0].abort()
    gm.press("Send again", gm.presses("unsure"))
    expect(gm.presses("recorded")).to_contain_text("Already recorded")
    assert campaign.get("campaign", "elapsed") == 300


def test_a_press_outlives_a_reload(console, campaign):
    gm = console()
    gm.page.route("**/send", lambda route: route.fetch(), times=1)
    gm.type("roll d100")
    gm.sees(2)
    gm.page.reload()
    expect(gm.presses("recorded")).to_contain_text("Already recorded")
    assert campaign.get("campaign", "entries") == 2


def test_a_page_asks_for_nothing_and_finds_a_connection_that_died_silently(served, visit, campaign):
    sockets, requests = [], []

    def connect(socket):
        """Every other one hears nothing, and is never closed."""
        sockets.append(socket)
        if len(sockets) % 2 == 0:
            socket.connect_to_server()

    def prepare(page):
        stop_time(page)
        page.route_web_socket("**/live", connect)

    screen = visit(served.access.players_link, prepare=prepare)
    screen.on("request", lambda request: requests.append(request.url))
    campaign.do("note While asleep")
    screen.clock.fast_forward("01:00:00")
    expect(screen.get_by_text("While asleep")).to_be_visible()
    campaign.do("note Pushed")
    expect(screen.get_by_text("Pushed")).to_be_visible()
    screen.evaluate("dispatchEvent(new Event('online'))")
    campaign.do("note On another network")
    screen.evaluate("dispatchEvent(new Event('online'))")
    expect(screen.get_by_text("On another network")).to_be_visible()
    assert [url for url in requests if "/static/" not in url] == []


def test_after_another_entry_a_retcon_is_previewed_afresh(console, table, campaign):
    table.play("track add Doom\ntrack up Doom")
    gm = console()
    gm.type("retcon 3 --drop --reason x")
    expect(gm.sheet.get_by_role("row", name="Doom: value 1 0")).to_be_visible()
    table.play("track up Doom 2")
    gm.sees(4)
    gm.press("Apply the retcon")
    expect(gm.sheet.get_by_role("row", name="Doom: value 3 2")).to_be_visible()
    expect(gm.sheet).to_contain_text("Entry 4 came first")
    gm.recorded(lambda: gm.press("Apply the retcon"))
    assert campaign.get("Doom", "value") == 2


def test_a_stale_edit_keeps_what_was_typed_and_the_other_edit(console, nyx, campaign):
    gm = console()
    gm.press("More about Turret")
    gm.press("Edit", gm.sheet)
    gm.fill(shielding=3)
    campaign.do("edit Turret --firewall d10")
    gm.press("Record")
    expect(gm.sheet).to_contain_text("Entry 5 came first")
    campaign.do("note Nothing to do with it")
    gm.sees(6)
    gm.record()
    assert campaign.log()[-1].command == "edit Turret --shielding 3"


def test_looking_at_the_past(served, visit, table, campaign):
    table.play("track add Doom\ntrack up Doom\ntrack add Later\ntrack up Later")
    gm = GM(visit(served.access.gm_link))
    gm.page.get_by_label("Timeline").fill("3")
    expect(card(gm.page, "Later")).to_be_hidden()
    gm.press("Charts")
    expect(gm.sheet).to_contain_text("Doom")
    expect(gm.sheet).not_to_contain_text("Later")
    gm.press("Close")
    gm.type("status")
    expect(gm.sheet).to_contain_text("Doom")
    expect(gm.sheet).not_to_contain_text("Later")
    gm.type("track up Later")
    expect(gm.presses("held")).to_contain_text("looking at entry 3, but this would be recorded at")
    gm.press("Note")
    expect(gm.sheet).to_contain_text("You are looking at entry 3")
    gm.fill(text="Now")
    gm.recorded(lambda: gm.press("Record at now", gm.sheet))
    gm.recorded(lambda: gm.press("Record at now"))
    assert campaign.get("Later", "value") == 2
