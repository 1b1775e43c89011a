"""Playing steps on a state, to see what they change for an audience."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ledger.core.events import EntryHidden, EntryRevealed, RuleSet
from ledger.corrections.events import Corrected
from ledger.entries.entry import ReplayEntry, Step, advance
from ledger.history.blocks import BLOCK_ENTRIES
from ledger.history.revisions import Version
from ledger.history.standing import last_uncorrected, move_on, standing_state
from ledger.history.timeline import Timeline
from ledger.kit.common_events import ClockMoved, Extended
from ledger.kit.events import Event
from ledger.kit.game import Field
from ledger.kit.readings import FieldDiff, Readings, read_all, shifts
from ledger.kit.registry import Registry
from ledger.kit.state import LedgerPosition, State
from ledger.kit.things import CAMPAIGN, CampaignState, Thing
from projections.visibility.things import Visibility

Diffs = Sequence[tuple[int, FieldDiff]]
"""Each after its thing."""
REACH_ALL = RuleSet, EntryHidden, EntryRevealed, Corrected
"""On the campaign, these may change any field of any thing."""

_Moved = tuple[str, ...]
"""The fields that a step's events declare of one thing."""
_ANY, _TICK, _LINKED = ("*",), "(the clock)", "(another thing)"
_THERE: Readings = {("", None): ""}
"""No readings at all would mean that the thing is not there."""


class Cursor:
    """States along one history. They are mostly asked for in order, so one is moved along."""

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

    def play(self, events: Sequence[Event], fields: frozenset[str] | None) -> Diffs:
        """Apply them. Returns what the audience sees them change, directly or not."""
        if fields is not None and not fields:
            self.apply(events)
            return ()
        state, sees, unseen = self.state, self.visibility.sees, self.visibility.unseen_fields
        before = []
        for id, moved in sorted(self._reached(events).items()):
            if (thing := state.things.get(id)) is None or thing.void:
                continue
            wanted = _may_change(state.registry, thing.kind, moved, fields)
            if wanted != () and sees(id):
                old = self._read(thing, wanted, fields)
                before.append((id, wanted, old, unseen(id, state)))
        self.apply(events)
        diffs = []
        for id, wanted, old, was_unseen in before:
            thing = state.things[id]
            if not thing.void and (new := self._read(thing, wanted, fields)) != old:
                now_unseen = unseen(id, state)
                for diff in shifts(_THERE | old, _THERE | new):
                    is_seen = diff.field not in was_unseen and diff.field not in now_unseen
                    if is_seen and (diff.other is None or sees(diff.other)):
                        diffs.append((id, diff))
        return diffs

    def _read(
        self, thing: Thing, wanted: Sequence[Field] | None, names: frozenset[str] | None
    ) -> Readings:
        if wanted is None:
            wanted = [f for f in self.state.kind(thing).fields if names is None or f.name in names]
        return read_all(thing, self.state, wanted) if wanted else {}

    def _reached(self, events: Sequence[Event]) -> dict[int, _Moved]:
        """The things that may change."""
        state, reached, has_ticked = self.state, dict[int, _Moved](), False
        for event in events:
            if reaches_all(event):
                return dict.fromkeys(state.things, _ANY)
            reached[event.thing] = (*reached.get(event.thing, ()), *event.gives_away())
            has_ticked = has_ticked or type(event) is ClockMoved
        if self._followers is None:
            self._followers = defaultdict(set)
            for thing in state.things.values():
                for other in thing.links():
                    self._followers[other].add(thing.id)
        for id in (waiting := [*filter(self._followers.get, reached)]):
            for follower in self._followers[id]:
                if follower not in reached:
                    reached[follower] = (_LINKED,)
                    waiting.append(follower)
                if "*" in reached[id]:
                    reached[follower] = _ANY
        for kind in _ticking(state.base) if has_ticked else ():
            for thing in state.all(kind):
                reached[thing.id] = (*reached.get(thing.id, ()), _TICK)
        return reached


def reaches_all(event: Event) -> bool:
    return isinstance(event, REACH_ALL if event.thing == CAMPAIGN else Extended)


@lru_cache(maxsize=4096)
def _may_change(
    registry: Registry, kind_name: str, moved: _Moved, names: frozenset[str] | None
) -> tuple[Field, ...] | None:
    """By what events and fields declare, as for `why`. None: its very fields may change."""
    if (kind := registry.kind(kind_name)).of or ("*" in moved and kind_name != CampaignState.kind):
        return None
    if kind_name == CampaignState.kind:
        names = frozenset({"clock", "session"}) if names is None else names
    return tuple(
        field
        for field in kind.fields
        if names is None or field.name in names
        if not {"*", *kind.sources(field.name)}.isdisjoint(moved)
        or (field.ticks and _TICK in moved)
        or (moved != (_TICK,) and (field.reads or field.follows_participants))
    )


@lru_cache(maxsize=8)
def _ticking(registry: Registry) -> list[type[Thing]]:
    kinds = map(registry.kind, registry.things)
    return [kind.thing for kind in kinds if any(field.ticks for field in kind.fields)]
