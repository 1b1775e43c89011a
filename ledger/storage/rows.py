"""Entries as digest-chained rows of bytes."""

from binascii import hexlify
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from ledger.errors import StorageError
from ledger.storage.entry import FORMAT, Entry, Step

S = TypeVar("S")
GENESIS = b"0" * 64

# A row is one line of JSON: {"digest":"<64 hex digits>","entry":<the bytes that were hashed>}
_OPEN, _MIDDLE = b'{"digest":"', b'","entry":'
_DIGEST = slice(len(_OPEN), len(_OPEN) + 64)
_BODY = slice(_DIGEST.stop + len(_MIDDLE), -1)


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
