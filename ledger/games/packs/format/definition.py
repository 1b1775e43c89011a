"""What a pack declares. Pydantic validates a file into these, and msgspec reads a stored one.

The keys and their defaults are stored, and so are format.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, ConfigDict, Field

from ledger import limits as ledger_limits
from ledger.games.packs import limits
from ledger.kit.things import Occasion
from ledger.kit.values import printable


def _text(most: int, **more: Any) -> Any:
    return Field(strict=True, max_length=most, **more)


def _key(description: str, **more: Any) -> Any:
    return Field(description=description, **more)


Name = Annotated[str, _text(limits.NAME_LENGTH, pattern=r"^[a-z0-9][a-z0-9_]*$")]
Identifier = Annotated[str, _text(limits.NAME_LENGTH, pattern=r"^[a-z][a-z0-9_]*$")]
Word = Annotated[str, _text(ledger_limits.NAME_LENGTH), AfterValidator(printable)]
Prose = Annotated[str, _text(limits.TEXT_LENGTH), AfterValidator(printable)]
Source = Annotated[str, _text(limits.SOURCE_LENGTH), AfterValidator(printable)]
Number = Annotated[int, Field(strict=True, ge=-ledger_limits.NUMBER, le=ledger_limits.NUMBER)]
Flag = Annotated[bool, Field(strict=True)]
Choices = Annotated[tuple[Word, ...], Field(min_length=1, max_length=limits.ITEMS)]
_FEW = Field(max_length=limits.ITEMS)
_Help = Annotated[Prose, _key("One or two sentences, for help and forms.")]
_Steps = Annotated[Source, _key("What happens, in a small part of Python's syntax.")]


def dashed(name: str) -> str:
    """A name as the command line spells it."""
    return name.rstrip("_").replace("_", "-")


class _Table:
    __pydantic_config__ = ConfigDict(extra="forbid")


@dataclass(eq=False, repr=False)
class GameDefinition(_Table):
    name: Annotated[Name, _key("The first word of its commands.")]
    title: Word
    credit: Annotated[Prose, _key("Exports repeat it.")] = ""
    format: Literal[1] = 1


@dataclass(eq=False, repr=False)
class FieldDefinition(_Table):
    """A number, unless it has `choices`, `text`, `kind` or `is`."""

    help: _Help = ""
    hidden: Annotated[Flag, _key("Players do not see it until it is revealed.")] = False
    start: Number | None = None
    min: Number | None = None
    max: Annotated[Number | Source | None, _key("A number, or an expression about self.")] = None
    gauge: Annotated[Number | None, _key("The bar's length. 0 draws none.")] = None
    chart: Flag = False
    choices: Annotated[Choices | None, _key("A word. It starts as the first.")] = None
    text: Flag = False
    kind: Annotated[Name | None, _key("A link to a thing of this kind.")] = None
    is_: Annotated[Source | None, _key("An expression about self.", alias="is")] = None
    group: Annotated[Word, _key("Fields of one group share a line of the card.")] = ""
    show: Annotated[
        Literal["always", "changed", "card", "never"],
        _key("When the card shows it. `card` is as `changed`, and keeps it out of the log."),
    ] = "always"
    loose_end: Annotated[Flag, _key("It is unfinished business until it is full.")] = False

    @property
    def sort(self) -> Literal["number", "word", "text", "link", "worked out"]:
        if self.is_ is not None:
            return "worked out"
        return (
            "word" if self.choices else "link" if self.kind else "text" if self.text else "number"
        )


@dataclass(eq=False, repr=False)
class TriggerDefinition(_Table):
    """It has one of `while`, `when`, `every` and `on`."""

    steps: _Steps
    while_: Annotated[Source | None, _key("Fires until this is false.", alias="while")] = None
    when: Annotated[Source | None, _key("Fires once each time that this comes true.")] = None
    every: Annotated[Word | None, _key("A period of game time, such as 1w.")] = None
    on: Occasion | None = None


@dataclass(eq=False, repr=False)
class KindDefinition(_Table):
    help: _Help = ""
    fields: Annotated[dict[Identifier, FieldDefinition], _FEW] = field(default_factory=dict)
    triggers: Annotated[tuple[TriggerDefinition, ...], _FEW] = ()


@dataclass(eq=False, repr=False)
class TakeDefinition(_Table):
    """A number, unless it has `kind`, `choices` or `text`, or is a flag."""

    name: Identifier
    help: _Help = ""
    kind: Name | None = None
    choices: Choices | None = None
    text: Flag = False
    min: Number | None = None
    max: Number | None = None
    default: Annotated[
        Flag | Number | Annotated[str, _text(limits.TEXT_LENGTH)] | None,
        _key("Makes it an option. false makes it a flag."),
    ] = None
    optional: Annotated[Flag, _key("Makes a thing an option. Lets a text be left out.")] = False
    gm: Annotated[Flag, _key("No player may give this option.")] = False
    many: Annotated[Flag, _key("A list of things or words, each given once.")] = False

    @property
    def sort(self) -> Literal["number", "word", "text", "link", "flag"]:
        if self.choices or self.kind or self.text:
            return "word" if self.choices else "link" if self.kind else "text"
        return "flag" if isinstance(self.default, bool) else "number"

    @property
    def is_option(self) -> bool:
        return (self.optional and not self.text) or self.default is not None


@dataclass(eq=False, repr=False)
class ActionDefinition(_Table):
    steps: _Steps
    help: _Help = ""
    takes: Annotated[tuple[TakeDefinition, ...], Field(max_length=limits.TAKES)] = ()
    tell: Annotated[Prose, _key("Its opening sentence, with {values} in it.")] = ""
    gm: Annotated[Flag, _key("No player may do it.")] = False


@dataclass(eq=False, repr=False)
class FunctionDefinition(_Table):
    steps: _Steps
    takes: Annotated[tuple[Identifier, ...], Field(max_length=limits.TAKES)] = ()
    help: _Help = ""


@dataclass(eq=False, repr=False)
class TableDefinition(_Table):
    roll: Annotated[Word, _key("Any roll that the roll command takes.")]
    rows: Annotated[
        dict[str, Prose], _key('From a total, or a range such as "1-3", to text.', min_length=1)
    ]
    help: _Help = ""


def _one_line(name: str) -> str:
    return " ".join(printable(name).split())


_DateWord = Annotated[str, _text(limits.NAME_LENGTH), AfterValidator(_one_line)]
_Count = Annotated[int, Field(strict=True, ge=1, le=1_000)]


@dataclass(eq=False, repr=False)
class MonthDefinition(_Table):
    name: Annotated[_DateWord, _key("As dates show it. It may be typed in any letter case.")]
    days: Annotated[_Count, _key("Its length, without a leap day.")]


@dataclass(eq=False, repr=False)
class LeapDefinition(_Table):
    every: Annotated[_Count, _key("The years that this number divides have a leap day.")]
    month: Annotated[_DateWord, _key("The name of the month that gains the day.")]


@dataclass(eq=False, repr=False)
class CalendarDefinition(_Table):
    """The calendar in which dates are typed and shown, once the start is given in it."""

    months: Annotated[
        tuple[MonthDefinition, ...], _key("Those of a year, in order.", min_length=1), _FEW
    ]
    weekdays: Annotated[
        tuple[_DateWord, ...], _key("In order. The year 1 begins with the first."), _FEW
    ] = ()
    era: Annotated[_DateWord, _key("It follows the year, as in 846 AR.")] = ""
    leap: Annotated[LeapDefinition | None, _key("A day that some years gain.")] = None


@dataclass(eq=False, repr=False)
class Definition(_Table):
    """A Heatledger rules pack."""

    game: Annotated[GameDefinition, _key("A calendar alone needs none.")] = field(
        default_factory=lambda: GameDefinition("calendar", "Calendar")
    )
    kinds: Annotated[dict[Name, KindDefinition], _FEW] = field(default_factory=dict)
    actions: Annotated[dict[Name, ActionDefinition], _FEW] = field(default_factory=dict)
    functions: Annotated[dict[Identifier, FunctionDefinition], _FEW] = field(default_factory=dict)
    tables: Annotated[dict[Name, TableDefinition], _FEW] = field(default_factory=dict)
    calendar: CalendarDefinition | None = None


@dataclass(eq=False, repr=False)
class Located:
    """A definition, and where its parts stand in its file."""

    file: str
    pack: Definition
    lines: dict[str, int]
    """By dotted path, such as `actions.attempt.steps`."""

    def line(self, path: str) -> int:
        """That of the nearest part around it, if the file leaves it out."""
        while path and path not in self.lines:
            path = path.rpartition(".")[0]
        return self.lines.get(path, 1)
