"""Playing steps on a state, to see what they change for an audience."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ledger.core.events import EntryHidden, EntryRevealed, RuleSet
from ledger.corrections.events import Corrected
from ledger.entries.entry import Step
from ledger.kit.common_events import ClockMoved, Extended
from ledger.kit.events import Event
from ledger.kit.game import Field
from ledger.kit.readings import FieldDiff, Readings, read_all, shifts
from ledger.kit.registry import Registry
from ledger.kit.state import State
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
            for thing in state.all(_linking(state.registry)):
                for other in thing.links():
                    self._followers[other].add(thing.id)
        for id in (waiting := [*filter(self._followers.get, reached)]):
            for follower in self._followers[id]:
                if follower not in reached:
                    reached[follower] = (_LINKED,)
                    waiting.append(follower)
                if "*" in reached[id]:
                    reached[follower] = _ANY
        for thing in state.all(_ticking(state.base)) if has_ticked else ():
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
def _ticking(registry: Registry) -> tuple[type[Thing], ...]:
    kinds = map(registry.kind, registry.things)
    return tuple(kind.thing for kind in kinds if any(field.ticks for field in kind.fields))


@lru_cache(maxsize=8)
def _linking(registry: Registry) -> tuple[type[Thing], ...]:
    alone = Thing.links, Thing.participants
    return tuple(t for t in registry.things.values() if (t.links, t.participants) != alone)
