"""A retcon of single options, `undo REF`, and many corrections in a row."""

import pytest

from ledger.entries import rows
from ledger.writing.deciding import line_of

pytestmark = pytest.mark.usefixtures("verified")


@pytest.fixture
def table(table):
    table.play("""
        slice slicer Teela --hacking d8 --vigor d6
        slice host Dock --security trivial
        track add Cash --max 9 --state 3=fine --label cash
        track up Cash 2 --label pay --note wages
        slice begin Teela Dock
        slice draw Teela 2H --label card
        slice roll Teela --trait 3 --wild 2 --mod -1 --label roll
    """)
    return table


def line(table, ref):
    timeline = table.campaign.timeline()
    return line_of(timeline.step(timeline.resolve(ref)), timeline.registry)


def test_it_previews_and_then_changes_only_what_is_named(table):
    assert "would be replaced" in str(table.campaign.run("retcon roll --trait 5 --reason slip"))
    table.play("""
        expect Teela tokens 0
        retcon roll --trait 5 --reason slip --apply
        expect Teela tokens 1
        retcon roll --reason again -m -2 --apply
        expect Teela tokens 0
    """)
    assert line(table, "roll") == "slice roll Teela --trait 5 --wild 2 --mod -2 --label roll"


@pytest.mark.parametrize(
    ("change", "now"),
    [
        ("pay --amount 4", "track up Cash 4 --label pay --note wages"),
        ("card --card 7D", "slice draw Teela 7D --label card"),
        ("roll --mod none", "slice roll Teela --trait 3 --wild 2 --label roll"),
        ("cash --state 1=poor", "track add Cash --max 9 --state 1=poor --label cash"),
    ],
)
def test_arguments_go_by_name_and_none_clears(table, change, now):
    table.play(f"retcon {change} --reason slip --apply")
    assert line(table, change.split()[0]) == now


def test_the_ledgers_dice_are_kept(table):
    first = table.campaign.do("slice try Teela Dock")
    table.play(f"retcon {first.number} --mod 2 --reason slip --apply")
    assert table.campaign.timeline().step(first.number).dice == first.dice


def test_a_face_that_is_no_longer_needed_is_left_unused(table):
    table.play("""
        adjust Teela step 5 --reason on
        slice draw Teela 2C
        slice roll Teela --trait 1 --wild 1 --repair 4 --label fried
    """)
    assert "unused: repair d6 = 4" in table.play("retcon fried --wild 5 --reason slip --apply")


def test_an_edit_keeps_its_other_options(table):
    table.play("edit Cash --max 20 --decay 1 --label edit\nretcon edit --max 30 --reason x --apply")
    assert line(table, "edit") == "edit Cash --decay 1 --max 30 --label edit"
    assert "--aply" in table.refused("retcon edit --max 40 --reason x --aply")


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("--trait 5 --reason slip --aply", "Did you mean --apply"),
        ("--drop --reason slip --aply", "Did you mean --apply"),
        ("--dorp --reason slip --apply", "Did you mean --drop"),
        ("--triat 5 --reason slip --apply", "Did you mean --trait"),
        ("--trait 5 --reson slip --apply", "needs --reason"),
        ("--drop --trait 5 --reason slip --apply", "takes one of"),
        ("--drop --reason a slip --apply", "double quotes"),
        ("--trait 5 --reason a slip --apply", "double quotes"),
        ("--trait 9 --reason slip --apply", "cannot show 9"),
    ],
)
def test_a_slip_is_refused(table, rest, message):
    assert message in table.refused(f"retcon roll {rest}")


def test_the_summary_names_what_was_dropped(table):
    told = table.play("retcon 6 --drop --also-drop card --also-drop roll --reason no --apply")
    assert "Entry 6 is dropped" in told
    assert "Also dropped: entries 7, 8." in told


def test_undo_takes_the_latest_entry_by_name_and_no_other(table):
    assert "retcon 7 --drop" in table.refused("undo card")
    table.play("undo roll\nundo 7\nexpect Teela card none")
    assert "does not stand" in table.refused("undo roll")
    table.play("retcon pay --amount 4 --reason slip --apply --label fix\nnote later")
    assert "Undo the later ones first" in table.refused("undo fix")
    table.play("undo\nundo fix\nexpect Cash value 2")


def test_a_command_with_an_option_called_keys_can_be_amended(grid_table):
    grid_table.play(
        "grid grant Nyx Door 1 --label grant\nretcon grant --keys 2 --reason slip --apply"
    )
    assert grid_table.campaign.get("Nyx", "keys", "Door") == 2


@pytest.mark.parametrize(
    "correction", ["reroll", "undo", "retcon pay --amount {} --reason x --apply"]
)
def test_a_correction_does_not_read_all_those_before_it(table, monkeypatch, correction):
    campaign, decoded, decode = table.campaign, [], rows.decode_as

    def counting(shape, page, *more):
        decoded.extend(page)
        return decode(shape, page, *more)

    campaign.batch(["roll d6"] * (300 if correction == "undo" else 1))
    campaign.batch([correction.format(n % 2 + 3) for n in range(60)])
    monkeypatch.setattr(rows, "decode_as", counting)
    campaign.batch([correction.format(n % 2 + 3) for n in range(60)])
    assert len(decoded) < 60 * 30


def test_a_roll_whose_faces_have_another_spelling_does_not_turn_out_differently(table, campaign):
    table.play("roll d% --faces 10,2")
    said = str(campaign.do('retcon pay --with "track up Cash 1" --reason slip --apply'))
    assert "differently" not in said
