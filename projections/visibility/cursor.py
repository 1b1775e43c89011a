"""States along one history. They are mostly asked for in order, so one is moved along."""

from ledger.entries.entry import ReplayEntry, advance
from ledger.history.blocks import BLOCK_ENTRIES
from ledger.history.revisions import Version
from ledger.history.standing import last_uncorrected, move_on, standing_state
from ledger.history.timeline import Timeline
from ledger.kit.events import Event
from ledger.kit.state import LedgerPosition, State
from ledger.kit.things import CAMPAIGN


class Cursor:
    def __init__(
        self, timeline: Timeline, as_written: bool = False, written: "Cursor | None" = None
    ) -> None:
        """`written` is a cursor as written, which serves where no correction reaches."""
        self._timeline, self._as_written, self._written = timeline, as_written, written
        self._state: State | None = None

    def take(self, after: int) -> State:
        """The caller's own until it is given to `keep`."""
        state, self._state, history = self._state, None, self._timeline.history
        if state is None or not 0 <= after - state.position.entries <= BLOCK_ENTRIES:
            return (
                history.state_at(after)
                if self._as_written
                else standing_state(self._timeline, after)
            )
        if not self._as_written:
            return move_on(self._timeline, state, after)
        for entry in history.read_as(ReplayEntry, state.position.entries + 1, after):
            advance(state, entry)
        return state

    def keep(self, state: State) -> State:
        self._state = state
        return state

    def look(self, after: int) -> State:
        """Only for reading, and only until the next call."""
        if self._written and last_uncorrected(self._timeline, after) == after:
            return self._written.look(after)
        return self.keep(self.take(after))

    def before(self, version: Version) -> State:
        """A state on which that version, of this history, may be played."""
        timeline, number = self._timeline, version.step.number
        place = number if self._as_written else timeline.place_of(number)
        state, earlier = self.look(place - 1), list[Event]()
        if not self._as_written and timeline.is_step(entry := timeline.entry(place)):
            for step in timeline.revised(place, place).in_place_of(entry):
                if step.number == number:
                    break
                earlier += step.events
        touched = {CAMPAIGN, *(event.thing for event in (*earlier, *version.step.events))}
        copies = {
            thing.id: state.kind(thing).build(state.kind(thing).dump(thing))
            for thing in filter(None, map(state.things.get, touched))
        }
        position = LedgerPosition(entries=state.position.entries)
        registry = state.registry
        state = State(registry, (state.things | copies).values(), position)
        state.registry = registry
        for event in earlier:
            event.apply(state)
        return state
