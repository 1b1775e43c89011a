"""The caches. History is cut into blocks, and each leaves a checkpoint and small indexes.

A cached value names the digest it was built at and carries a checksum, so one that is damaged,
missing or from another history is noticed and never believed.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Literal, NamedTuple

from msgspec import json

from ledger.entries.entry import RULES, Entry, ReplayEntry
from ledger.errors import StorageError
from ledger.history.snapshot import freeze, thaw
from ledger.kit.registry import Registry
from ledger.kit.state import State
from ledger.kit.wording import fold
from ledger.storage.store import Store

CacheKind = Literal["state", "marks", "mentions", "requests", "head", "standing"]
CACHE_KINDS: tuple[CacheKind, ...] = ("state", "marks", "mentions", "requests")

LAYOUT = 2
"""Raised whenever the same entries would give other cached values, unless `RULES` is."""
BLOCK_ENTRIES = 512
BLOCK_BYTES = 512 * 1024

_MARKED = {
    "undo",
    "redo",
    "reveal",
    "retcon",
    "reroll",
    "dispute open",
    "dispute settle",
    "call",
    "decline",
}


class StaleCache(Exception):
    """The caches do not match the entries."""


@contextmanager
def decoding() -> Iterator[None]:
    """A value may pass its checksum and still make no sense."""
    try:
        yield
    except (ValueError, LookupError, TypeError, zlib.error):
        raise StaleCache from None


class Cached(NamedTuple):
    first: int
    last: int
    digest: bytes
    payload: bytes


class OpenBlock:
    """The entries since the last checkpoint, indexed as they come."""

    def __init__(self, first: int) -> None:
        self.first = first
        self.marks: defaultdict[str, list[int]] = defaultdict(list)
        self.rewrites: list[tuple[int, int]] = []
        self.requests: dict[str, int] = {}
        self._ids: list[str] = []
        self._things: set[int] = set()
        self._events: dict[tuple[int, str], None] = {}  # a set that keeps its order
        self._bytes = 0
        self._session = 0

    def add(self, entry: Entry | ReplayEntry, size: int) -> bool:
        """Whether the block is now full."""
        self._ids.append(entry.id)
        self._things.update(entry.about)
        for event in entry.events:
            self._events[event.thing, event.type] = None
        if entry.label:
            self.marks[f"label {fold(entry.label)}"].append(entry.number)
        if entry.request:
            self.requests[entry.request.partition(" ")[0]] = entry.number
        if entry.call:
            self.marks[f"closed {entry.call}"].append(entry.number)
        if entry.session:
            self._extend_session(entry)
        if entry.command in _MARKED:
            self._mark_correction(entry)
        self._bytes += size
        return len(self._ids) >= BLOCK_ENTRIES or self._bytes >= BLOCK_BYTES

    def _extend_session(self, entry: Entry | ReplayEntry) -> None:
        """A session's mark holds its first and last entry in the block."""
        if entry.session != self._session:
            self._session = entry.session
            self._span = self.marks.setdefault(f"session {entry.session}", [entry.number, 0])
        self._span[1] = entry.number

    def _mark_correction(self, entry: Entry | ReplayEntry) -> None:
        for event in entry.events:
            if key := event.mark():
                self.marks[key].append(entry.number)
                self.rewrites += rewrites_in({key: [entry.number]})
        for revision in entry.revisions:
            if revision.label and revision.change in ("replaced", "inserted"):
                self.marks[f"label {fold(revision.label)}"].append(revision.number)

    def mentions(self) -> bytes:
        """Words to search for: short ids, thing ids, and `thing/event.type`."""
        events = [f"{thing}/{kind}" for thing, kind in self._events]
        return " ".join(["", *self._ids, *map(str, sorted(self._things)), *events, ""]).encode()

    def close(self, state: State, digest: bytes) -> dict[CacheKind, Cached]:
        indexes = json.encode(self.marks), self.mentions(), json.encode(self.requests)
        payloads = zlib.compress(freeze(state), 1), *indexes
        return {
            kind: Cached(self.first, state.position.entries, digest, payload)
            for kind, payload in zip(CACHE_KINDS, payloads, strict=True)
        }

    def as_head(self, state: State, digest: bytes) -> Cached:
        """The present state and this block, so that the next process need replay nothing."""
        mentioned = self._ids, sorted(self._things), list(self._events)
        index = self.marks, self.requests, *mentioned, self._bytes
        payload = zlib.compress(b"%s\n%s" % (json.encode(index), freeze(state)), 1)
        return Cached(self.first, state.position.entries, digest, payload)

    @classmethod
    def from_head(cls, head: Cached, registry: Registry) -> tuple["OpenBlock", State]:
        index, _, frozen = zlib.decompress(head.payload).partition(b"\n")
        block = cls(head.first)
        marks, block.requests, block._ids, things, events, block._bytes = json.decode(index)
        block.marks.update(marks)
        block.rewrites = rewrites_in(marks)
        block._things, block._events = set(things), dict.fromkeys(map(tuple, events))
        return block, thaw(frozen, registry)


