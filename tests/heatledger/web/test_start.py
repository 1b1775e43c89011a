"""No terminal after `serve`: the start page, a campaign's games, packs, backups and recovery."""

import json
import re
import shutil
import signal
from html import unescape

import pytest
from playwright.sync_api import expect

from heatledger import Campaign
from tests.heatledger.web.gm import GM, card
from tests.heatledger.web.served import Served, serve

PACK = """

game = { name = "luck", title = "Luck" }
[kinds.gambler]
help = "One who tries."
fields.cash = { start = 0 }
[actions.try]
help = "Try one's luck."
takes = [{ name = "who", kind = "gambler" }]
steps = '''
who.cahs += 1
who.debt += 1
'''
"""


def test_from_an_empty_folder_to_a_campaign_of_the_chosen_games(folder, visit):
    page = visit(folder.link)
    page.get_by_label("Title").fill("Crow's Foot")
    page.get_by_label("Game date").fill("soon")
    page.get_by_label("The Grid").check()
    page.get_by_label("Blades in the Dark").check()
    page.get_by_role("button", name="Create").click()
    expect(page.get_by_text("“Start” cannot be 'soon'")).to_be_visible()
    assert folder.files() == []
    page.get_by_label("Game date").fill("1 March 2077")
    page.get_by_role("button", name="Create").click()
    page.wait_for_url("**/gm/*/")
    gm = GM(page)
    gm.press("Add…")
    games = gm.sheet.get_by_role("heading", level=3)
    expect(games).to_have_text(["Blades in the Dark", "The Grid", "Any game", "Games"])
    gm.sheet.get_by_role("button", name="Game set").click()
    gm.sheet.get_by_label("The Grid").uncheck()
    gm.record("Node hacking")
    gm.press("Add…")
    expect(games.nth(1)).to_have_text("Node hacking")
    gm.press("Close")
    page.get_by_role("link", name="Campaigns").click()
    expect(page.get_by_role("listitem")).to_contain_text("2077-03-01")
    page.get_by_role("button", name="Open the demo").click()
    expect(card(page, "Nyx")).to_be_visible()
    assert {"crows-foot.campaign", "demo.campaign"} <= {*folder.files()}


def test_a_pack_is_uploaded_and_its_mistakes_have_their_lines(console, campaign, tmp_path):
    gm, file = console(), tmp_path / "luck.toml"
    gm.press("Add…")
    gm.sheet.get_by_role("button", name="Pack add").click()
    file.write_text(PACK)
    gm.sheet.get_by_label("Choose a file").set_input_files(file)
    expect(gm.sheet.get_by_label("File", exact=True)).to_have_value("luck.toml")
    gm.press("Record", gm.sheet)
    mistakes = re.compile(r"luck.toml:11: .*'cahs'.*\nluck.toml:12: .*'debt'")
    expect(gm.sheet.get_by_role("alert").first).to_have_text(mistakes, use_inner_text=True)
    file.write_text(re.sub("cahs|debt", "cash", PACK), encoding="utf-8-sig", newline="\r\n")
    gm.sheet.get_by_label("Choose a file").set_input_files(file)
    expect(gm.sheet.get_by_label("Text")).not_to_have_value(re.compile("cahs|^$"))
    gm.record()
    gm.add("Luck gambler", name="Wren")
    gm.press("Add…")
    gm.sheet.get_by_role("button", name="Pack add").click()
    gm.sheet.get_by_label("Choose a file").set_input_files(file)
    expect(gm.sheet.get_by_label("File", exact=True)).to_have_value("luck.toml")
    gm.press("blades", gm.sheet)
    gm.record()
    assert [game.verbs[0] for game in campaign.catalog.registry.brought] == ["luck", "blades"]


