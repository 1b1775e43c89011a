"""Who acted last, and on what."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Self

from heatledger.app.seats.offering import as_players
from ledger.errors import HeatledgerError
from ledger.history.timeline import Timeline
from ledger.kit.commands import Command, Create
from ledger.kit.params import params_of
from ledger.kit.requests import Request
from ledger.kit.state import State
from ledger.kit.things import CAMPAIGN, Thing
from ledger.writing.deciding import command_of

_ENTRIES_RECALLED = 30


class Memory:
    """Things are held by id, so a rename changes nothing."""

    def __init__(self) -> None:
        # Ordered sets, latest last.
        self._named: dict[int, None] = {}
        self._targets: dict[int, None] = {}

    @classmethod
    def recalled(cls, timeline: Timeline) -> Self:
        """As if the latest entries had just been typed. For a player: what they play."""
        memory, state = cls(), timeline.state()
        if known := as_players(timeline):
            memory._named = dict.fromkeys(thing.id for thing in reversed(known.played))
        for entry in timeline.entries(max(timeline.last - _ENTRIES_RECALLED, 1)):
            if entry.about and not timeline.voided_by(entry.number):
                with suppress(HeatledgerError):
                    memory.note(command_of(entry, state.registry), state)
        return memory

    def note(self, request: Request, state: State) -> None:
        """Call it once a command is recorded. Its first name is the actor, the others targets."""
        if not isinstance(request, Command):
            return
        names = [request.name] if isinstance(request, Create) else []
        names += [
            getattr(request, param.field)
            for param in params_of(type(request))
            if param.positional and param.declared.names and not param.declared.many
        ]
        for place, name in reversed(list(enumerate(names))):
            if name and (thing := state.named(name)) and thing.id != CAMPAIGN:
                for held in (self._named, self._targets) if place else (self._named,):
                    held.pop(thing.id, None)
                    held[thing.id] = None

    def things(self, state: State, as_target: bool = False) -> Iterator[Thing]:
        """The remembered things in play, latest first. `as_target` puts targets before the rest."""
        for held in (self._targets, self._named) if as_target else (self._named,):
            for thing in map(state.things.get, reversed(held)):
                if thing and not thing.void and not thing.retired:
                    yield thing
