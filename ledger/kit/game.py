"""How a game describes itself to the ledger."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from pydantic import TypeAdapter

from ledger.errors import Refused
from ledger.kit.things import Thing

if TYPE_CHECKING:
    from ledger.kit.events import Event
    from ledger.kit.state import State
    from ledger.kit.wording import Wording

Value = int | str
Tone = Literal["plain", "good", "warning", "danger"]


def yes_no(fact: object) -> str:
    return "yes" if fact else "no"


@dataclass(frozen=True)
class Field:
    """A value that `get`, `expect`, `why`, `adjust` and `hide` can name."""

    name: str
    read: Callable[..., Value]
    """(thing, state), or (thing, state, other id) for a relation."""
    adjust: Callable[..., Iterable["Event"]] | None = None
    """(thing, value, turn), then the other thing for a relation. None: the field is derived."""
    words: Sequence[str] = ()
    """The values `adjust` accepts. Empty: whole numbers from `least` to `most`."""
    least: int = 0
    most: int | None = None
    other: type[Thing] | None = None
    others: Callable[[Any], Iterable[int]] | None = None
    """For a relation: the things with which its value may be other than 0."""
    follows: Sequence[str] = ()
    """Fields of the same thing that it is worked out from, and so gives away."""
    follows_company: Sequence[str] = ()
    """The same, for fields of the things in `Thing.company`."""
    house_rule: str = ""
    """A house rule whose change alters the value."""
    ticks: bool = False
    """It changes whenever the clock moves."""
    gm_only: bool = False
    charted: bool = False


class Row(NamedTuple):
    """One line of a thing's status."""

    label: str
    text: str
    fields: Sequence[str] = ()  # the fields it gives away; the first is the one it shows
    about: Sequence[int] = ()  # other things it gives away
    gauge: tuple[int, int] | None = None  # value, out of
    tone: Tone = "plain"
    watch: bool = False  # also said after each action that involves the thing
    loose_end: bool = False  # unfinished business at the end of a session


@dataclass(frozen=True)
class Kind:
    """A sort of thing."""

    thing: type[Thing]
    fields: Sequence[Field]
    describe: Callable[[Any, "Wording"], str]
    """What it was created with, in a few words."""
    rows: Callable[[Any, "State"], Iterable[Row]]

    @cached_property
    def adapter(self) -> TypeAdapter[list[Thing]]:
        return TypeAdapter(list[self.thing])  # type: ignore[name-defined]

    def build(self, attributes: dict[str, Any]) -> Thing:
        return self.adapter.validate_python([attributes])[0]

    def dump(self, thing: Thing) -> dict[str, Any]:
        attributes: dict[str, Any] = self.adapter.dump_python([thing], mode="json")[0]
        return attributes

    def field(self, name: str) -> Field:
        for field in self.fields:
            if field.name == name.lower():
                return field
        known = ", ".join(field.name for field in self.fields) or "none"
        raise Refused(f"A {self.thing.noun} has no field {name!r}.\nIts fields: {known}.")


class HouseRule(NamedTuple):
    key: str
    values: Sequence[str]  # the first is the default
    help: str


class Game(NamedTuple):
    title: str
    package: str  # its `commands` module is imported when one of its verbs is typed
    verbs: Sequence[str]  # the first words of its commands
    kinds: Sequence[Kind] = ()
    house_rules: Sequence[HouseRule] = ()


GAMES: list[Game] = []
KINDS: dict[str, Kind] = {}
HOUSE_RULES: dict[str, HouseRule] = {}


def register(game: Game) -> None:
    GAMES.append(game)
    KINDS.update((kind.thing.kind, kind) for kind in game.kinds)
    HOUSE_RULES.update((rule.key, rule) for rule in game.house_rules)
