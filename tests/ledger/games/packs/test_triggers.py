import pytest

from tests.support.packs import add, with_steps

pytestmark = pytest.mark.usefixtures("verified")


def triggers(*cues_and_steps):
    return "".join(
        f"[[kinds.unit.triggers]]\n{cue}\nsteps = '''\n{steps}\n'''\n"
        for cue, steps in cues_and_steps
    )


def said(receipt):
    return [line for line in receipt.lines if line.endswith("!")]


def test_conditions_wait_until_the_steps_have_all_run(table):
    add(
        table.campaign,
        with_steps("who.hp = 0\nwho.hp = 3", triggers(('when = "not self.hp"', "self.big += 1"))),
    )
    table.play("t unit A\nt go A\nexpect A big 0")


def test_when_fires_again_only_after_a_look_has_found_it_false(table):
    add(table.campaign, with_steps("pass", triggers(('when = "self.hp < 2"', "self.big += 1"))))
    table.play("t unit A --hp 1\nexpect A big 1")
    for hp, fired in [(0, 1), (4, 1), (1, 2), (1, 2)]:
        table.play(f"adjust A hp {hp} --reason r\nexpect A big {fired}")
    table.play("undo\nundo\nexpect A big 1\nredo\nexpect A big 2\nt go A\nexpect A big 2")


def test_a_look_sees_every_condition_and_not_only_up_to_the_first_that_is_due(table):
    cues = ('while = "self.hp > 6"', "self.hp = 1"), ('when = "self.hp == 1"', "self.big += 1")
    add(table.campaign, with_steps("pass", triggers(*cues)))
    table.play("t unit A --hp 1\nadjust A hp 9 --reason r\nexpect A big 2")


def test_things_go_in_the_order_of_adding_and_triggers_in_that_of_the_file(table):
    cues = [(f'when = "self.hp < {n}"', f'say(f"{{self}} {n}!")') for n in (3, 2)]
    steps = 'units = things("unit")\nunits[1].hp = 0\nunits[0].hp = 0'
    add(table.campaign, with_steps(steps, triggers(*cues)))
    table.play("t unit Z\nt unit A")
    assert [
        e.tell(table.campaign.history.state)
        for e in table.campaign.do("t go A").events
        if e.type == "pack.said"
    ] == ["Z 3!", "Z 2!", "A 3!", "A 2!"]


def test_periods_count_from_when_each_thing_was_added(table):
    cues = ('every = "2d"', 'say(f"{self} two!")'), ('every = "3d"', 'say(f"{self} three!")')
    add(table.campaign, with_steps("pass", triggers(*cues)))
    table.play("t unit A\nwait 1d\nt unit B")
    assert said(table.campaign.do("wait 5d")) == [
        *("Day 3, 00:00: A two!", "Day 4, 00:00: A three!", "Day 4, 00:00: B two!"),
        *("Day 5, 00:00: A two!", "Day 5, 00:00: B three!", "Day 6, 00:00: B two!"),
        *("Day 7, 00:00: A two!", "Day 7, 00:00: A three!"),
    ]
    assert said(table.campaign.do("wait 1s")) == []


def test_a_period_that_changes_nothing_fires_once_all_the_same(table):
    add(table.campaign, with_steps("pass", triggers(('every = "1d"', "self.big += self.hp == 1"))))
    table.play("""
        t unit A
        wait 1d
        wait 36h
        adjust A hp 1 --reason r
        wait 1h
        expect A big 0
        wait 11h
        expect A big 1
        retcon 5 --with "wait 37h" --reason r --apply
        expect A big 1
    """)


def test_a_retired_thing_has_no_triggers_and_catches_up_on_none(table):
    cues = [
        (cue, "self.big += 1") for cue in ('every = "1d"', 'on = "round"', 'when = "not self.hp"')
    ]
    add(table.campaign, with_steps("if who.boss:\n  who.boss.hp = 0", triggers(*cues)))
    table.play("""
        t unit Boss
        t unit A --boss Boss
        retire Boss
        t go A
        wait 3d
        round
        restore Boss
        wait 1h
        expect Boss big 0
        wait 23h
        expect Boss big 2
    """)


@pytest.mark.parametrize(
    ("cue", "line"),
    [
        ('on = "session start"', "session start"),
        ('on = "session end"', "session end"),
        ('on = "round"', "round"),
        ('every = "1h"', "wait 1h"),
        ('every = "1h"', "adjust campaign elapsed 3600 --reason r"),
        ('every = "1h"', "slice rest Teela"),
        ('every = "10m"', "chrome load Ines"),
        ('when = "self.hp == 1"', "edit A --hp 1"),
        ('when = "self.hp == 1"', "adjust A hp 1 --reason r"),
    ],
)
def test_every_command_that_can_fire_one_takes_faces(table, cue, line):
    add(table.campaign, with_steps("pass", triggers((cue, 'self.big = roll("d1000")'))))
    table.play("t unit A\nslice slicer Teela --hacking d6 --vigor d6")
    table.play("chrome hacker Ines --hacking 2 --deck field")
    table.play("session start" if "end" in line else "")
    entry = table.campaign.do(f"{line} --faces 777").number
    table.play(f"expect A big 777\nreroll {entry} --faces 5\nexpect A big 5")
    table.play(f"retcon {entry} --faces 6 --reason r --apply\nexpect A big 6")


def test_triggers_that_never_settle_are_refused_with_their_line(table):
    add(table.campaign, with_steps("who.hp = 0", triggers(('while = "not self.hp"', "pass"))))
    table.play("t unit A")
    assert table.refused("t go A").startswith("t.toml:17: Triggers fired 1,000 times")


@pytest.mark.parametrize(
    ("condition", "line"),
    [
        ('f"{self}" == "Z"', "rename A Z"),
        ('f"{self.boss}" == "Z"', "rename B Z"),
        ("(self.boss or 0) and (self.boss or 0).hp < 3", "adjust B hp 1 --reason r"),
    ],
)
def test_a_condition_that_reads_more_than_its_fields_fires_in_any_process(table, condition, line):
    add(table.campaign, with_steps("pass", triggers((f"when = '{condition}'", "say('Now!')"))))
    told = table.play(f"t unit B\nt unit A --boss B\nt unit C\n{line}\nt go C\nt go C")
    assert told.count("Now!") == 1
