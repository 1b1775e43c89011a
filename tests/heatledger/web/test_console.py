import io
import os
import re
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from exports import format_called, format_names
from heatledger import Campaign, Refused
from heatledger.app.context import Context
from heatledger.web.board import CARDS
from heatledger.web.sending import Sent, send
from heatledger.web.serving.access import CONSOLE

INTRUDE = "grid intrude Nyx Turret --aggression 5 --roll 34 --die 11 --firewall 4"


def test_a_form_that_is_sent_many_times_records_once(served, campaign):
    body = {"words": "wait", "entered": {"duration": ["5m"]}, "id": "press"}
    with ThreadPoolExecutor(4) as pool:
        responses = list(pool.map(lambda _: served.gm.post("send", json=body), range(4)))
    assert all('"number">2<' in response.text for response in responses)
    assert "Already recorded" in served.gm.post("send", json=body).text
    assert campaign.get("campaign", "elapsed") == 300


def test_a_stale_page_records_nothing_and_is_told_what_happened(served, campaign):
    seen = served.version()
    campaign.do("wait 1h")
    stale = served.send("undo", seen=seen)
    assert stale.status_code == 409
    assert stale.text.startswith("Entry 2 came first: 1h later")
    assert campaign.get("campaign", "elapsed") == 3600
    assert served.send("undo", seen=stale.headers["Campaign-Version"]).is_success
    assert campaign.get("campaign", "elapsed") == 0


def test_a_writer_that_gets_in_between_the_check_and_the_commit_makes_it_stale(
    served, campaign, monkeypatch
):
    campaign.do("wait 5m")
    undo = Sent(line="undo", seen=served.version())
    commit = campaign.history.commit
    monkeypatch.setattr(campaign.history, "commit", lambda: (served.send("wait 1h"), commit()))
    with campaign.reading(), pytest.raises(Refused, match="Entry 3 came first"):
        send(Context(campaign, CONSOLE), undo)
    assert campaign.get("campaign", "elapsed") == 3900


@pytest.mark.parametrize(
    "press", [{"line": "roll d100"}, {"words": "roll", "entered": {"expression": ["d100"]}}]
)
def test_two_tabs_that_send_the_same_from_the_same_state_are_two_requests(served, press):
    seen = served.version()
    first = served.send(**press, seen=seen, id="one tab")
    served.send("undo")
    second = served.send(**press, seen=seen, id="another")
    assert '"number">2<' in first.text
    assert '"number">4<' in second.text and "Already" not in second.text


@pytest.mark.parametrize(
    "line", ["undo", "reroll", "intrude -a 1", "retcon 5 --drop --reason x --apply"]
)
def test_a_retry_is_never_stale(served, nyx, campaign, line):
    campaign.do(INTRUDE)
    seen = served.version()
    assert '"number">6<' in served.send(line, seen=seen, id="press", sure=True).text
    campaign.do("grid device Other --firewall d4")  # which a short form would now mean
    served.stop()
    served.start()
    for page_shows in (seen, served.version()):
        again = served.send(line, seen=page_shows, id="press").text
        assert '"number">6<' in again and "Already recorded" in again and "Other" not in again
    assert served.send("note else", id="press").status_code == 422
    assert campaign.get("campaign", "entries") == 7


DAMAGE = {"words": "grid damage", "entered": {"device": ["Turret"], "amount": ["1"]}}
ATTACK = {
    "words": "grid intrude",
    "entered": {"runner": ["Nyx"], "device": ["Turret"], "aggression": ["1"]},
}


@pytest.mark.parametrize(
    ("press", "unrelated", "related"),
    [
        (DAMAGE, "grid intrude Nyx Slate -a 1", "grid damage Turret 1"),
        (DAMAGE, "wait 1h", "edit Turret --shielding 1"),
        (ATTACK, "roll d6 --by Nyx", "grid damage Slate 3"),
        (ATTACK, "rule set slice.wipe tokens", "rule set grid.purge last-intrusion"),
        (ATTACK, "track add Doom", "grid reboot Nyx"),
        ({"line": "reroll"}, "wait 1h", "roll d6"),
        ({"line": "reroll 5"}, "roll d6", "retcon 5 --die 1 --reason x --apply"),
        ({"line": "damage 1", "sure": True}, "track add Doom", "grid intrude Nyx Slate -a 1"),
    ],
)
def test_only_an_entry_that_bears_on_a_press_makes_it_stale(
    served, nyx, campaign, press, unrelated, related
):
    campaign.do(INTRUDE)
    seen = served.version()
    campaign.batch(["note before", related, "note after"])
    stale = served.send(**press, seen=seen)
    assert (stale.status_code, stale.text[:18]) == (409, "Entry 7 came first")
    for _ in range(3):
        campaign.do("undo")
    seen = served.version()
    campaign.do(unrelated)
    assert "receipt" in served.send(**press, seen=seen).text


