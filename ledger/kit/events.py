"""The base of all events."""

from collections.abc import Collection, Container, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self, dataclass_transform, get_args

from msgspec import Struct, StructMeta
from msgspec.structs import fields

from ledger.kit.game import EVERY_FIELD, InStory, Read, Value
from ledger.kit.state import State
from ledger.kit.things import CAMPAIGN, Thing
from ledger.kit.wording import Wording

_THING_ID = object()
Id = Annotated[int, _THING_ID]
"""A field that holds another thing's id. Indexes and the players' view find it by this mark."""


class _EventType(StructMeta):
    def __new__(cls, name: str, bases: Any, namespace: Any, tag: str = "", **options: Any) -> Any:
        namespace["type"] = tag
        return super().__new__(cls, name, bases, namespace, tag=tag, kw_only=True, **options)


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Event(Struct, metaclass=_EventType, frozen=True, forbid_unknown_fields=True):
    """A fact with its result. A subclass gives its stored name as `tag`."""

    thing: int = CAMPAIGN
    """The one thing that `apply` assigns to, or that the event is chiefly about."""

    type: ClassVar[str]
    shows: ClassVar[Sequence[str]] = EVERY_FIELD
    """The fields of `thing` that it may change or that its words give away. Unless it says
    which, it gives away every field of every thing in it."""
    resets: ClassVar[Sequence[str]] = ()
    """Those of them that start afresh here, so that `why` looks no further back."""
    rule: ClassVar[str] = ""
    """The rule behind it, for `why`."""
    house_rule: ClassVar[str] = ""
    joins: ClassVar[bool] = False
    """Its sentence continues the line before."""
    in_story: ClassVar[InStory] = ""
    """Its part in the story's one sentence for an action."""
    own: ClassVar[bool] = False
    """Its sentence holds only the words, dice and numbers of `thing` and of public things.
    Players may then read it when the action involves something hidden."""
    tells_settings: ClassVar[bool] = True
    """Its words may rest on what its things were created with, such as a Firewall's die."""
    opens_run: ClassVar[bool] = False
    closes_run: ClassVar[bool] = False
    outside_runs: ClassVar[bool] = False
    """It is an attempt that belongs to no run, even if its thing is on one."""
    is_proof: ClassVar[bool] = False
    """It is one of the records from which players check the ledger's dice."""
    falls_due: ClassVar[bool] = False
    """The moving clock or the end of a round brought it about, and not the action itself."""
    reads: ClassVar[tuple[Read, ...]] = ()
    """See `Traced`."""
    unlisted: ClassVar[Sequence[str]] = ("thing", "text")
    """What a log leaves out of its values: the sentence has it, or it is bookkeeping."""

    def apply(self, state: State) -> None:
        """Assign what the event says, or the game time. No arithmetic, and no failure."""

    def tell(self, say: Wording) -> str:
        """The event as a sentence, for every view."""
        raise NotImplementedError

    def gist(self, say: Wording) -> str:
        """Its words in the story: no dice or sums, and nothing that `tell` keeps back."""
        return self.tell(say)

    def explain(self) -> str:
        """How the command was read, for its receipt alone."""
        return ""

    def rules(self, state: State) -> Iterable[str]:
        """For `why`, on the state that it led to."""
        key = self.house_rule
        return self.rule, key and f"House rule {key} = {state.rule(key)}."

    def turning_point(self) -> bool:
        """Whether a session log calls it out."""
        return False

    def succeeded(self) -> bool | None:
        """For an attempt by `thing`: how it went."""
        return None

    def outcome_name(self) -> str:
        """For an action by `thing` whose results have names: this one's."""
        return ""

    def is_own(self, public: Container[int]) -> bool:
        """`own`, for an event where it depends on the values."""
        return self.own

    def dice_told(self) -> Iterable[tuple[str, int, int]]:
        """The name, sides and face of each die in its sentence, which go wherever that does."""
        return ()

    def face_word(self, name: str, sides: int, face: int) -> str:
        """What the table calls that face of one of its dice, if not its number."""
        return ""

    def tell_outcome(self) -> str:
        """What came of it without any figure, for when those rest on something hidden."""
        return ""

    def is_known(self, today: State) -> bool:
        """For one that adds or names a part of a thing: whether that part stands, and is public."""
        return True

    def readers(self) -> Collection[int]:
        """For the first event of a secret entry: the seats that read it all the same."""
        return ()

    def gives_away(self) -> Sequence[str]:
        """`shows`, for an event where it depends on the values."""
        return self.shows

    def starts_afresh(self) -> Collection[str]:
        """`resets`, for an event where it depends on the values."""
        return self.resets

    def mark(self) -> str | None:
        """A key under which the entry of a correction or dispute is found again."""
        return None


class Changed(Event):
    """Sets the first field that it `shows`. A subclass declares `was` and `to`, with their type."""

    attribute: ClassVar[str]
    if TYPE_CHECKING:
        was: Any
        to: Any

    def __init_subclass__(cls) -> None:
        cls.attribute = cls.shows[0].replace("-", "_")

    @classmethod
    def on(cls, thing: Thing, to: Value, **rest: Any) -> Self:
        return cls(thing=thing.id, was=getattr(thing, cls.attribute), to=to, **rest)

    @classmethod
    def adjust(cls, thing: Thing, to: Value, decision: object) -> list[Self]:
        """For a `Field` from whose change nothing follows."""
        return [cls.on(thing, to)]

    def apply(self, state: State) -> None:
        setattr(state.things[self.thing], self.attribute, self.to)

    def tell(self, say: Wording) -> str:
        return f"{self.shows[0].replace('-', ' ').title()} {self.was} → {self.to}."


class Timed(Event):
    """An event that fell due while the clock moved."""

    at: int

    falls_due = True


class Traced(Event, omit_defaults=True):
    """An event of a rule that notes what it reads. Once that includes something hidden, players
    get no more of the rule's events but its outcome."""

    opens: bool = False
    """It is the rule's first, so what was read before does not count."""
    reads: tuple[Read, ...] = ()  # type: ignore[misc]
    """Since the event before."""
    falls_due: bool = False  # type: ignore[misc]

    def dice_thrown(self) -> int:
        """How many of the step's placed dice it tells of. They are in the order of the events."""
        return 0


@cache
def id_fields(event: type[Event]) -> tuple[str, ...]:
    """The fields typed `Id` or `Id | None`."""
    return tuple(each.name for each in fields(event) if Id in (each.type, *get_args(each.type)))


def things_in(event: Event) -> list[int]:
    things = [event.thing]
    for name in id_fields(type(event)):
        if (thing := getattr(event, name)) is not None:
            things.append(thing)
    for thing, _ in event.reads:
        things.append(thing)
    return things
