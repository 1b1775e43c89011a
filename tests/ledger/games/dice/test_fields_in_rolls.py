"""`@dex` in a roll."""

from fractions import Fraction

import pytest

from ledger.syntax.words import quote
from tests.support.players_eyes import all_that_players_see, seen_without_chance
from tests.support.repository import ROOT
from tests.support.table import fresh_table

pytestmark = pytest.mark.usefixtures("verified")

KIRA = "add character Kira --stat dex=3 --stat hit-points=12 --stat wit=-2 --label kira\n"


@pytest.fixture
def table(table):
    table.play(KIRA)
    return table


@pytest.mark.parametrize(
    ("roll", "faces", "told"),
    [
        ("d20+@dex", "12", "[12] + 3 dex = 15."),
        ("d20+@DEX+@dex", "12", "[12] + 3 dex + 3 dex = 18."),
        ("d20-@wit", "12", "[12] - -2 wit = 14."),
        ("@dex-d4", "1", "3 dex - [1] = 2."),
        ("d6+@hit_points-1", "2", "[2] + 12 hit-points - 1 = 13."),
        ("4dF*@dex", "+,+,0,-", "[+, +, 0, -] × 3 dex = 3."),
        ("d20+@dex adv vs 15", "4,13", "[(4), 13] + 3 dex = 16. Success by 1 against 15."),
        ("d20 under @hit-points", "14", "14. Failure by 2 against 12."),
        ("d20/@dex", "10", "[10] / 3 dex = 3."),
        ("(d6+@dex,d8+@dex)>=10", "6,8", "[[6] + 3 dex, [8] + 3 dex✓] = 1."),
        ("d6[@home] for @bo", "2", "[2] @home = 2."),
    ],
)
def test_a_field_stands_for_its_value(table, roll, faces, told):
    receipt = table.campaign.do(f'roll "{roll}" --by Kira --faces {faces}')
    assert receipt.lines[0] == f"Kira rolls {roll}: {told}"


def test_the_things_of_any_game_have_their_fields_read(grid_table):
    grid_table.play("track add Luck --start 4\nadjust Nyx heat 7 --reason paper")
    assert "[1] + 7 heat = 8" in grid_table.play("roll d6+@heat --by Nyx --faces 1")
    assert "[1] + 4 value = 5" in grid_table.play("roll d6+@value --by Luck --faces 1")
    assert "no plain number" in grid_table.refused("roll d6+@keys --by Nyx")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("roll d20+@dex", "Name a thing with --by"),
        ("roll d20+@dex --by Quimby", "Name a thing with --by"),
        ("roll d20+@dxe --by Kira", "Its fields: text, dex"),
        ("roll d20+@text --by Kira", "no plain number"),
        ("roll d20+@entries --by campaign", "no plain number"),
        ("roll @dex d6 --by Kira", "plain number or a target"),
        ("roll d@dex --by Kira", "plain number or a target"),
        ("roll d6+1@dex --by Kira", "plain number or a target"),
        ("roll 3d6>=@dex --by Kira", "plain number or a target"),
    ],
)
def test_mistakes_are_refused(table, line, cause):
    assert cause in table.refused(line)


def test_odds_use_the_value_of_that_moment(table):
    table.play("adjust Kira dex 5 --reason training")
    for at, chance in (("", Fraction(11, 20)), ("--at kira", Fraction(9, 20))):
        odds = table.campaign.run(f'odds roll "d20+@dex vs 15" --by Kira {at}').answer
        assert odds.rows[0].values == [chance]


def test_a_retcon_of_the_field_keeps_the_die_and_changes_the_total(table):
    table.play("roll d20+@dex --by Kira --faces 12\nadjust Kira dex 9 --reason later")
    table.play("retcon kira --stat dex=4 --reason slip --apply")
    assert "[12] + 4 dex = 16." in table.play("log --about Kira")
    assert "[2] + 4 dex = 6." in table.play("reroll --faces 2")


def test_a_hidden_field_keeps_the_ledgers_dice_off_the_seed(table):
    table.play("session start")
    assert table.campaign.do("roll d20+@dex --by Kira").dice[0].draw == 1
    table.play("hide Kira dex")
    for line in ("roll d20+@dex --by Kira", "reroll"):
        assert table.campaign.do(line).dice[0].draw == 0
    assert "rolls" not in table.play("log --players")
    table.play("roll d20+@wit --by Kira --faces 9")
    assert "[9] + -2 wit = 7." in all_that_players_see(table.campaign)["log"]


def test_players_cannot_tell_what_a_hidden_field_is():
    seen = []
    for dex in (3, 7):
        with fresh_table() as table:
            table.play(f"""
                add character Kira --stat dex={dex} --label kira
                session start
                roll d20+@dex --by Kira --faces 12 --note "a leap"
                hide Kira dex
                roll d20+@dex vs 15 --by Kira --faces 2
                reroll --faces 19
                roll d20 under @dex --by Kira --faces 1
                retcon kira --stat dex={dex + 1} --reason slip --apply
                session end
            """)
            seen.append(seen_without_chance(table.campaign))
    assert seen[0] == seen[1]
    assert "Kira makes an attempt: a success." in seen[0]["log"]


def test_a_field_that_a_pack_works_out_from_a_hidden_one_is_kept_back_too(table):
    table.campaign.run(f"pack add {quote(str(ROOT / 'tests/support/tiny_pack.toml'))}")
    table.play("heist gang Crows --tier 2\nheist thief Pip --quick-hands 3 --gang Crows")
    assert "[1] + 5 edge = 6." in table.play("session start\nroll d6+@edge --by Pip --faces 1")
    table.play("hide Crows tier")
    for line in ("roll d6+@edge --by Pip", "reroll"):
        assert table.campaign.do(line).dice[0].draw == 0
    assert table.campaign.do("roll d6+@quick_hands --by Pip").dice[0].draw == 1
    seen = table.play("log --players")
    assert "@edge" not in seen
    assert "3 quick-hands" in seen
