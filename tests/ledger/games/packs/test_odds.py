from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from ledger.games.packs.playing.runs import Run
from tests.support.packs import CAPER, add, chances, with_steps


@pytest.fixture
def caper(table):
    add(table.campaign, CAPER)
    table.play("caper gang Magpies --heat 4\ncaper thief Wren --sneak 2 --gang Magpies")
    return table


def test_they_are_those_of_counting_every_face_triggers_included(caper):
    found, ways = chances(caper, "caper attempt Wren sneak"), Counter()
    for faces in product(range(1, 7), repeat=3):
        hits, ones = sum(face >= 5 for face in faces), faces.count(1)
        ways[["Caught", "Close", "Clean", "Clean"][hits]] += 1
        ways[f"Magpies: heat {(4 + ones) % 6 - 4:+}"] += bool(ones)
        ways["Magpies: notoriety +1"] += ones >= 2
    for label, count in (+ways).items():
        assert found[label] == Fraction(count, 216), label
    assert found["A door locks."] == found["Caught"] / 3
    assert found["Magpies: cash, mean change"] == Fraction(2 * 48 + 3 * 8, 216)


def test_given_faces_count_as_rolled(caper):
    found = chances(caper, "caper attempt Wren sneak --faces 6,2")
    assert (found["Clean"], found["Close"], "Caught" in found) == (
        Fraction(1, 3),
        Fraction(2, 3),
        False,
    )
    assert chances(caper, "caper attempt Wren sneak --faces _,6,2") == found
    assert chances(caper, "caper table trouble")["A guard shouts."] == Fraction(1, 2)
    assert "has 2 cash" in caper.refused("odds caper bribe Magpies 9")
    assert "has no odds" in caper.refused("odds caper gang Rooks")


def test_aces_and_mistakes_have_their_chances(table):
    add(
        table.campaign,
        with_steps(
            'total = roll("d6!")\nwho.big = 1 // (total - 1)\nif total > 12:\n  outcome("wow")'
        ),
    )
    table.play("t unit A")
    found = chances(table, "t go A")
    assert found["Wow"] == Fraction(1, 36)
    assert found["Refused: t.toml:15: This divides by 0."] == Fraction(1, 6)


def test_too_many_ways_are_sampled_and_it_says_so(table):
    add(table.campaign, with_steps('if max(dice(12, 20)) == 20:\n  outcome("top")'))
    table.play("t unit A")
    reply = table.campaign.run("odds t go A")
    data, [row] = reply.data(), reply.data()["rows"]
    assert row["exact"] is None and abs(row["values"][0] - (1 - 0.95**12)) < data["margin"] < 0.02
    assert f"{data['samples']:,} sample rolls" in str(reply) and "19 times in 20" in str(reply)


def test_what_happens_twice_in_one_try_counts_once(table):
    rows = '[tables.x]\nroll = "d2"\nrows = { "1" = "Rain.", "2" = "Sun." }'
    add(table.campaign, with_steps('table("x")\nif table("x") == "Sun.":\n  retire(who)', rows))
    table.play("t unit A")
    assert chances(table, "t go A") == {
        "Rain.": Fraction(3, 4),
        "Sun.": Fraction(3, 4),
        "A is retired.": Fraction(1, 2),
    }


def test_an_action_that_changes_nothing_says_so(table):
    add(table.campaign, with_steps('say(roll("d6"))'))
    assert "no outcome" in table.play("t unit A\nodds t go A")


@pytest.mark.parametrize("faces", ["", " --faces 1"])
def test_no_stand_in_die_refuses_the_question(table, faces):
    add(table.campaign, with_steps('roll("d2")\nwho.big = 6 // (roll("d6") - 3)'))
    table.play("t unit A")
    found = chances(table, f"t go A{faces}")
    assert found["Refused: t.toml:15: This divides by 0."] == Fraction(1, 6)


def test_the_steps_of_a_refused_try_count_towards_the_second(table):
    steps = 'if roll("d1000") != 500:\n  for n in range(99):\n    say(len(range(999)) // (98 - n))'
    add(table.campaign, with_steps(steps))
    table.play("t unit A")
    assert table.campaign.run("odds t go A").data()["samples"] < 50


def test_bystanders_are_looked_at_once_and_one_that_is_due_still_fires(caper, monkeypatch):
    caper.play("\n".join(f"caper gang G{n} --cash {n}" for n in range(20)))
    add(caper.campaign, CAPER.replace("self.notoriety == 3", "self.cash == 19"))
    looks, look = Counter(), Run._look
    monkeypatch.setattr(Run, "_look", lambda r, thing: looks.update([thing.name]) or look(r, thing))
    assert chances(caper, "caper attempt Wren sneak")["G19: cash -19"] == 1
    assert looks["G3"] <= 2
