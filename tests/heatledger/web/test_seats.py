"""Seats' links and pages, over HTTP."""

import json
import re
from contextlib import ExitStack
from html import unescape

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from heatledger.app.context import Caller, Context
from heatledger.web.forms.forecast import odds_of
from heatledger.web.moves import KeptOdds
from heatledger.web.serving.allowance import LARGEST_REQUEST, PAGES, Allowance
from tests.support.packs import CAPER, add

INTRUDE = {"runner": ["Nyx"], "device": ["Turret"], "aggression": ["2"]}


@pytest.fixture
def ana(served, nyx, table, campaign):
    table.play("seat add Ana --plays Nyx\nseat add Max --gm\nsession start")
    return served.seat(campaign, "Ana")


def until(socket, words):
    while words not in unescape(text := socket.recv(30)):
        pass
    return text


def test_a_press_is_recorded_once_as_the_seats_and_tells_no_version(ana, campaign):
    press = {"words": "grid intrude", "entered": INTRUDE, "id": "a"}
    first, again = ana.post("send", json=press), ana.post("send", json=press)
    assert first.headers["Entry-Id"] == again.headers["Entry-Id"]
    assert "Campaign-Version" not in first.headers
    assert [entry.seat for entry in campaign.log() if entry.dice] == ["Ana"]


def test_a_players_only_runner_is_no_guess(ana, table):
    table.play("grid runner Vex --logic 25 --instinct 20 --hacking 20 --coding 15 --public")
    line = {"line": "intrude Turret -a 1"}
    assert "assumed Nyx" in ana.post("send", json=line).text
    table.play("seat edit Ana --plays Nyx --plays Vex")
    assert "Did you mean Nyx?" in ana.post("send", json=line).text


def test_a_form_offers_only_what_the_seat_may_give(ana, table):
    def fields():
        form = ana.post("form", json={"words": "grid intrude", "entered": INTRUDE}).text
        return set(re.findall(r'<(?:input|select|textarea)[^>]* name="(\w+)"', form))

    assert {"aggression", "mod"} <= fields()
    assert not {"roll", "firewall", "defender", "secret", "label"} & fields()
    table.play("rule set seats.dice table")
    assert {"roll", "firewall"} & fields() == {"roll"}
    for path, sent in (
        ("form", {"words": "undo"}),
        ("send", {"line": "undo"}),
        ("send", {"words": "grid intrude", "entered": INTRUDE | {"secret": ["on"]}}),
    ):
        assert "Only the GM" in ana.post(path, json=sent).text
    for path in ("board", "copy", "seats", "share", "search?text=a"):
        assert ana.get(path).status_code == 404


def test_secrets_change_no_answer_and_push_nothing(ana, served, table):
    def answers():
        looked = ["", "recap", "download", "why?name=Nyx&field=heat", "why?name=Vaul&field=x"]
        forms = [
            {"words": "grid intrude", "entered": INTRUDE | {"device": [name]}}
            for name in ("", "Turret", "Vault")
        ]
        responses = [*map(ana.get, [*looked, "entry?ref=8", "log?before=8"])]
        responses += [ana.post(path, json=form) for form in forms for path in ("form", "forecast")]
        responses += [ana.post("seals", json={"names": ["8", "plot"]})]
        responses += [
            ana.post("send", json={"line": line})
            for line in ("help", "status Vault", "search Vault")
        ]
        return [(each.status_code, each.text) for each in responses]

    before = answers()
    assert [status for status, _ in before[:5]] == [200, 200, 200, 200, 422]
    with served.live(ana.base_url.path) as socket:
        until(socket, "At any time")
        table.play("grid device Vault --firewall d12 --secret\nnote Vault --secret --label plot")
        assert answers() == before
        table.play("note Psst --to Ana")
        assert "Psst" in next(filter(None, socket))


def test_a_buttons_odds_follow_what_takes_part(ana, served, table):
    with served.live(ana.base_url.path) as socket:
        until(socket, "<small>65%")
        table.play("grid damage Slate 3")
        assert "<small>65%" not in until(socket, "<small>55%")


def test_a_link_stops_at_once_when_it_is_withdrawn_anywhere(ana, served, campaign):
    with served.live(ana.base_url.path) as socket:
        until(socket, "At any time")
        campaign.run("seat link Ana --renew")
        campaign.run("note Afterwards")
        with pytest.raises(ConnectionClosed, match="4403"):
            until(socket, "Afterwards")
    assert ana.get("").status_code == 403
    renewed = served.seat(campaign, "Ana")
    assert str(renewed.base_url) in served.gm.get("seat?name=Ana").text
    assert renewed.get("").status_code == 200
    served.gm.post("withdraw", json={"names": ["seat Ana"]})
    assert renewed.get("").status_code == 403


