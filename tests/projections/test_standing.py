"""Every view tells the history that stands."""

import json
import re

import pytest

from heatledger import Campaign, Export, Refused, Verify, Why
from ledger.history import blocks, snapshot, standing
from projections.values import EVERYTHING, WORDS
from tests.support.moves.packs import HEIST
from tests.support.views import charted

NIGHT = """
track add Doom
session start
track up Doom 5 --label a
track up Doom 4 --label b
track down Doom 6 --label c
"""
GRID = """
grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15
grid device Door
grid intrude Nyx Door -a 5 -r 34 -d 11 --label push
"""


def retcon(words):
    return f"retcon {words} --reason slip --apply"


@pytest.mark.parametrize("later", ["", "session end\nsession start"])
@pytest.mark.parametrize("players", [False, True])
@pytest.mark.parametrize(
    ("correction", "values"),
    [
        (retcon('b --with "track up Doom 2"'), [0, 5, 7, 1]),
        (retcon("b --drop"), [0, 5, 0]),
        (retcon('b --insert-before "track down Doom 3"'), [0, 5, 2, 6, 0]),
        (f"{retcon('b --drop')}\nundo", [0, 5, 9, 3]),
    ],
)
def test_a_chart_draws_what_the_log_reads(table, campaign, later, players, correction, values):
    table.play(f"{NIGHT}{later}\n{correction}")
    assert charted(campaign, players, session=1)["Doom", "value"] == values
    changes = [c for entry in campaign.log(session=1, players=players) for c in entry.changes]
    assert [change.after for change in changes if change.thing == "Doom"] == values[1:]
    page = campaign.ask(Export(format="html", session=1, gm=not players)).text
    assert f"peak {max(values)}, ends at {values[-1]}" in page


def test_a_reroll_leaves_no_false_peak(table, campaign):
    table.play(f"{GRID}grid intrude Nyx Door -a 5 -r 34 -d 3\nreroll push --only die --die 5")
    assert charted(campaign)["Nyx", "heat"] == [0, 2, 3]


def test_both_ends_of_a_session_are_as_they_stand(table, campaign):
    table.play(f"{NIGHT}session end\nsession start\ntrack down Doom 9\nsession end --label end")
    table.play(retcon('b --with "track up Doom 9"'))
    first, second = (
        campaign.ask(Export(format="markdown", session=n, detail="full")).text for n in (1, 2)
    )
    assert "Value 8" in first.partition("At the end")[2]
    assert re.search(r"(?s)At the start.*Value 8.*8 → 0", second)
    assert campaign.get("Doom", "value", at="c") == 3


def test_a_turning_point_that_was_retconned_away_is_gone(table, campaign):
    table.play(f"adjust campaign session 1 --reason r\n{GRID}edit Nyx --threshold 6")
    table.play("grid intrude Nyx Door -a 5 -r 34 -d 5")
    assert "The Watch" in campaign.ask(Export(format="markdown")).text
    table.play(retcon('push --with "grid intrude Nyx Door -a 5 -d 1"'))
    assert "The Watch" not in campaign.ask(Export(format="markdown")).text


def test_a_retconned_wait_moves_the_clock_of_later_entries(table, campaign):
    table.play("wait 1h --label rest\nnote dawn\n" + retcon('rest --with "wait 6h"'))
    assert [entry.clock for entry in campaign.log(last=2)] == ["Day 1, 06:00"] * 2


@pytest.mark.parametrize("line", ["why Nyx heat", "replay", "log", "why Nyx heat --players"])
def test_what_stands_comes_first_and_what_was_overruled_is_marked(table, campaign, line):
    table.play(GRID + retcon('push --with "grid intrude Nyx Door -a 5 -d 7"'))
    stands, _, overruled = str(campaign.run(line)).partition("Overruled by entry")
    assert "d12 shows 7" in stands and not re.search("shows 11|= 11|0 → 5", stands)
    assert "d12 shows 11" in overruled
    assert line == "log" or "die d12 = 7" in stands


def test_why_leaves_out_what_no_longer_stands(table, campaign):
    table.play(f"{NIGHT}track up Doom 50\nundo\n{retcon('b --drop')}")
    causes = campaign.ask(Why(name="Doom", field="value")).changes
    assert [(cause.before, cause.after) for cause in causes] == [(None, 0), (0, 5), (5, 0)]


def changes(campaign, **options):
    return list(map(str, campaign.log(last=1, **options)[0].changes))


def test_a_change_to_a_system_changes_every_hacker_in_it(table, campaign):
    table.play("""
        chrome hacker A --hacking 2 --deck field
        chrome hacker B --hacking 2 --deck field
        chrome system Kite --security 3
        chrome enter A Kite
        chrome enter B Kite
        chrome check A failure
    """)
    assert campaign.get("B", "bane") == 1 and "B: bane 0 → 1." in changes(campaign)
    rows = campaign.run(
        "query \"SELECT was, became FROM changes WHERE thing = 'B' AND field = 'bane'\""
    )
    assert rows.answer.rows == [[0, 1]]


