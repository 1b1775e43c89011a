"""Stored shapes of older formats, turned into today's as they are read. Rows are never rewritten.

docs/format.md says when a change needs a line here.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

from msgspec import MsgspecError, json
from msgspec.structs import replace

from ledger.kit.events import Event
from ledger.kit.registry import Registry

Json = dict[str, Any]


class Upcast(NamedTuple):
    format: int
    """The last one that stored the old shape."""
    key: Literal["command", "type", "kind"]
    name: str
    """The old words of a command, type of an event, or kind of a thing. Empty: any."""
    change: Callable[[Json], object]
    """Changes in place the step with that command, or the event of that type or kind."""
    clue: bytes = b""
    """What every row that needs it holds, if that is rarer than its name."""


def _unpad_years(event: Json) -> None:
    """A correction stores how the clock read, and the year 998 once read 0998."""
    for shift in event.get("shifts", ()):
        if shift[0] == "clock":
            shift[2:] = [clock.removeprefix("0") for clock in shift[2:]]


def _sides_of_d66(roll: Json) -> None:
    """`d66` and `d666` were single dice."""
    for part in (roll["arguments"], *roll["events"][:1]):
        part["expression"] = re.sub(r"(?i)(d\s*)(666?)(?![0-9])", r"\g<1>0\2", part["expression"])


def _public_at_once(step: Json) -> None:
    """A thing that was added outside a session did not go backstage."""
    added = [e for e in step["events"][:1] if e["type"] == "thing.added" and not e.get("hidden")]
    if added and not step.get("session"):
        step["arguments"]["public"] = True


def _with_its_past(step: Json) -> None:
    """`reveal NAME` opened all that the thing ever did."""
    if step["arguments"].keys().isdisjoint({"field", "entry"}):
        step["arguments"]["past"] = True


def _flags_in_line(retcon: Json) -> None:
    """Its line is stored as it was typed, and needs the flag that its revision has been given."""
    written, arguments = retcon["revisions"][0]["arguments"], retcon["arguments"]
    for flag in written.keys() & {"public", "past"}:
        for line in arguments.keys() & {"with_", "insert_before"}:
            arguments[line] = f"{arguments[line].removesuffix(f' --{flag}')} --{flag}"


UPCASTS: list[Upcast] = [
    Upcast(1, "kind", "campaign", _unpad_years),
    Upcast(1, "command", "roll", _sides_of_d66, clue=b'faces",66'),
    Upcast(1, "command", "", _public_at_once, clue=b"thing.added"),
    Upcast(1, "command", "reveal", _with_its_past, clue=b"thing.visibility_set"),
    Upcast(1, "command", "retcon", _flags_in_line, clue=b"thing.added"),
]
"""Oldest first. Each sees what those before it have made."""

REMOVED: dict[str, int] = {}
"""Commands that have no successor, with the first rules version that lacks them."""


def upcast(body: bytes) -> bytes:
    """An entry's JSON in today's shapes. What makes no sense is left for the decoder to refuse."""
    for each in UPCASTS:
        if (each.clue or each.name.encode()) in body:
            break
    else:
        return body
    try:
        entry = json.decode(body)
        for each in UPCASTS:
            if entry["format"] <= each.format:
                for part in _parts(entry):
                    if each.key in part and each.name in ("", part[each.key]):
                        each.change(part)
    except (MsgspecError, LookupError, TypeError, ValueError, AttributeError):
        return body
    return json.encode(entry)


def _parts(entry: Json) -> Iterator[Json]:
    for step in (entry, *entry.get("revisions", ()), *entry.get("redecided", {}).values()):
        yield step
        yield from step["events"]


def with_defaults(event: Event, registry: Registry) -> Event:
    """For comparing: an event that was stored before its thing gained an attribute lacks it."""
    holder: Any = event
    if not hasattr(event, "attributes") or not registry.thing(holder.kind):
        return event
    kind = registry.kind(holder.kind)
    name, hidden = getattr(event, "name", ""), getattr(event, "hidden", False)
    try:
        thing = kind.build({"id": event.thing, "name": name, "hidden": hidden} | holder.attributes)
    except MsgspecError:
        return event
    return replace(event, attributes=holder.attributes | kind.dump(thing))
