"""All that a view gets: plain, frozen values that hold only what their audience may know."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, starmap
from operator import attrgetter
from typing import Any, ClassVar, Literal

from msgspec import Struct
from msgspec.structs import asdict

from ledger.kit.game import InStory, Tone, Value
from ledger.kit.wording import tell_moves


@dataclass(frozen=True)
class Audience:
    """The GM, the whole table, or the player in one seat."""

    players: bool
    seat: int = 0

    GM: ClassVar["Audience"]
    TABLE: ClassVar["Audience"]


Audience.GM, Audience.TABLE = Audience(False), Audience(True)

UNSEEN_ROLL = "roll.unseen"
"""The type of what stands in for a roll of the ledger's whose roller went backstage again."""


Sessions = int | range
"""One session's number, or those of several. What lies between two sessions is in neither."""


def numbers_of(sessions: Sessions) -> range:
    return range(sessions, sessions + 1) if isinstance(sessions, int) else sessions


class Span(Struct, frozen=True, kw_only=True):
    """Which entries to read. The numbers come from the view, and are never shown to players."""

    first: int = 1
    last: int | None = None
    session: Sessions | None = None
    about: str | None = None
    value: tuple[str, str, str | None] | None = None
    """A thing, its field and the other thing of a relation: only the `Cause`s of that value."""
    backwards: bool = False
    latest: int | None = None


class Scope(Struct, frozen=True, kw_only=True):
    """What an export covers, and whether a log tells everything or only the story."""

    session: Sessions | None = None
    about: str | None = None
    full: bool = False

    @property
    def span(self) -> Span:
        return Span(session=self.session, about=self.about)


class Detail(Struct, frozen=True, kw_only=True):
    """What to fill in. A view that reads a whole campaign leaves out what it does not need."""

    words: bool = True
    typed: bool = True
    """The GM's `command` is the whole line, and not only its first words."""
    figures: bool = True
    """The actor, and the values of events."""
    fields: frozenset[str] | None = None
    """Only the changes of these."""
    throws: bool = False
    story: bool = False
    """What the story is made from: the events' gists, and only the changes that matter."""
    counts_draws: bool = False
    """Each commitment and seed says how many draws came before it."""
    face_words: bool = False


EVERYTHING = Detail()
NO_CHANGES = Detail(fields=frozenset())
WORDS = Detail(typed=False, figures=False, fields=frozenset())
STORY = Detail(typed=False, figures=False, story=True)


class _Value(Struct, frozen=True):
    def as_data(self) -> dict[str, Any]:
        """One level of it, for JSON."""
        return asdict(self)


class FieldChange(_Value, frozen=True):
    thing: str
    field: str
    other: str | None
    before: Value | None
    after: Value | None

    def __str__(self) -> str:
        return tell_changes([self])[0]


class LogDie(_Value, frozen=True):
    name: str
    sides: int
    face: int
    by: Literal["table", "ledger"]
    draw: int
    word: str = ""
    """What the table calls the face, if not its number: a card, or a Fate die's sign."""

    def as_data(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "word"}

    def __str__(self) -> str:
        proof = f"draw {self.draw}" if self.draw else "not provable"
        roller = "table" if self.by == "table" else f"ledger, {proof}"
        return f"{self.name} d{self.sides} = {self.face} ({roller})"


class LogEvent(_Value, frozen=True):
    type: str
    thing: str
    text: str
    values: dict[str, Any]
    other: str | None = None
    """The first other thing in an attempt or a run."""
    succeeded: bool | None = None
    run: Literal["opens", "closes", "outside"] | None = None
    turning_point: bool = False
    joins: bool = False
    rule: str = ""
    is_proof: bool = False
    outcome: str = ""
    """What the game calls the result of an action by `thing`."""
    gist: str = ""
    in_story: InStory = ""
    follows: bool = False
    """It only adds to another event, or fell due meanwhile."""
    fields: Sequence[str] = ()
    """Those of `thing` that it tells of."""

    @property
    def own_words(self) -> str:
        """What someone typed, in a sentence that ends with that: a title, a challenge, a ruling."""
        return self.text.partition(": ")[2]

    def as_data(self) -> dict[str, Any]:
        return {"type": self.type, "thing": self.thing, **self.values, "text": self.text}


class Telling(_Value, frozen=True, kw_only=True):
    """What one version of an entry says."""

    command: str = ""
    label: str | None = None
    note: str | None = None
    lines: list[str] = []
    events: list[LogEvent] = []
    dice: list[LogDie] = []
    bare: list[FieldChange] = []
    """The public effects of events that are withheld. They are among the `lines`."""
    complete: bool = False
    """Nothing of the action is withheld, so it is a fair sample for statistics."""

    @property
    def turning_points(self) -> list[str]:
        return [event.text for event in self.events if event.turning_point]

    @property
    def ledger_dice(self) -> list[LogDie]:
        return [die for die in self.dice if die.by == "ledger"]

    @property
    def is_narration(self) -> bool:
        return bool(self.events) and self.events[0].type == "note.written"

    @property
    def scene(self) -> str | None:
        """The title of the scene that it begins."""
        return next((e.own_words for e in self.events if e.type == "scene.started"), None)

    def as_data(self) -> dict[str, Any]:
        return asdict(self) | {"turning_points": self.turning_points}


