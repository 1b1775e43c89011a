"""Entries, and the digest-chained rows that hold them."""

from binascii import hexlify
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, reduce
from hashlib import sha256
from operator import or_
from typing import Annotated, Any, Literal, TypeVar, cast

from pydantic import Field, GetPydanticSchema, TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from ledger.all_events import all_events
from ledger.errors import StorageError
from ledger.kit.dice import Die
from ledger.kit.events import Event
from ledger.kit.state import State

FORMAT = 1
RULES = 1
"""Raised whenever a command would be decided differently than before."""
S = TypeVar("S")
GENESIS = b"0" * 64

# A row is one line of JSON: {"digest":"<64 hex digits>","entry":<the bytes that were hashed>}
_OPEN, _MIDDLE = b'{"digest":"', b'","entry":'
_DIGEST = slice(len(_OPEN), len(_OPEN) + 64)
_BODY = slice(_DIGEST.stop + len(_MIDDLE), -1)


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


@cache
def adapter(shape: type = Entry) -> TypeAdapter[list[Any]]:
    return TypeAdapter(list[shape])  # type: ignore[valid-type]


def digest_of(row: bytes) -> bytes:
    return row[_DIGEST]


def chain(previous: bytes, body: bytes) -> bytes:
    return b"%s%s%s%s}" % (_OPEN, sha256(previous + body).hexdigest().encode(), _MIDDLE, body)


def body_of(row: bytes) -> bytes:
    return row[_BODY]


def sound_rows(previous: bytes, rows: Sequence[bytes]) -> int:
    """How many of the rows, from the first on, continue the chain."""
    for sound, row in enumerate(rows):
        previous = hexlify(sha256(previous + row[_BODY]).digest())
        if not row.startswith(_OPEN + previous + _MIDDLE) or row[-1:] != b"}":
            return sound
    return len(rows)


def serialize(entry: Entry) -> bytes:
    """From plain dicts, which takes half the time of the adapter and needs no schema built."""
    plain = _plain(entry)
    plain["format"], plain["rules"] = entry.format, entry.rules
    plain["time"], plain["nonce"] = entry.time, entry.nonce
    if entry.draws:
        plain["draws"] = entry.draws
    if entry.seed:
        plain["seed"] = entry.seed
    if entry.revisions:
        plain["revisions"] = [
            _plain(each) | {"change": each.change, "before": each.before, "unused": each.unused}
            for each in entry.revisions
        ]
    return to_json(plain)


def _plain(step: Step) -> dict[str, Any]:
    plain = {
        "number": step.number,
        "id": step.id,
        "command": step.command,
        "arguments": step.arguments,
        "dice": list(map(tuple, step.dice)),
        "events": list(map(vars, step.events)),
        "about": step.about,
        "elapsed": step.elapsed,
    }
    if step.session:
        plain["session"] = step.session
    if step.label or step.note or step.secret:
        plain |= {"label": step.label, "note": step.note, "secret": step.secret}
        plain["inherited"] = step.inherited
    return plain


def encode(previous: bytes, entry: Entry) -> bytes:
    return chain(previous, serialize(entry))


def decode(rows: Sequence[bytes], first: int) -> list[Entry]:
    """Rows that are numbered from `first`."""
    return decode_as(Entry, rows, first)


def decode_as(shape: type[S], rows: Sequence[bytes], first: int) -> list[S]:
    """`shape` is a dataclass with some of an entry's fields, `number` and `format` among them."""
    reader = adapter(cast(type, shape))
    try:
        entries = reader.validate_json(b"[%s]" % b",".join([row[_BODY] for row in rows]))
    except ValidationError as error:
        if len(rows) == 1:
            raise _unreadable(first, rows[0], error) from None
        return [decode_as(shape, [row], number)[0] for number, row in enumerate(rows, first)]
    if len(entries) != len(rows):
        raise Damaged(first, "cannot be read")
    for number, entry in enumerate(entries, first):
        if entry.format != FORMAT:
            raise NewerFormat(f"Entry {number} has format {entry.format}")
        if entry.number != number:
            raise Damaged(number, "is out of place")
    return entries


class Damaged(StorageError):
    def __init__(self, number: int, fault: str) -> None:
        super().__init__(
            f"Entry {number} {fault}.\n"
            "Use a backup, or keep what is sound with `backup FILE --salvage`."
        )
        self.number = number
        self.fault = fault


class NewerFormat(StorageError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}, which this version does not know.\nUpgrade Heatledger.")


def _unreadable(number: int, row: bytes, error: ValidationError) -> StorageError:
    problem = error.errors()[0]
    if problem["type"] == "union_tag_invalid":
        return NewerFormat(f"Entry {number} holds the event {problem['ctx']['tag']!r}")
    if problem["type"] != "json_invalid":
        body = from_json(b"[%s]" % row[_BODY])[0]
        if isinstance(body, dict) and body.get("format", FORMAT) != FORMAT:
            return NewerFormat(f"Entry {number} has format {body['format']}")
    return Damaged(number, "cannot be read")
