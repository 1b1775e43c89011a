"""Entries as digest-chained rows of bytes."""

from binascii import hexlify
from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from typing import Any, TypeVar, cast

from msgspec import Raw

from ledger.entries.codec import UNREADABLE, reader_of, serialize, unknown_in
from ledger.entries.entry import FORMAT, Entry, Revision
from ledger.entries.upcasting import upcast
from ledger.errors import StorageError
from ledger.kit.registry import Registry

S = TypeVar("S")
GENESIS = b"0" * 64
AFTER_DAMAGE = "See if `recover` can mend it, or copy what is sound with `backup FILE --salvage`."

# A row is one line of JSON: {"digest":"<64 hex digits>","entry":<the bytes that were hashed>}
_OPEN, _MIDDLE = b'{"digest":"', b'","entry":'
_DIGEST = slice(len(_OPEN), len(_OPEN) + 64)
OPENING = _DIGEST.stop + len(_MIDDLE)
_BODY = slice(OPENING, -1)


def digest_of(row: bytes) -> bytes:
    return row[_DIGEST]


def chain(previous: bytes, body: bytes) -> bytes:
    return b"".join((_OPEN, hexlify(sha256(previous + body).digest()), _MIDDLE, body, b"}"))


def body_of(row: bytes) -> bytes:
    return row[_BODY]


def sound_rows(previous: bytes, rows: Sequence[bytes]) -> int:
    """How many of the rows, from the first on, continue the chain."""
    for sound, row in enumerate(rows):
        previous = hexlify(sha256(previous + row[_BODY]).digest())
        if not row.startswith(_OPEN + previous + _MIDDLE) or row[-1:] != b"}":
            return sound
    return len(rows)


def encode(previous: bytes, entry: Entry) -> bytes:
    return chain(previous, serialize(entry))


def decode(rows: Sequence[bytes], first: int, registry: Registry) -> list[Entry]:
    """Rows that are numbered from `first`."""
    return list(decode_as(Entry, rows, first, registry))


def decode_as(shape: type[S], rows: Sequence[bytes], first: int, registry: Registry) -> Iterator[S]:
    """`shape` is a struct with some of an entry's fields, `number` and `format` among them."""
    read = reader_of(cast(type, shape), registry)
    for number, row in enumerate(rows, first):
        try:
            entry = read(row[_BODY])
        except UNREADABLE:
            entry = None
        if entry is None or entry.format != FORMAT:
            entry = _of_other_format(entry, row[_BODY], number, read, registry)
        if entry.number != number:
            raise Damaged(number, "is out of place")
        yield entry


def _of_other_format(
    as_it_is: Any, body: bytes, number: int, read: Callable[[bytes], Any], registry: Registry
) -> Any:
    today = upcast(body)
    try:
        entry = as_it_is if as_it_is and today is body else read(today)
    except UNREADABLE:
        raise fault_in(number, body, registry) from None
    if not 0 < entry.format <= FORMAT:
        raise NewerFormat(f"Entry {number} has format {entry.format}")
    return entry


def decode_revision(stored: Raw, in_entry: int, registry: Registry) -> Revision:
    try:
        revision: Revision = reader_of(Revision, registry)(stored)
    except UNREADABLE:
        raise fault_in(in_entry, bytes(stored), registry) from None
    return revision


class Damaged(StorageError):
    def __init__(self, number: int, fault: str) -> None:
        super().__init__(f"Entry {number} {fault}.\n{AFTER_DAMAGE}")
        self.number = number
        self.fault = fault


class NewerFormat(StorageError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}, which this version does not know.\nUpgrade Heatledger.")


def fault_in(
    number: int, body: bytes, registry: Registry, fault: str = "cannot be read"
) -> StorageError:
    """An entry is only called damaged if it holds nothing that a newer version may know."""
    if unknown := unknown_in(upcast(body), registry):
        return NewerFormat(f"Entry {number} {unknown}")
    return Damaged(number, fault)
