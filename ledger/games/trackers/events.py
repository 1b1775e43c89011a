from collections.abc import Collection
from typing import TYPE_CHECKING, Literal

from ledger.kit.events import Event
from ledger.kit.state import State
from ledger.kit.wording import Wording

if TYPE_CHECKING:
    from ledger.games.trackers.things import Tracker

NO_STATE = "none"
Cause = Literal["start", "up", "down", "gm", "edit"]


class TrackerEvent(Event):
    by: int  # what was asked for; a bound may cut it short
    was: int
    to: int
    was_state: str = NO_STATE
    state: str = NO_STATE
    next_fall: int | None = None

    shows = ("value", "state")
    own = True

    def apply(self, state: State) -> None:
        tracker: Tracker = state.things[self.thing]
        tracker.value, tracker.next_fall = self.to, self.next_fall

    def _outcome(self) -> str:
        change = f"stays at {self.to}" if self.to == self.was else f"{self.was} → {self.to}"
        if self.to != self.was + self.by:
            change += f", its {'maximum' if self.by > 0 else 'minimum'}"
        is_still = self.state == self.was_state != NO_STATE
        return change + (f", still {self.state}" if is_still else self._new_state())

    def _new_state(self) -> str:
        if self.state == self.was_state:
            return ""
        return f", no longer {self.was_state}" if self.state == NO_STATE else f", now {self.state}"

    def gist(self, say: Wording) -> str:
        verb = "stays at" if self.to == self.was else "rises to" if self.by > 0 else "falls to"
        return f"{say.name(self.thing)} {verb} {self.to}{self._new_state()}."


class TrackerChanged(TrackerEvent, tag="tracker.changed"):
    cause: Cause

    rule = "A tracker stops at its bounds. Its state is the highest one that its value reaches."

    def tell(self, say: Wording) -> str:
        name = say.name(self.thing)
        if self.cause == "start":
            state = "" if self.state == NO_STATE else f", {self.state}"
            return f"{name} starts at {self.to}{state}."
        step = f" goes {self.cause} by {abs(self.by)}" if self.cause in ("up", "down") else ""
        return f"{name}{step}: {self._outcome()}."

    def turning_point(self) -> bool:
        return self.cause in ("up", "down") and self.state != self.was_state

    def starts_afresh(self) -> Collection[str]:
        return self.shows if self.cause in ("start", "gm") else ()


class TrackerDrifted(TrackerEvent):
    at: int

    falls_due = True

    def tell(self, say: Wording) -> str:
        verb = "rises" if self.by > 0 else "decays"
        return f"{say.clock(self.at)}: {say.name(self.thing)} {verb}: {self._outcome()}."

    def turning_point(self) -> bool:
        return self.state != self.was_state


class TrackerFell(TrackerDrifted, tag="tracker.fell"):
    rule = "A tracker falls at each full period since it was added, and not below its minimum."


class TrackerRose(TrackerDrifted, tag="tracker.rose"):
    rule = "A tracker rises at each full period since it was added, and not above its maximum."
