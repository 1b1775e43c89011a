"""`rename`, `edit`, `retire`, `restore` and `adjust`, on the things of every game."""

import shutil
from random import Random

import pytest

from heatledger import BadUsage, Campaign, Refused
from heatledger.app.language.offers import borrowed_options
from ledger.built_in import BUILT_IN
from ledger.core.commands.editing import Edit, creator_of
from ledger.games.packs.things import Pack
from ledger.kit.commands import ENVELOPE
from ledger.kit.params import params_of
from ledger.kit.things import CampaignState, Thing
from ledger.syntax.render import as_typed, option_words
from tests.support import moves
from tests.support.random_play import play_randomly, set_up
from tests.support.table import Table, fresh_table

THING_KINDS = [
    name
    for name, kind in ((name, BUILT_IN.kind(name)) for name in BUILT_IN.things)
    if kind.thing not in (CampaignState, Pack)
]
every_kind = pytest.mark.parametrize("kind", THING_KINDS)

NYX = """
    grid device Slate --ram 4
    grid device Spare
    grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15 --deck Slate
    grid device Door --firewall d4
    grid script Spike --ram 2 --aggression d6 --lasting --effect sparks
"""


@pytest.fixture
def cast(table):
    """Things of every kind, with no play yet."""
    table.campaign.batch(moves.setup(["A"]))
    return table


@pytest.fixture(scope="module")
def played_file():
    with fresh_table() as table:
        set_up(table.campaign)
        play_randomly(table.campaign, Random(3), 60)
        yield table.campaign.history.store.path


@pytest.fixture
def played(played_file, tmp_path):
    """Things of every kind, in the middle of their affairs."""
    with Campaign.open(shutil.copy(played_file, tmp_path)) as campaign:
        campaign.status()  # so that its state is loaded
        yield Table(campaign)


def things(table, kind):
    found = list(table.campaign.history.state.all(BUILT_IN.kind(kind).thing))
    assert found
    return found


def card(table, name):
    return table.campaign.status(name).things[0]


def in_play(table):
    return [each.name for each in table.campaign.status().things]


def assert_sound(table):
    live = table.campaign.status()
    table.play("verify")
    table.campaign.run("rebuild")
    assert table.campaign.status() == live


@every_kind
def test_values_and_history_follow_a_rename(played, kind):
    old, new = things(played, kind)[0].name, "Señora O’Neil"
    fields, entries = card(played, old).fields, played.campaign.log(about=old)
    played.play(f'rename {old} "{new}"')
    assert card(played, "SEÑORA O'NEIL").fields == fields
    assert [each.id for each in played.campaign.log(about=new)][:-1] == [e.id for e in entries]
    assert "Nothing is called" in played.refused(f"status {old}")
    played.play(f"track add {old}\nundo\nundo")
    assert card(played, old).fields == fields


@every_kind
def test_an_edit_to_the_same_options_changes_nothing(played, kind):
    state = played.campaign.history.state
    for thing in things(played, kind):
        if thing.retired:  # a closed thread
            played.campaign.do(f"restore {thing.name}")
        creator = creator_of(thing, BUILT_IN)
        command = creator(**creator.options_of(thing, state))
        options = [
            as_typed(word)
            for param in borrowed_options(Edit, [thing.name], played.campaign.timeline())
            if getattr(command, param.field) != param.default
            for word in option_words(command, param)
        ]
        before = BUILT_IN.kind(kind).dump(thing)
        if options:
            played.play(f"edit {thing.name} {' '.join(options)}")
        assert BUILT_IN.kind(kind).dump(played.campaign.history.state.things[thing.id]) == before


@every_kind
def test_each_number_option_can_be_edited_and_undone(played, kind):
    thing = things(played, kind)[0]
    creator, before = creator_of(thing, BUILT_IN), played.campaign.status()
    for param in params_of(creator):
        was = creator.options_of(thing, played.campaign.history.state).get(param.field)
        if not param.is_number or param.field in ENVELOPE or not isinstance(was, int):
            continue
        try:
            played.campaign.do(f"edit {thing.name} --{param.name} {was + 1}")
        except (Refused, BadUsage):
            assert played.campaign.status() == before
            continue
        state = played.campaign.history.state
        assert creator.options_of(state.things[thing.id], state)[param.field] == was + 1
        played.play("undo")
        assert played.campaign.status() == before
        thing = played.campaign.history.state.things[thing.id]


@every_kind
def test_a_retired_thing_is_off_status_and_comes_back_as_it_was(cast, kind):
    state = cast.campaign.history.state
    name = next(thing.name for thing in things(cast, kind) if not thing.in_use(state))
    if kind == "grid.script":  # it would not come back loaded
        cast.play(f"grid unload SlateA {name}")
    before = cast.campaign.status()
    cast.play(f"retire {name}")
    assert name not in in_play(cast)
    assert card(cast, name).retired
    assert cast.campaign.log(about=name)
    assert "retired already" in cast.refused(f"retire {name}")
    assert "name of a retired" in cast.refused(f"track add {name}")
    assert "`restore`" in cast.refused(f"roll d6 --by {name}")
    cast.play(f"restore {name}")
    assert cast.campaign.status() == before
    assert "not retired" in cast.refused(f"restore {name}")


