"""Which things and fields an audience sees, and what it calls them."""

from collections.abc import Callable, Iterable, Set
from copy import copy
from functools import cache, cached_property, lru_cache
from typing import Self

from msgspec.structs import replace

from ledger.core.events import ShownTo, VisibilitySet
from ledger.corrections.events import Corrected
from ledger.history.timeline import Timeline
from ledger.kit.common_events import Added, CameOn
from ledger.kit.events import Event
from ledger.kit.state import State, T, unknown_name
from ledger.kit.things import CAMPAIGN, Thing
from projections.names import placeholder
from projections.values import Audience

WITHHELD = "something hidden"
_NONE: Set[str] = frozenset()


class Visibility:
    """The campaign up to some entry, as the GM sees it: everything."""

    players = False
    is_nameless = False
    seat = 0
    """The id of the one seat that is looking, if it is a player's."""
    guarded: Set[int] = frozenset()
    """The things of which anything is hidden."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self.registry = timeline, timeline.registry

    @cached_property
    def state(self) -> State:
        return self._censored(self.timeline.state())

    def as_shown(self, state: State) -> State:
        """An earlier state, as far as the audience may know it, and with this moment's names."""
        state = self._censored(state)
        return _with(state, _renamed(state, self.state))

    def _censored(self, state: State) -> State:
        return state

    def at(self, state: State) -> Self:
        """For an earlier moment: without the things that the audience did not know of then."""
        return self

    def during(self, events: Iterable[Event], state: State) -> Self:
        """For the step that follows this moment, whose state that is."""
        return self

    def past_shown(self, thing: int) -> int | None:
        """The entry up to which its whole past is shown. None: it has no unseen past."""
        return None

    def sees(self, thing: int, field: str | None = None) -> bool:
        return True

    def hidden_fields(self, thing: int) -> list[str]:
        """What `hide` has named. The thing may have lost such a field since."""
        return []

    def hides_setting(self, thing: int) -> bool:
        """Whether `hide` covers something that it was created with, and that is no field."""
        return False

    def unseen_fields(self, thing: int, state: State) -> Set[str]:
        """Of a thing that the audience sees, at the moment of `state`."""
        return _NONE

    def hides(self, thing: int, field: str = "*") -> bool:
        """Whether `hide` covers that field, or one that it follows from. `*` is any field."""
        return False

    def knows(self, thing: int, field: str) -> bool:
        """Whether a rule may read this and still be told. No field stands for the thing itself."""
        return self.sees(thing) and not (field and self.hides(thing, field))

    def keeps_secret(self, number: int, marked: bool) -> bool:
        """Whether an entry is secret. `marked` is how it was written."""
        return self.state.campaign.keeps_secret(number, marked)

    def settle_secrets(self, state: State) -> None:
        """Give an earlier state of the caller's own this audience's word on secret entries."""

    def find(self, name: str, kind: type[T] | tuple[type[T], ...]) -> T:
        return self.state.find(name, kind)

    def name(self, thing: int) -> str:
        return self._names[thing]

    @cached_property
    def _names(self) -> dict[int, str]:
        return {id: thing.name for id, thing in self.state.things.items()}

    def use_placeholders(self) -> None:
        self.is_nameless = True
        known = (id for id in self._names if id != CAMPAIGN and self.sees(id))
        self._names = self._names | {id: placeholder(id) for id in known}

    def entry(self, number: int) -> str:
        return self.state.entry(number)

    def clock(self, elapsed: int) -> str:
        return self._clock(elapsed)

    @cached_property
    def _clock(self) -> Callable[[int], str]:
        """Many entries in a row have one time."""
        return lru_cache(4)(self.state.campaign.clock)