def test_backups_verify_and_recover_in_the_console(served, console, table, campaign, tmp_path):
    older = shutil.copy(served.path, tmp_path / "older")
    table.play("note First\nnote Second")
    gm = console()
    gm.press("Backups")
    gm.sheet.get_by_role("button", name="Back up now").click()
    expect(gm.sheet.get_by_role("row")).to_contain_text("entry-3.campaign")
    gm.sheet.get_by_role("button", name="Verify").click()
    expect(gm.sheet).to_contain_text("Sound: 3 entries")
    gm.press("Close")
    gm.press("Backups")
    with gm.page.expect_download() as download:
        gm.sheet.get_by_role("button", name="Download a copy").click()
    assert download.value.suggested_filename == "test-entry-3.campaign"
    with Campaign.open(download.value.path()) as copy:
        assert str(copy.run("seal")) == str(campaign.run("seal"))

    shutil.copyfile(older, served.path)
    gm.page.get_by_role("link", name="Recover…").click()
    expect(gm.page.get_by_text("note Second")).to_be_visible()
    gm.page.get_by_role("button", name="fuller side, at entry 3").click()
    gm.page.get_by_role("link", name="Back to the console").click()
    gm.page.wait_for_url(served.access.gm_link)
    gm.recorded(lambda: gm.type("note Third"))
    assert "Second" in served.screen("Third").text


def test_a_server_starts_on_lost_entries_and_shows_the_players_nothing(campaign, table, tmp_path):
    path = tmp_path / "test.campaign"
    table.play("note Xyzzy")
    older = shutil.copy(path, tmp_path / "older")
    table.play("hide --entry 2")
    shutil.copyfile(older, path)
    served = Served(path)
    try:
        screen = served.stranger.get(served.access.players_path)
        assert screen.status_code == 503 and "Xyzzy" not in screen.text
        page = served.gm.get("", follow_redirects=True).text
        assert re.findall(r"way=(\w+)", page) == ["keep"] and not re.search("--[a-z]", page)
        assert "can go on" not in served.gm.get("recover?way=keep").text
        assert "can go on" in served.gm.post("recover?way=keep").text
        assert served.screen("Xyzzy").is_success
    finally:
        served.stop()


def test_the_start_page_mends_a_campaign_that_cannot_be_opened(folder, campaign, table):
    table.play("session start\nnote Kept\nsession end")
    for name in ("neon.campaign", "neon.bak"):
        campaign.run(f'backup "{folder.path / name}"')
    with (folder.path / "neon.campaign").open("r+b") as file:
        file.write(b"x" * 100)
    assert "recover?file=neon.campaign" in folder.gm.get("").text
    assert folder.gm.post("open?file=neon.campaign").status_code == 422
    assert "way=restore" in folder.gm.get("recover?file=neon.campaign").text
    assert "can go on" in folder.gm.post("recover?file=neon.campaign&way=restore").text
    assert "Kept" in folder.stranger.get(folder.gm.post("open?file=neon.campaign").text).text


def test_a_failed_verify_points_to_recovery(served, table):
    table.play("note Sound\nnote Later")
    served.gm.get("")
    served.path.write_bytes(served.path.read_bytes().replace(b"Sound", b"Found"))
    said = served.gm.post("send", json={"line": "verify"}).text
    assert said.startswith("Entry 2") and "recover" in said.lower() and "--" not in said


def test_the_start_page_reaches_only_its_folder(folder, campaign, tmp_path):
    outside = tmp_path / "test.campaign"
    (folder.path / "link.campaign").symlink_to(outside)
    (folder.path / "inner").mkdir()
    campaign.run(f'backup "{folder.path / "inner/deep.campaign"}"')
    assert ".campaign<" not in folder.gm.get("").text
    for name in (outside, "../test.campaign", "link.campaign", "inner/deep.campaign", "", "\0"):
        for route in ("open", "recover"):
            assert folder.gm.post(route, params={"file": str(name)}).status_code == 422
    campaign.run(f'export jsonl --gm -o "{tmp_path / "all.jsonl"}"')
    archive, before = (tmp_path / "all.jsonl").read_bytes(), {*tmp_path.iterdir()}
    for name in ("../up", "/up", "…", "é" * 200):
        assert folder.gm.post("new", params={"title": name}).is_success
        assert folder.gm.post("import", params={"archive": name}, content=archive).is_success
    assert folder.gm.post("new", params={"title": "x", "game": str(outside)}).status_code == 422
    assert {*tmp_path.iterdir()} == before
    assert len([*folder.path.glob("*.campaign")]) == 1 + 8


