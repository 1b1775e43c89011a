"""An action or a firing, and then the triggers that it sets off. All of it is worked out before
its first event is applied, so a refusal leaves the state as it was."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from ledger.errors import RULE_FAILED, Refused
from ledger.games.packs import limits
from ledger.games.packs.events import Acted, FieldSet, Latched, Parts
from ledger.games.packs.playing.rulebook import Rulebook, Trigger
from ledger.games.packs.playing.throwing import PlacedDice, Thrower
from ledger.games.packs.steps.frame import Frame
from ledger.games.packs.steps.values import parts_of
from ledger.games.packs.things import PackThing
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.game import Link, Reading


class Run:
    falls_due = False

    def __init__(
        self,
        decision: Decision,
        at: int | None = None,
        thrower: Thrower | None = None,
        unsettled: set[int] | None = None,
    ) -> None:
        """`at` is the game time of a firing that the clock sets off. `unsettled` is what that
        method gave for the same state."""
        self.decision, self.at, self._state = decision, at, decision.state
        self.thrower = thrower or PlacedDice(decision)
        self.events: list[Event] = []
        self.retired: set[int] = set()
        self.changed: dict[int, dict[str, Reading]] = {}
        self._latched: dict[tuple[int, str], bool] = {}
        self._touched: set[int] = set()
        unseen = self._state.unsettled if unsettled is None else unsettled
        self._unseen: Collection[int] = self._state.things if unseen is None else unseen
        self._outward: set[int] = set()  # their conditions follow a link, so each run looks again
        self._unaccounted: Frame | None = None

    def change(self, thing: PackThing) -> dict[str, Reading]:
        """Its values, to assign to."""
        self._touched.add(thing.id)
        if thing.id not in self.changed:
            self.changed[thing.id] = thing.values.copy()
        return self.changed[thing.id]

    def frame(self, book: Rulebook, place: str, names: dict[str, Any]) -> Frame:
        """The first thing among the names is its subject."""
        frame = self._unaccounted = Frame(book, self._state, self)
        frame.place, frame.names = place, names
        for given in names.values():
            for value in given if type(given) is list else (given,):
                if isinstance(value, PackThing):
                    frame.subject = frame.subject or value.id
                    frame.note(value)
        return frame

    def act(self, book: Rulebook, key: str, names: dict[str, Any], opening: Parts) -> None:
        """`opening` is for an action that has no sentence of its own."""
        frame, (tell, steps) = self.frame(book, key, names), book.action(key)
        frame.is_action = True
        frame.emit(Acted, text=parts_of(frame.perform(tell), frame) if tell else opening)
        frame.perform(steps)
        self._account(frame)

    def give(self, thing: PackThing, field: str, to: Reading, is_first: bool = False) -> None:
        """A value on a user's word."""
        rules = thing.rules(self._state)
        frame, was = self.frame(rules.book, "", {"self": thing}), thing.values.get(field)
        frame.note(thing, field)
        for link in (was, to):
            if isinstance(link, Link) and link.thing:
                frame.note(self._state.things[link.thing])
        frame.emit(FieldSet, field=field, was=None if is_first else was, to=to, quiet=was is None)
        self.change(thing)[field] = to

    def fire_each(self, thing: PackThing, triggers: Iterable[Trigger]) -> Iterator[Event]:
        self.falls_due = True
        for trigger in triggers:
            if thing.id not in self.retired:
                self._fire(thing, trigger)
                self.settle()
        return self.settled()

    def settled(self) -> Iterator[Event]:
        """All its events, after those of the triggers that are due."""
        self.settle()
        self._unaccounted = None  # it holds this run, and that cycle would keep the state
        yield from self.events
        self._state.unsettled = self._outward

    def settle(self) -> None:
        waiting = self._touched | self._take_unseen() if self._unseen else self._touched
        if not waiting:
            return
        things = self._state.things
        due: dict[int, Trigger] = {}
        for _ in range(limits.FIRINGS + 1):
            for id in sorted(waiting):
                if trigger := self._look(things[id]):
                    due[id] = trigger
                else:
                    due.pop(id, None)
            self._touched = set()
            if not due:
                return
            thing = things[min(due)]
            self._touched.add(thing.id)
            self._fire(thing, trigger := due[thing.id])
            waiting = self._touched
        assert trigger and trigger.condition
        cause = f"Triggers fired {limits.FIRINGS:,} times in a row, and this one is still due."
        raise thing.rules(self._state).book.refusal(cause, trigger.condition.line)

    def unsettled(self) -> set[int]:
        """The things on which a look may do something, though this run has not touched them."""
        due = set()
        for id in self._take_unseen():
            if self._look(self._state.things[id]):
                due.add(id)
        return due | self._outward | {event.thing for event in self.events}

    def _take_unseen(self) -> set[int]:
        """A condition reads only its own thing, so the others need no look."""
        things, unseen, self._unseen = self._state.things, self._unseen, ()
        return {id for id in unseen if isinstance(things[id], PackThing)}

    def _look(self, thing: PackThing) -> Trigger | None:
        """Its first trigger that is due. A `when` that is found false may fire again."""
        if thing.retired or thing.void or thing.id in self.retired:
            return None
        rules, first = thing.rules(self._state), None
        if not rules.conditional:
            return None
        reader = Frame(rules.book, self._state)
        reader.changed, reader.names = self.changed, {"self": thing}
        for trigger, condition in rules.conditional:
            holds, latch = reader.perform(condition), trigger.latch
            if not (latch and self._latched.get((thing.id, latch), thing.has_fired(latch, holds))):
                first = first or (trigger if holds else None)
            elif not holds:
                self._latch(self._frame_for(thing, trigger), trigger, False)
        for read, _ in reader.reads:
            if read != thing.id:
                self._outward.add(thing.id)
        if thing.id in self._touched:  # the other looks depend on what this process has seen
            self._account(reader, limits.STEPS_PER_READING)
        return first

    def _frame_for(self, thing: PackThing, trigger: Trigger) -> Frame:
        book = thing.rules(self._state).book
        frame = self.frame(book, f"{thing.id}/{trigger.number}", {"self": thing})
        if trigger.condition:
            frame.perform(trigger.condition)  # for what it reads
        return frame

    def _latch(self, frame: Frame, trigger: Trigger, latched: bool) -> None:
        self._latched[frame.subject, trigger.latch] = latched
        frame.emit(Latched, trigger=trigger.latch, latched=latched)

    def _fire(self, thing: PackThing, trigger: Trigger) -> None:
        frame = self._frame_for(thing, trigger)
        frame.perform(trigger.steps)
        if trigger.latch:
            self._latch(frame, trigger, True)
        self._account(frame)

    @property
    def steps_cut_short(self) -> int:
        """After a refusal, those that the decision's effort lacks."""
        return limits.STEPS_PER_RULE - self._unaccounted.steps_left if self._unaccounted else 0

    def _account(self, frame: Frame, allowed: int = limits.STEPS_PER_RULE) -> None:
        self.decision.effort += allowed - frame.steps_left + 20
        self._unaccounted = None
        if self.decision.effort > limits.STEPS_PER_ENTRY or len(self.events) > limits.EVENTS:
            cause = "One command would set off more than a pack may."
            way_out = "\nWait in shorter steps." if self.at is not None else ""
            place = f"{frame.book.located.file}:{frame.line or 1}"
            raise Refused(f"{place}: {cause}{way_out}", code=RULE_FAILED)
