"""Everything that is handed to a rule while it decides one command."""

import heapq
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ledger import limits
from ledger.errors import Refused
from ledger.kit.clock.calendars import date_at, date_of
from ledger.kit.common_events import ClockMoved
from ledger.kit.dice import Dice
from ledger.kit.events import Event
from ledger.kit.state import Kinds, State, T
from ledger.kit.things import Occasion, Thing

if TYPE_CHECKING:
    from ledger.corrections.rewriting import Rewrite
    from ledger.history.timeline import Timeline


class Decision:
    """A rule reads the state and yields events. Each is applied before the rule goes on."""

    dice: Dice

    def __init__(self, state: State, number: int, past: "Timeline", secret: bool) -> None:
        self.state = state
        self.number = number
        self.past = past
        self.secret = secret
        self.provable = True  # False keeps its dice off the session's seed
        self.knows_secret = False  # the rule that is rolling placed dice has read something hidden
        self.is_action = False
        self.coming_on: set[int] = set()
        self._actor: Thing | None = None
        self.by_player = False  # its typed faces are a player's. It may only refuse for that
        self.effort = 0  # steps spent on rules that a user wrote
        self._session_before = state.campaign.session if state.campaign.in_session else 0
        self.about: set[int] = set()
        self.events: list[Event] = []
        self.replaces: Sequence[Event] = ()  # in a correction: the events that it overrules
        self.rewrite: Rewrite | None = None

    @property
    def now(self) -> int:
        return self.state.campaign.elapsed

    @property
    def session(self) -> int:
        """The one that its entry belongs to, or 0. An entry that ends a session is part of it."""
        campaign = self.state.campaign
        return campaign.session if campaign.in_session else self._session_before

    def find(self, name: str, kind: Kinds[T], retired_too: bool = False) -> T:
        """Look things up before rolling: a hidden one keeps the dice off the session's seed."""
        thing = self.state.find(name, kind)
        if thing.retired and not retired_too:
            raise Refused(f"{thing.name} is retired.\n`restore` brings it back into play.", thing)
        self.about.add(thing.id)
        self.bring_on(thing)
        if self.is_unknown(thing):
            self.provable = False
        return thing

    def bring_on(self, thing: Thing) -> None:
        """It takes part, and so do its participants. The first to do so is the actor: players
        read nothing of what a hidden one does, so that brings nothing on."""
        if self.is_action and not self.secret:
            self._actor = self._actor or thing
            if not (self._actor.hidden or thing.hidden):
                if thing.backstage:
                    self.coming_on.add(thing.id)
                for other in thing.participants():
                    self.bring_on(self.state.things[other])

    def is_unknown(self, thing: Thing) -> bool:
        """To the players, even after this step."""
        return thing.hidden or (thing.backstage and thing.id not in self.coming_on)

    def pass_time(self, seconds: int) -> Iterator[Event]:
        """Move the clock, then yield what fell due on the way, in time order."""
        state, began = self.state, self.now
        until = began + seconds
        if (start := state.campaign.start) and not date_at(until, start):
            last = date_of(start).calendar.last_year
            raise Refused(f"The calendar ends with the year {last}.\nWait for less.")
        yield ClockMoved(by=seconds, to=until)
        # Asked again, since a period may have ended without an event to move the agenda on.
        state.unscheduled.update([id for id, at in self._agenda(began).items() if at <= began])
        queue = [(at, thing) for thing, at in self._agenda(began).items() if at <= until]
        heapq.heapify(queue)
        while queue:
            at, thing = heapq.heappop(queue)
            yield from state.things[thing].fall_due(max(at, began), self)
            if len(self.events) > limits.EVENTS_PER_WAIT:
                raise Refused(
                    f"More than {limits.EVENTS_PER_WAIT:,} things would happen in that time."
                    "\nWait in shorter steps."
                )
            again = state.things[thing].due_at(at, state)
            if again is not None and again <= until:
                heapq.heappush(queue, (again, thing))

    def mark(self, occasion: Occasion) -> Iterator[Event]:
        """What each thing in play does on it."""
        for thing in self.state.all(self.state.registry.reacting):
            if not thing.retired:
                yield from thing.react(occasion, self)

    def _agenda(self, after: int) -> dict[int, int]:
        state = self.state
        if state.agenda is None:
            state.agenda, state.unscheduled = {}, set(state.things)
        for thing in map(state.things.__getitem__, state.unscheduled):
            at = None if thing.void else thing.due_at(after, state)
            if at is None:
                state.agenda.pop(thing.id, None)
            else:
                state.agenda[thing.id] = at
        state.unscheduled.clear()
        return state.agenda
