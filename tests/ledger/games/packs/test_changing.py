"""Replacing a pack, and correcting what was played by one."""

import pytest

from heatledger import Refused
from ledger.syntax.words import quote
from tests.support.packs import CAPER, add, with_steps
from tests.support.random_play import values
from tests.support.table import fresh_table

pytestmark = pytest.mark.usefixtures("verified")
RICHER = CAPER.replace("cash += hits", "cash += 10 * hits")


@pytest.fixture
def caper(table):
    """Entry 5 is a clean attempt, which leaves 4 cash."""
    add(table.campaign, CAPER, "caper.toml")
    table.play("""
        caper gang Magpies
        caper thief Wren --sneak 2 --charm 1 --gang Magpies
        caper attempt Wren sneak --faces 6,2,5
    """)
    return table


def test_old_entries_keep_the_text_that_was_in_force(caper, export):
    add(caper.campaign, RICHER.replace("[actions.attempt]", "[actions.dare]"))
    caper.play("""
        caper dare Wren sneak --faces 6,6,2
        expect Magpies cash 24
        reroll 5 --faces 6,6,6
        expect Magpies cash 25
        retcon 5 --skill charm --reason r --apply
        expect Magpies cash 24
        odds caper attempt Wren sneak --at 5
    """)
    assert "cash += hits" in caper.play("pack show caper --at 5")
    assert "attempt: who.gang.cash += hits" in caper.play("why Magpies cash")
    with fresh_table() as copy:
        copy.play(export("play", gm=True))
        assert values(copy.campaign) == values(caper.campaign)


def test_a_retcon_mends_a_rule_for_all_that_was_played_by_it(caper, tmp_path):
    (tmp_path / "new.toml").write_text(f"# A line that moves the others.\n{RICHER}", "utf-8")
    retcon = f"retcon 2 --with {quote(f'pack add {tmp_path}/new.toml')} --reason typo"
    assert "cash 4 → 22" in caper.play(retcon)
    caper.play(f"{retcon} --apply\nexpect Magpies cash 22")
    (tmp_path / "new.toml").unlink()
    assert "10 * hits" in caper.play("pack show caper")
    caper.play("undo\nexpect Magpies cash 4")
    assert "would be no command 'caper gang'" in caper.refused("retcon 2 --drop --reason r")


def test_undoing_everything_takes_the_game_away_and_its_log_still_reads(caper, export):
    caper.play("undo\nundo\nundo\nundo")
    assert "no command 'caper'" in caper.refused("caper gang Rooks")
    for players in ("", " --players"):
        caper.play(
            f"log{players}\nstats{players}\nstatus --at {caper.campaign.log()[4].id}{players}"
        )
    assert "Wren rolls 3d6" in export("markdown", gm=True, detail="full")
    caper.play("query SELECT * FROM things\nredo\nredo\nexpect Magpies cash 2")


def test_a_new_field_takes_its_start_and_keeps_it(caper):
    with_luck = CAPER.replace(
        "fields.look", "fields.luck = { start = 2, hidden = true }\nfields.look"
    )
    add(caper.campaign, with_luck.replace("sneak = { max = 4 }", "sneak = { max = 1 }"))
    add(caper.campaign, with_luck.replace("start = 2, hidden = true", "start = 7"))
    caper.play("expect Wren luck 2\nexpect Wren sneak 1\nwhy Wren luck\nlog --players")
    assert "not for the players" in caper.refused("get Wren luck --players")
    caper.play("undo\nundo\nexpect Wren sneak 2\nlog --players\nlog")
    assert "no field 'luck'" in caper.refused("get Wren luck")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("fields.look = { text = true }", "", "drops the field look, which Wren has"),
        ("look = { text = true }", "look = {}", "changes the sort of the field look"),
        ("look = { text = true }", "look = { is = '1' }", "changes the sort of the field look"),
        ('["no", "yes"]', '["never", "yes"]', "drops the choice 'no', which is Magpies's informer"),
        ("thief", "rogue", "drops the kind thief, and Wren is one"),
    ],
)
def test_nothing_that_a_thing_has_can_be_dropped(caper, old, new, cause):
    caper.play("retire Wren")
    with pytest.raises(Refused, match=cause):
        add(caper.campaign, CAPER.replace(old, new))


