"""Adding trackers, and moving them."""

from collections.abc import Iterator
from typing import Annotated, Any

from msgspec.structs import replace
from pydantic import AfterValidator, BeforeValidator

from ledger.errors import Refused
from ledger.games.trackers.events import Cause
from ledger.games.trackers.fields import show_bounds
from ledger.games.trackers.things import Tracker
from ledger.kit.clock.gametime import DAY
from ledger.kit.commands import Command, Create
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg, Opt, Spelling
from ledger.kit.rights import Rights
from ledger.kit.state import State
from ledger.kit.values import Count, Duration, Name, Number, Ref
from ledger.limits import within

__all__ = ["AddTracker", "Down", "Up"]

_SETTINGS = {"min", "max", "decay", "rise", "every", "strict"}


def _read_state(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    start, equals, word = value.partition("=")
    if not equals:
        raise ValueError("write the value and the word, such as 3=watched")
    return start, word


NamedState = Annotated[
    tuple[Number, Annotated[Name, AfterValidator(str.lower)]],
    BeforeValidator(_read_state),
    Spelling("N=WORD", lambda state: f"{state[0]}={state[1]}"),
]


class AddTracker(Create):
    """Add a counter for any game, with bounds, named states, and decay or rise."""

    words = "track add"
    example = 'track add "Police interest" --max 6 --decay 2 --every 1w --state 3=watched'
    creates = Tracker

    start: Annotated[Number | None, Opt("Its first value. Default: 0, or the nearest bound.")] = (
        None
    )
    min: Annotated[Number, Opt("Its lowest value.")] = 0
    max: Annotated[Number | None, Opt("Its highest value.")] = None
    decay: Annotated[Count, Opt("How far it falls at the end of each period.")] = 0
    rise: Annotated[Count, Opt("How far it rises at the end of each period.")] = 0
    every: Annotated[Duration, Opt("The period, counted from when it was added.")] = DAY
    state: Annotated[
        tuple[NamedState, ...], Opt("A word for the values from N upwards.", many=True)
    ] = ()
    strict: Annotated[bool, Opt("Refuse a change that would pass a bound, as for money.")] = False

    def attributes(self, decision: Decision, old: Tracker | None) -> dict[str, Any]:
        self._refuse_bad_bounds(old)
        self._refuse_bad_states()
        if self.decay and self.rise:
            raise Refused(
                "A tracker either decays or rises.\nSet --decay or --rise to 0.",
                fields=["decay", "rise"],
            )
        start = within(self.start or 0, self.min, self.max)
        return {
            "value": old.value if old else start,
            "added": old.added if old else decision.now,
            "states": sorted(self.state),
        } | self.model_dump(include=_SETTINGS)

    def _refuse_bad_bounds(self, old: Tracker | None) -> None:
        if self.max is not None and self.max < self.min:
            raise Refused(
                f"--max {self.max} is below the minimum, {self.min}.\nLower --min.",
                fields=["max", "min"],
            )
        if self.start is None:
            return
        if old:
            raise Refused(f"{old.name} has started already.\n`adjust` sets its value.")
        if self.start != within(self.start, self.min, self.max):
            raise Refused(
                f"--start {self.start} is out of bounds: the tracker runs "
                f"{show_bounds(self.min, self.max)}.\nChange --start, --min or --max.",
                fields=["start", "min", "max"],
            )

    def _refuse_bad_states(self) -> None:
        taken: set[int] = set()
        for start, _ in self.state:
            if start in taken:
                raise Refused(f"Two states begin at {start}.\nKeep one.")
            taken.add(start)

    @classmethod
    def options_of(cls, thing: Tracker, state: State) -> dict[str, Any]:
        kept = {name: getattr(thing, name) for name in ("name", *_SETTINGS)}
        return kept | {"state": tuple(thing.states)}

    def decide(self, decision: Decision) -> Iterator[Event]:
        yield from super().decide(decision)
        yield decision.state.things[decision.number].change(0, "start", decision.now)

    def after_edit(self, old: Tracker, new: Tracker, decision: Decision) -> Iterator[Event]:
        _refuse_past_bounds(new, new.value)
        change = new.change(within(new.value, new.min, new.max) - new.value, "edit", decision.now)
        if (change.to, change.state, change.next_fall) != (old.value, old.state, old.next_fall):
            yield replace(change, was_state=old.state)


def _refuse_past_bounds(tracker: Tracker, to: int) -> None:
    if tracker.strict and to != (bound := within(to, tracker.min, tracker.max)):
        past = "below its minimum" if to < bound else "above its maximum"
        raise Refused(
            f"{tracker.name} is strict and at {tracker.value}: {to} is {past}, {bound}.\n"
            "Check the number. `edit` changes its bounds, or turns this off with --no-strict.",
            tracker,
        )


class Move(Command):
    name: Annotated[Ref, Arg("The tracker.", names=Tracker)]
    amount: Annotated[Count, Arg("By how much.", "N")] = 1

    def move(self, by: int, cause: Cause, decision: Decision) -> Event:
        tracker = decision.find(self.name, Tracker)
        _refuse_past_bounds(tracker, tracker.value + by)
        return tracker.change(by, cause, decision.now)


class Up(Move):
    """Raise a tracker. It stops at its maximum, or if strict refuses to pass it."""

    words = "track up"
    rights = Rights(plays="name", gives="amount")
    is_action = True
    example = 'track up "Police interest" 2'

    def decide(self, decision: Decision) -> Iterator[Event]:
        yield self.move(self.amount, "up", decision)


class Down(Move):
    """Lower a tracker. It stops at its minimum, or if strict refuses to pass it."""

    words = "track down"
    rights = Rights(plays="name", gives="amount")
    is_action = True
    example = "track down Rations"

    def decide(self, decision: Decision) -> Iterator[Event]:
        yield self.move(-self.amount, "down", decision)
