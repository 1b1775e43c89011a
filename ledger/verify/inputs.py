"""What an entry says was done, and how its results differ from those that follow."""

from collections.abc import Collection, Iterator
from itertools import zip_longest
from typing import Annotated, Any

from msgspec import Meta, json
from msgspec.structs import replace

from ledger.corrections.events import Corrected
from ledger.entries import rows
from ledger.entries.codec import serialize
from ledger.entries.entry import RULES, Entry, ReplayEntry, Step
from ledger.entries.upcasting import with_defaults
from ledger.errors import Refused
from ledger.kit.dice import Die
from ledger.kit.events import Event
from ledger.kit.registry import Registry
from ledger.writing.composing import EntryMetadata
from ledger.writing.fair_dice import LedgerDice


class EntryInput(EntryMetadata, kw_only=True):
    """An entry without its results."""

    id: Annotated[str, Meta(pattern=r"^[a-z][a-z0-9]{7}\Z")]
    seed: Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")] = ""
    number: int
    command: str
    arguments: dict[str, Any]
    dice: list[tuple[str, int, int, str, int]]
    format: int
    rules: int
    label: str | None = None
    note: str | None = None
    secret: bool = False
    inherited: bool = False


class RecordedDice(LedgerDice):
    """An entry's ledger dice: provable ones derived again, the others as recorded."""

    __slots__ = ("_recorded",)

    def __init__(self, given: EntryInput) -> None:
        self.provable, self.draws = True, 0
        self._recorded = iter(given.dice)

    def __call__(self, name: str, sides: int, without: Collection[int]) -> Die:
        for _, _, face, by, draw in self._recorded:
            if by == "ledger" and draw:
                return super().__call__(name, sides, without)
            if by == "ledger" and face not in without:
                return Die(name, sides, face, "ledger")
        raise Refused(f"It lacks the {name} die.")


def whole(row: bytes, number: int, registry: Registry) -> Entry:
    """Replay and the views each read a row in their own way, and neither may stumble."""
    next(rows.decode_as(ReplayEntry, [row], number, registry))
    return rows.decode([row], number, registry)[0]


def difference(entry: Entry, again: Entry, registry: Registry) -> str | None:
    """Other bytes may still mean the same, for instance after a library upgrade."""
    (again,) = rows.decode([rows.encode(rows.GENESIS, again)], again.number, registry)
    if entry.rules < RULES:
        again.events = list(_without_new_fields(again.events, entry.events))
    if _meaning(again, registry) == _meaning(entry, registry):
        return None
    for recorded, due in zip_longest(entry.dice, again.dice):
        if recorded and due and recorded != due:
            source = "the seed" if due.draw else "its command"
            return f"has {recorded.face} on its {due.name} die, where {source} gives {due.face}"
    for stored, decided in zip_longest(entry.events, again.events):
        if not (stored and decided) or with_defaults(stored, registry) != with_defaults(
            decided, registry
        ):
            return f"does not follow from its dice (at {(stored or decided).type})"
    return "does not follow from its dice"


def _without_new_fields(due: list[Event], stored: list[Event]) -> Iterator[Event]:
    """A correction tells of the fields that a thing had at the time, and today it may have more."""
    told = {e.thing: {shift.field for shift in e.shifts} for e in stored if type(e) is Corrected}
    for event in due:
        if isinstance(event, Corrected):
            known = told.get(event.thing, ())
            yield replace(event, shifts=tuple(s for s in event.shifts if s.field in known))
        else:
            yield event


def _meaning(entry: Entry, registry: Registry) -> bytes:
    """As JSON, because Python takes 1, 1.0 and True for equal and replay does not."""

    def completed(step: Step) -> Step:
        return replace(step, events=[with_defaults(event, registry) for event in step.events])

    later = {
        step: completed(rows.decode_revision(raw, entry.number, registry))
        for step, raw in entry.redecided.items()
    }
    alone = replace(entry, revisions=[], redecided={})
    steps = [*map(completed, [alone, *entry.revisions]), later]
    return json.encode(json.decode(serialize(steps)), order="sorted")
