"""Secrets through corrections, and what players are owed beside a secret."""

import re

import pytest

from heatledger import Refused
from ledger.games.grid.events.access import WatchResponded
from ledger.kit.events import Event
from ledger.kit.game import Row
from tests.support.players_eyes import all_that_players_see, posted

SLICING = """
slice slicer Teela --hacking d8 --vigor d6 --public
slice host Cantina --security basic --public
slice begin Teela Cantina
slice draw Teela 7H
slice roll Teela --trait 7 --wild 2
"""


def unseen(campaign, word):
    seen = all_that_players_see(campaign)
    return not [source for source, text in seen.items() if word.lower() in text.lower()]


def latest(campaign):
    return campaign.log(last=1, players=True)[0]


@pytest.mark.parametrize("how", ["--insert-before", "--with"])
@pytest.mark.parametrize(
    "line", ["track add Traitor --public", "nodes node Relay Traitor --vigilance 7 --threat 2"]
)
def test_a_secret_retcon_hides_what_it_adds(table, campaign, how, line):
    table.play(f"""
        nodes program Relay --alert 3 --interception 2 --public
        track add Clock --public --label early
        note rain --label rain
        retcon rain {how} "{line}" --secret --reason x --apply
    """)
    assert "Traitor" in str(campaign.run("status")) and unseen(campaign, "Traitor")
    table.play('retcon early --with "track add Clock --start 1 --public" --reason x --apply')
    assert "Traitor" not in str(campaign.run("status --players"))


def test_a_secret_retcon_hides_another_thing_put_in_the_place_of_a_public_one(table, campaign):
    table.play(
        'track add Mood --public\nretcon 2 --with "track add Traitor" --secret --reason x --apply'
    )
    assert unseen(campaign, "Traitor")


def test_a_label_stays_as_hidden_as_the_entry_that_it_was_given_to(table, campaign):
    table.play("""
        track add Ghost --secret
        track add Mood --public
        track up Ghost --label traitor --note "the traitor stirs"
        retcon traitor --with "track up Mood" --reason x --apply
    """)
    assert unseen(campaign, "traitor")
    assert "players know no entry" in table.refused("status --players --at traitor")
    assert campaign.log(at="traitor")[-1].number == 4
    assert campaign.log(about="Mood")[1].note == "the traitor stirs"


def test_an_event_that_does_not_say_what_it_shows_is_withheld(table, campaign, monkeypatch):
    table.play(
        "grid runner Nyx --logic 9 --instinct 9 --hacking 9 --coding 9 --public\nhide Nyx heat"
    )
    table.play("grid watch Nyx MARKER")
    assert "MARKER" in latest(campaign).lines[0]
    monkeypatch.setattr(WatchResponded, "shows", Event.shows)
    assert "MARKER" not in str(campaign.run("log --players"))


def test_a_row_that_does_not_say_what_it_shows_is_withheld(table, campaign, monkeypatch):
    table.play("track add Doom --start 77 --public")
    kind = campaign.history.registry.kind("tracker")
    monkeypatch.setitem(vars(kind), "rows", lambda doom, _: [Row("Doom", str(doom.value))])
    assert "77" in str(campaign.run("status --players"))
    table.play("hide Doom value")
    assert "77" not in str(campaign.run("status --players"))


def test_an_attacker_reads_their_own_dice_and_the_outcome_against_a_hidden_defender(
    table, campaign
):
    table.play(
        """
        grid device Slate --ram 5 --public
        grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15 --deck Slate --public
        grid script Edge --ram 1 --passive --bonus d6 --public
        grid load Slate Edge
        grid start Slate Edge
        grid device Door --firewall d6 --public
        grid runner Ghost --logic 40 --instinct 30 --hacking 25 --coding 9 --secret
        grid intrude Nyx Door -a 3 -r 34 -d 5 {} --label try
        dispute open try "Where are my Keys?"
    """.format("--bonus 4 --firewall 5 --defender Ghost --defender-roll 7")
    )
    for text in map(str, map(campaign.run, ("log --players", "dispute show 1"))):
        assert "Edge d6 shows 4" in text and "nothing gets through" in text
        assert not re.search(r"Ghost|rolls 7|defense \d", text)
    page = str(campaign.run("dispute show 1"))
    assert "bonus d6 = 4 (table)" in page and "roll d100 = 34 (table)" in page
    assert "defender-roll" not in page


def test_whether_anything_got_through_to_a_hidden_device_is_not_told(table, campaign):
    table.play("""
        grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15 --public
        grid device Vault --firewall d12 --secret
        grid intrude Nyx Vault -a 1 -r 54 -d 1 --firewall 12
    """)
    assert "gets through" not in str(campaign.run("log --players"))


@pytest.mark.parametrize(
    "repair",
    [
        'undo\ntrack add "Mayor is the traitor" --secret',
        "undo",
        "note later\nretcon 3 --drop --reason x --apply",
        'note later\nretcon 3 --with "note nothing" --reason x --apply',
        'note later\nretcon 3 --with "track add Rumours --public" --reason x --apply',
        'retcon 3 --with "track add Plot --secret" --reason x --apply',
    ],
)
def test_a_thing_whose_adding_no_longer_stands_is_hidden_in_every_entry(table, campaign, repair):
    table.play(f'note first\ntrack add "Mayor is the traitor" --label slip\n{repair}')
    assert unseen(campaign, "traitor")
    slip = campaign.log()[2].id
    assert "traitor" not in str(campaign.run(f"status --players --at {slip}"))


