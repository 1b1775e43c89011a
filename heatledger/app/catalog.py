"""Every request that a campaign takes: those of its games, and the application's own."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property, lru_cache
from pkgutil import iter_modules

from heatledger.app import jobs, queries
from ledger.errors import BadUsage, UnknownCommand
from ledger.kit.commands import Create
from ledger.kit.game import Game
from ledger.kit.registry import Registry, requests_in
from ledger.kit.requests import Request, summary
from ledger.syntax.parse import ParsedRequest, choose_request, option_in, parse_request
from ledger.syntax.words import split

_CLI_VERBS = ("bot", "check-dice", "completion", "demo", "import", "new", "serve", "shell")
_SUBJECTS = {
    "session": "Game nights",
    "seat": "Players' seats",
    "rule": "House rules",
    "dispute": "Challenges and rulings",
    "game": "The games in play",
}


@cache
def _own_modules() -> dict[str, str]:
    return {
        module.name: f"{package.__name__}.{module.name}"
        for package in (queries, jobs)
        for module in iter_modules(package.__path__)
    } | dict.fromkeys(_CLI_VERBS, "heatledger.app.cli_commands")


class Catalog:
    """A request's module is imported when its first word is asked for."""

    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.verbs = sorted({*registry.verbs, *_own_modules()})
        self._requests = lru_cache(maxsize=256)(self._load)
        self._checked: set[type[Request]] = set()

    def check(self, model: type[Request]) -> None:
        """Refuse a model of another campaign's games, whose entry could not be read here."""
        if model not in self._checked:
            verb = "session" if model.words == "campaign" else model.words.split()[0]
            if not issubclass(model, self._requests(verb).get(model.words, ())):
                raise UnknownCommand(f"This campaign has no command {model.words!r}.")
            self._checked.add(model)

    def _load(self, verb: str) -> Mapping[str, type[Request]]:
        games = self.registry.requests(verb)
        return {**games, **requests_in(_own_modules()[verb])} if verb in _own_modules() else games

    def models(self, verb: str | None = None) -> list[type[Request]]:
        """All requests, or those that begin with one word. Those that add a thing come first."""
        if verb is None:
            return [model for each in self.verbs for model in self.models(each)]
        found = (model for model in self._requests(verb).values() if model.words.split()[0] == verb)
        return sorted(found, key=lambda model: not issubclass(model, Create))

    def creating(self) -> list[type[Create]]:
        return [model for model in self.models() if issubclass(model, Create)]

    def family(self, verb: str) -> list[type[Request]]:
        """The requests of a verb that needs a second word."""
        return [] if verb in self._requests(verb) else self.models(verb)

    @cached_property
    def by_second_word(self) -> dict[str, list[type[Request]]]:
        found: dict[str, list[type[Request]]] = {}
        for model in self.models():
            if second := model.words.partition(" ")[2]:
                found.setdefault(second, []).append(model)
        return found

    def game_of(self, verb: str) -> Game | None:
        """The game whose commands all begin with this word."""
        game = self.registry.verbs.get(verb)
        return game if game and len(game.verbs) == 1 else None

    def summary(self, verb: str) -> str:
        if not (family := self.family(verb)):
            return summary(self.models(verb)[0])
        game = self.game_of(verb)
        second_words = ", ".join(model.words.split()[1] for model in family)
        return f"{game.title if game else _SUBJECTS.get(verb, verb.title())}: {second_words}"

    def choose(self, words: Sequence[str]) -> tuple[type[Request], Sequence[str]]:
        try:
            return choose_request(words, self._requests, self.verbs)
        except UnknownCommand:
            from ledger.games.packs import shipped

            if (verb := "".join(words[:1]).lower()) in self.verbs or verb not in shipped.names():
                raise
            message = f"This campaign does not play {verb} yet.\n`pack add {verb}` adds it."
            raise UnknownCommand(message, code="pack-not-added") from None

    def parse(self, line: str | Sequence[str]) -> ParsedRequest:
        words = split(line) if isinstance(line, str) else line
        if words and words[0] == "heatledger":
            words = words[1:]
        return parse_request(*self.choose(words))


def seat_in(words: Sequence[str]) -> tuple[str | None, Sequence[str]]:
    """The seat of a line that begins with `--as SEAT`, and its other words."""
    rest = words[1:] if words and words[0] == "heatledger" else words
    if not rest or rest[0].isalpha():
        return None, words
    key, name = option_in(rest[0]) or ("", None)
    if key != "--as":
        return None, words
    if len(rest) < (3 if name is None else 2):
        raise BadUsage("--as needs a seat and a command.", example="--as Ana roll 2d6")
    return (rest[1], rest[2:]) if name is None else (name, rest[1:])


catalog_of = lru_cache(maxsize=64)(Catalog)