class PlayersVisibility(Visibility):
    """What is unknown now is unknown in the past too. Of any other thing, players get the
    stretches of history in which they knew of it, and those that `reveal --past` has opened.

    A thing whose adding no longer stands is hidden: that is how a forgotten `--secret` is repaired.
    """

    players = True

    def __init__(self, timeline: Timeline, seat: int = 0) -> None:
        super().__init__(timeline)
        self.seat, live = seat, timeline.history.state
        shown = (t for t in live.things.values() if t.shown_to) if seat else ()
        self.now: State = _with(live, {t.id: _for_seat(t, seat) for t in shown})
        things = self.now.things.values()
        self._unknown_now = {t.id for t in things if t.is_unknown or t.void}
        self._guarded_now = self._unknown_now | {t.id for t in things if t.hidden_fields}
        self._with_unseen_past = {t.id for t in things if t.unseen_past} - self._unknown_now
        self._past_shown: dict[int, int] = {}
        self._unknown_then: Set[int] = frozenset()
        if self._with_unseen_past and timeline.last < self.now.position.entries:
            self._unknown_then = self._unknown_in(timeline.state())
        self._unknown_at_end = self._unknown_then
        self.guarded = self._guarded_now | self._unknown_then
        self._never_shown: dict[tuple[object, ...], Set[str]] = {}

    @property
    def is_timeless(self) -> bool:
        """It is the same at every moment."""
        return not self._with_unseen_past

    def at(self, state: State) -> Self:
        return self._without(self._unknown_in(state))

    def during(self, events: Iterable[Event], state: State) -> Self:
        unknown = self._unknown_then
        for event in events if self._with_unseen_past else ():
            if _may_stage(type(event)) and event.thing in self._with_unseen_past:
                is_unknown = _leaves_unknown(event, self.seat)
                if is_unknown and self._is_unseen(event.thing, state):
                    unknown = unknown | {event.thing}
                elif is_unknown is False:
                    unknown = unknown - {event.thing}
        return self if unknown is self._unknown_then else self._without(unknown)

    def _unknown_in(self, state: State) -> Set[int]:
        things = filter(None, map(state.things.get, self._with_unseen_past))
        unknown = (t for t in things if t.is_unknown and (self.seat, "") not in t.shown_to)
        return {t.id for t in unknown if self._is_unseen(t.id, state)}

    def _without(self, unknown: Set[int]) -> Self:
        if (unknown := unknown | self._unknown_at_end) == self._unknown_then:
            return self
        self.state, self.today, self._names, self._clock  # noqa: B018 (worked out once, for all moments)
        then = copy(self)
        then._unknown_then, then.guarded = unknown, self._guarded_now | unknown
        return then

    def _is_unseen(self, thing: int, state: State) -> bool:
        """Given that it is unknown at that moment."""
        return state.position.entries >= (self.past_shown(thing) or 0)

    def past_shown(self, thing: int) -> int | None:
        if thing in self._with_unseen_past and thing not in self._past_shown:
            today = Timeline(self.timeline.history)
            standing = (
                number
                for key in (f"past {thing}", f"past {thing} {self.seat}")
                for number in today.marked(key, thing)
                if not today.voided_by(number)
                if any(event.mark() == key for event in today.step(number).events)
            )
            self._past_shown[thing] = max(standing, default=0)
        return self._past_shown.get(thing)

    def name(self, thing: int) -> str:
        return WITHHELD if thing in self._unknown_then else self._names[thing]

    @cached_property
    def _names(self) -> dict[int, str]:
        things = self.state.things.items()
        return {id: WITHHELD if id in self._unknown_now else thing.name for id, thing in things}

    def _censored(self, state: State) -> State:
        """A thing goes by today's name if it was hidden then, or its adding was retconned since:
        the old name may be a secret."""
        if state is self.now and not any(self._secret_entries):
            return state
        revised = Timeline(self.timeline.history).revised
        renamed = _renamed(state, self.now).items()
        shown = {id: new for id, new in renamed if new.is_unknown or id in revised(id, id).by}
        state = _with(state, shown | {CAMPAIGN: replace(state.campaign)})
        self.settle_secrets(state)
        return state

    def settle_secrets(self, state: State) -> None:
        state.campaign.hidden_entries, state.campaign.revealed_entries = map(
            list, self._secret_entries
        )

    @cached_property
    def _secret_entries(self) -> tuple[list[int], list[int]]:
        """The hidden ones and the revealed ones. A retcon takes along the steps that it wrote."""
        today = Timeline(self.timeline.history)
        hidden, revealed = (
            [*self.now.campaign.hidden_entries],
            [*self.now.campaign.revealed_entries],
        )
        for number, start in today.rewrites(min(hidden + revealed)) if hidden or revealed else ():
            if number in hidden or number in revealed:
                step, _, author = today.versions(start)[-1]
                if author == number and (number in hidden or step.inherited):
                    (hidden if number in hidden else revealed).append(start)
        return hidden, revealed

    @cached_property
    def today(self) -> State:
        return self._censored(self.now)

    def sees(self, thing: int, field: str | None = None) -> bool:
        if (
            thing in self._unknown_now
            or thing in self._unknown_then
            or thing not in self.now.things
        ):
            return False
        return field is None or field not in self.unseen_fields(thing, self.state)

    def unseen_fields(self, thing: int, state: State) -> Set[str]:
        now: Thing = self.now.things[thing]
        if (key := (state.registry, now.kind, *now.hidden_fields)) not in self._never_shown:
            fields = state.kind(now).fields
            unseen = (field for field in fields if field.gm_only or self.hides(thing, field.name))
            # Also by name: fields differ from thing to thing, and from time to time.
            self._never_shown[key] = {*now.hidden_fields, *(field.name for field in unseen)}
        telltale = self.guarded and self._telltale(state.things.get(thing, now), state)
        return self._never_shown[key] | telltale if telltale else self._never_shown[key]

    def telltales(self, things: Iterable[int], state: State) -> set[tuple[int, str]]:
        """Fields that would give away a hidden participant of that moment, as RAM does a Script."""
        found = set[tuple[int, str]]()
        for id in things if self.guarded else ():
            if self.sees(id) and (thing := state.things.get(id)):
                for name in self._telltale(thing, state):
                    found.add((id, name))
        return found

    def _telltale(self, thing: Thing, state: State) -> Set[str]:
        if not self._reaches_a_secret(thing, state):
            return _NONE
        kind = state.kind(thing)
        found = {
            field.name
            for field in (kind.varying if thing.id in state.things else ())
            if field.reads and not all(self.knows(*read) for read in field.reads(thing, state))
        }
        if self.guarded.isdisjoint(thing.participants()):
            return found
        return found | {
            field.name
            for field in kind.fields
            for source in field.follows_participants
            for other in thing.participants()
            if not self.sees(other) or source in self.now.things[other].hidden_fields
        }

    def _reaches_a_secret(self, thing: Thing, state: State) -> bool:
        """By its links. Finding that out is far quicker than working out its fields."""
        reached = [*thing.links()]
        for each in reached:
            for other in state.things[each].links() if each in state.things else ():
                if other not in reached:
                    reached.append(other)
        return thing.id in self.guarded or not self.guarded.isdisjoint(reached)

    def hidden_fields(self, thing: int) -> list[str]:
        return sorted(self.now.things[thing].hidden_fields)

    def hides_setting(self, thing: int) -> bool:
        now: Thing = self.now.things[thing]
        return any(name in self.now.kind(now).settings for name in now.hidden_fields)

    def keeps_secret(self, number: int, marked: bool) -> bool:
        return self.today.campaign.keeps_secret(number, marked)

    def hides(self, thing: int, field: str = "*") -> bool:
        now: Thing = self.now.things[thing]
        if not now.hidden_fields or field == "*":
            return bool(now.hidden_fields)
        return not self.now.kind(now).sources(field).isdisjoint(now.hidden_fields)

    def find(self, name: str, kind: type[T] | tuple[type[T], ...]) -> T:
        thing = self.state.named(name)
        if thing is None or not self.sees(thing.id):
            known = (other.name for other in self.state.all(Thing) if self.sees(other.id))
            raise unknown_name(name, known)
        return super().find(name, kind)

    def entry(self, number: int) -> str:
        return self.timeline.entry(number).id


