"""A passage's events, flat, for spreadsheets and SQL."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic_core import to_json

from projections.story import Passage

CHANGED = "field.changed"
"""Stands in for an event of which players see only the effect."""


class EventRow(NamedTuple):
    type: str
    thing: str | None
    text: str
    values: dict[str, Any]

    @property
    def details(self) -> str:
        return to_json(self.values).decode()


def events_of(passage: Passage) -> Iterator[EventRow]:
    for event in passage.events:
        values = {name: value for name, value in event.items() if value is not None}
        yield EventRow(values.pop("type"), values.pop("thing", None), values.pop("text"), values)
    if passage.number is not None:
        return  # The GM reads every event.
    bare = set(passage.lines).difference(event["text"] for event in passage.events)
    for change in passage.changes:
        of_the_thing = (line for line in bare if line.startswith(f"{change.thing}: "))
        if str(change) in bare or any(change.movement in line for line in of_the_thing):
            other = {} if change.other is None else {"other": change.other}
            values = {"field": change.field, **other, "was": change.before, "to": change.after}
            yield EventRow(CHANGED, change.thing, str(change), values)