@every_kind
def test_adjust_sets_a_field_to_the_very_value_or_refuses(played, kind):
    name = things(played, kind)[0].name
    if things(played, kind)[0].retired:  # a timer that ran out
        played.campaign.do(f"restore {name}")
    for field in BUILT_IN.kind(kind).fields:
        other = things(played, field.other.kind)[-1].name if field.other else None
        line = f"adjust {name} {field.name} {other or ''} {{}} --reason slip"
        if field.adjust is None:
            assert "worked out" in played.refused(line.format(1))
            continue
        assert "cannot be" in played.refused(line.format("nonsense"))
        for value in field.words or (2, 1, 0):
            before = played.campaign.status()
            try:
                played.campaign.do(line.format(value))
            except Refused:
                assert played.campaign.status() == before
            else:
                assert played.campaign.get(name, field.name, other) == value, line.format(value)
    assert_sound(played)


def test_play_goes_on_soundly_among_retirements(played):
    rng = Random(5)
    for _ in range(25):
        name = rng.choice(played.campaign.history.state.all(Thing)[1:]).name
        try:
            played.campaign.do(f"retire {name}")
        except Refused:
            continue
        play_randomly(played.campaign, rng, 6)
        assert name not in in_play(played)
        played.campaign.do(f"restore {name}")
    assert_sound(played)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rename Nyx door", "already the name of a Grid device"),
        ("rename Nyx Campaign", "already the name"),
        ("rename campaign Saga", "edit campaign"),
        ("rename Nix Vex", "Did you mean Nyx"),
        ("retire campaign", "campaign itself"),
        ("retire Slate", "Nyx's deck"),
        ("edit Nyx", "needs OPTIONS"),
        ("edit Nyx hacking 25", "no place for"),
        ("edit Nyx --hackin 25", "Did you mean --hacking"),
        ("edit Nyx --hacking lots", "whole number"),
        ("edit Nyx --hacking none", "whole number"),
        ("edit Nyx --deck Spike", "Name a Grid device"),
        ("edit Spike --passive", "passive Script"),
        ("adjust Nyx heat 3", "needs --reason"),
        ("adjust Nyx heat -1 --reason x", "from 0 to"),
        ("adjust Nyx mood 1 --reason x", "Its fields: heat"),
        ("adjust Nyx keys 2 --reason x", "is a relation"),
        ("adjust Nyx keys Door 6 --reason x", "from 0 to 5"),
        ("adjust campaign elapsed 0 --reason x", "only moves forward"),
    ],
)
def test_mistakes_are_refused(table, line, cause):
    table.play(NYX)
    assert cause in table.refused(line)


def test_a_name_may_change_its_case_alone(table):
    table.play("track add nyx\nrename nyx NYX")
    assert in_play(table) == ["NYX"]


def test_an_edit_binds_only_later_entries(table):
    table.play(NYX + "grid intrude Nyx Spare -a 1 --roll 70 --die 1\nedit Nyx --hacking 35")
    table.play("grid intrude Nyx Spare -a 1 --roll 70 --die 1")
    told = table.play("log")
    assert told.index("against 65: a failure") < told.index("against 80: 1 Hit")
    assert_sound(table)


def test_an_edit_clears_options_and_flags(table):
    table.play(NYX + "edit Door --firewall none\nedit Spike --no-lasting --effect none")
    assert "no Firewall" in card(table, "Door").description
    assert card(table, "Spike").description == "active, RAM 2, Aggression d6"


def test_the_campaign_has_a_title_and_a_calendar_to_edit(table):
    table.play('wait 1d\nedit campaign --title "Neon Rain" --start 2077-12-31')
    status = table.campaign.status()
    assert (status.title, status.clock) == ("Neon Rain", "2078-01-01 00:00")
    table.play('edit campaign --start none\nexpect campaign clock "Day 2, 00:00"')


@pytest.mark.parametrize("option", ["--deck Reserve", "--deck=Reserve"])
def test_an_edit_follows_the_thing_it_named_when_a_rename_is_dropped(table, option):
    table.play(f"{NYX}\nrename Spare Reserve --label slip\nedit Nyx {option}")
    table.play("retcon slip --drop --reason x --apply")
    assert "deck Spare" in card(table, "Nyx").description
    assert_sound(table)


def test_a_runner_does_not_come_back_without_their_deck(table):
    table.play("""
        grid device Deck
        grid runner Ash --logic 1 --instinct 1 --hacking 1 --coding 1 --deck Deck
        retire Ash
        retire Deck
    """)
    assert "needs Deck" in table.refused("restore Ash")
    table.play("restore Deck\nrestore Ash")
