from collections.abc import Iterable
from typing import Any

from ledger.games.trackers.events import NO_STATE, Cause, TrackerChanged, TrackerFell, TrackerRose
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.state import State
from ledger.kit.things import Thing
from ledger.limits import within


class Tracker(Thing, kind="tracker", noun="tracker"):
    value: int
    min: int
    max: int | None
    decay: int
    every: int
    states: list[tuple[int, str]]  # the value at which each begins, lowest first
    added: int  # the game time from which its periods count
    rise: int = 0
    strict: bool = False
    next_fall: int | None = None  # or rise. None at that bound, which spares `wait` work

    @property
    def drift(self) -> int:
        """What each period adds."""
        return self.rise - self.decay

    @property
    def state(self) -> str:
        return self.state_at(self.value)

    def state_at(self, value: int) -> str:
        reached = NO_STATE
        for start, word in self.states:
            if value >= start:
                reached = word
        return reached

    def change(self, by: int, cause: Cause, now: int) -> TrackerChanged:
        return TrackerChanged(cause=cause, **self._moved(by, now))

    def due_at(self, after: int, state: State) -> int | None:
        return self.next_fall

    def fall_due(self, at: int, decision: Decision) -> Iterable[Event]:
        yield (TrackerRose if self.rise else TrackerFell)(at=at, **self._moved(self.drift, at))

    def _moved(self, by: int, now: int) -> dict[str, Any]:
        to = within(self.value + by, self.min, self.max)
        period_ends = now + self.every - (now - self.added) % self.every
        return {
            "thing": self.id,
            "by": by,
            "was": self.value,
            "to": to,
            "was_state": self.state_at(self.value),
            "state": self.state_at(to),
            "next_fall": period_ends if within(to + self.drift, self.min, self.max) != to else None,
        }
