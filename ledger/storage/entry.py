"""What an entry holds, and how it moves a state on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal

from pydantic import Field, GetPydanticSchema

from ledger.all_events import all_events
from ledger.kit.dice import Die
from ledger.kit.events import Event
from ledger.kit.state import State

FORMAT = 1
RULES = 1
"""Raised whenever a command would be decided differently than before."""


def _any_event(_: Any, handler: Any) -> Any:
    union = reduce(or_, all_events().values())
    return handler.generate_schema(Annotated[union, Field(discriminator="type")])


AnyEvent = Annotated[Event, GetPydanticSchema(_any_event)]


@dataclass(slots=True, kw_only=True)
class Step:
    """A command as it was decided."""

    number: int
    id: str
    command: str
    arguments: dict[str, Any]
    dice: list[Die]
    events: list[AnyEvent]
    about: list[int]
    elapsed: int
    session: int = 0
    label: str | None = None
    note: str | None = None
    secret: bool = False
    inherited: bool = False  # it is secret because of another entry, and not by `--secret`


@dataclass(slots=True, kw_only=True)
class Revision(Step):
    """What a retcon or reroll made of the step with this number."""

    change: Literal["replaced", "inserted", "dropped", "redecided", "outdone"]
    """`outdone` is a second try that is only on record, because the first was better."""
    unused: Sequence[Die] = ()
    before: int | None = None  # for an inserted step: the step that it precedes


@dataclass(slots=True, kw_only=True)
class Entry(Step):
    format: int
    rules: int
    time: str
    nonce: str
    draws: int = 0  # how many provable draws it used up
    seed: str | None = None  # set with a commitment; no view shows it
    revisions: Sequence[Revision] = ()


@dataclass(slots=True)
class Relabelling:
    number: int
    change: str
    label: str | None = None


@dataclass(slots=True)
class Facts:
    """The part of an entry that replay needs, which is quicker to read than the whole."""

    number: int
    id: str
    command: str
    events: list[AnyEvent]
    about: list[int]
    format: int
    session: int = 0
    label: str | None = None
    draws: int = 0
    seed: str | None = None
    revisions: list[Relabelling] | None = None


def advance(state: State, entry: Entry | Facts) -> None:
    """Replay one entry."""
    for event in entry.events:
        event.apply(state)
    close(state, entry)


def close(state: State, entry: Entry | Facts) -> None:
    """The bookkeeping after an entry's events are applied."""
    book = state.book
    book.entries = entry.number
    book.events += len(entry.events)
    book.draws += entry.draws
    if entry.seed:
        book.seed = entry.seed
    if entry.command not in ("undo", "redo"):
        book.top, book.redo = entry.number, 0
