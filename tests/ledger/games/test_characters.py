"""Things that no game defines, and their stats."""

import re

import pytest

from heatledger import characters
from tests.support.players_eyes import all_that_players_see
from tests.support.repository import examples
from tests.support.table import fresh_table

pytestmark = pytest.mark.usefixtures("verified")


@pytest.fixture
def table(table):
    kira = 'Kira --stat DEX=3 --stat "Hit points=12" --text "A smuggler." --label kira'
    table.play(f"add character {kira} --public\nadd character Bo --stat str=-1 --public")
    return table


def fields(table, name, **options):
    return table.campaign.status(name, **options).things[0].fields


def changes(table, **options):
    return [str(change) for entry in table.campaign.log(**options) for change in entry.changes]


@pytest.mark.parametrize("noun", ["character", "faction", "place", "item"])
def test_each_sort_is_added_with_or_without_anything(table, noun):
    assert table.campaign.do(f"add {noun} Plain").lines == [f"New {noun} Plain."]
    assert table.campaign.do(f'add {noun} Full --stat a=1 --stat b=2 --text "Big."').lines == [
        f"New {noun} Full: Big (a 1, b 2)."
    ]
    assert fields(table, "Full") == {"text": "Big.", "a": 1, "b": 2}
    assert table.campaign.do("edit Full --stat none --text none").lines == ["Full is edited."]
    assert fields(table, "Full") == fields(table, "Plain") == {"text": "none"}


def test_python_gives_stats_as_a_dict(table):
    table.campaign.do(characters.AddItem(name="Key", stat={"Gro\u0308ße": 3}))
    assert table.campaign.get("Key", "größe") == 3


def test_a_stat_is_a_field_of_its_own_thing_alone(table):
    table.play("""
        adjust Kira hit-points -2 --reason "a long fall"
        expect Kira hit-points -2
        expect Bo str -1
    """)
    assert "Its fields: text, str." in table.refused("get Bo dex")
    assert "a long fall" in table.play("why Kira hit-points")
    assert "dex 3, hit-points -2" in table.play("status Kira")
    assert table.play("status Kira").count("A smuggler") == 1
    stored = table.campaign.run("query \"SELECT field, value FROM fields WHERE thing = 'Bo'\"")
    assert [*map(tuple, stored.answer.rows)] == [("text", "none"), ("str", -1)]
    moved = table.campaign.run('query "SELECT thing, field, was, became FROM changes"')
    assert [*map(tuple, moved.answer.rows)] == [("Kira", "hit-points", 12, -2)]


def test_an_edit_sets_adds_and_takes_away_only_the_stats_that_it_names(table):
    table.play("adjust Kira hit-points 7 --reason cut\nedit Kira --stat luck=1 --stat dex=none")
    after = {"text": "A smuggler.", "hit-points": 7, "luck": 1}
    assert fields(table, "Kira") == after
    for players in (False, True):
        assert changes(table, players=players)[1:] == [
            "Kira: dex 3 → none.",
            "Kira: luck none → 1.",
        ]
    assert "none → 1" in table.play("why Kira luck")
    assert "Kira: luck 1 → none, dex none → 3." in table.play("undo")
    table.play("redo")
    assert fields(table, "Kira") == after


def test_a_retcon_changes_only_the_stats_that_it_names_and_keeps_those_used_later(table):
    table.play("adjust Kira dex 4 --reason training")
    table.play("retcon kira --stat wit=1 --stat HIT_POINTS=9 --reason slip --apply")
    assert fields(table, "Kira") == {"text": "A smuggler.", "dex": 4, "hit-points": 9, "wit": 1}
    assert "no field 'dex'" in table.refused("retcon kira --stat dex=none --reason slip --apply")


@pytest.mark.parametrize("ending", ["", "edit Kira --stat hit-points=none"])
def test_a_hidden_stat_is_in_nothing_that_players_see(table, ending):
    table.play(f"""
        session start
        edit Kira --stat hit-points=987654
        hide Kira hit-points
        edit Kira --stat dex=4
        adjust Kira hit-points 876543 --reason "a curse"
        adjust Kira dex 5 --reason training
        undo
        session end
        {ending}
    """)
    seen = all_that_players_see(table.campaign)
    assert [where for where, text in seen.items() if "87654" in text or "curse" in text] == []
    assert fields(table, "Kira", players=True) == {"text": "A smuggler.", "dex": 4}
    assert "A smuggler." in seen["status"]
    assert "Kira: dex 3 → 4." in seen["log"]


def test_a_secret_edit_hides_the_stats_and_words_that_it_brings(table):
    table.play("""
        thread open Debt Money
        edit Debt --text "To a vampire" --secret
        edit Kira --stat vampire=1 --stat dex=4 --secret
        edit Bo --text "A vampire" --secret
    """)
    assert "vampire" not in "".join(all_that_players_see(table.campaign).values())
    assert fields(table, "Kira", players=True) == {
        "text": "A smuggler.",
        "dex": 4,
        "hit-points": 12,
    }
    table.play("reveal Kira vampire")
    assert fields(table, "Kira", players=True)["vampire"] == 1


def test_the_text_can_be_hidden_too(table):
    table.play("hide Kira text")
    assert "smuggler" not in "".join(all_that_players_see(table.campaign).values())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("add item X --stat dex --public", "such as dex=3"),
        ("add item X --stat dex=high --public", "whole number"),
        ("add item X --stat dex=1 --stat Dex=2 --public", "given twice"),
        ("add item X --stat 2nd=1 --public", "begins with a letter"),
        ("add item X --stat text=1 --public", "--text"),
        ("add item kira --public", "already the name of a character"),
        ("edit Kira --stat dxe=none", "Its fields: text, dex"),
        ("add item X --public" + "".join(f" --stat s{n}=1" for n in range(201)), "at most 200"),
        ("edit Bo" + "".join(f" --stat s{n}=1" for n in range(200)), "at most 200"),
    ],
    ids=lambda value: value[:40],
)
def test_mistakes_are_refused(table, line, cause):
    assert cause in table.refused(line)


def test_the_examples_of_the_docs_play(tmp_path):
    [example], [sheet] = (examples("story.md", language) for language in ("play", "csv"))
    (file := tmp_path / "people.csv").write_text(sheet, "utf-8")
    with fresh_table() as table:
        assert re.search("# (.*)", example)[1] in table.play(example)
        table.campaign.play(file, each="add character")
        assert fields(table, "Bo") == {"text": "A fence, and a friend", "dex": -1, "hit-points": 8}
        assert table.campaign.status("The Mole").things[0].hidden
