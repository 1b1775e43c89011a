"""What the players' view and `why` take on trust from each game."""

import random
from contextlib import suppress

import pytest

from heatledger import Refused
from ledger.kit.common_events import ClockMoved
from ledger.kit.events import Event
from ledger.kit.readings import read_all, shifts
from ledger.kit.state import State
from tests.support import moves


@pytest.fixture(params=moves.GAMES)
def yielded(request, campaign):
    """The events of one game's random play, as its rules made them."""
    rng, game = random.Random(request.param), request.param
    receipts = [campaign.do(line) for line in moves.GAMES[game].setup("A")]
    for _ in range(200):
        with suppress(Refused):
            receipts.append(campaign.do(moves.move(rng, ["A"], campaign.get, [game])))
    return [event for receipt in receipts for event in receipt.events]


def is_declared(event, thing, field, state):
    kind = state.kind(thing)
    if reads := next((each.reads for each in kind.varying if each.name == field), None):
        return event.thing in {other for other, _ in reads(thing, state)}
    if event.thing == thing.id:
        return not {"*", *kind.sources(field)}.isdisjoint(event.gives_away())
    if isinstance(event, ClockMoved):
        return kind.field(field).ticks
    return event.thing in thing.participants() and kind.field(field).follows_participants


def test_each_field_that_an_event_changes_is_declared(campaign, yielded):
    state = State(campaign.registry)
    for event in yielded:
        before = {id: read_all(thing, state) for id, thing in state.things.items()}
        event.apply(state)
        for id, old in before.items():
            thing = state.things[id]
            for diff in shifts(old, read_all(thing, state)):
                assert is_declared(event, thing, diff.field, state), (event, diff)
    # Nothing checks an event when it is made, so a list in the place of a tuple would show here.
    stored = [event for entry in campaign.history.entries(2) for event in entry.events]
    assert stored == yielded


def test_no_event_of_a_game_leaves_its_fields_undeclared(campaign):
    events = campaign.registry.events.values()
    silent = [e for e in events if "*" in e.shows and e.gives_away is Event.gives_away]
    assert not [e for e in silent if e.__module__.startswith("ledger.games")]
