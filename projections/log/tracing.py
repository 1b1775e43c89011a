"""Following one value through the steps that move it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from ledger.corrections.events import Corrected
from ledger.entries.entry import Step
from ledger.errors import Refused
from ledger.kit.events import Event, things_in
from ledger.kit.game import Field, Reading
from ledger.kit.readings import field_of, read
from ledger.kit.state import State
from ledger.kit.things import CAMPAIGN, Thing
from ledger.kit.wording import said
from projections.visibility.replay import REACH_ALL, Replay, reaches_all
from projections.visibility.steps import VisibleEvents
from projections.visibility.things import Visibility
from projections.visibility.traced import with_dice


class Address(NamedTuple):
    thing: int
    field: Field
    other: int | None

    def read(self, state: State) -> Reading | None:
        thing = state.things.get(self.thing)
        return None if thing is None or thing.void else read(self.field, thing, state, self.other)

    def things(self, state: State) -> set[int]:
        """Those whose own events can change it."""
        if self.field.reads and (thing := state.things.get(self.thing)):
            return {self.thing, *(other for other, _ in self.field.reads(thing, state))}
        follows = self.field.follows_participants
        return {self.thing, *(state.with_participants([self.thing]) if follows else ())}

    def index_words(self, state: State) -> list[str]:
        """What the index says of a block in which the value may have come to be what it is."""
        if self.thing not in state.things or (self.thing == CAMPAIGN and self.field.gm_only):
            return []  # the ledger's own counters have no causes in play
        names = {"*", *state.kind(state.things[self.thing]).sources(self.field.name)}
        also = "" if self.other is None else f"+{self.other}"
        words = [
            f"{self.thing}/{name}{also if '*' not in event.shows else ''}"
            for name, event in state.registry.events.items()
            if not names.isdisjoint(event.shows) and event is not Corrected
        ]
        words += [f"{CAMPAIGN}/{event.type}" for event in REACH_ALL if event is not Corrected]
        if self.field.follows_participants or self.field.reads:
            words += map(str, self.things(state))
        return [*words, str(CAMPAIGN)] if self.field.ticks and self.read(state) else words


def address_of(visibility: Visibility, name: str, field: str, other: str | None) -> Address:
    thing = visibility.find(name, Thing)
    kind = visibility.state.kind(thing)
    if visibility.players and visibility.registry.kind(thing.kind).of:
        # Where each thing has fields of its own, the name of one may be the secret.
        kind = replace(kind, fields=[f for f in kind.fields if visibility.sees(thing.id, f.name)])
    known = field_of(kind, field, other)
    if not visibility.sees(thing.id, known.name):
        raise Refused(f"{thing.name}'s {known.name} is not for the players to see.")
    related = visibility.find(other, known.other) if other is not None and known.other else None
    return Address(thing.id, known, related.id if related else None)


class Trace(Replay):
    """A replay that notes which events of the latest step moved the value."""

    def __init__(self, state: State, visibility: Visibility, address: Address) -> None:
        super().__init__(state, visibility)
        self.address, self._may_tick = address, address.field.ticks or address.field.reads

    def passes_over(self, step: Step) -> bool:
        """Apply a step if it cannot change the value."""
        if not self.address.things(self.state).isdisjoint(step.about):
            return False
        if CAMPAIGN in step.about and (self._may_tick or any(map(reaches_all, step.events))):
            return False
        super().apply(step.events)
        return True

    def apply(self, events: Iterable[Event]) -> None:
        self._before = self._after = self.address.read(self.state)
        self._causes: list[Event] = []
        self._was_unseen = self._is_unseen()
        for event in events:
            super().apply([event])
            was, self._after = self._after, self.address.read(self.state)
            if was != self._after or self._resets(event):
                self._causes.append(event)

    def cause(self, visible: VisibleEvents) -> dict[str, Any] | None:
        """The further fields of a `Cause`, if the audience knows the latest step to be one."""
        told = set(map(id, visible.events))
        causes = [event for event in self._causes if id(event) in told]
        # When a secret entry added the thing is no change that players have seen.
        has_moved = self._before != self._after and (causes or self._before is not None)
        if self._was_unseen or self._is_unseen() or not (has_moved or (causes and visible.open)):
            return None
        say = self.visibility
        rules = (rule for e in causes for rule in e.rules(self.state) if rule and visible.open)
        return {
            "before": said(self._before, say),
            "after": said(self._after, say),
            "rules": list(dict.fromkeys(rules)),
            "resets": any(map(self._resets, causes)),
        }

    def narrowed(self, step: Step, visible: VisibleEvents) -> VisibleEvents:
        """One `wait` brings much that has nothing to do with this value."""
        things = self.address.things(self.state)
        others = (e for e in visible.events if isinstance(e, Event) and e.falls_due)
        beside = {id(event) for event in others if event.thing not in things}
        events = [event for event in visible.events if id(event) not in beside]
        dice = [die for e, thrown in with_dice(step) if id(e) in beside for die in thrown]
        return visible._replace(
            events=events if beside else visible.events, bare=(), unseen=[*visible.unseen, *dice]
        )

    def _is_unseen(self) -> bool:
        (thing, field, other), visibility = self.address, self.visibility
        is_known = visibility.sees(thing) and (other is None or visibility.sees(other))
        return not is_known or field.name in visibility.unseen_fields(thing, self.state)

    def _resets(self, event: Event) -> bool:
        thing, field, other = self.address
        fresh = event.starts_afresh() if event.thing == thing else ()
        return "*" in fresh or (field.name in fresh and other in (None, *things_in(event)))