def test_a_backup_that_fails_is_told_with_the_receipt(served, tmp_path):
    (tmp_path / "test.campaign.backups").write_text("in the way")
    served.send("session start")
    assert "no backup was made" in served.send("session end").text
    assert "no backup" not in served.send("note later").text


@pytest.mark.parametrize(
    "line",
    [
        'export markdown -o "{}"',
        'backup "{}"',
        'new "{}"',
        'demo "{}"',
        'play "{}"',
        'import "{0}" "{0}"',
        'refuse export markdown -o "{}"',
        'odds export markdown -o "{}"',
        "query \"VACUUM INTO '{}'\"",
        "query \"ATTACH '{}' AS other\"",
    ],
)
def test_the_command_bar_cannot_write_a_file(served, tmp_path, line):
    target = tmp_path / "written"
    assert served.send(line.format(target)).status_code == 422
    assert not target.exists()


def test_nor_can_a_form_or_a_download(served, tmp_path):
    target = tmp_path / "written"
    entered = {"format": ["markdown"], "output": [str(target)]}
    assert served.send(words="export", entered=entered).status_code == 422
    assert served.gm.get("download", params={"format": "markdown", "output": target}).is_success
    assert not target.exists()


def test_the_command_bar_takes_short_forms_and_says_what_it_assumed(served, nyx, campaign):
    served.send(INTRUDE)
    assert "assumed Nyx and Turret" in served.send("intrude -a 5 -r 34 -d 11 -f 4", sure=True).text
    assert campaign.get("Nyx", "heat") == 10
    for line in ("help intrude", "heatledger grid intrude --help"):
        assert "--aggression" in served.send(line).text
    offered = served.gm.post("complete", json={"line": "grid intrude Nyx T"}).json()
    assert [each["line"] for each in offered] == ["grid intrude Nyx Turret "]
    assert "serve" not in served.gm.post("complete", json={"line": "se"}).text


@pytest.mark.parametrize("format", format_names())
def test_every_export_downloads_and_holds_secrets_only_when_asked(served, table, format):
    table.play("session start\nnote xyzzy --secret")

    def download(**options):
        response = served.gm.get("download", params={"format": format, **options})
        if not format_called(format).is_folder:
            return response.content
        archive = zipfile.ZipFile(io.BytesIO(response.content))
        return b"".join(map(archive.read, archive.namelist()))

    assert b"xyzzy" in download(gm="on")
    assert b"xyzzy" not in download()
    assert b"xyzzy" not in download(gm="0")


def test_a_download_is_the_story_unless_all_is_asked_for(served, nyx):
    def download(**options):
        return served.gm.get("download", params={"format": "markdown", "gm": "on", **options}).text

    assert "New Grid runner" in download(detail="full") and "New Grid runner" not in download()


def test_users_text_stays_text_on_every_page(served, table):
    name = "<i x='\"'>&"
    quoted = '"' + name.replace('"', '""') + '"'
    table.play(f"""
        edit campaign --title {quoted}
        track add {quoted}
        track up {quoted} --note {quoted} --label {quoted}
    """)
    pages = [served.gm.get(sheet) for sheet in ("", "charts", "log", "entry?ref=4")]
    pages += [
        served.screen(name),
        served.gm.get("thing", params={"name": name}),
        served.gm.get("why", params={"name": name, "field": "value"}),
        served.gm.get("search", params={"text": name}),
        served.gm.post("form", json={"words": "edit", "entered": {"name": [name]}}),
        served.send("retcon 4 --drop --reason x"),
        served.send("status"),
        served.send(f"track up {quoted}"),
    ]
    for page in pages:
        assert "&lt;i x=" in page.text, page.url
        assert "<i x" not in page.text, page.url


@pytest.mark.parametrize(
    "address",
    [
        "board?at=99",
        "thing?name=Nobody",
        "entry?ref=0",
        "entry",
        "why?name=campaign",
        "log?before=x",
        "charts?session=x",
        "charts?session=7",
        "search?text=",
        "download?format=exe",
        "download?format=csv&gm=maybe",
    ],
)
def test_a_bad_query_gets_its_cause_in_the_pages_terms(served, address):
    response = served.gm.get(address)
    assert response.status_code == 422 and response.text.endswith((".", "?"))
    assert "--" not in response.text


