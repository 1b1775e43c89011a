"""How much of one entry the players may read. In doubt, an event is withheld: its public
effects are shown all the same, as bare changes."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, get_args

from ledger.catalog import command_class
from ledger.corrections.disputes import dispute_events
from ledger.corrections.events import (
    Corrected,
    DisputeOpened,
    DisputeSettled,
    Redone,
    Retconned,
    Rewritten,
    Undone,
)
from ledger.games.table import events as table
from ledger.kit.common_events import Added, Defined
from ledger.kit.events import Event, things_in
from ledger.kit.game import KINDS
from ledger.kit.params import params_of
from ledger.kit.wording import fold
from ledger.storage.entry import Entry, Revision, Step
from ledger.timeline import Timeline
from projections.telling import Outline, Portion, is_proof

if TYPE_CHECKING:
    from projections.view import PlayersView

Unseen = Collection[tuple[int, str]]

_PLAIN_FOR_ALL = (table.SessionEnded, table.Retired, table.Restored, table.RuleSet)
"""Changes to public things that no field shows, and that hold nobody's words."""


class Censor:
    def __init__(self, view: "PlayersView") -> None:
        self._view, self._timeline = view, view.timeline
        self._revealed = set(view.now.world.revealed_entries)
        self._retracted = set(view.now.world.hidden_entries)
        self._guarded = {t.id for t in view.now.things.values() if t.hidden or t.hidden_fields}

    def portion(self, step: Step, unseen: Unseen = ()) -> Portion:
        if step.number in self._retracted or (step.secret and step.number not in self._revealed):
            return self._secret(step)
        match step.events[0] if step.events else None:
            case Undone() | Redone() | Rewritten() as correction:
                return self._correction(step, correction, unseen)
            case DisputeOpened() | DisputeSettled() as said:
                shown = self._sees_dispute(step, said)
            case table.EntryRevealed(entry=entry):
                shown = self.portion(self._timeline.step(entry)).level != "secret"
            case table.EntryHidden():
                shown = False
            case table.VisibilitySet(thing=thing, field=field, hidden=hidden):
                shown = not hidden and self._view.sees(thing, field)
            case table.Renamed(thing=thing):
                shown = self._view.sees(thing) and self._was_public(thing, step)
            case _:
                return self._action(step, unseen)
        return Portion(step.events, "open") if shown else self._secret(step)

    def _secret(self, step: Step) -> Portion:
        """Sessions are always public, and so is all that checking the dice needs."""
        events: list[Event] = []
        for event in step.events:
            if isinstance(event, table.SessionStarted):
                events.append(event.model_copy(update={"title": None}))
            elif is_proof(event) or (
                isinstance(event, _PLAIN_FOR_ALL) and self._view.sees(event.thing)
            ):
                events.append(event)
        return Portion(events, "secret")

    def _was_public(self, thing: int, step: Step) -> bool:
        """Names that a thing bore while hidden stay hidden. A revision has no stored moment."""
        if isinstance(step, Revision):
            return False
        return not self._timeline.history.state_at(step.number).things[thing].hidden

    def _sees_dispute(self, step: Step, said: DisputeOpened | DisputeSettled) -> bool:
        if step.number in self._revealed:
            return True
        if isinstance(said, DisputeOpened):
            return self._target(step, said.entry).level != "secret"
        return any(
            isinstance(event, DisputeOpened) and self.portion(opening).open
            for opening, event in dispute_events(self._timeline, said.dispute)
        )

    def _target(self, step: Step, number: int) -> Portion:
        """The entry that `step` is about, as it stood then."""
        return self.portion(Timeline(self._timeline.history, step.number - 1).step(number))

    def _correction(
        self, step: Step, first: Undone | Redone | Rewritten, unseen: Unseen
    ) -> Portion:
        target = self.portion(self._timeline.entry(first.entry))
        if self._guarded and isinstance(first, Rewritten):
            target = self._target(step, first.entry)
        if target.level == "secret":
            return self._secret(step)
        revisions = step.revisions if isinstance(step, Entry) else ()
        is_open = target.open and all(
            self.portion(revision).open for revision in revisions if revision.change != "redecided"
        )
        told: Event = first
        if isinstance(first, Retconned) and not is_open:
            told = Outline.of(first, f"Entry {self._view.entry(first.entry)} is corrected.")
        rest = [event for event in step.events[1:] if self._is_public(event, unseen)]
        return Portion([told, *rest], "open" if is_open else "veiled")

    def _action(self, step: Step, unseen: Unseen) -> Portion:
        if not unseen and self._guarded.isdisjoint(step.about):
            return Portion(step.events, "open")
        view = self._view
        public = [event for event in step.events if self._is_public(event, unseen)]
        if len(public) == len(step.events) and all(map(view.sees, step.about)):
            return Portion(step.events, "open")
        named = self._named(step)
        if not step.events or not view.sees(step.events[0].thing) or named[:1] == [None]:
            return self._secret(step)
        if self._only_looks_on(step, named, public):
            return Portion(public, "open")
        told = list(self._veiled(step, unseen))
        return Portion(told, "veiled") if told else self._secret(step)

    def _named(self, step: Step) -> list[int | None]:
        """The things that the command names, in order. None is one that may be hidden."""
        form, view = command_class(step.command), self._view
        public = {fold(view.name(thing)): thing for thing in step.about if view.sees(thing)}
        typed = [
            name
            for param in (params_of(form) if form else ())
            if param.declared.names and (value := step.arguments.get(param.field))
            for name in (value if param.declared.many else [value])
        ]
        return [public.get(fold(name)) for name in typed]

    def _only_looks_on(self, step: Step, named: Sequence[int | None], public: list[Event]) -> bool:
        """What is hidden merely reacts, as to a `wait`. The entry must then read as without it."""
        if step.dice or None in named:
            return False
        in_events = {thing for event in step.events for thing in things_in(event)}
        if not all(thing in in_events or self._view.sees(thing) for thing in step.about):
            return False
        return step.events[0] in public[:1] and not any(
            event.succeeded() is not None or (event.thing in named and self._touches_hidden(event))
            for event in step.events
        )

    def _veiled(self, step: Step, unseen: Unseen) -> Iterator[Event]:
        """A public thing's own part in an action that involves something hidden."""
        view = self._view
        # A hidden value can be worked out from the dice that moved it.
        guarded = {event.thing for event in step.events if self._touches_hidden(event, unseen)}
        for event in step.events:
            if not view.sees(event.thing):
                continue
            name, succeeded = view.name(event.thing), event.succeeded()
            if self._touches_hidden(event, unseen):
                if isinstance(event, Added):
                    yield Outline.of(event, f"New {KINDS[event.kind].thing.noun} {name}.")
            elif event.is_own():
                if event.shows or succeeded is not None or event.thing not in guarded:
                    yield event
            elif is_proof(event) or isinstance(event, Defined) or self._is_landmark(event):
                yield event
            elif event.opens_run or event.closes_run:
                yield Outline.of(event, f"{name} {'begins' if event.opens_run else 'ends'} a run.")
            elif succeeded is not None:
                result = "a success" if succeeded else "a failure"
                yield Outline.of(event, f"{name} makes an attempt: {result}.")

    def _is_landmark(self, event: Event) -> bool:
        marks = event.opens_run or event.closes_run or event.turning_point()
        return (
            marks and not _holds_text(type(event)) and all(map(self._view.sees, things_in(event)))
        )

    def _is_public(self, event: Event, unseen: Unseen) -> bool:
        sees_all = all(map(self._view.sees, things_in(event)))
        return sees_all and not self._touches_hidden(event, unseen)

    def _touches_hidden(self, event: Event, unseen: Unseen = ()) -> bool:
        """Whether it gives away a hidden field of its thing."""
        view, thing = self._view, event.thing
        fields = event.shows
        if isinstance(event, Corrected):
            if not all(shift.other is None or view.sees(shift.other) for shift in event.shifts):
                return True
            fields = [shift.field for shift in event.shifts]
        elif isinstance(event, table.Adjusted):
            fields = [event.field]
        if thing in self._guarded and any(f == "*" or not view.sees(thing, f) for f in fields):
            return True
        return any((thing, field) in unseen for field in fields)


@cache
def _holds_text(event: type[Event]) -> bool:
    """Free text may have come from a hidden thing, such as the name of one of its nodes."""

    def is_text(annotation: object) -> bool:
        return annotation is str or any(map(is_text, get_args(annotation)))

    return any(is_text(field.annotation) for field in event.model_fields.values())
