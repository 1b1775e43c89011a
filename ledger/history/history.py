"""A campaign's entries and the state they lead to, without ever replaying them all."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from functools import lru_cache
from typing import TypeVar

from ledger.commits import committing
from ledger.entries import rows
from ledger.entries.entry import UNDO_AND_REDO, Entry, ReplayEntry, advance, close
from ledger.entries.rows import GENESIS
from ledger.errors import StorageError
from ledger.history.blocks import BlockCache, Cached, CacheKind, OpenBlock, StaleCache, decoding
from ledger.history.index import Index
from ledger.history.revisions import Revisions
from ledger.history.snapshot import freeze, thaw
from ledger.kit.registry import Registry
from ledger.kit.state import State
from ledger.kit.things import CAMPAIGN
from ledger.progress import report
from ledger.storage.chain import sound_pages, stored_digest
from ledger.storage.store import Store

R = TypeVar("R")

_BLOCKS_PER_SAVE = 64
_NEAR = 32  # entries
_FAR = 100  # later steps


class History:
    """Staged entries read like stored ones until they are committed or discarded."""

    state: State
    digest: bytes
    open_block: OpenBlock
    index: Index

    def __init__(self, store: Store, registry: Registry) -> None:
        self.store, self.registry = store, registry
        self._cache = BlockCache(store)
        self._staged: list[bytes] = []
        self._stored = 0
        self._loaded = False
        # The last long replay. After an entry, each open page asks for about the same moment.
        self._kept = 0, b"", b""

    def refresh(self) -> None:
        """Catch up with other writers. Call it before anything else."""
        if self._staged:
            return
        if not self._loaded:
            self._load()
        self._catch_up()

    def _load(self) -> None:
        head = self._cache.head()
        try:
            block = next(self._cache.backwards("state"), None)
            if head and head.first == (block.last if block else 0) + 1 and self._holds(head):
                with decoding():
                    self._start_from(*OpenBlock.from_head(head, self.registry), head.digest)
                self._head = head.last
            else:
                state, digest = self._thawed(block)
                self._start_from(OpenBlock(state.position.entries + 1), state, digest)
        except StaleCache:
            self.rebuild()

    def _holds(self, cached: Cached) -> bool:
        return cached.digest == self.digest_at(cached.last)

    def close(self) -> None:
        """Leave the state for the next process, and close the store."""
        if self._loaded and not self._staged and self._stored != self._head:
            self._cache.save_head(self.open_block.as_head(self.state, self.digest))
        self._loaded = False
        self.store.close()

    def rebuild(self) -> None:
        """Throw away every cache and replay from the first entry."""
        with suppress(StorageError):
            self.store.drop_caches()
        self._cache = BlockCache(self.store)
        self._start_from(OpenBlock(1), State(self.registry), GENESIS)
        self._catch_up()

    def _start_from(self, block: OpenBlock, state: State, digest: bytes) -> None:
        self.open_block, self.state, self.digest = block, state, digest
        self._stored = state.position.entries
        self.index = Index(self)
        self._head = 0
        self._far_reaching: dict[int, Entry] = {}
        self.revised: dict[tuple[int, int | None], Revisions] = {}
        """For `Timeline.revised`, by span. New corrections only add to them, until an undo."""
        # The open block's latest rows and what each is about, so that `undo` can pick a few.
        self._recent: list[tuple[bytes, list[int]]] = []

    def _catch_up(self, work: str = "Replaying") -> None:
        self._loaded, began = False, self._stored
        for page in sound_pages(self.store, self._stored, self.digest, None):
            self._stored += len(page)
            self._replay(page)
            if len(self._cache.unsaved) >= _BLOCKS_PER_SAVE:
                self._cache.save()
            report(work, self._stored - began, lambda: self.store.count() - began)
        self._cache.save()
        self._loaded = True

    def _replay(self, page: Sequence[bytes]) -> None:
        state = self.state
        entries = rows.decode_as(ReplayEntry, page, state.position.entries + 1, self.registry)
        for row, entry in zip(page, entries, strict=True):
            try:
                advance(state, entry)
            except (LookupError, AttributeError, TypeError, ValueError) as error:
                body, fault = rows.body_of(row), "does not fit the entries before it"
                raise rows.fault_in(entry.number, body, self.registry, fault) from error
            self._file(entry, row)
        state.agenda = None

    def _file(self, entry: Entry | ReplayEntry, row: bytes) -> None:
        self.digest = rows.digest_of(row)
        self._recent.append((row, entry.about))
        if self.revised and entry.command in UNDO_AND_REDO:
            self.revised.clear()
        if self.open_block.add(entry, len(row)):
            self._cache.unsaved.append(self.open_block.close(self.state, self.digest))
            self.index.block_closed(self.open_block)
            self.open_block, self._recent = OpenBlock(entry.number + 1), []

    def stage(self, entry: Entry) -> None:
        """Add an entry whose events are already applied to `state`."""
        row = rows.encode(self.digest, entry)
        close(self.state, entry)
        self._staged.append(row)
        self._file(entry, row)

    @property
    def has_staged(self) -> bool:
        return bool(self._staged)

    @property
    def latest_staged(self) -> bytes:
        return self._staged[-1]

    def unapply(self) -> None:
        """Take back events that were applied to `state` for an entry that never came to be."""
        self.state = self.state_at(self.state.position.entries)

    def commit(self) -> None:
        if self._staged:
            first, last = self._stored + 1, self._stored + len(self._staged)
            said = f"Entry {last}", "is stored"
            if first < last:
                said = f"Entries {first} to {last}", "are stored"
            with nullcontext() if self.store.is_draft else committing(*said, self._is_stored):
                self.store.append(first, self._staged)
            self._stored, self._staged = last, []
            self._cache.save()

    def _is_stored(self) -> bool:
        last, digest = self._stored + len(self._staged), rows.digest_of(self._staged[-1])
        return self.store.count() >= last and stored_digest(self.store, last) == digest

    def set_aside(self) -> list[bytes]:
        """Unstage everything. `take_up` stages the returned rows again."""
        staged, self._staged = self._staged, []
        if staged:
            self.forget()
        return staged

    def take_up(self, staged: Sequence[bytes]) -> None:
        self._replay(staged)
        self._staged += staged

    def forget(self) -> None:
        """Drop all that is in memory; `refresh` loads it again."""
        self._cache = BlockCache(self.store)
        self._staged = []
        self._loaded = False

    def rows(self, first: int = 1, last: int | None = None) -> Iterator[list[bytes]]:
        """Pages of rows, with the digest chain checked."""
        last = self.state.position.entries if last is None else last
        stored, staged = self._stored, self._staged
        if first <= min(last, stored):
            digest = self.digest_at(first - 1)
            yield from sound_pages(self.store, first - 1, digest, min(last, stored))
        if last > stored:
            yield staged[max(first - 1 - stored, 0) : last - stored]

    def digest_at(self, number: int) -> bytes:
        if self._staged and number > self._stored:
            return rows.digest_of(self._staged[number - self._stored - 1])
        return stored_digest(self.store, number)

    def entry(self, number: int) -> Entry:
        """A far-reaching retcon is kept: each look at a step that it changed needs it again."""
        entry = self._far_reaching.get(number) or next(self.entries(number, number))
        if len(entry.redecided) > _FAR:
            self._far_reaching[number] = entry
        return entry

    def entries(self, first: int = 1, last: int | None = None) -> Iterator[Entry]:
        return self.read_as(Entry, first, last)

    def read_as(self, shape: type[R], first: int = 1, last: int | None = None) -> Iterator[R]:
        """Entries as a struct with only some of their fields, which is quicker."""
        for page in self.rows(first, last):
            yield from rows.decode_as(shape, page, first, self.registry)
            first += len(page)

    def state_at(self, number: int) -> State:
        """A state of the caller's own, as it was just after that entry."""
        state = self._start_for(number)
        first = state.position.entries + 1
        for entry in self._facts(first, number):
            advance(state, entry)
        if number - first >= _NEAR:
            self._keep(state)
        return state

    def _keep(self, state: State) -> None:
        number = state.position.entries
        self._kept = number, self.digest_at(number), freeze(state)

    def _is_near(self, number: int) -> bool:
        at, digest, _ = self._kept
        return 0 < at <= number <= at + _NEAR and digest == self.digest_at(at)

    def _start_for(self, number: int, only: set[int] | None = None) -> State:
        """A state at or before that entry that takes no replay."""
        if self._is_near(number):
            return thaw(self._kept[2], self.registry, only)
        # Only closed blocks: for `verify`, a later one is not checked yet.
        upto = min(number, self.open_block.first - 1)
        return self.healing(
            lambda: self._thawed(next(self._cache.backwards("state", upto), None), only)[0]
        )

    def wound_back(self, number: int, changed: set[int]) -> State:
        """The state after that entry, given that only these things have changed since.

        It shares all other things with the live state, so it is only for reading. Of its
        position, only `top` and `redo` are wound back.
        """
        if self.state.position.redo and number > _NEAR and not self._is_near(number):
            self._keep(self.state_at(number - _NEAR))  # more undos may follow this one
        replayed = changed | {CAMPAIGN}  # an event may note the time at which it is applied
        then = self._start_for(number, replayed)
        for entry in self._facts(then.position.entries + 1, number, replayed):
            for event in entry.events:
                if event.thing in replayed:
                    event.apply(then)
            close(then, entry)
            if entry.command in UNDO_AND_REDO:
                entry.events[0].apply(then)  # it sets `top` and `redo`
        unchanged = (thing for id, thing in self.state.things.items() if id not in changed)
        return State(
            self.registry, [*unchanged, *filter(None, map(then.things.get, changed))], then.position
        )

    def _facts(self, first: int, last: int, about: set[int] | None = None) -> Iterator[ReplayEntry]:
        """With `about`, entries about none of those things may be left out, but not the last."""
        known = self.state.position.entries + 1 - len(self._recent)
        yield from self.read_as(ReplayEntry, first, min(last, known - 1))
        for number in range(max(first, known), last + 1):
            row, things = self._recent[number - known]
            if about is None or number == last or not about.isdisjoint(things):
                yield from rows.decode_as(ReplayEntry, [row], number, self.registry)

    def _thawed(self, block: Cached | None, only: set[int] | None = None) -> tuple[State, bytes]:
        if block is None:
            return State(self.registry), GENESIS
        if not self._holds(block):
            raise StaleCache
        with decoding():
            return thaw(_unzipped(block.payload), self.registry, only), block.digest

    def closed_blocks(self, kind: CacheKind) -> Iterator[Cached]:
        """Latest first. On `StaleCache`, `heal` and read them again."""
        last = self.open_block.first - 1
        if last:
            blocks = self._cache.backwards(kind, last)
            latest = next(blocks, None)
            if not latest or (latest.last, latest.digest) != (last, self.digest_at(last)):
                raise StaleCache
            yield latest
            yield from blocks

    def healing(self, use_caches: Callable[[], R]) -> R:
        try:
            return use_caches()
        except StaleCache:
            self.heal()
            return use_caches()

    def heal(self) -> None:
        """Rebuild the stored blocks, leaving the live state and staged entries as they are."""
        healthy = History(self.store, self.registry)
        healthy.rebuild()
        self._cache.unsaved = [
            *(b for b in healthy._cache.unsaved if b["state"].last <= self._stored),
            *(b for b in self._cache.unsaved if b["state"].last > self._stored),
        ]


_unzipped = lru_cache(maxsize=1)(zlib.decompress)