class Throw(_Value, frozen=True):
    """Dice that were really thrown, and whose action they belong to."""

    actor: str | None
    dice: list[LogDie]


Mark = Literal[
    "", "corrected", "rerolled", "rerolled to no avail", "dropped", "no longer stands", "outdone"
]
"""`outdone` is on a reroll whose try does not stand."""


class LogEntry(Telling, frozen=True, kw_only=True):
    """An entry as it stands. What it first said, if that was corrected, is in `overruled`."""

    number: int | None = None  # never for players
    id: str
    time: str
    clock: str
    elapsed: int
    session: int
    seal: str = ""
    secret: bool = False
    seat: str | None = None
    """Who made it. None: whoever holds the campaign."""
    chosen: str | None = None
    """The modifiers that a player chose, as they are typed."""
    about: list[str] = []
    actor: str | None = None
    changes: list[FieldChange] = []
    """Its part in the history that stands. A correction has none: what it wrote anew has."""
    void: bool = False
    inserted: bool = False
    """A retcon put it here, and it goes by that retcon's number and id."""
    mark: Mark = ""
    revised_by: str | None = None
    overruled: Telling | None = None
    subject: str | None = None
    """The entry that a correction, a dispute or a ruling is about."""
    quoted: list[str] = []
    """What a correction wrote anew, or the entry that this one reveals."""
    thrown: list[Throw] = []

    @property
    def ref(self) -> str:
        """What its audience calls it."""
        return self.id if self.number is None else str(self.number)

    @property
    def byline(self) -> str:
        chose = f", who chose {self.chosen}" if self.chosen else ""
        return f"by {self.seat}{chose}" if self.seat else ""

    @property
    def first_told(self) -> Telling:
        return self.overruled or self


class Cause(LogEntry, frozen=True, kw_only=True):
    """An entry's part in one value. `before` is None if it added the thing."""

    before: Value | None
    after: Value | None
    rules: list[str]
    resets: bool


class CardLine(_Value, frozen=True):
    label: str
    text: str
    field: str | None
    gauge: tuple[int, int] | None
    tone: Tone
    loose_end: bool
    other: str | None = None
    """The other thing, if it shows a relation."""
    gist: str = ""
    """Its words in the story, if it belongs there."""

    def as_data(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "gist"}

    def filled(self, width: float, sliver: float) -> float:
        """How much of a bar to fill. Between its ends, at least a `sliver` of each part shows."""
        value, most = self.gauge or (0, 1)
        if not 0 < value < most:
            return width if value > 0 else 0
        return min(max(width * value / most, sliver), width - sliver)


class Card(_Value, frozen=True):
    name: str
    kind: str
    noun: str
    game: str
    hidden: bool
    retired: bool
    void: bool
    hidden_fields: list[str]
    lines: list[CardLine] = []
    description: str = ""
    fields: dict[str, Value | dict[str, Value]] = {}
    """A relation's values are listed by the other thing's name."""
    backstage: bool = False

    @property
    def flags(self) -> list[str]:
        return [word for word in ("hidden", "backstage", "retired") if getattr(self, word)]

    def values(self) -> str:
        return values_in(self.lines)


class Status(_Value, frozen=True):
    title: str
    clock: str
    elapsed: int
    session: int
    in_session: bool
    things: list[Card]


def in_lines(events: Iterable[LogEvent]) -> list[str]:
    """The events' sentences as a few lines. Short ones share one."""
    lines: list[str] = []
    for event in events:
        # A line that ends in someone's own words may lack a full stop.
        if event.joins and lines and event.text and lines[-1].endswith("."):
            lines[-1] += f" {event.text}"
        elif event.text:
            lines.append(event.text)
    return lines


def tell_changes(changes: Sequence[FieldChange]) -> list[str]:
    """A line for each thing."""
    return [
        tell_moves(name, [(each.field, each.other, each.before, each.after) for each in moves])
        for name, moves in groupby(changes, attrgetter("thing"))
    ]


def tell_dice(dice: Iterable[LogDie]) -> str:
    return ", ".join(map(str, dice))


def by_label(lines: Iterable[CardLine]) -> list[tuple[str, str]]:
    """Each label with the text of all its lines."""
    groups = groupby(lines, attrgetter("label"))
    return [(label, ", ".join([line.text for line in each])) for label, each in groups]


def values_in(lines: Iterable[CardLine]) -> str:
    return " · ".join(starmap(labelled, by_label(lines)))


def labelled(label: str, text: str) -> str:
    """A number reads well straight after its label, and words do not."""
    return f"{label}{':' if text[:1].isalpha() else ''} {text}"
