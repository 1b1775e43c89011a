"""What can be read of a tracker, and how `status` shows it."""

from collections.abc import Iterator

from ledger import limits
from ledger.errors import Refused
from ledger.games.trackers.events import NO_STATE
from ledger.games.trackers.things import Tracker
from ledger.kit.clock.gametime import show_duration
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.game import Field, Kind, Row
from ledger.kit.state import State
from ledger.kit.wording import Wording, listing
from ledger.limits import within


def show_bounds(least: int, most: int | None) -> str:
    return f"from {least} " + ("upwards" if most is None else f"to {most}")


_SETTINGS = "min", "max", "decay", "rise", "every"


def _describe(tracker: Tracker, say: Wording) -> str:
    verb = "rises" if tracker.rise else "falls"
    drift = f"{verb} by {abs(tracker.drift)} every {show_duration(tracker.every)}"
    bounds = show_bounds(tracker.min, tracker.max)
    return listing(bounds, tracker.strict and "strict", tracker.drift and drift)


def _rows(tracker: Tracker, state: State) -> Iterator[Row]:
    if tracker.max is None:
        yield Row("Value", f"{tracker.value}", ("value",), gist=f"at {tracker.value}")
    else:
        text = f"{tracker.value}" if tracker.min < 0 else f"{tracker.value} of {tracker.max}"
        floor = min(tracker.min, 0)
        gauge = tracker.value - floor, tracker.max - floor
        yield Row("Value", text, ("value", "min", "max"), gauge=gauge, gist=f"at {text}")
    if tracker.states:
        scale = ", ".join(f"{word} from {start}" for start, word in tracker.states)
        gist = "" if tracker.state == NO_STATE else tracker.state
        yield Row("State", f"{tracker.state} ({scale})", ("state",), gist=gist)
    if tracker.next_fall is not None:
        to = within(tracker.value + tracker.drift, tracker.min, tracker.max)
        left = show_duration(tracker.next_fall - state.campaign.elapsed)
        label = "Next rise" if tracker.rise else "Next fall"
        text = f"to {to} in {left} ({state.clock(tracker.next_fall)})"
        yield Row(label, text, ("value", *_SETTINGS), gist="")


def _adjust_value(tracker: Tracker, to: int, decision: Decision) -> Iterator[Event]:
    if to != within(to, tracker.min, tracker.max):
        raise Refused(
            f"{tracker.name} runs {show_bounds(tracker.min, tracker.max)}.\n"
            "`edit` changes its --min and --max."
        )
    yield tracker.change(to - tracker.value, "gm", decision.now)


TRACKER = Kind(
    Tracker,
    (
        Field("value", _adjust_value, least=-limits.NUMBER, charted=True),
        Field("state", follows=("value",)),
    ),
    _describe,
    _rows,
    settings=(*_SETTINGS, "strict"),
)
