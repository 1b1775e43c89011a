"""The campaign at one moment."""

from bisect import bisect_left, insort
from collections.abc import Container, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Any, TypeVar

from ledger.errors import Refused, did_you_mean
from ledger.kit.game import Kind
from ledger.kit.registry import Registry
from ledger.kit.things import CAMPAIGN, CampaignState, Extension, Seat, Thing
from ledger.kit.wording import fold

T = TypeVar("T", bound=Thing)
Kinds = type[T] | tuple[type[T], ...]
_id_of = attrgetter("id")


@dataclass(slots=True)
class LedgerPosition:
    """The ledger's own bookkeeping. Unlike things, it is never wound back."""

    entries: int = 0
    events: int = 0
    top: int = 0  # the latest entry that stands
    redo: int = 0  # the undo that `redo` would take back
    seed: str | None = None  # committed to, and not yet revealed
    salts: list[str] = field(default_factory=list)
    draws: int = 0
    format: int = 1  # of the latest entry
    rules: int = 1
    given_up: list[str] = field(default_factory=list)  # seals that a recovery went on without


class State:
    is_partial = False
    unseen: Container[tuple[int, str]] = ()
    """In a partial one: the fields that may not be read, also where one can be worked out."""

    def __init__(
        self,
        registry: Registry,
        things: Iterable[Thing] = (),
        position: LedgerPosition | None = None,
    ) -> None:
        self.base = registry.base
        self.position = position or LedgerPosition()
        self.things: dict[int, Any] = {CAMPAIGN: CampaignState(id=CAMPAIGN, name="campaign")}
        self.things.update({thing.id: thing for thing in sorted(things, key=_id_of)})
        self.campaign: CampaignState = self.things[CAMPAIGN]
        self._by_class: dict[Kinds[Any], list[Any]] = {}
        # These two are worked out when they are first asked for.
        self._names: dict[str, Thing] | None = None
        self._referrers: dict[int, list[int]] | None = None
        # When each thing next falls due; worked out when the clock first moves.
        self.agenda: dict[int, int] | None = None
        self.unscheduled: set[int] = set()
        # The things on which a condition may have come true since the last look. None: any.
        self.unsettled: set[int] | None = None

    @cached_property
    def registry(self) -> Registry:
        """With the games that are in force at this moment."""
        return self.base.extended(*(each.game() for each in self.all(Extension)))

    def put(self, thing: Thing) -> None:
        """Add a thing, or replace the one with its id."""
        old = self.things.get(thing.id)
        if old is not None:
            self._unname(old)
        in_order = old is not None or thing.id > next(reversed(self.things))
        self.things[thing.id] = thing
        if not in_order:
            self.things = dict(sorted(self.things.items()))
        for kind, listed in self._by_class.items():
            belongs = _is_among(type(thing), kind)
            if belongs or _is_among(type(old), kind):
                at = bisect_left(listed, thing.id, key=_id_of)
                self._by_class[kind] = listed = listed.copy()  # a rule may be going through it
                was_listed = at < len(listed) and listed[at] is old
                listed[at : at + was_listed] = [thing] if belongs and not thing.void else []
        if isinstance(thing, Extension):
            vars(self).pop("registry", None)
            self.agenda = self.unsettled = None
        elif self._names is not None and not thing.void:
            self._names[fold(thing.name)] = thing
        if isinstance(thing, CampaignState):
            self.campaign = thing
            self.agenda = None
        self.unsettle(thing.id)
        self.add_references(thing)

    def unsettle(self, thing: int) -> None:
        if self.unsettled is not None:
            self.unsettled.add(thing)

    def add_references(self, thing: Thing) -> None:
        if self._referrers is not None:
            for other in thing.references():
                if thing.id not in (tied := self._referrers.setdefault(other, [])):
                    insort(tied, thing.id)

    def referring_to(self, other: int) -> list[Any]:
        """The things that refer to that one, in order of id. Some may do so no longer."""
        if self._referrers is None:
            self._referrers = {}
            for thing in self.things.values():
                self.add_references(thing)
        tied = self._referrers.get(other)
        return [self.things[each] for each in tied if not self.things[each].void] if tied else []

    def rename(self, thing: Thing, name: str) -> None:
        self._unname(thing)
        thing.name = name
        if self._names is not None:
            self._names[fold(name)] = thing
        self.unsettle(thing.id)

    def _unname(self, thing: Thing) -> None:
        if self._names and self._names.get(fold(thing.name)) is thing:
            del self._names[fold(thing.name)]

    def named(self, name: str) -> Thing | None:
        if self._names is None:
            self._names = {fold(thing.name): thing for thing in self.all(Thing)}
        return self._names.get(fold(name))

    def find(self, name: str, kind: Kinds[T]) -> T:
        thing = self.named(name)
        if isinstance(thing, kind):
            return thing
        kinds = kind if isinstance(kind, tuple) else (kind,)
        if thing is None:
            raise unknown_name(name, (other.name for each in kinds for other in self.all(each)))
        wanted = " or a ".join(each.noun for each in kinds)
        raise Refused(f"{thing.name} is a {thing.noun}.\nName a {wanted} here.", thing)

    def all(self, kind: Kinds[T]) -> list[T]:
        """Every such thing, retired ones too, in order of id. Extensions only if asked for."""
        if kind not in self._by_class:
            things = self.things.values()
            wanted = {each for each in set(map(type, things)) if _is_among(each, kind)}
            self._by_class[kind] = [t for t in things if type(t) in wanted and not t.void]
        return self._by_class[kind]

    def with_participants(self, ids: Iterable[int]) -> set[int]:
        found: set[int] = set()
        waiting = list(ids)
        while waiting:
            if (thing := waiting.pop()) not in found and thing in self.things:
                found.add(thing)
                waiting.extend(self.things[thing].participants())
        return found

    def seat(self, name: str | int) -> Seat:
        """By its name or its id."""
        seats = self.campaign.seats
        for seat in seats:
            if seat.id == name if isinstance(name, int) else fold(seat.name) == fold(name):
                return seat
        if isinstance(name, int):
            raise Refused("That seat is no longer at the table.\nAsk the GM.", code="unknown-seat")
        close = did_you_mean(name, (seat.name for seat in seats)).strip()
        way_out = close or "`seat list` shows the seats, and `seat add` makes one."
        raise Refused(f"There is no seat {name[:80]!r}.\n{way_out}", code="unknown-seat")

    def kind(self, thing: Thing) -> Kind:
        kind = self.registry.kind(thing.kind)
        return kind.of(thing) if kind.of else kind

    def plays(self, verb: str) -> bool:
        """Whether to offer the commands that begin with this word."""
        chosen = self.campaign.games
        return chosen is None or verb in chosen or verb not in self.registry.optional

    def rule(self, key: str) -> str:
        return self.campaign.rules.get(key) or self.registry.house_rules[key].values[0]

    def name(self, thing: int) -> str:
        found: Thing = self.things[thing]
        return found.name

    def entry(self, number: int) -> str:
        """Bare, so that it can be pasted as a REF: `#12` would start a comment."""
        return str(number)

    def clock(self, elapsed: int) -> str:
        return self.campaign.clock(elapsed)


class PartialState(State):
    """It holds only what some players know, and reading anything else raises."""

    is_partial = True

    def __init__(self, known: State, unseen: Container[tuple[int, str]]) -> None:
        super().__init__(known.base, known.things.values(), known.position)
        self.unseen, self.unsettled = unseen, set()

    def add_references(self, thing: Thing) -> None:
        with suppress(AttributeError):  # its ties are hidden
            super().add_references(thing)


def _is_among(each: type, kind: Kinds[Thing]) -> bool:
    return issubclass(each, kind) and not (kind is Thing and issubclass(each, Extension))


def unknown_name(name: str, known: Iterable[str]) -> Refused:
    way_out = did_you_mean(name, known).strip() or "`status` lists what there is."
    return Refused(f"Nothing is called {name!r}.\n{way_out}", name, code="unknown-name")
