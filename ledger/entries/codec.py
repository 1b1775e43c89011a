"""Steps as JSON."""

from collections.abc import Callable
from functools import lru_cache, reduce
from operator import or_
from types import GenericAlias
from typing import Any

from msgspec import MsgspecError, Struct, defstruct, json

from ledger.entries.entry import FORMAT, Entry, Revision
from ledger.kit.registry import Registry

UNREADABLE = MsgspecError, UnicodeError, RecursionError
serialize = json.Encoder().encode


def reader_of(shape: type, registry: Registry) -> Callable[[Any], Any]:
    return _reader(shape, registry.base)


@lru_cache(maxsize=256)
def _reader(shape: type, registry: Registry) -> Callable[[Any], Any]:
    return json.Decoder(typed(shape, registry)).decode


@lru_cache(maxsize=256)
def typed(shape: Any, registry: Registry) -> type:
    """The struct with its events narrowed to those of the registry, which `type` tells apart."""
    if "events" not in shape.__struct_fields__:
        return shape  # type: ignore[no-any-return]
    fields: list[Any] = [("events", GenericAlias(list, reduce(or_, registry.events.values())))]
    if shape is Entry:
        fields.append(("revisions", GenericAlias(list, typed(Revision, registry)), []))
    return defstruct(shape.__name__, fields, bases=(shape,), kw_only=True)


class _Named(Struct):
    type: str
    kind: Any = None
    attributes: Any = None


class _Names(Struct):
    format: int = FORMAT
    events: list[_Named] = []
    revisions: list["_Names"] = []


def unknown_in(body: bytes, registry: Registry) -> str | None:
    """What an unreadable step holds that a newer version may have written."""
    try:
        step = json.decode(body, type=_Names)
    except UNREADABLE:
        return None
    if not 0 < step.format <= FORMAT:
        return f"has format {step.format}"
    for event in (event for each in (step, *step.revisions) for event in each.events):
        if event.type not in registry.events:
            return f"holds the event {event.type!r}"
        if event.attributes is not None and not registry.thing(str(event.kind)):
            return f"holds a thing of the kind {event.kind!r}"
    return None