def test_a_worked_out_field_can_change_or_go(caper):
    caper.play("hide Wren charm")
    add(caper.campaign, CAPER.replace("max(self.sneak, self.charm)", "self.sneak + 5"))
    assert [str(change) for change in caper.campaign.log()[-1].changes] == ["Wren: best 2 → 7."]
    assert not caper.campaign.log(players=True)[-1].changes  # the old one read a hidden field
    add(caper.campaign, CAPER.replace("fields.best", "fields.top"))
    caper.play("log --players\nlog\nwhy Wren top\nundo\nexpect Wren best 7")


def test_a_new_condition_waits_for_the_next_look(caper):
    add(caper.campaign, CAPER.replace("self.notoriety == 3", "self.cash > 1"))
    caper.play("expect Magpies cash 4\nadjust Wren nerve 1 --reason r\nexpect Magpies cash 0")


def test_a_spare_die_never_moves_to_another_roll(table):
    steps = 'first = sum(dice(who.hp, 6)) + 10 * roll("d6")\nwho.big = first + 100 * roll("d6")'
    add(table.campaign, with_steps(steps))
    table.play("t unit A --hp 2\nt go A --faces 1,2,3,4\nexpect A big 433")
    assert "Left unused: faces d6 = 2" in table.play("retcon 3 --hp 1 --reason r --apply")
    table.play("expect A big 431")
    more = "retcon 3 --hp 2 --reason r --apply"
    assert '--supply 4 "--faces _,FACE"' in table.refused(more)
    table.play(f'{more} --supply 4 "--faces _,6"\nexpect A big 437')


def test_nor_to_another_thing(table):
    every = "[[kinds.unit.triggers]]\nevery = '1d'\nsteps = 'self.big = roll(\"d6\")'"
    add(table.campaign, with_steps('for each in things("unit"):\n  each.hp = roll("d6")', every))
    table.play("""
        t unit A
        t unit B
        wait 1d --faces 1,2
        t go B --faces 3,4
        retcon 3 --drop --reason r --apply
        expect B big 2
        expect B hp 4
    """)


def test_a_retcon_keeps_the_dice_that_it_gives_no_face_for(caper):
    caper.play("caper attempt Wren charm --faces 2,2,6")
    told = caper.play("retcon 6 --faces 1 --reason misread --apply\nexpect Magpies heat 1")
    assert "[1, 2]" in told and "already here" in told and "unused" not in told


def test_bounds_that_read_each_other_all_hold_in_a_new_thing_and_under_a_new_pack(table):
    chain = """fields.first = { start = 8, max = "self.hp" }
        fields.hp = { start = 5, max = "self.cap" }
        fields.last = { start = 8, max = "self.hp" }
        fields.cap = { start = 3 }"""
    add(table.campaign, old := with_steps("pass"))
    table.play("t unit A --hp 9")
    add(table.campaign, old.replace("fields.hp = { start = 5, max = 9 }", chain))
    table.play("t unit B\nt unit C --cap 4 --last 4")
    for name, most in {"A": 3, "B": 3, "C": 4}.items():
        assert [table.campaign.get(name, each) for each in ("first", "hp", "last")] == [most] * 3
    assert "from 0 to 3" in table.refused("t unit D --last 4")


def test_a_blank_text_that_steps_have_set_is_no_bar_to_an_edit(table):
    add(table.campaign, with_steps('who.memo = " "'))
    table.play("t unit A\nt go A\nedit A --hp 1\nexpect A hp 1")


def test_a_long_play_file_and_verify_read_each_line_by_the_pack_then_in_force(table):
    add(table.campaign, with_steps("who.big += 1"))
    table.play("t unit A\n" + "t go A\n" * 300)
    table.play(f"t go A\npack add --text {quote(with_steps('who.big += 1000'))}\nt go A")
    assert table.campaign.get("A", "big") == 1301
