"""A pack cannot tell a secret."""

import re

import pytest

from heatledger import Refused, Verify
from ledger.games.packs.format.mistakes import Mistake
from ledger.games.packs.steps.flows import Flows
from tests.support.packs import add, pack, with_steps
from tests.support.players_eyes import seen_without_chance
from tests.support.table import fresh_table

PEEK = """
before = roll("d6")
say("In plain sight.")
if who.mood == "calm":
    outcome("quiet")
else:
    say(f"Behind the screen: {roll('d1000')}.")
    outcome("loud")
    who.hp -= 1
"""


def last(table, players=True):
    return table.campaign.log(players=players)[-1]


def test_from_a_hidden_read_on_players_get_only_the_outcome_and_changes(table, verified):
    add(table.campaign, with_steps(PEEK))
    table.play("session start\nt unit A --mood very-cross\nhide A mood")
    dice = table.campaign.do("t go A").dice
    assert [bool(die.draw) for die in dice] == [True, False]
    assert last(table).lines[2:] == ["In plain sight. Outcome for A: loud.", "A: hp 5 → 4."]
    assert [die.sides for die in last(table).dice] == [6]
    assert [bool(die.draw) for die in table.campaign.do("reroll").dice] == [True, False]
    assert [die.sides for die in last(table).dice] == [6]
    assert "d1000" not in table.play("stats --players\nlog --players\nwhy A hp --players")


def test_hiding_and_revealing_reach_into_the_past(table):
    add(table.campaign, with_steps(PEEK))
    table.play("session start\nt unit A --mood very-cross\nt go A")
    for line, is_told in (("hide A big", True), ("hide A mood", False), ("reveal A mood", True)):
        assert ("Behind the screen" in table.play(f"{line}\nlog --players")) == is_told


FUNCTIONS = """
[functions.thrown]
steps = 'return roll("d1000")'
[functions.store]
takes = ["unit", "value"]
steps = "unit.big = value"
[functions.bump]
takes = ["unit"]
steps = "unit.big += 1"
"""


@pytest.mark.parametrize(
    "steps",
    [
        'who.boss.big = roll("d1000")',
        'x = roll("d1000")\ny = [x + 1]\nwho.boss.big += y[0]',
        "x = thrown()\nstore(who.boss, x)",
        'x = sum(dice(1, 1000))\nfield = "big"\nchief = who.boss\nchief[field] = x',
        'x = roll("d1000")\nfor each in things("unit"):\n  each.big = x',
        'if roll("d1000") > 500:\n  who.boss.big = 1',
        'if roll("d1000") > 500:\n  return\nstore(who.boss, 1)',
        'x = roll("d1000")\nif who.hp > 100:\n  who.boss.big = x',
        'store(who.boss, 1) if roll("d1000") > 500 else None',
        'roll("d1000") > 500 and store(who.boss, 1)',
        'for _ in range(roll("d1000") // 100):\n  who.boss.big += 1',
        'for _ in range(roll("d1000") // 100):\n  bump(who.boss)',
    ],
)
def test_a_die_that_may_go_into_a_hidden_field_is_unseen(steps):
    with fresh_table() as table:
        add(table.campaign, with_steps(f'hit = roll("d6")\n{steps}', FUNCTIONS))
        table.play("session start\nt unit Boss\nt unit A --boss Boss\nt go A")
        assert [die.sides for die in last(table).dice] == [6, 1000]
        table.play("hide Boss big")
        assert [bool(die.draw) for die in table.campaign.do("t go A").dice] == [True, False]
        assert [die.sides for die in last(table).dice] == [6]
        assert "d1000" not in table.play("log --players")


def test_a_die_is_shown_if_it_only_goes_elsewhere_or_decides_that_a_hidden_field_moves(table):
    steps = 'x = roll("d6")\nwho.boss.big = x\nif x:\n  who.hp -= 1'
    add(table.campaign, with_steps(steps))
    table.play("session start\nt unit Boss\nt unit A --boss Boss\nhide A hp\nhide Boss hp")
    assert table.campaign.do("t go A").dice[0].draw
    assert [die.sides for die in last(table).dice] == [6]


