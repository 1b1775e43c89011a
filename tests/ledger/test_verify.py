import shutil

import pytest

from heatledger import BadUsage, Campaign, Refused, Seal, StorageError, Verify
from tests.support.forging import read_entries, rechain, write_entries
from tests.support.table import Table

NIGHT = """
grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15
grid device Vault --firewall d6
session start
grid intrude Nyx Vault --aggression 5 --roll 41 --die 11 --firewall 5
note "The guard looks up."
grid intrude Nyx Vault --aggression 2
session end
"""
PUSH, NOTE, ROLLED = 5, 6, 7


@pytest.fixture
def night(tmp_path):
    """A closed campaign's path, and its seal."""
    path = tmp_path / "night.campaign"
    with Campaign.new(path) as campaign:
        for line in NIGHT.splitlines():  # or no die would be provable
            Table(campaign).play(line)
        return path, campaign.ask(Seal())


def verdict(path, seal=None):
    with Campaign.open(path) as campaign:
        return campaign.ask(Verify(seal=seal))


def test_a_sound_campaign_passes_and_counts_its_dice(night):
    found = verdict(*night)
    assert (found.entries, found.sealed_at) == (8, 8)
    assert (found.table_dice, found.provable_dice, found.unprovable_dice) == (3, 3, 0)


def test_session_end_prints_the_seal_and_it_holds_after_more_play(table):
    printed = table.play("session start\nsession end").split("Seal: ")[1]
    table.play("note later")
    assert table.campaign.ask(Verify(seal=f" {printed.upper()} ")).sealed_at == 3


def test_a_mistyped_seal_is_wrong_usage_not_tampering(night):
    with pytest.raises(BadUsage, match="not a seal"):
        verdict(night[0], night[1][:-1])


def test_an_edited_entry_is_named(night, heatledger):
    rows = read_entries(night[0])
    rows[NOTE - 1] = rows[NOTE - 1].replace(b"looks up", b"is asleep")
    write_entries(night[0], rows, keep_caches=True)
    assert heatledger("verify", status=1).stderr.startswith(f"Entry {NOTE} was edited")


def test_an_edited_entry_is_never_replayed(night):
    rows = read_entries(night[0])
    rows[PUSH - 1] = rows[PUSH - 1].replace(b'"to":5', b'"to":1')
    write_entries(night[0], rows)
    with Campaign.open(night[0]) as campaign, pytest.raises(StorageError, match=f"Entry {PUSH} "):
        campaign.get("Nyx", "heat")


@pytest.mark.parametrize("close_the_gap", [False, True])
def test_a_removed_entry_is_named(night, close_the_gap):
    rows = read_entries(night[0])
    del rows[NOTE - 1]
    write_entries(night[0], rows, None if close_the_gap else [1, 2, 3, 4, 5, 7, 8])
    with pytest.raises(Refused, match=f"Entry {NOTE} is (missing|out of place)"):
        verdict(night[0])


def test_swapped_entries_are_named(night):
    rows = read_entries(night[0])
    rows[PUSH - 1], rows[NOTE - 1] = rows[NOTE - 1], rows[PUSH - 1]
    write_entries(night[0], rows)
    with pytest.raises(Refused, match=f"Entry {PUSH} is out of place"):
        verdict(night[0])


def on_another_machine(path):
    """There, no backup or note tells how far the campaign had got."""
    return shutil.copy(path, f"{path}.mailed")


def test_a_history_cut_short_is_caught_by_the_seal(night):
    write_entries(night[0], read_entries(night[0])[:NOTE])
    assert verdict(on_another_machine(night[0])).entries == NOTE
    with pytest.raises(Refused, match="cut short or rewritten"):
        verdict(*night)


def test_a_history_cut_short_is_also_betrayed_by_its_caches(night):
    write_entries(night[0], read_entries(night[0])[:NOTE], keep_caches=True)
    with pytest.raises(Refused, match=f"Entry {NOTE + 1} is missing"):
        verdict(night[0])


def test_a_rewrite_with_new_digests_is_caught_by_the_seal(night):
    def reword(entries):
        note = entries[NOTE - 1]
        note["arguments"]["text"] = note["events"][0]["text"] = "The guard is asleep."

    rechain(night[0], reword)
    assert verdict(on_another_machine(night[0])).problem is None
    with pytest.raises(Refused, match="cut short or rewritten"):
        verdict(*night)


def lower_the_heat(entries):
    next(e for e in entries[PUSH - 1]["events"] if e["type"] == "grid.heat_raised")["to"] = 1


def test_a_result_that_does_not_follow_from_its_dice_is_named_without_a_seal(night):
    rechain(night[0], lower_the_heat)
    with pytest.raises(Refused, match=f"Entry {PUSH} does not follow from its dice"):
        verdict(night[0])


@pytest.mark.parametrize("later", [{"dice": 1}, {"command": "nonsense"}, {"arguments": {"x": 1}}])
def test_the_first_of_two_faults_is_named(night, later):
    rechain(night[0], lambda entries: (lower_the_heat(entries), entries[NOTE - 1].update(later)))
    with pytest.raises(Refused, match=f"Entry {PUSH} does not follow from its dice"):
        verdict(night[0])


def test_a_changed_provable_die_is_named(night):
    def improve(entries):
        die = entries[ROLLED - 1]["dice"][0]
        die[2] = die[2] % 100 + 1

    rechain(night[0], improve)
    with pytest.raises(Refused, match=f"Entry {ROLLED} has .* where the seed gives"):
        verdict(night[0])


def test_a_seed_other_than_the_one_committed_to_is_named(night):
    rechain(night[0], lambda entries: entries[3].update(seed="ab" * 32))
    with pytest.raises(Refused, match="Entry 4 "):
        verdict(night[0])


@pytest.mark.parametrize(
    "forgery",
    [{"id": "\x1b[2J"}, {"time": "soon"}, {"command": "campaign"}, {"about": []}, {"rules": 0}],
    ids=str,
)
def test_forged_particulars_are_named(night, forgery):
    rechain(night[0], lambda entries: entries[PUSH - 1].update(forgery))
    with pytest.raises(Refused, match=f"Entry {PUSH} "):
        verdict(night[0])


def test_a_number_of_another_type_is_named_since_replay_cannot_read_it(night):
    rechain(night[0], lambda entries: entries[1]["events"][0]["attributes"].update(logic=25.0))
    with pytest.raises(Refused, match="Entry 2 does not follow"):
        verdict(night[0])


def test_an_event_about_no_thing_is_damage_and_no_traceback(night):
    rechain(night[0], lambda entries: entries[PUSH - 1]["events"][-1].update(thing=99))
    with Campaign.open(night[0]) as campaign, pytest.raises(StorageError, match=f"Entry {PUSH} "):
        campaign.status()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda entry: entry["events"][0].update(type="grid.teleported"), "grid.teleported"),
        (lambda entry: entry.update(format=3), "format 3"),
    ],
)
def test_an_unknown_event_or_newer_format_is_refused_not_skipped(night, change, message):
    rechain(night[0], lambda entries: change(entries[PUSH - 1]))
    with Campaign.open(night[0]) as campaign, pytest.raises(StorageError, match=message):
        campaign.status()
