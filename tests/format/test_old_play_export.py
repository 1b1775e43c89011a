"""`export play` of a released campaign plays to the same state and the same players' view."""

import pytest

from heatledger import Campaign, Export, Verify
from ledger.core.commands import Edit
from ledger.entries.entry import RULES
from ledger.entries.upcasting import Upcast
from ledger.games.grid.commands import AddDevice
from ledger.games.grid.things import Script
from tests.format.samples import answers, holds, players_values
from tests.support.forging import rechain
from tests.support.players_eyes import exported
from tests.support.random_play import values


def played(path, table):
    """The text, which is played at the table."""
    with Campaign.open(path) as campaign:
        text = campaign.ask(Export(format="play", gm=True)).text
    table.play(text)
    assert holds(values(table.campaign), answers(path)["values"])
    assert holds(players_values(table.campaign), answers(path)["players"])
    return text


@pytest.mark.parametrize("change", [None, "hotter", "milder", "removed"])
def test_it_plays_to_the_same_values_for_the_gm_and_the_players(sample, table, change, request):
    if change:
        request.getfixturevalue(change)
    assert ("\nadjust Nyx" in played(sample, table).partition("# Today's")[2]) == bool(change)


@pytest.mark.parametrize("change", [None, "hotter", "removed"])
def test_the_players_read_what_they_read_and_no_more(night, table, change, request):
    if change:
        request.getfixturevalue(change)
    played(night, table)
    whole, seen = table.play("log"), exported(table.campaign, "markdown", detail="full")
    for secret in ("Turret", "the turret wakes", "fixer", "planted"):
        assert secret in whole and secret not in seen
    for public in ("Heat 0 → 5 of 20", "Heat 5 → 7 of 20", "That d12 showed 7.", "Camera"):
        assert public in seen
    assert "New Grid device Camera" not in seen


def test_a_renamed_command_is_written_in_todays_spelling(night, table, renamed, upcasts):
    upcasts.append(Upcast(1, "command", "grid intrude", lambda s: s.update(command="grid hack")))
    text = played(night, table)
    assert "\ngrid hack Nyx Vault" in text and "# Today's" not in text


def give_devices(monkeypatch, **other):
    attributes = AddDevice.attributes
    monkeypatch.setattr(AddDevice, "attributes", lambda *given: attributes(*given) | other)
    for command in (AddDevice, Edit):
        monkeypatch.setattr(command, "version", RULES)


def test_a_thing_is_still_added_if_todays_rules_add_it_otherwise(night, table, monkeypatch):
    give_devices(monkeypatch, health=1)
    assert "\nadjust Door health 6" in played(night, table)


def test_what_cannot_be_played_again_is_said(night, monkeypatch, caplog):
    give_devices(monkeypatch, ram=1)
    with Campaign.open(night) as campaign:
        text = campaign.ask(Export(format="play", gm=True)).text
    assert "Vault (in what no field shows)" in text.splitlines()[-2]
    assert "Vault" in caplog.text


def test_a_script_that_stayed_loaded_is_still_retired(tmp_path, table, monkeypatch):
    path = tmp_path / "old.campaign"
    with monkeypatch.context() as patch, Campaign.new(path, title="Old") as campaign:
        patch.setattr(Script, "after_retiring", lambda script, state: ())
        campaign.batch(
            ["grid device Door", "grid script Old --ram 1", "grid load Door Old", "retire Old"]
        )
    rechain(path, lambda entries: [entry.update(rules=1) for entry in entries])
    with Campaign.open(path) as campaign:
        assert "Old" not in str(campaign.run("status Door")).partition("Door")[2]
        table.play(campaign.ask(Export(format="play", gm=True)).text)
    assert "retired already" in table.refused("retire Old")


def test_what_was_prepared_or_revealed_under_the_old_defaults_reads_the_same(tmp_path, table):
    path = tmp_path / "old.campaign"
    with Campaign.new(path, title="Old") as campaign:
        campaign.batch(["track add Doom --public", "track add Plot --secret", "track up Plot"])
        campaign.do('retcon 4 --insert-before "track add Late --public" --reason x --apply')
        campaign.do("reveal Plot --past")
        before = [entry.lines for entry in campaign.log(players=True)]

    def as_format_1(entries):
        for entry in entries:
            entry.update(format=1, rules=1)
            for step in (entry, *entry.get("revisions", ())):
                step["arguments"] = {
                    key: value.removesuffix(" --public") if isinstance(value, str) else value
                    for key, value in step["arguments"].items()
                    if key not in ("public", "past")
                }
                for event in step["events"]:
                    event.pop("backstage", None), event.pop("past", None)

    rechain(path, as_format_1)
    with Campaign.open(path) as campaign:
        assert [entry.lines for entry in campaign.log(players=True)] == before
        assert not campaign.ask(Verify()).older_rules
        table.play(campaign.ask(Export(format="play", gm=True)).text)
    seen = table.play("log --players")
    assert all(words in seen for words in ("New tracker Doom", "New tracker Late", "0 → 1"))
