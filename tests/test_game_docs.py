"""The pages on the games."""

import tomllib

import pytest

from ledger.built_in import BUILT_IN
from ledger.games.packs import shipped
from tests.support.catalog import catalog
from tests.support.repository import DOCS, ROOT, examples, manual

PAGES = {path.stem: f"games/{path.name}" for path in sorted(DOCS.glob("games/*.md"))}


@pytest.mark.parametrize("verb", PAGES)
def test_the_example_plays(table, verb):
    [example] = examples(PAGES[verb], "play")
    assert "\nexpect " in example
    assert table.play(example).startswith("2: ")


def test_the_node_example_draws_the_map_that_is_shown(table):
    [example], [shown] = (examples(PAGES["nodes"], language) for language in ("play", "text"))
    assert table.play(example).endswith(shown.rstrip())


@pytest.mark.parametrize("verb", [verb for verb in PAGES if verb not in shipped.names()])
def test_every_command_field_and_house_rule_is_there(verb):
    [game] = [game for game in BUILT_IN.games if verb in game.verbs]
    names = [
        *(form.words for form in catalog.models(verb)),
        *(
            field.name
            for kind in [BUILT_IN.kind(thing.kind) for thing in game.things]
            for field in kind.fields
        ),
        *(word for rule in game.house_rules for word in (rule.key, *rule.values)),
    ]
    assert [name for name in names if f"`{name}" not in manual(PAGES[verb])] == []


@pytest.mark.parametrize("verb", shipped.names())
def test_every_command_of_a_shipped_pack_and_its_credit_are_there(verb):
    pack, page = tomllib.loads(shipped.text_of(verb)), " ".join(manual(PAGES[verb]).split())
    names = [name.replace("_", "-") for name in (*pack["kinds"], *pack["actions"])]
    assert [name for name in names if f"`{name}" not in page] == []
    assert pack["game"]["credit"] in page


@pytest.mark.parametrize("verb", shipped.names())
def test_a_whole_night_of_a_shipped_pack_plays_and_verifies(table, verb):
    assert "Session 1 ends" in table.play((ROOT / f"examples/{verb}-night.play").read_text("utf-8"))
    table.campaign.run("verify")
