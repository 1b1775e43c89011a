"""Things: the mutable state that events assign to."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal, dataclass_transform

from msgspec import Struct, StructMeta

from ledger.errors import Refused
from ledger.kit.clock.calendars import Calendar, Start, show_clock

if TYPE_CHECKING:
    from ledger.kit.decision import Decision
    from ledger.kit.events import Event
    from ledger.kit.game import Game
    from ledger.kit.state import State

CAMPAIGN = 0
"""The id of the campaign itself. Any other thing has the number of the entry that added it."""

GM = "gm"
"""Stands for the GM where a seat is named."""
Knows = Callable[[int, str], bool]
"""Whether an audience knows a thing's field, or with "" the thing itself."""

Occasion = Literal["session start", "session end", "round"]


class _ThingType(StructMeta):
    def __new__(cls, name: str, bases: Any, namespace: Any, **naming: str) -> Any:
        return super().__new__(cls, name, bases, namespace | naming, kw_only=True)


@dataclass_transform(kw_only_default=True)
class Thing(Struct, metaclass=_ThingType):
    """A subclass gives its `kind` and `noun` as class options.

    Attributes are stored in entries, so their names are format. Use lists, never sets.
    """

    kind: ClassVar[str]  # stored, such as "grid.runner"
    noun: ClassVar[str]  # such as "Grid runner"
    is_character: ClassVar[bool] = False  # a recap says where it stands
    stays_open: ClassVar[bool] = False  # its loose ends are listed even where it took no part

    separable: ClassVar[tuple[str, ...]] = ()
    """Fields and settings that are one attribute each, of which no other attribute tells."""

    id: int
    name: str
    retired: bool = False
    void: bool = False  # its entry was undone; it is kept so that old entries can name it
    hidden: bool = False
    hidden_fields: list[str] = []
    backstage: bool = False  # prepared, and not yet in play
    unseen_past: bool = False  # players know of it, but not of the times when they did not
    shown_to: list[tuple[int, str]] = []  # a seat, and the field that it sees or "" for the thing

    @property
    def is_unknown(self) -> bool:
        """To the players."""
        return self.hidden or self.backstage

    def participants(self) -> Iterable[int]:
        """Things that take part in its actions without being named in the command."""
        return ()

    def belongings(self) -> Iterable[int]:
        """Whoever plays it plays these too."""
        return ()

    def forget_others(self, knows: Knows, state: "State") -> None:
        """On a player's copy: drop each tie to something unknown, as if it had never been. A rule
        that follows a tie that is left gives no answer. `state` is the whole one."""

    def forget_fields(self) -> None:
        """On a player's copy: delete whatever may tell of its hidden fields."""
        names = [field.replace("-", "_") for field in self.hidden_fields]
        if not {*names} <= {*self.separable}:
            names = [*{*self.__struct_fields__} - {*Thing.__struct_fields__}]
        for name in filter(partial(hasattr, self), names):
            delattr(self, name)

    def links(self) -> Iterable[int]:
        """Other things that its fields name or are worked out from."""
        return self.participants()

    def references(self) -> Iterable[int]:
        """For `State.referring_to`. An `apply` that adds one calls `State.add_references`."""
        return ()

    def is_on_a_run(self) -> bool:
        """Between an event that `opens_run` and one that `closes_run`."""
        return False

    def in_use(self, state: "State") -> str | None:
        """Why it cannot be retired now."""
        return None

    def refuse_if_in_use(self, state: "State") -> None:
        if reason := self.in_use(state):
            raise Refused(reason, self)

    def after_retiring(self, state: "State") -> Iterable["Event"]:
        """What follows for other things."""
        return ()

    def due_at(self, after: int, state: "State") -> int | None:
        """When time alone next changes it, given that the time up to `after` is dealt with.
        Read only its own attributes and the rules."""
        return None

    def fall_due(self, at: int, decision: "Decision") -> Iterable["Event"]:
        """The events of that change. `due_at` must then give a later time."""
        return ()

    def react(self, occasion: Occasion, decision: "Decision") -> Iterable["Event"]:
        return self.end_round(decision.state) if occasion == "round" else ()

    def end_round(self, state: "State") -> Iterable["Event"]:
        """What the end of a round does to it. Mark each such event with `falls_due`."""
        return ()

    def needs_reminder(self, state: "State") -> bool:
        """Whether a receipt says its `watch` rows whenever the clock has moved."""
        return False


class Attachment(Thing):
    """A thing whose values also show on another's card, under its own name."""

    on: int | None = None


class Extension(Thing):
    """It brings a game into the campaign. It is a thing so that corrections wind it back, but it
    has no card and goes by the campaign's name."""

    name: str = "campaign"

    def game(self) -> "Game":
        raise NotImplementedError


class Seat(Struct, frozen=True):
    """A place at the table. Its id is the number of the entry that added it."""

    id: int
    name: str
    gm: bool = False
    plays: tuple[int, ...] = ()


class CampaignState(Thing, kind="campaign", noun="campaign"):
    """The campaign as a thing, so that it has fields and `undo` treats it like any other."""

    title: str = ""
    start: Start | None = None
    calendar: Calendar | None = None  # a pack's, in which a new start is typed
    elapsed: int = 0
    session: int = 0
    in_session: bool = False
    rules: dict[str, str] = {}
    rules_set_at: dict[str, int] = {}  # game time
    games: list[str] | None = None  # the optional ones that it plays. None: all
    revealed_entries: list[int] = []
    hidden_entries: list[int] = []
    disputes: int = 0
    open_disputes: list[int] = []
    seats: list[Seat] = []

    @property
    def sessions_ended(self) -> int:
        return self.session - self.in_session

    def keeps_secret(self, number: int, marked: bool) -> bool:
        """Whether an entry is secret now. `marked` is how it was written."""
        return number in self.hidden_entries or (marked and number not in self.revealed_entries)

    def clock(self, elapsed: int | None = None) -> str:
        return show_clock(self.elapsed if elapsed is None else elapsed, self.start)
