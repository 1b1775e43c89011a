"""How a game describes itself to the ledger."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from msgspec import Struct, json

from ledger.errors import Refused
from ledger.kit.things import Thing

if TYPE_CHECKING:
    from ledger.kit.decision import Decision
    from ledger.kit.events import Event
    from ledger.kit.requests import Request
    from ledger.kit.state import State
    from ledger.kit.wording import Wording


class Link(Struct, frozen=True, array_like=True):
    """A field's value that is another thing, whose name depends on who looks. 0 is none."""

    thing: int = 0


Value = int | str
Reading = Value | Link
Read = tuple[int, str]
"""A thing and one of its fields. With no field, it is the thing's very being there."""
Tone = Literal["plain", "good", "warning", "danger"]
InStory = Literal["", "sentence", "clause", "detail", "setup"]
"""A `clause` goes on the sentence before it. A `detail` is told only if it is a turning point, or
the entry has no sentence. An entry that begins with `setup` is left out. An event that does not say
is a detail if it follows another and tells of dice or of certain fields, and else a sentence."""
EVERY_FIELD = ("*",)
YES_NO = ("yes", "no")
_BY_NAME: Any = None
ABSENT = "none"
"""The value of a field at a time when its thing lacks it."""
FIELD_NAME = r"[^\W\d_]\w*(?:-(?!d[0-9%]|df\b)[^\W\d_]\w*)*"
"""No word of it reads as a number or a die, so that `@dex-1` and `@dex-d4` subtract."""


def yes_no(fact: object) -> str:
    return "yes" if fact else "no"


@dataclass(frozen=True)
class Field:
    """A value that `get`, `expect`, `why`, `adjust` and `hide` can name."""

    name: str
    adjust: Callable[..., Iterable["Event"]] | None = None
    """(thing, value, decision), then the other thing for a relation. None: the field is derived."""
    words: Sequence[str] = ()
    """The values `adjust` accepts. Empty: whole numbers from `least` to `most`."""
    read: Callable[..., Reading] = _BY_NAME
    """(thing, state), or (thing, state, other id) for a relation. Left out, it reads the
    attribute of the field's name."""
    parse: Callable[[str, "Decision"], Reading] | None = None
    """Reads what is typed to `adjust`, where `words` and the bounds cannot say."""
    least: int = 0
    most: int | None = None
    other: type[Thing] | None = None
    others: Callable[[Any], Iterable[int]] | None = None
    """For a relation: the things with which its value may be other than 0."""
    follows: Sequence[str] = ()
    """Fields of the same thing that it is worked out from, and so gives away."""
    follows_participants: Sequence[str] = ()
    """The same, for fields of the things in `Thing.participants`."""
    reads: Callable[[Any, "State"], Iterable[Read]] | None = None
    """All that it is worked out from at this moment, where that varies."""
    ticks: bool = False
    """It changes whenever the clock moves."""
    prose: bool = False
    """Its value is someone's own words."""
    gm_only: bool = False
    charted: bool = False

    def __post_init__(self) -> None:
        if self.read is _BY_NAME:
            get = attrgetter(self.name.replace("-", "_"))
            read = (lambda t, _: yes_no(get(t))) if self.words == YES_NO else lambda t, _: get(t)
            object.__setattr__(self, "read", read)


class Row(NamedTuple):
    """One line of a thing's status."""

    label: str
    text: str
    fields: Sequence[str] = EVERY_FIELD  # those it gives away; the first is the one it shows
    about: Sequence[int] = ()  # other things it gives away
    gauge: tuple[int, int] | None = None  # value, out of
    tone: Tone = "plain"
    watch: bool = False  # also said after each action that involves the thing
    loose_end: bool = False  # unfinished business at the end of a session
    gist: str | None = None  # its words in the story, label and all. "" leaves it out
    reads: Sequence[Read] = ()  # whatever else it gives away


@dataclass(frozen=True)
class Kind:
    """How a sort of thing reads. A game defines one for each in its `fields` module."""

    thing: type[Thing]
    fields: Sequence[Field]
    describe: Callable[[Any, "Wording"], str]
    """What it was created with, in a few words."""
    rows: Callable[[Any, "State"], Iterable[Row]]
    minor: Sequence[str] = ()
    """Fields that are bookkeeping: the story leaves out their changes and their rows."""
    settings: Sequence[str] = ()
    """Options of its creating command that are no fields, and that `hide` takes all the same. A
    row or a field that gives one away names it, as it would a field."""
    rows_describe: bool = False
    """Its rows hold all that `describe` says, so a card does not repeat that."""
    of: Callable[[Any], "Kind"] | None = None
    """Where fields differ from thing to thing: the kind with the fields of one of them."""

    @cached_property
    def varying(self) -> list[Field]:
        return [field for field in self.fields if field.reads]

    def build(self, attributes: dict[str, Any]) -> Thing:
        return json.decode(json.encode(attributes), type=self.thing)

    def dump(self, thing: Thing) -> dict[str, Any]:
        attributes: dict[str, Any] = json.decode(json.encode(thing))
        return attributes

    def field(self, name: str) -> Field:
        for field in self.fields:
            if field.name == name.lower().replace("_", "-"):
                return field
        raise self._lacks(name, [field.name for field in self.fields])

    def field_or_setting(self, name: str) -> str:
        known = [*(field.name for field in self.fields), *self.settings]
        if (found := name.lower().replace("_", "-")) not in known:
            raise self._lacks(name, known)
        return found

    def _lacks(self, name: str, known: Sequence[str]) -> Refused:
        listed = ", ".join(known) or "none"
        return Refused(f"A {self.thing.noun} has no field {name!r}.\nIts fields: {listed}.")

    def sources(self, name: str) -> set[str]:
        """A field, and all that it is worked out from. The kind may have lost it since."""
        follows, found = {field.name: field.follows for field in self.fields}, [name]
        for each in found:
            found += [source for source in follows.get(each, ()) if source not in found]
        return set(found)


class HouseRule(NamedTuple):
    key: str
    values: Sequence[str]  # the first is the default
    help: str


class Parts(Protocol):
    """What a game that is made at run time has in place of modules."""

    def kind(self, name: str) -> Kind: ...

    @property
    def requests(self) -> Mapping[str, type["Request"]]: ...


class Game(NamedTuple):
    """Its `events`, `fields` and `commands` modules are imported only when they are needed."""

    title: str
    package: str
    verbs: Sequence[str]  # the first words of its commands
    things: Sequence[type[Thing]] = ()
    house_rules: Sequence[HouseRule] = ()
    parts: Parts | None = None
    credit: str = ""  # exports repeat it
    thing_of: Callable[[str], type[Thing] | None] | None = None
    """For a game that brings others: the class of any of their kinds, from its name alone."""
    optional: bool = False
    """It is one rulebook's, so `game set` may leave it out of a campaign's menus."""