def test_a_redo_shows_the_thing_again(table, campaign):
    table.play("track add Mood --public\nundo\nredo")
    assert "New tracker Mood" in str(campaign.run("log --players"))


@pytest.mark.parametrize(
    ("hiding", "exposed"),
    [("hide Doom", "Doom"), ("hide Doom value", "Doom's value"), ("hide --entry 3", "entry 3")],
)
@pytest.mark.parametrize("back", ["undo", "retcon 4 --drop --reason x --apply"])
def test_taking_back_a_hide_says_what_it_exposes(table, campaign, hiding, exposed, back):
    table.play(f"track add Doom --public\nnote plot\n{hiding}")
    assert f"Players now see {exposed}, in the past too." in campaign.do(back).watch


def test_hiding_the_entry_that_added_a_thing_says_that_the_thing_still_shows(table, campaign):
    table.play("track add Doom --public\nnote plot")
    assert campaign.do("hide --entry 2").watch[0].startswith("Doom itself still shows.")
    assert not campaign.do("hide --entry 3").watch


def test_hiding_a_thing_lists_the_public_texts_that_name_it(table, campaign):
    table.play("""
        track add Mayor --public
        note "The MAYOR waves."
        track up Mayor --note "Mayor again"
        note "Mayor, in secret" --secret
        roll d6 --note "bribing the mayor"
        note Mayoralty
    """)
    (advice,) = campaign.do("hide Mayor").watch
    assert advice.startswith("Players still read the name in entries 3, 6.")


@pytest.mark.parametrize("undo", ["undo", "undo --secret"])
def test_undoing_a_wait_tells_the_time(table, campaign, undo):
    table.play(f"wait 1h\nwait 5m\n{undo}")
    assert latest(campaign).lines[1:] == ["It is now Day 1, 01:00."]
    assert "elapsed" not in str(campaign.run("log")) + str(campaign.run("replay --players"))


def test_a_hidden_name_is_refused_like_any_unknown_one(table, campaign):
    table.play("track add Plot --public\nundo")
    with pytest.raises(Refused, match="Nothing is called"):
        campaign.log(about="Plot", players=True)


def test_a_hidden_slicer_tells_nothing_of_the_host_they_face(table, campaign):
    table.play(f"{SLICING}\nhide Teela")
    assert [entry.about for entry in campaign.log(players=True)][1:] == [["Cantina"]]


RELAY = "nodes program Relay --alert 4 --interception 2 --public\n"
BOSS = "nodes node Relay Boss --vigilance 7 --threat 2"


@pytest.mark.parametrize(
    "lines",
    [
        f"{BOSS}\nundo\n{BOSS} --secret",
        f'{BOSS}\nretcon 3 --with "{BOSS} --secret" --reason x --apply',
        f'note x\nretcon 3 --with "{BOSS}" --reason x --apply\nhide --entry 4',
    ],
)
def test_a_node_that_should_have_been_secret_is_repaired_like_a_thing(table, campaign, lines):
    table.play(RELAY + lines)
    assert unseen(campaign, "Boss") and "Boss" not in str(campaign.run("nodes map Relay --players"))


def test_revealing_a_retcon_reveals_the_node_that_it_wrote(table, campaign):
    table.play(f'{RELAY}note x\nretcon 3 --with "{BOSS}" --secret --reason x --apply')
    table.play("reveal --entry 4")
    for line in ("log", "nodes map Relay"):
        assert "Boss" in str(campaign.run(f"{line} --players"))


@pytest.mark.parametrize(
    "lines",
    [
        [
            "note x",
            'retcon 2 --with "track add Mayor --public" --reason x --apply',
            "hide --entry 3",
        ],
        [
            "track add Mayor --public",
            'retcon 2 --with "track add Mayor --public" --secret --reason x --apply',
        ],
    ],
)
def test_the_gm_is_told_when_a_retconned_thing_still_shows(campaign, lines):
    *_, last = map(campaign.do, lines)
    assert last.watch[0].startswith("Mayor itself still shows.")


@pytest.mark.parametrize(
    "lines",
    [
        'note x --secret\nretcon 2 --insert-before "roll d20 --faces 17" --reason why --apply',
        "track add H --secret\ntrack up H\n"
        'retcon 3 --with "roll d20 --faces 17" --reason why --apply',
        "roll d20 --faces 2\nreroll --faces 5\nhide --entry 3\nreroll 2 --faces 17",
    ],
)
def test_what_a_correction_of_a_secret_makes_public_is_news(table, campaign, lines):
    table.play(lines)
    assert latest(campaign).quoted == ["Rolled d20: 17."] and "d20: 17" in posted(campaign)
    assert campaign.run("search 17 --players").answer.entries and "why" not in posted(campaign)


def test_inserting_a_hidden_things_action_leaves_no_trace(table, campaign):
    table.play("track add H --secret\nnote x")
    before = campaign.log(players=True)
    table.play('retcon 3 --insert-before "track up H" --reason x --apply')
    assert campaign.log(players=True) == before
