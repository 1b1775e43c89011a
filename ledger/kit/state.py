"""The campaign at one moment."""

from bisect import insort
from collections.abc import Container, Iterable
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
    """It holds only what some players know, and reading anything else raises."""
    unseen: Container[tuple[int, str]] = ()
    """In a partial one: the fields that they may not read, also where one can be worked out."""

    def __init__(
        self,
        registry: Registry,
        things: Iterable[Thing] = (),
        position: LedgerPosition | None = None,
    ) -> None:
        self.base = registry.base
        self.position = position or LedgerPosition()
        self.things: dict[int, Any] = {CAMPAIGN: CampaignState(id=CAMPAIGN, name="campaign")}
        self.things.update({thing.id: thing for thing in sorted(things, key=attrgetter("id"))})
        self.campaign: CampaignState = self.things[CAMPAIGN]
        self._by_class: dict[type[Thing], list[Any]] = {}
        self._referrers: dict[int, list[int]] | None = None  # worked out when it is first asked for
        # When each thing next falls due; worked out when the clock first moves.
        self.agenda: dict[int, int] | None = None
        self.unscheduled: set[int] = set()
        # The things on which a condition may have come true since the last look. None: any.
        self.unsettled: set[int] | None = None

    @cached_property
    def registry(self) -> Registry:
        """With the games that are in force at this moment."""
        return self.base.extended(*(each.game() for each in self.all(Extension)))

    @cached_property
    def _named(self) -> dict[str, Thing]:
        return {fold(thing.name): thing for thing in self.all(Thing)}

    def put(self, thing: Thing) -> None:
        """Add a thing, or replace the one with its id."""
        old = self.things.get(thing.id)
        if old is not None:
            self._unname(old)
        in_order = old is not None or thing.id > next(reversed(self.things))
        self.things[thing.id] = thing
        if not in_order:
            self.things = dict(sorted(self.things.items()))
        for kind in list(self._by_class):
            if isinstance(thing, kind) or isinstance(old, kind):
                del self._by_class[kind]
        if isinstance(thing, Extension):
            vars(self).pop("registry", None)
            self.agenda = self.unsettled = None
        elif not thing.void:
            self._named[fold(thing.name)] = thing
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
                try:
                    self.add_references(thing)
                except AttributeError:
                    if not self.is_partial:  # there, a thing's ties may be hidden
                        raise
        tied = self._referrers.get(other)
        return [self.things[each] for each in tied if not self.things[each].void] if tied else []

    def rename(self, thing: Thing, name: str) -> None:
        self._unname(thing)
        thing.name = name
        self._named[fold(name)] = thing
        self.unsettle(thing.id)

    def _unname(self, thing: Thing) -> None:
        if self._named.get(fold(thing.name)) is thing:
            del self._named[fold(thing.name)]

    def named(self, name: str) -> Thing | None:
        return self._named.get(fold(name))

    def find(self, name: str, kind: type[T] | tuple[type[T], ...]) -> T:
        thing = self._named.get(fold(name))
        if isinstance(thing, kind):
            return thing
        kinds = kind if isinstance(kind, tuple) else (kind,)
        if thing is None:
            raise unknown_name(name, (other.name for each in kinds for other in self.all(each)))
        wanted = " or a ".join(each.noun for each in kinds)
        raise Refused(f"{thing.name} is a {thing.noun}.\nName a {wanted} here.", thing)

    def all(self, kind: type[T]) -> list[T]:
        """Every such thing, retired ones too, in order of id. Extensions only if asked for."""
        if kind not in self._by_class:
            unwanted = Extension if kind is Thing else ()
            self._by_class[kind] = [
                thing
                for thing in self.things.values()
                if isinstance(thing, kind) and not thing.void and not isinstance(thing, unwanted)
            ]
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


def unknown_name(name: str, known: Iterable[str]) -> Refused:
    way_out = did_you_mean(name, known).strip() or "`status` lists what there is."
    return Refused(f"Nothing is called {name!r}.\n{way_out}", name, code="unknown-name")