def rewrites_in(marks: Mapping[str, list[int]]) -> list[tuple[int, int]]:
    """The entry of each retcon and reroll, and where it cut in."""
    return sorted(
        (number, int(key.removeprefix("rewrite ")))
        for key, numbers in marks.items()
        if key.startswith("rewrite ")
        for number in numbers
    )


class BlockCache:
    """Closed blocks: those in the store, and those not saved yet."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.unsaved: list[dict[CacheKind, Cached]] = []

    def backwards(self, kind: CacheKind, upto: int | None = None) -> Iterator[Cached]:
        """The blocks that end at or before an entry, latest first and without a gap."""
        expected = None
        for block in self._backwards(kind, upto):
            if expected not in (None, block.last):
                raise StaleCache
            yield block
            expected = block.first - 1
            if not expected:
                return
        if expected:
            raise StaleCache

    def _backwards(self, kind: CacheKind, upto: int | None) -> Iterator[Cached]:
        for block in reversed(self.unsaved):
            if upto is None or block[kind].last <= upto:
                yield block[kind]
        if self.unsaved:
            saved = self.unsaved[0][kind].first - 1
            upto = saved if upto is None else min(upto, saved)
        page = 1
        while found := self._store.cached(kind, upto, page):
            for last, value in found:
                yield unpack(kind, last, value)
            upto, page = found[-1][0] - 1, min(page * 8, 512)

    def head(self) -> Cached | None:
        """There is one head, so it is always filed under 0."""
        for _, value in self._store.cached("head", None, 1):
            with suppress(StaleCache), decoding():
                first, _, digest, payload = unpack("head", 0, value)
                last, _, payload = payload.partition(b" ")
                if int(last) > 0:
                    return Cached(first, int(last), digest, payload)
        return None

    def save_head(self, head: Cached) -> None:
        filed = head._replace(last=0, payload=b"%d %s" % (head.last, head.payload))
        with suppress(StorageError):
            self._store.cache([("head", 0, pack("head", filed))])

    def save(self) -> None:
        """Best effort: a campaign that is read-only or busy keeps its blocks in memory."""
        if self.unsaved:
            with suppress(StorageError):
                self._store.cache(
                    [
                        (kind, cached.last, pack(kind, cached))
                        for block in self.unsaved
                        for kind, cached in block.items()
                    ]
                )
                self.unsaved.clear()


def _checksum(kind: CacheKind, last: int, value: bytes) -> bytes:
    return b"%08x" % zlib.crc32(value, zlib.crc32(f"{LAYOUT} {RULES} {kind} {last}".encode()))


def pack(kind: CacheKind, cached: Cached) -> bytes:
    value = b"%d %s %s" % (cached.first, cached.digest, cached.payload)
    return _checksum(kind, cached.last, value) + value


def unpack(kind: CacheKind, last: int, value: object) -> Cached:
    if not isinstance(value, bytes) or value[:8] != _checksum(kind, last, value[8:]):
        raise StaleCache
    with decoding():
        first, digest, payload = value[8:].split(b" ", 2)
        if not last and kind != "head":
            raise StaleCache
        return Cached(int(first), last, digest, payload)