def test_no_card_receipt_or_refusal_names_an_option(served, table):
    table.play("""
        chrome hacker Ines --hacking 2 --deck field --program breaker
        chrome system Tower --layers 1 --wall 1
    """)
    receipt = served.send("chrome enter Ines Tower")
    assert "takes a die off" in receipt.text
    refusal = served.send(words="timer", entered={"name": ["Fuse"]})
    assert "one of “In”, “At” and “Rounds”" in refusal.text
    for page in (receipt, refusal, served.gm.get("thing?name=Ines"), served.screen("a die off")):
        assert not re.findall("--[a-z]+", page.text)
    assert "--rounds" in served.send("timer Fuse", typed=True).text


def test_a_crowded_board_shows_what_was_lately_involved_and_finds_the_rest(served, campaign):
    campaign.batch([*(f"track add T{n}x" for n in range(CARDS + 10)), "track up T1x", "retire T2x"])

    def cards(query):
        return re.findall(r'data-actions="(\w+)"', served.gm.get(f"board?{query}").text)

    assert len(cards("")) == CARDS
    assert "T1x" in cards("")
    assert "T3x" not in cards("")
    assert cards("find=t3X") == ["T3x"]
    assert cards("find=T2x") == ["T2x"]


def test_charts_begin_with_the_session_under_way(served, table):
    table.play("track add Earlier\ntrack up Earlier\nsession start\ntrack add Now\ntrack up Now")

    def charted(query=""):
        return set(re.findall("Earlier|Now", served.gm.get(f"charts{query}").text))

    assert (charted(), charted("?session=")) == ({"Now"}, {"Earlier", "Now"})
    table.play("session end")
    assert (charted(), charted("?session=1")) == ({"Earlier", "Now"}, {"Now"})


def test_an_unchanged_board_is_not_sent_again(served, campaign):
    address = f"board?unless={served.version()}"
    assert served.gm.get(address).status_code == 204
    campaign.do("note hello")
    assert "hello" in served.gm.get(address).text


def test_players_see_the_id_by_which_a_correction_names_an_entry(served, campaign):
    undone = campaign.do("note oops").id
    campaign.do("undo")
    assert f">{undone}<" in served.screen(f"Entry {undone} is undone").text


def test_a_secret_entry_changes_no_response_to_the_players(served, nyx, table):
    def responses():
        page = served.screen("marker")
        others = [served.access.players_path, served.access.players_path + "x", "/gm/x/"]
        return [
            (each.status_code, each.text, {**each.headers, "date": None})
            for each in (page, *(served.stranger.get(path) for path in others))
        ]

    table.play("note marker")
    before = responses()
    table.play("note xyzzy --secret\ngrid device Vault --secret\ngrid damage Vault 2\nundo")
    assert responses() == before
    served.stop()
    served.start()
    assert responses() == before


def test_fifty_pages_are_pushed_each_public_entry_and_nothing_of_a_secret_one(served, table):
    def pushed(live):
        return next(filter(None, iter(lambda: live.recv(60), None)))

    def assert_all_get_the_log_and_the_page(showing):
        (both,) = {frozenset([pushed(page), pushed(page)]) for page in pages}
        log, whole = sorted(both, key=len)
        assert showing in log and whole == served.screen(showing).text

    with ExitStack() as stack:
        gm = stack.enter_context(served.live(served.access.gm_path))
        pages = [stack.enter_context(served.live(served.access.players_path)) for _ in range(50)]
        assert_all_get_the_log_and_the_page("begins")
        assert pushed(gm) == served.version()
        for line in ("note xyzzy --secret", "grid device Vault --secret", "note marker"):
            table.play(line)
            assert pushed(gm) == served.version()
        assert_all_get_the_log_and_the_page("marker")


@pytest.mark.parametrize("how", [shutil.copyfile, os.replace])
def test_an_open_console_stops_for_lost_entries_and_goes_on_after_recovery(served, table, how):
    older = shutil.copy(served.path, served.path.with_name("older"))
    table.play("note Public\nnote Hidden --secret")
    screen, seen = served.screen("Public").text, served.version()
    how(older, served.path)
    for stopped in (
        served.gm.get("board", params={"unless": seen}),
        served.gm.post("send", json={"line": "note More", "seen": seen}),
    ):
        assert stopped.status_code == 503 and "has lost entries 2 to 3" in stopped.text
    assert served.screen().text == screen
    with Campaign.open(served.path) as campaign:
        campaign.run("recover --keep")
    assert served.send("note After").status_code == 200
    assert "Public" not in served.screen("After").text


def test_a_bar_is_full_only_at_the_maximum(served, table):
    table.play("track add Fund --start 9999 --max 10000")
    assert 'class="level" width="96%"' in served.gm.get("board").text
    table.play("track up Fund")
    assert 'class="level" width="100%"' in served.gm.get("board").text