def test_only_the_start_link_opens_the_start_page(folder):
    console = folder.gm.post("new", params={"title": "<i>One"}).text
    token, origin = folder.link.split("/")[-2], {"Origin": folder.origin}
    assert token not in folder.stranger.get(console).text
    assert "<i>" not in folder.gm.get("").text
    for door in ("/", "/start/", f"/start/{console.split('/')[2]}/", console):
        assert folder.stranger.post(f"{door}demo", headers=origin).status_code in (403, 404)
    assert folder.stranger.post(f"/start/{token}/demo").status_code == 403
    assert folder.stranger.get(f"/gm/{token}/").status_code == 403
    assert folder.files() == ["i-one.campaign"]


def test_a_bad_archive_is_named_and_leaves_nothing(folder, campaign, tmp_path):
    campaign.run(f'export jsonl --gm -o "{tmp_path / "all.jsonl"}"')
    archive = (tmp_path / "all.jsonl").read_bytes()
    for content, seal in ((b"", ""), (b"# A log", ""), (archive[:-9], ""), (archive, "0" * 32)):
        said = folder.gm.post(
            "import", params={"archive": "n.jsonl", "seal": seal}, content=content
        )
        assert said.status_code == 422 and said.text.startswith("n.jsonl")
        assert not re.search(r" --?[a-z]", said.text)
    assert folder.files() == []


def test_each_campaign_keeps_its_pages_even_a_copy_and_after_a_restart(folder, campaign):
    consoles = {}
    for name in ("one", "two"):
        campaign.run(f'backup "{folder.path / name}.campaign"')
        consoles[name] = folder.gm.post("open", params={"file": f"{name}.campaign"}).text
    folder.stop()
    folder.start()
    for name, path in consoles.items():
        assert folder.gm.post(
            f"{folder.origin}{path}send", json={"line": f"note {name}"}
        ).is_success
        with Campaign.open(folder.path / f"{name}.campaign") as opened:
            assert [entry.lines for entry in opened.log()[1:]] == [[name]]
    (folder.path / "one.campaign").unlink()
    anew = folder.gm.post("new", params={"title": "One"}).text
    assert "The campaign One begins" in folder.stranger.get(anew).text
    assert folder.stranger.get(consoles["one"]).status_code == 403


@pytest.mark.parametrize("names", [[], ["a", "b"]])
def test_serve_gives_the_start_page_unless_there_is_one_campaign(tmp_path, names):
    for name in names:
        Campaign.new(tmp_path / f"{name}.campaign").close()
    with serve(tmp_path, "--json") as server:
        try:
            assert [*json.loads(server.stdout.readline())] == ["start"]
        finally:
            server.send_signal(signal.SIGTERM)


def test_a_game_that_is_left_out_is_not_offered_but_still_works(served, nyx, table):
    def offered():
        sheets = [served.gm.get(name).text for name in ("add", "commands", "rules", "spreadsheet")]
        sheets += [served.gm.post("complete", json={"line": w}).text for w in ("gr", "intr")]
        return {bool(re.search(r"\bgrid\b|intrude", text, re.IGNORECASE)) for text in sheets}

    assert offered() == {True}
    table.play("game set nodes")
    assert offered() == {False}
    assert "grid intrude" in served.actions("Nyx")
    assert served.send("grid intrude Nyx Turret -a 1").is_success
    table.play("undo\nundo")
    assert offered() == {True}


def test_what_a_refusal_quotes_stays_as_it_was_typed(served):
    said = served.send(words="wait", entered={"duration": ["a --long `while`"]}).text
    assert "'a --long `while`'" in unescape(said)
