from typing import TYPE_CHECKING

from ledger.kit.events import Event, Id
from ledger.kit.state import State
from ledger.kit.wording import Wording, count

if TYPE_CHECKING:
    from ledger.games.timers.things import Timer


def show_end(rounds: int | None, ends_at: int | None, say: Wording) -> str:
    if ends_at is not None:
        return f"runs out at {say.clock(ends_at)}"
    return f"runs out in {count(rounds, 'round')}" if rounds else "has run out"


class RoundEnded(Event, tag="round.ended"):
    shows = ()
    rule = "A round ends only by `round`, and takes no game time."
    in_story = "detail"

    def tell(self, say: Wording) -> str:
        return "The round ends."

    def gist(self, say: Wording) -> str:
        return ""


class TimerSet(Event, tag="timer.set"):
    rounds: int | None
    ends_at: int | None

    shows = resets = ("left",)
    rule = "A timer counts down from what it was last set to."
    in_story = "sentence"

    def apply(self, state: State) -> None:
        timer: Timer = state.things[self.thing]
        timer.rounds, timer.ends_at, timer.retired = self.rounds, self.ends_at, False

    def tell(self, say: Wording) -> str:
        return f"{say.name(self.thing)} is set, and {show_end(self.rounds, self.ends_at, say)}."


class TimerPlaced(Event, tag="timer.placed"):
    """Apart from the timer's other events, which players may read while `on` is hidden."""

    on: Id | None

    shows = ()
    in_story = "detail"

    def apply(self, state: State) -> None:
        state.things[self.thing].on = self.on

    def tell(self, say: Wording) -> str:
        return "" if self.on is None else f"{say.name(self.thing)} is on {say.name(self.on)}."


class TimerCounted(Event, tag="timer.counted"):
    left: int

    shows = ("left",)
    rule = "A timer counts down to 0: by 1 at the end of each round, or else with the clock."
    falls_due = True

    def apply(self, state: State) -> None:
        timer: Timer = state.things[self.thing]
        timer.rounds, timer.ends_at = None if timer.rounds is None else self.left, None

    def tell(self, say: Wording) -> str:
        return f"{say.name(self.thing)}: {count(self.left, 'round')} left." if self.left else ""


class TimerRanOut(Event, tag="timer.ran_out"):
    at: int | None  # None: it was not the clock's doing

    shows = ()
    falls_due = True

    def apply(self, state: State) -> None:
        state.things[self.thing].retired = True

    def tell(self, say: Wording) -> str:
        when = "" if self.at is None else f"{say.clock(self.at)}: "
        return f"{when}{say.name(self.thing)} runs out."

    def gist(self, say: Wording) -> str:
        return f"{say.name(self.thing)} runs out."

    def turning_point(self) -> bool:
        return True
