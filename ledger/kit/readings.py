"""Reading fields, and comparing two readings."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ledger.errors import BadUsage
from ledger.kit.game import ABSENT, Field, Kind, Reading
from ledger.kit.state import State
from ledger.kit.things import Thing

Readings = dict[tuple[str, int | None], Reading]
"""A thing's values, by field and the other thing of a relation."""


class FieldDiff(NamedTuple):
    """A field's value before and after. None: the thing did not exist."""

    field: str
    other: int | None
    before: Reading | None
    after: Reading | None


def field_of(kind: Kind, name: str, other: str | None) -> Field:
    field = kind.field(name)
    if field.other and other is None:
        raise BadUsage(f"{field.name} is a relation.\nAdd the name of a {field.other.noun}.")
    if other is not None and not field.other:
        raise BadUsage(f"{field.name} takes no second name.\nLeave out {other!r}.")
    return field


def read(field: Field, thing: Thing, state: State, other: int | None) -> Reading:
    return field.read(thing, state) if other is None else field.read(thing, state, other)


def read_all(thing: Thing | None, state: State, fields: Sequence[Field] = ()) -> Readings:
    """Without `fields`, all that it has."""
    if thing is None or thing.void:
        return {}
    readings: Readings = {}
    for field in fields or state.kind(thing).fields:
        if field.others:
            for other in sorted(field.others(thing)):
                readings[field.name, other] = field.read(thing, state, other)
        else:
            readings[field.name, None] = field.read(thing, state)
    return readings


def shifts(before: Readings, after: Readings) -> Iterator[FieldDiff]:
    if before == after:
        return
    for field, other in before | after:
        # A relation that is not listed has the value 0.
        unlisted = ABSENT if other is None else 0
        old = before.get((field, other), unlisted if before else None)
        new = after.get((field, other), unlisted if after else None)
        if old != new:
            yield FieldDiff(field, other, old, new)
