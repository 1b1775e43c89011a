"""What can be read of a timer, and how `status` shows it."""

from collections.abc import Iterator

from ledger import limits
from ledger.games.timers.events import TimerSet, show_end
from ledger.games.timers.things import Timer
from ledger.kit.clock.gametime import show_duration
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.game import Field, Kind, Row
from ledger.kit.state import State
from ledger.kit.wording import count


def _rows(timer: Timer, state: State) -> Iterator[Row]:
    left = timer.left(state)
    if not left:
        text = "none"
    elif timer.ends_at is None:
        text = count(left, "round")
    else:
        text = f"{show_duration(left)}, until {state.clock(timer.ends_at)}"
    yield Row("Left", text, ("left",), loose_end=left > 0, gist=f"{text.partition(',')[0]} left")
    if timer.on is not None:
        yield Row("On", state.name(timer.on), (), (timer.on,))


def _adjust_left(timer: Timer, left: int, decision: Decision) -> Iterator[Event]:
    if not left:
        yield from timer.run_out()
    elif timer.rounds is None:
        yield TimerSet(thing=timer.id, rounds=None, ends_at=decision.now + left)
    else:
        yield TimerSet(thing=timer.id, rounds=left, ends_at=None)


TIMER = Kind(
    Timer,
    (Field("left", _adjust_left, read=Timer.left, most=limits.DURATION, ticks=True),),
    lambda timer, say: show_end(timer.rounds, timer.ends_at, say),
    _rows,
    minor=("left",),
)