def visibility_for(audience: Audience, timeline: Timeline) -> Visibility:
    return PlayersVisibility(timeline, audience.seat) if audience.players else Visibility(timeline)


def _for_seat(thing: Thing, seat: int) -> Thing:
    """As if what was revealed to that seat had been revealed to all."""
    shown = {field for to, field in thing.shown_to if to == seat}
    thing = replace(thing, hidden_fields=[f for f in thing.hidden_fields if f not in shown])
    return replace(thing, hidden=False, backstage=False, unseen_past=True) if "" in shown else thing


@cache
def _may_stage(event: type) -> bool:
    """Far quicker than `isinstance` of a struct."""
    return issubclass(event, (Added, CameOn, VisibilitySet, ShownTo, Corrected))


def _leaves_unknown(event: Event, seat: int) -> bool | None:
    """None: as it was. A correction tells of values before and after, so it makes nothing known."""
    match event:
        case Added():
            return event.hidden or event.backstage
        case VisibilitySet():
            return None if event.field else event.hidden
        case ShownTo():
            return False if (event.seat, event.field) == (seat, "") else None
        case Corrected(attributes=then):
            is_shown = [seat, ""] in map(list, then.get("shown_to", ()))
            return (not is_shown and (then.get("hidden") or then.get("backstage"))) or None
    return False


def _renamed(then: State, now: State) -> dict[int, Thing]:
    things, later = then.things.items(), now.things
    return {id: replace(t, name=later[id].name) for id, t in things if t.name != later[id].name}


def _with(state: State, things: dict[int, Thing]) -> State:
    if not things:
        return state
    return State(state.registry, (state.things | things).values(), state.position)
