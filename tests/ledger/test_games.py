"""`game set`, and `new --game`."""

import pytest

from heatledger import Campaign, Refused


def played(campaign):
    with campaign.reading():
        state = campaign.timeline().state()
    return [name for name in state.registry.optional if state.plays(name)]


def test_a_choice_of_games_is_an_entry_like_any_other(campaign, table):
    every = played(campaign)
    assert {"chrome", "grid", "nodes", "slice"} <= {*every}
    table.play("grid device Door")
    assert "plays Node hacking, Savage Worlds slicing." in str(campaign.do("game set Slice nodes"))
    table.play("grid damage Door 1\ngame set")
    assert played(campaign) == []
    table.play("undo")
    assert played(campaign) == ["nodes", "slice"]
    table.play("retcon 3 --drop --reason slip --apply\nverify")
    assert (played(campaign), campaign.get("Door", "health")) == (every, 5)
    with pytest.raises(Refused, match="'track' is none of the built-in games"):
        campaign.do("game set track")


def test_new_takes_games_and_shipped_packs(heatledger, tmp_path):
    assert "Choose from" in heatledger("new", "a.campaign", "--game", "chess", status=2).stderr
    heatledger("new", "a.campaign", "--game", "blades", "--game", "GRID")
    with Campaign.open(tmp_path / "a.campaign") as campaign:
        assert "blades" in campaign.catalog.verbs and played(campaign) == ["grid"]