def test_editing_a_script_changes_the_ram_of_its_device(table, campaign):
    table.play("""
        grid device Slate --ram 5
        grid script Lamp --ram 1 --passive
        grid load Slate Lamp
        grid start Slate Lamp
        edit Lamp --ram 3
    """)
    assert "Slate: ram-used 1 → 3." in changes(campaign)
    assert "Slate: ram-used 1 → 3." in str(campaign.run("replay"))


def test_the_clock_and_a_house_rule_change_values_too(table, campaign):
    table.play(
        f"{GRID}grid device Gate\ngrid grant Nyx Gate 1\ngrid intrude Nyx Gate -a 1 --hits 1 -d 1"
    )
    table.play("rule set grid.keys higher")
    assert changes(campaign) == ["Nyx: keys on Gate 2 → 1."]
    table.play("grid reboot Nyx\ngrid purge Nyx\nwait 1m")
    assert "Nyx: purge-left 300 → 240." in changes(campaign, players=True)


def test_why_compares_no_event_with_every_other(table, campaign, monkeypatch):
    table.play("track add T --start 100000 --decay 1 --every 1h\nwait 3000h")
    compared = []
    fell = campaign.history.registry.events["tracker.fell"]
    monkeypatch.setattr(fell, "__eq__", lambda *pair: compared.append(pair))
    _, wait = campaign.ask(Why(name="T", field="value")).changes
    assert (wait.before, wait.after, len(wait.lines)) == (100000, 97000, 3001)
    assert len(compared) < 10_000


@pytest.fixture
def long_retcon(table, campaign):
    table.play("track add Doom\ntrack up Doom --label first\n" + "track up Doom\n" * 2500)
    campaign.do(retcon('first --with "track up Doom 101"'))
    return campaign


def test_the_reach_of_a_long_retcon_is_not_replayed_for_each_look(long_retcon, monkeypatch):
    with Campaign.open(long_retcon.history.store.name) as campaign:
        read, rows = campaign.history.store.read, []
        monkeypatch.setattr(
            campaign.history.store, "read", lambda *at: rows.extend(found := read(*at)) or found
        )
        assert list(map(str, campaign.log(last=2)[0].changes)) == ["Doom: value 2600 → 2601."]
        assert len(rows) < 2 * blocks.BLOCK_ENTRIES


def test_its_checkpoints_do_not_outlive_it(long_retcon):
    long_retcon.batch(["undo", retcon('first --with "track up Doom 1001"')])
    assert long_retcon.log(about="Doom", last=4)[0].changes[0].after == 3501
    long_retcon.ask(Verify())


def test_verify_finds_such_a_checkpoint_that_was_forged(long_retcon):
    history = long_retcon.history
    ((last, value),) = history.store.cached("standing", None, 1)
    state = history.state_at(last)
    forged = blocks.unpack("standing", last, value)._replace(
        payload=standing.zlib.compress(snapshot.freeze(state))
    )
    history.store.cache([("standing", last, blocks.pack("standing", forged))])
    with pytest.raises(Refused, match="rebuild"):
        long_retcon.ask(Verify())


@pytest.fixture
def inserts(table, campaign):
    table.play("track add A\ntrack up A 1")
    table.play(retcon('3 --insert-before "track up A 10 --note walrus"'))
    table.play(retcon('4 --insert-before "track up A 100"'))
    return campaign


def test_an_entry_inserted_before_an_inserted_one_is_told_once(inserts):
    assert charted(inserts)["A", "value"] == [0, 100, 110, 111]
    assert inserts.run("search walrus").answer.entries[0].number == 4


@pytest.mark.parametrize(
    ("entry", "before", "move"), [(3, 110, "110 → 111"), (4, 100, "100 → 110")]
)
def test_a_dispute_shows_the_state_after_what_was_inserted(inserts, entry, before, move):
    inserts.do(f"dispute open {entry} really")
    page = inserts.run("dispute show 1").answer
    assert page.before[0].fields["value"] == before and move in page.entry.lines[0]


def test_an_undo_has_one_clock_in_every_log(table, campaign):
    table.play("wait 10m\nnote late\nundo\nundo")
    with campaign.reading():
        logs = [list(campaign.view().log(detail=each)) for each in (WORDS, EVERYTHING)]
    assert [[entry.elapsed for entry in log[-2:]] for log in logs] == [[600, 0]] * 2


def test_why_leaves_out_the_dice_of_what_else_fell_due(table, campaign):
    table.play(f"""
        pack add {HEIST}
        heist ring Owls
        adjust Owls mole yes --reason gossip
        track add Wanted --start 3 --decay 1 --every 2d
    """)
    assert campaign.do("wait 2d").dice
    assert campaign.ask(Why(name="Wanted", field="value")).changes[-1].dice == []
    assert campaign.ask(Why(name="Owls", field="noise")).changes[-1].dice


def test_why_prints_the_latest_changes_and_gives_a_program_all(table, campaign, heatledger):
    table.play("track add Cash\n" + "track up Cash\n" * 25)
    assert len(json.loads(heatledger("why", "Cash", "value", "--json").stdout)["changes"]) == 26
    printed = heatledger("why", "Cash", "value").stdout
    assert "The latest 20 changes" in printed
    assert ("\n5 → 6" in printed, "\n4 → 5" in printed) == (True, False)
    assert "\n0 → 1" in heatledger("why", "Cash", "value", "--all").stdout
