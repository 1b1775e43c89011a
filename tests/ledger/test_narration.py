"""Notes about things, scenes and threads."""

import pytest

from tests.support.players_eyes import all_that_players_see

pytestmark = pytest.mark.usefixtures("verified")


def told(campaign, **options):
    return [line for entry in campaign.log(**options) for line in entry.lines]


def test_a_note_joins_the_history_of_each_thing_it_is_about(table):
    table.play("""
        track add Purse --public
        track add Fame --public
        track add Luck --public
        retire Fame
        note They split the take --about purse --about Fame
        rename Purse Wallet
    """)
    for players in (False, True):
        for name, is_there in (("Wallet", True), ("Fame", True), ("Luck", False)):
            lines = told(table.campaign, about=name, players=players)
            assert ("They split the take" in lines) == is_there
    assert "Did you mean Wallet" in table.refused("note Oops --about Walet")


def test_a_note_about_a_hidden_thing_is_kept_back_with_it(table):
    table.play("track add Purse --public\ntrack add Mole --secret")
    receipt = table.play("note A traitor skims --about Purse --about Mole")
    assert "Players do not see this note unless you `reveal` Mole with --past." in receipt
    assert "traitor" not in "".join(all_that_players_see(table.campaign).values())
    assert "A traitor skims" in told(table.campaign, about="Purse")


def test_a_note_follows_its_thing_when_a_rename_is_dropped(table):
    table.play("""
        track add Purse --public
        rename Purse Wallet --label slip
        note Empty --about Wallet
        retcon slip --drop --reason slip --apply
    """)
    assert "Empty" in told(table.campaign, about="Purse")


def test_a_scene_gives_its_title_to_those_who_may_see_it(table):
    table.play("scene Act 2: The   vault\nnote Dark\nscene The mole's flat --secret")
    scenes = [entry.scene for entry in table.campaign.log()]
    assert scenes == [None, "Act 2: The vault", None, "The mole's flat"]
    assert [entry.scene for entry in table.campaign.log(players=True)] == scenes[:3]


def loose_ends(campaign, **options):
    cards = campaign.status(**options).things
    return {card.name: line.text for card in cards for line in card.lines if line.loose_end}


def test_a_thread_is_a_loose_end_until_it_is_closed(table):
    opened = table.play(
        "thread open Debt Kira owes 500. --public\nthread open Mole Who talks? --secret"
    )
    assert "The thread Debt opens: Kira owes 500.\n" in opened
    assert loose_ends(table.campaign) == {"Debt": "Kira owes 500.", "Mole": "Who talks?"}
    assert table.play("status Debt").count("Kira owes 500.") == 1
    table.play('edit Debt --text "Kira owes 800."')
    assert loose_ends(table.campaign, players=True) == {"Debt": "Kira owes 800."}
    assert "The thread Debt is closed: Paid in full." in table.play(
        "thread close debt Paid in full"
    )
    assert loose_ends(table.campaign, players=True) == {}
    assert "closed already" in table.refused("thread close Debt")
    assert "`restore` opens it again" in table.refused("thread open Debt More")
    for line in ("undo", "thread close Debt\nrestore Debt"):
        table.play(line)
        assert loose_ends(table.campaign, players=True) == {"Debt": "Kira owes 800."}


def test_only_a_thread_is_closed(table):
    table.play("track add Purse --public")
    assert "Name a thread" in table.refused("thread close Purse")