def test_a_gms_seat_opens_the_console_for_as_long_as_it_is_one(ana, served, campaign):
    gm = served.seat(campaign, "Max")
    assert "GM console" in gm.get("").text
    gm.post("send", json={"line": "wait 1m"}).raise_for_status()
    assert campaign.log()[-1].seat == "Max"
    assert gm.post("withdraw", json={"names": []}).text == ""
    assert gm.post("withdraw", json={"names": ["gm"]}).status_code == 422
    campaign.run("seat edit Max --no-gm")
    assert gm.get("board").status_code == 404
    assert "You play nothing yet" in gm.get("").text


def test_a_folder_serves_its_campaigns_seats(folder, campaign):
    campaign.run("seat add Ana")
    campaign.run(f'backup "{folder.path / "one.campaign"}"')
    folder.gm.post("open", params={"file": "one.campaign"}).raise_for_status()
    assert folder.seat(campaign, "Ana").get("").status_code == 200
    assert folder.stranger.get("/seat/guess/").status_code == 403


def test_a_call_from_a_form_keeps_its_defender_hidden(ana, served, table, campaign):
    table.play("grid runner Ghost --logic 9 --instinct 9 --hacking 9 --coding 9 --secret")
    entered = INTRUDE | {"aggression": [], "mod": ["-10"], "defender": ["Ghost"], "note": ["Go!"]}
    served.send(words="grid intrude", entered=entered, call="").raise_for_status()
    assert "“Defender” Ghost" in served.gm.get("board").text
    page = ana.get("").text
    assert "“grid intrude Nyx Turret” with “Mod” -10" in page
    assert "Go!" in page
    assert "Ghost" not in page
    answer = json.loads(unescape(re.search(r'data-form="answer" data-entered="(.*?)"', page)[1]))
    sent = {"words": "answer", "entered": answer | {"aggression": ["4"]}, "id": "a"}
    for _ in range(2):
        ana.post("send", json=sent).raise_for_status()
    assert "--aggression 4" in campaign.log()[-1].command
    assert "No call" in str(campaign.run("calls"))


def test_the_console_shows_a_refusal_that_rests_on_a_secret(ana, served, table):
    table.play("hide Turret health\nadjust Turret health 0 --secret --reason Shot")
    refusal = ana.post("send", json={"words": "grid intrude", "entered": INTRUDE}).text
    assert refusal.startswith("That cannot be done now.")
    assert re.search(r'class="private">.*Ana was refused', served.gm.get("board").text)
    ana.post("send", json={"words": "note", "entered": {"text": ["Psst"], "to": ["gm"]}})
    assert re.search(r'class="private">.*Psst', served.gm.get("board").text)


def test_one_seat_is_limited_and_the_others_are_not(ana, served, campaign, monkeypatch):
    assert ana.post("send", json={"line": "x" * LARGEST_REQUEST}).status_code == 413
    with ExitStack() as pages:
        for _ in range(PAGES):
            pages.enter_context(served.live(ana.base_url.path)).recv(30)
        with pytest.raises(InvalidStatus):
            pages.enter_context(served.live(ana.base_url.path))
    monkeypatch.setattr("heatledger.web.serving.allowance._LEAST_COST", 1)
    assert 429 in (ana.get("recap").status_code for _ in range(50))
    campaign.run("seat add Bo")
    assert served.seat(campaign, "Bo").get("").status_code == 200
    assert served.send("wait 1m").status_code == 200


def test_an_allowance_refills_and_a_heavy_request_costs_more(monkeypatch):
    now, spent = [0], iter([0, 1])
    allowance = Allowance(lambda: now[0])

    def admitted():
        return sum(allowance.admits() for _ in range(1000))

    assert admitted() in (149, 150)
    now[0] += 10
    with monkeypatch.context() as patch:
        patch.setattr("time.thread_time", lambda: next(spent))
        with allowance.charged():
            pass
    assert admitted() in (50, 51, 52)


def test_kept_odds_follow_what_a_packs_action_reads_through_a_link(table, campaign):
    add(campaign, CAPER)
    table.play("""
        caper gang Magpies --public
        caper thief Wren --gang Magpies
        seat add Bo --plays Wren
    """)
    kept, caller = KeptOdds(), Caller("page", seat=campaign.history.state.seat("Bo").id)

    def labels():
        with campaign.reading():
            context = Context.of(campaign, caller)
            odds = kept.of(["caper", "attempt", "Wren", "sneak"], context, context.known())
        return [row.label for row in odds.rows]

    assert "Magpies: notoriety +1" not in labels()
    table.play("adjust Magpies heat 5 --reason uproar")
    assert "Magpies: notoriety +1" in labels()


@pytest.mark.parametrize("informer", ["no", "yes"])
def test_a_hidden_field_that_an_action_never_reads_leaves_a_seat_its_odds(
    table, campaign, informer
):
    add(campaign, CAPER)
    table.play(f"""
        caper gang Magpies --informer {informer} --public
        caper thief Wren --gang Magpies
        seat add Bo --plays Wren
    """)
    caller = Caller("page", seat=campaign.history.state.seat("Bo").id)
    with campaign.reading():
        odds = odds_of(["caper", "attempt", "Wren", "sneak"], Context.of(campaign, caller))
    assert [row.label for row in odds.rows][:2] == ["Close", "Caught"]
