"""How much of a game's action the players may read, at one moment."""

from collections.abc import Collection, Iterator, Set
from functools import cache
from typing import get_args

from msgspec.structs import fields

from ledger.corrections.events import (
    Corrected,
)
from ledger.entries.entry import Step
from ledger.kit.common_events import Added, CameOn, ClockMoved, Defined
from ledger.kit.events import Event, Traced, things_in
from ledger.kit.state import State
from ledger.kit.things import CAMPAIGN
from projections.visibility.steps import RedactedEvent, VisibleEvents
from projections.visibility.things import PlayersVisibility
from projections.visibility.traced import before_secrets

Telltales = Collection[tuple[int, str]]
_SECRET = VisibleEvents((), "secret")


class Actions:
    def __init__(self, visibility: PlayersVisibility) -> None:
        self._visibility, self._sees = visibility, visibility.sees
        self._guarded = visibility.guarded

    def judge(self, step: Step, telltales: Telltales, state: State) -> VisibleEvents:
        if not telltales and self._guarded.isdisjoint(step.about):
            return VisibleEvents(step.events)
        named = named_in(step, state)
        step, unseen = before_secrets(step, self._visibility.knows, named)
        return self._with_secrets(step, named, telltales)._replace(unseen=unseen)

    def _with_secrets(self, step: Step, named: list[int], telltales: Telltales) -> VisibleEvents:
        public = [event for event in step.events if self.is_public(event, telltales)]
        is_plain = self._is_plain if any(e.tells_settings for e in step.events) else self._sees
        if len(public) == len(step.events) and all(map(is_plain, step.about)):
            return VisibleEvents(step.events)
        if not self._sees(actor_in(step, named)):
            return _SECRET
        if public and self._only_looks_on(step, named, _deeds(step), telltales):
            return VisibleEvents(public)
        told = list(self._public_part(step, telltales))
        is_silent = all(isinstance(each, Event) and _is_time(each) for each in told)
        return _SECRET if is_silent else VisibleEvents(told, "partial")

    def _only_looks_on(
        self, step: Step, named: list[int], deeds: list[Event], telltales: Telltales
    ) -> bool:
        """What is hidden merely reacts, as to a `wait`. The entry must then read as without it."""
        in_events = {thing for event in step.events for thing in things_in(event)}
        if not all(map(self._is_plain, {*step.about} - in_events | {*named})):
            return False
        if not telltales and all(self.is_public(event, ()) for event in deeds):
            return True  # It only fell due while the action took its time.
        return (
            all(die.is_placed for die in step.dice)
            and all(self.is_public(event, telltales) for event in deeds[:1])
            and all(event.succeeded() is None for event in deeds)
            and not any(event.thing in named and self._gives_away(event) for event in deeds)
        )

    def _public_part(self, step: Step, telltales: Telltales) -> Iterator[Event | RedactedEvent]:
        """The part of public things in an action that involves something hidden."""
        # A hidden value can be worked out from the dice that moved it.
        plain = set(filter(self._is_plain, step.about))
        plain -= {event.thing for event in step.events if self._gives_away(event)}
        for event in step.events:
            if not self._sees(event.thing):
                continue
            if self._may_tell(event, telltales, plain):
                yield event
            elif text := self._redacted(event):
                yield RedactedEvent(event, text)

    def _may_tell(self, event: Event, telltales: Telltales, plain: Set[int]) -> bool:
        if self._gives_away(event, telltales) or self._visibility.hides_setting(event.thing):
            return False
        if isinstance(event, Traced):  # what is left of its rule has read nothing hidden
            return True
        changes = event.shows and "*" not in event.shows
        if event.is_own(plain - self._guarded):
            return event.thing in plain or bool(changes) or event.succeeded() is not None
        if event.is_proof or isinstance(event, Defined):
            return True
        matters = changes or event.opens_run or event.closes_run or event.turning_point()
        return bool(matters) and not _holds_text(type(event)) and self.is_public(event, telltales)

    def _redacted(self, event: Event) -> str:
        visibility = self._visibility
        name = visibility.name(event.thing)
        on = "".join(f" on {visibility.name(other)}" for other in things_in(event)[1:2])
        if isinstance(event, Added):
            return f"New {visibility.registry.kind(event.kind).thing.noun} {name}."
        if any(visibility.hides(event.thing, field) for field in event.shows):
            return ""
        if event.opens_run or event.closes_run:
            return f"{name} begins a run{on}." if event.opens_run else f"{name}'s run{on} ends."
        if (succeeded := event.succeeded()) is not None:
            return f"{name} makes an attempt{on}: a {'success' if succeeded else 'failure'}."
        return event.tell_outcome() if self._guarded.isdisjoint(things_in(event)) else ""

    def is_public(self, event: Event, telltales: Telltales) -> bool:
        is_plain = self._is_plain if event.tells_settings else self._sees
        return all(map(is_plain, things_in(event))) and not self._gives_away(event, telltales)

    def _is_plain(self, thing: int) -> bool:
        """No event declares the settings that its dice and sums rest on. So where one is hidden,
        a thing's part is told as a hidden thing's would be, but under its name."""
        return self._sees(thing) and not self._visibility.hides_setting(thing)

    def _gives_away(self, event: Event, telltales: Telltales = ()) -> bool:
        """Whether its words may hold the value of a field that is not to be seen."""
        hides, thing, shown = self._visibility.hides, event.thing, event.gives_away()
        if isinstance(event, Corrected):
            # Even where no hidden field changed, or its being withheld would say that one did.
            others = (diff.other for diff in event.shifts if diff.other is not None)
            if hides(thing) or not all(map(self._sees, others)):
                return True
        elif isinstance(event, Defined):  # a description leaves participants' values out
            return hides(thing)
        elif "*" in shown:
            things = things_in(event)
            return any(map(hides, things)) or any(other in things for other, _ in telltales)
        return any(hides(thing, field) or (thing, field) in telltales for field in shown)


def named_in(step: Step, state: State) -> list[int]:
    """The things that its command names."""
    values = (each if isinstance(each, list) else [each] for each in step.arguments.values())
    things = (state.named(word) for words in values for word in words if isinstance(word, str))
    return [thing.id for thing in things if thing and thing.id in step.about]


def _deeds(step: Step) -> list[Event]:
    return [e for e in step.events if not (_is_time(e) or isinstance(e, CameOn))]


def actor_in(step: Step, named: list[int]) -> int:
    deeds = _deeds(step)
    actors = [event.thing for event in deeds if event.succeeded() is not None]
    actors += [event.thing for event in deeds if not named or event.thing in named]
    return next(iter([*actors, *named]), CAMPAIGN)


def _is_time(event: Event) -> bool:
    return isinstance(event, ClockMoved) or event.falls_due


@cache
def _holds_text(event: type[Event]) -> bool:
    """Free text may have come from a hidden thing, such as the name of one of its nodes."""

    def is_text(annotation: object) -> bool:
        return annotation is str or any(map(is_text, get_args(annotation)))

    return any(is_text(field.type) for field in fields(event))
