"""What one campaign can hold: the kinds, house rules, commands and events of its games."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from importlib import import_module
from importlib.util import find_spec
from pkgutil import iter_modules
from types import ModuleType
from typing import TYPE_CHECKING, Any, cast

from ledger.kit.game import Game, Kind
from ledger.kit.things import Thing

if TYPE_CHECKING:
    from ledger.kit.events import Event
    from ledger.kit.requests import Request


class Registry:
    """A game's modules are imported on first use, so that a command pays only for its own."""

    def __init__(self, games: Iterable[Game], base: "Registry | None" = None) -> None:
        self.games = tuple(games)
        self.base = base or self
        """The one without the games that entries bring. It is enough to read and replay them."""
        # A later game keeps its verb, so a stored pack outlives a release that takes its name.
        self.verbs = {verb: game for game in self.games for verb in game.verbs}
        self.optional = {verb: game for verb, game in self.verbs.items() if game.optional}
        self.things = {thing.kind: thing for game in self.games for thing in game.things}
        self.game_of = {thing.kind: game for game in self.games for thing in game.things}
        self.house_rules = {rule.key: rule for game in self.games for rule in game.house_rules}
        self._kinds: dict[str, Kind] = {}

    @property
    def brought(self) -> tuple[Game, ...]:
        return self.games[len(self.base.games) :]

    @cached_property
    def reacting(self) -> tuple[type[Thing], ...]:
        """The things to which an occasion may do something."""
        inert = Thing.react, Thing.end_round
        return tuple(each for each in self.things.values() if (each.react, each.end_round) != inert)

    def extended(self, *games: Game) -> "Registry":
        return _extended(self.base, cast(Any, (*self.brought, *games))) if games else self

    def thing(self, kind: str) -> type[Thing] | None:
        """Also for a kind of a game that is not in force here."""
        if kind in self.things:
            return self.things[kind]
        return next(filter(None, (g.thing_of and g.thing_of(kind) for g in self.games)), None)

    def kind(self, name: str) -> Kind:
        """One whose game is not in force has no fields."""
        if name not in self._kinds:
            self._kinds |= self._found(name)
        return self._kinds[name]

    def _found(self, name: str) -> dict[str, Kind]:
        if not (game := self.game_of.get(name)):
            thing = self.thing(name)
            return {name: Kind(thing, (), lambda *_: "", lambda *_: ())} if thing else {}
        if game.parts:
            return {name: game.parts.kind(name)}
        found = _defined_in(f"{game.package}.fields")
        return {each.thing.kind: each for each in found if isinstance(each, Kind)}

    def requests(self, verb: str) -> Mapping[str, type["Request"]]:
        """By their words: all those of the game that has this verb."""
        if not (game := self.verbs.get(verb)):
            return {}
        own = game.parts.requests if game.parts else requests_in(f"{game.package}.commands")
        is_taken = game.parts and verb in self.base.verbs
        return {**self.base.requests(verb), **own} if is_taken else own

    @cached_property
    def events(self) -> dict[str, type["Event"]]:
        if self.base is not self:
            return self.base.events
        modules = ["ledger.kit.common_events", *(f"{game.package}.events" for game in self.games)]
        found = (each for module in modules for each in _defined_in(module))
        tagged = (each for each in found if hasattr(each, "__struct_config__") and each.type)
        return dict(sorted({event.type: event for event in tagged}.items()))

    def part(self, game: Game, name: str) -> ModuleType | None:
        """A module that a game may have, such as `odds`."""
        module = f"{game.package}.{name}"
        return import_module(module) if find_spec(module) else None


@lru_cache(maxsize=64)
def _extended(base: Registry, games: tuple[Game, ...]) -> Registry:
    return Registry([*base.games, *games], base)


@cache
def requests_in(module: str) -> dict[str, type["Request"]]:
    found: list[Any] = [each for each in _defined_in(module) if isinstance(each, type)]
    return {each.words: each for each in found if isinstance(vars(each).get("words"), str)}


def _defined_in(name: str) -> Iterator[Any]:
    """The classes and kinds of a module, or of each module in a package."""
    module = import_module(name)
    for part in iter_modules(getattr(module, "__path__", [])):
        yield from _defined_in(f"{name}.{part.name}")
    for each in vars(module).values():
        if isinstance(each, Kind) or (isinstance(each, type) and each.__module__ == name):
            yield each
