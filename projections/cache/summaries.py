"""What `search` and `stats` have made of stretches of history.

They are made from a nameless view, so a rename outdates none.
"""

import sqlite3
import zlib
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from typing import TypeVar

from ledger.bulk import rare_gc
from projections.cache.files import CacheFile
from projections.view import View

R = TypeVar("R")

_TABLE = """CREATE TABLE IF NOT EXISTS summaries (
    kind TEXT, last INTEGER, checksum INTEGER, value BLOB, PRIMARY KEY (kind, last))"""


class Summaries:
    """Filed by kind, and by the last entry that each covers. This one holds and keeps none."""

    block = 256
    """Each ends at a multiple of this. The entries after the last one are always read."""

    def __init__(self, view: View) -> None:
        self.view = view

    def ends(self, kind: str) -> set[int]:
        """The last entry of each one that holds for the view."""
        return set()

    def get(self, kind: str, last: int) -> bytes:
        raise KeyError(kind, last)

    def put(self, kind: str, last: int, value: bytes) -> None:
        pass

    def drop(self, kind: str, last: int) -> None:
        pass


def with_summaries(view: View, read: Callable[[Summaries], R]) -> R:
    view, file = view.nameless(), CacheFile.of(view, "-summaries")

    def uncached() -> R:
        return read(Summaries(view))

    def begin_changing(stack: ExitStack) -> None:
        stack.enter_context(file.changing(view.version()))

    def cached() -> R:
        old = file.version()
        still_right = view.unchanged_since(old) if old else 0
        if still_right < Summaries.block:
            if not view.is_present:
                return uncached()
            file.empty()
            file.path.touch(0o600)
        with ExitStack() as afterwards, closing(sqlite3.connect(file.path)) as db, db:
            stored = _Stored(view, db, still_right, partial(begin_changing, afterwards))
            if old and still_right < old.entries:
                stored.change()  # at once: what is outdated may since have been hidden
            return read(stored)

    with rare_gc():
        return uncached() if view.last < Summaries.block else file.use(cached, uncached)


class _Stored(Summaries):
    def __init__(
        self, view: View, db: sqlite3.Connection, still_right: int, begin: Callable[[], None]
    ) -> None:
        super().__init__(view)
        self._db, self._still_right, self._begin = db, still_right, begin
        self._is_present, self._is_changing = view.is_present, False
        db.execute("PRAGMA journal_mode = OFF")
        db.execute("PRAGMA secure_delete = ON")
        db.execute(_TABLE)

    def change(self) -> bool:
        """Only the present may: not the past, nor a play file that may yet fail."""
        if self._is_present and not self._is_changing:
            self._begin()
            self._db.execute("DELETE FROM summaries WHERE last > ?", [self._still_right])
            self._is_changing, self._still_right = True, self.view.last
        return self._is_changing

    def ends(self, kind: str) -> set[int]:
        query = "SELECT last FROM summaries WHERE kind = ? AND last <= ?"
        return {last for (last,) in self._db.execute(query, (kind, self._still_right))}

    def get(self, kind: str, last: int) -> bytes:
        query = "SELECT checksum, value FROM summaries WHERE kind = ? AND last = ?"
        for checksum, value in self._db.execute(query, (kind, last)).fetchall():
            if isinstance(value, bytes) and checksum == _checksum(kind, last, value):
                return value
        raise sqlite3.DatabaseError("a summary is damaged")

    def put(self, kind: str, last: int, value: bytes) -> None:
        if self.change():
            row = kind, last, _checksum(kind, last, value), value
            self._db.execute("REPLACE INTO summaries VALUES (?, ?, ?, ?)", row)

    def drop(self, kind: str, last: int) -> None:
        if self.change():
            self._db.execute("DELETE FROM summaries WHERE kind = ? AND last = ?", (kind, last))


def _checksum(kind: str, last: int, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(f"{kind} {last}".encode()))
