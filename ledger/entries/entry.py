"""What an entry holds, and how it moves a state on."""

from typing import Any, Literal

from msgspec import Raw, Struct

from ledger.kit.dice import Die
from ledger.kit.events import Event
from ledger.kit.state import State

FORMAT = 2
RULES = 2
"""The version of today's rules. A command's `version` is the one in which its own last changed."""

UNDO_AND_REDO = ("undo", "redo")

ChangeOfStep = Literal["replaced", "inserted", "dropped", "redecided", "outdone"]
"""`outdone` is a second try that is only on record, because the first was better."""


class Step(Struct, omit_defaults=True):
    """A command as it was decided."""

    number: int
    id: str
    command: str
    arguments: dict[str, Any]
    dice: list[Die]
    events: list[Event]
    about: list[int]
    session: int = 0
    label: str | None = None
    note: str | None = None
    secret: bool = False
    inherited: bool = False  # it is secret because of another entry, and not by `--secret`


class Revision(Step, kw_only=True):
    """What a retcon or reroll made of the step with this number."""

    change: ChangeOfStep
    before: int | None = None  # for an inserted step: the step that it precedes


class Entry(Step, kw_only=True):
    """One accepted command, its dice and its events."""

    elapsed: int
    format: int
    rules: int  # `RULES` when it was written, which also covers the commands in its revisions
    time: str
    nonce: str
    draws: int = 0  # how many provable draws it used up
    seed: str | None = None  # set with a commitment; no view shows it
    request: str | None = None  # "KEY CONTENT": digests of its request id and of what was sent
    seat: str | None = None  # who made it, as that seat was called then
    chosen: str | None = None  # the modifiers that a player chose, as they are typed
    call: int | None = None  # the entry of the call that it answers
    bookkeeping: bool = False
    """The ledger's own note of a refusal. It is no part of play, so corrections pass over it."""
    revisions: list[Revision] = []
    """The changes that a retcon or reroll asked for, its target's first."""
    redecided: dict[int, Raw] = {}
    """Revisions of the later steps that turn out differently. They are decoded one at a time."""
    unused: dict[int, list[Die]] = {}
    """By step: recorded dice that its revision no longer needs."""


class Relabelling(Struct):
    number: int
    change: str
    label: str | None = None


class ReplayEntry(Struct):
    """The part of an entry that replay needs, which is quicker to read than the whole."""

    number: int
    id: str
    command: str
    events: list[Event]
    about: list[int]
    format: int
    rules: int
    session: int = 0
    label: str | None = None
    draws: int = 0
    seed: str | None = None
    request: str | None = None
    call: int | None = None
    bookkeeping: bool = False
    revisions: tuple[Relabelling, ...] = ()


def advance(state: State, entry: Entry | ReplayEntry) -> None:
    """Replay one entry."""
    for event in entry.events:
        event.apply(state)
    close(state, entry)


def close(state: State, entry: Entry | ReplayEntry) -> None:
    """The bookkeeping after an entry's events are applied."""
    position = state.position
    position.entries = entry.number
    position.events += len(entry.events)
    position.draws += entry.draws
    position.format, position.rules = entry.format, entry.rules
    if entry.seed:
        position.seed = entry.seed
    if not (entry.command in UNDO_AND_REDO or entry.bookkeeping):
        position.top, position.redo = entry.number, 0