@pytest.mark.parametrize("is_declared", [False, True])
def test_what_the_roll_for_an_outcome_chooses_hides_it_only_for_the_packs_own_secret(is_declared):
    steps = 'x = roll("d6")\nif x > 3:\n  outcome("hit")\nif x == 6:\n  who.memo = "Mole"'
    text = with_steps(steps).replace("text = true", "text = true" + ", hidden = true" * is_declared)
    with fresh_table() as table:
        add(table.campaign, text)
        table.play("session start\nt unit A" + "\nhide A memo" * (not is_declared))
        assert bool(table.campaign.do("t go A").dice[0].draw) != is_declared
        assert bool(last(table).dice) != is_declared


@pytest.mark.parametrize(
    ("setup", "line"),
    [
        ("blades scoundrel A\nblades clock C\nhide C ticks", "blades act A prowl --clock C"),
        (
            "ironsworn hero A\nhide A xp\nironsworn hero B --secret\n"
            "ironsworn companion C --secret",
            "ironsworn face-danger A edge",
        ),
    ],
)
def test_a_shipped_packs_roll_is_shown_beside_secrets_that_it_cannot_go_into(table, setup, line):
    table.play(f"pack add {line.split()[0]}\nsession start\n{setup}")
    dice = table.campaign.do(line).dice
    assert all(die.draw for die in dice) and len(last(table).dice) == len(dice) > 0


def test_a_firing_does_not_inherit_what_the_action_read(table):
    trigger = "[[kinds.unit.triggers]]\nwhen = 'self.hp < 5'\nsteps = 'say(roll(\"d8\"))'"
    add(table.campaign, with_steps(PEEK, trigger))
    table.play("session start\nt unit A --mood very-cross\nhide A mood")
    assert [bool(die.draw) for die in table.campaign.do("t go A").dice] == [True, False, True]
    assert [die.sides for die in last(table).dice] == [6, 8]


def test_a_field_is_as_hidden_as_what_it_reads(table):
    fields = """
        fields.aura = { is = "self.boss.glow if self.boss else 0" }
        fields.glow = { is = "self['hp'] * 11111" }
        fields.cap = { max = "self.boss.hp * 11111 if self.boss else 1" }
        fields.memo"""
    add(table.campaign, with_steps("who.hp -= 1").replace("\nfields.memo", fields))
    table.play(
        "session start\nt unit Boss\nt unit A --boss Boss\nt go Boss\nexpect A aura 44444 --players"
    )
    assert "A: aura 55555 → 44444." in map(str, last(table).changes)
    for secret in ("Boss hp", "Boss", "A boss"):
        table.play(f"hide {secret}")
        assert "not for the players" in table.refused("get A aura --players")
        seen = (
            table.campaign.run("status A --players").data(),
            table.campaign.run("log --players").data(),
        )
        assert "aura" not in str(seen) and "44444" not in str(seen[0])
        assert ("Boss" in str(seen[0])) == (secret == "Boss hp")
        table.play(
            f"reveal {secret}"
            + " --past"
            * (secret == "Boss" and "--past" in table.campaign.parse("reveal x").request.example)
        )


def test_a_hidden_target_leaves_the_actor_and_the_outcome(table):
    takes = '{ name = "who", kind = "unit" }, { name = "foe", kind = "unit" }'
    text = with_steps('foe.hp -= roll("d4")\nwho.hp -= 1\noutcome("hit")')
    add(table.campaign, text.replace('{ name = "who", kind = "unit" }', takes))
    table.play("session start\nt unit A\nt unit Ghost --secret")
    assert not table.campaign.do("t go A Ghost --note Ghost").dice[0].draw
    assert last(table).lines == ["Outcome for A: hit.", "A: hp 5 → 4."]
    table.play("t go Ghost A --faces 2")
    assert last(table).lines == ["A: hp 4 → 2."]


