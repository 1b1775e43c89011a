from collections.abc import Iterator

from ledger.games.timers.events import TimerCounted, TimerRanOut
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.state import State
from ledger.kit.things import Attachment


class Timer(Attachment, kind="timer", noun="timer"):
    """One that runs out is retired. Its name then sets it again, so the state does not grow."""

    rounds: int | None  # how many are left. None: it counts game time
    ends_at: int | None  # None: it counts rounds, or has run out

    def left(self, state: State) -> int:
        if self.ends_at is None:
            return self.rounds or 0
        return max(self.ends_at - state.campaign.elapsed, 0)

    def due_at(self, after: int, state: State) -> int | None:
        return None if self.retired else self.ends_at

    def fall_due(self, at: int, decision: Decision) -> Iterator[Event]:
        return self.run_out(at)

    def end_round(self, state: State) -> Iterator[Event]:
        if self.rounds == 1:
            yield from self.run_out()
        elif self.rounds:
            yield TimerCounted(thing=self.id, left=self.rounds - 1)

    def run_out(self, at: int | None = None) -> Iterator[Event]:
        """Two events, so that players read the second even if `left` is hidden."""
        yield TimerCounted(thing=self.id, left=0)
        yield TimerRanOut(thing=self.id, at=at)
