"""Playing steps on a state, to see what they change for an audience."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from functools import cached_property

from ledger.core.events import EntryHidden, EntryRevealed, RuleSet
from ledger.corrections.events import Corrected
from ledger.entries.entry import ReplayEntry, Step, advance
from ledger.history.blocks import BLOCK_ENTRIES
from ledger.history.revisions import Version
from ledger.history.standing import move_on, standing_state
from ledger.history.timeline import Timeline
from ledger.kit.common_events import ClockMoved, Extended
from ledger.kit.events import Event
from ledger.kit.game import Field
from ledger.kit.readings import FieldDiff, Readings, read_all, shifts
from ledger.kit.state import LedgerPosition, State
from ledger.kit.things import CAMPAIGN, Thing
from projections.visibility.things import Visibility

Diffs = Sequence[tuple[int, FieldDiff]]
"""Each after its thing."""
REACH_ALL = RuleSet, EntryHidden, EntryRevealed, Corrected
"""On the campaign, these may change any field of any thing."""


class Cursor:
    """States along one history. They are mostly asked for in order, so one is moved along."""

    def __init__(self, timeline: Timeline, as_written: bool = False) -> None:
        self._timeline, self._as_written = timeline, as_written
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
        state = State(state.registry, (state.things | copies).values(), position)
        for event in earlier:
            event.apply(state)
        return state


class Replay:
    def __init__(self, state: State, visibility: Visibility) -> None:
        self.state, self.visibility = state, visibility.at(state)
        self._followers: defaultdict[int, set[int]] | None = None
        visibility.settle_secrets(state)

    def enter(self, step: Step) -> None:
        """Before each step is applied, so that `visibility` is that of its moment."""
        self.visibility = self.visibility.during(step.events, self.state)

    def apply(self, events: Iterable[Event]) -> None:
        state, followers = self.state, self._followers
        for event in events:
            event.apply(state)
            if event.thing == CAMPAIGN:
                if isinstance(event, REACH_ALL):
                    self.visibility.settle_secrets(state)
            elif followers is not None:
                for other in state.things[event.thing].links():
                    followers[other].add(event.thing)

    def play(self, events: Sequence[Event], fields: Set[str] | None) -> Diffs:
        """Apply them. Returns what the audience sees them change, directly or not."""
        if fields is not None and not fields:
            self.apply(events)
            return ()
        state, sees, unseen = self.state, self.visibility.sees, self.visibility.unseen_fields

        def read(thing: Thing, may_change: Sequence[Field]) -> Readings:
            """The events may give it other fields."""
            wanted = _wanted(thing, may_change or state.kind(thing).fields, fields)
            return read_all(thing, state, wanted) if wanted else {}

        before = [
            (id, may_change, old, unseen(id, state))
            for id, may_change in sorted(self._reached(events).items())
            if sees(id) and (thing := state.things.get(id)) and (old := read(thing, may_change))
        ]
        self.apply(events)
        return [
            (id, diff)
            for id, may_change, old, was_unseen in before
            if (new := read(state.things[id], may_change)) != old and new
            for diff in shifts(old, new)
            if diff.field not in was_unseen and diff.field not in unseen(id, state)
            if diff.other is None or sees(diff.other)
        ]

    def _reached(self, events: Sequence[Event]) -> dict[int, Sequence[Field]]:
        """The things that may change, each with the only fields that may, if that is known."""
        state, reached = self.state, dict[int, Sequence[Field]]()
        if self._followers is None:
            self._followers = defaultdict(set)
            for thing in state.things.values():
                for other in thing.links():
                    self._followers[other].add(thing.id)
        for event in events:
            if isinstance(event, REACH_ALL if event.thing == CAMPAIGN else Extended):
                return dict.fromkeys(state.things, ())
            if isinstance(event, ClockMoved):
                ticking = {t.id: fields for kind, fields in self._ticking for t in state.all(kind)}
                reached = ticking | reached
        moved = {event.thing for event in events}
        for thing in (waiting := list(moved)):
            reached[thing] = ()
            if followers := self._followers.get(thing):
                waiting += followers - moved
                moved |= followers
        return reached

    @cached_property
    def _ticking(self) -> list[tuple[type[Thing], Sequence[Field]]]:
        kinds = map(self.state.base.kind, self.state.base.things)
        found = ((kind.thing, [f for f in kind.fields if f.ticks]) for kind in kinds)
        return [(thing, fields) for thing, fields in found if fields]


def _wanted(thing: Thing, fields: Sequence[Field], names: Set[str] | None) -> Sequence[Field]:
    if thing.id == CAMPAIGN and names is None:
        names = {"clock", "session"}
    return fields if names is None else [field for field in fields if field.name in names]