def test_players_cannot_tell_which_way_a_hidden_rule_went():
    steps = 'if self.mood != "calm":\n  self.memo = f"{roll(\'d20\')} {self.boss}"\n  say("Psst.")'
    more = "".join(
        f"[[kinds.unit.triggers]]\n{cue}\nsteps = '''\n{steps}\n'''\n"
        for cue in ("every = '1d'", "on = 'round'", "on = 'session end'", "when = 'self.hp < 5'")
    )
    text = with_steps(f"who.hp -= roll('d2')\n{steps.replace('self', 'who')}", more)
    text = text.replace('cross"] }', 'cross"], hidden = true }').replace(
        "true }\nfields.boss", "true, hidden = true }\nfields.boss"
    )
    seen = []
    for mood in ("calm", "very-cross"):
        with fresh_table() as table:
            add(table.campaign, text)
            table.play(f"session start\nt unit Boss\nt unit A --boss Boss --mood {mood}")
            table.play(f"t unit Ghost --secret --mood {mood}" * (mood != "calm"))
            for line in (
                "t go A --faces 2 --label x",
                "wait 2d",
                "round",
                "reroll x --faces 1",
                "undo",
                "session end",
            ):
                table.campaign.do(f"{line} --note seen")
            seen.append(seen_without_chance(table.campaign, ["Psst", "Boss"]))
    for source in seen[0]:
        ours, theirs = (re.split(r"\n|(?<=\}), ", texts[source]) for texts in seen)
        assert ours == theirs, source


def test_provable_draws_are_spent_by_a_mistake_that_follows_them(table):
    add(table.campaign, with_steps("who.big = sum(dice(2, 6))\nwho.boss.hp = 1"))
    table.play("t unit A")
    assert table.refused("t go A").startswith("t.toml:15: This is an empty link, which has no hp.")
    table.play("session start")
    assert "spent" not in table.refused("t go A --faces 1,2")
    with pytest.raises(Refused, match=r"(?s)t.toml:15: .*Its dice are spent, as entry 5 says"):
        table.campaign.do("t go A")
    assert table.campaign.get("A", "big") == 0
    assert table.campaign.do("roll d6").dice[0].draw == 3
    assert table.campaign.ask(Verify()).skipped_draws == 2


def test_the_opening_sentence_leaves_out_what_goes_into_a_hidden_field():
    text = pack("""
        [kinds.spy]
        fields = { plan = { text = true }, bribes = { hidden = true } }
        [actions.plot]
        takes = [{ name = "who", kind = "spy" }, { name = "aim", text = true }, { name = "pay" },
          { name = "place", choices = ["docks"] }]
        steps = "who.plan = aim\\ncost = 2 * pay\\nif place:\\n  who.bribes += cost"
    """)
    with fresh_table() as table:
        add(table.campaign, text)
        table.play("session start\nt spy A\nhide A plan\nt plot A betrayal 7771 docks")
        assert last(table).lines == ["A's plot, place docks."]
        assert "betrayal" in str(last(table, players=False).lines)
        assert not re.search("betrayal|7771", str(seen_without_chance(table.campaign, [])))


def test_it_leaves_out_all_that_was_typed_if_the_steps_are_too_many_to_follow(table, monkeypatch):
    def too_many(flows):
        raise Mistake("Too much.")

    monkeypatch.setattr(Flows, "names_behind_secrets", too_many)
    text = pack("""
        [kinds.mole]
        fields = { bribes = { hidden = true } }
        [actions.plot]
        takes = [{ name = "who", kind = "mole" }, { name = "pay" }]
        steps = "who.bribes += 2 * pay"
    """)
    add(table.campaign, text)
    table.play("session start\nt mole A\nt plot A 7771")
    assert "7771" not in str(last(table).lines)


def test_a_pack_cannot_be_added_in_secret_since_players_see_its_lines(table):
    assert "cannot be secret" in table.refused("pack add blades --secret")
