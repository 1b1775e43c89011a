"""A campaign in one SQLite file.

It uses the rollback journal, not WAL, so that every committed entry is in the file itself and
goes wherever the file is copied, moved or synced.
"""

import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from weakref import finalize

from ledger.errors import StorageError
from ledger.storage import file_checks
from ledger.storage.entry import FORMAT
from ledger.storage.recorders import Row, SQLiteStreams
from ledger.storage.store import LOCK_WAIT, Shelved, Store, already_exists

STREAM = "campaign"
PAGE_SIZE = 4096

_CACHE_WAIT = 0.2
_LEFT_FREE = 0.15  # of the time that a commit took
# REPLACE deletes without firing a delete trigger, so inserts are held to the next free number.
_TRIGGERS = {
    "no_update": "UPDATE ON stored_events",
    "no_delete": "DELETE ON stored_events",
    "only_next": """INSERT ON stored_events
        WHEN NEW.originator_version IS NOT 1 + coalesce(
            (SELECT max(originator_version) FROM stored_events
             WHERE originator_id = NEW.originator_id), 0)
        OR NEW.rowid <= (SELECT max(rowid) FROM stored_events) AND NEW.rowid <> -1""",
}


class FileStore(Store):
    path: Path
    _stream = STREAM

    def __init__(self, path: Path, name: str, is_draft: bool = False) -> None:
        super().__init__(name)
        self.path, self.is_draft = path, is_draft
        self._opened = path.stat()
        self._rescue: str | None = None
        self._leave_free_until = 0.0
        self._connection = sqlite3.connect(
            file_checks.uri(path, "mode=rw"),
            uri=True,
            timeout=LOCK_WAIT,
            isolation_level=None,
            check_same_thread=False,
        )
        self._connection.text_factory = bytes
        self._close = finalize(self, self._connection.close)
        self._close.atexit = False
        self._entries = SQLiteStreams(self._connection, "stored_events")
        self._caches = SQLiteStreams(self._connection, "caches")

    @classmethod
    def _open(cls, location: str) -> "FileStore":
        with _explaining(f"Cannot open {location}"):
            if not Path(location).is_file():
                raise StorageError(
                    f"There is no campaign at {location}.\n`heatledger new FILE` makes one."
                )
            path = Path(location).resolve()
            if not os.access(path, os.R_OK):
                raise StorageError(f"You may not read {location}.\nCheck its permissions.")
            file_checks.check_is_campaign(path, location)
            file_checks.check_no_strays(path, location)
            store = cls(path, location)
        try:
            store._prepare()
        except BaseException:
            store.close()
            raise
        return store

    def _prepare(self) -> None:
        with self._using() as connection:
            # EXTRA also syncs the folder when the journal is deleted, which is the commit.
            connection.execute("PRAGMA synchronous = EXTRA")
            connection.execute("PRAGMA fullfsync = ON")
            connection.execute("PRAGMA journal_mode = DELETE")
            # SQLite notices missing pages, but reads the missing part of a last page as zeros.
            (page,) = connection.execute("PRAGMA page_size").fetchone()
            if self._opened.st_size % page and self.path.stat().st_size % page:
                raise self._damaged("it is cut short")

    @classmethod
    @contextmanager
    def _create(cls, location: str) -> Iterator["FileStore"]:
        from tempfile import TemporaryDirectory

        with _explaining(f"Cannot create {location}"):
            path = Path(location).absolute()
            if os.path.lexists(path):
                raise already_exists(location)
            file_checks.check_no_strays(path, location, is_new=True)
            folder = TemporaryDirectory(dir=path.parent, prefix=".heatledger-")
        with folder:
            draft = Path(folder.name, "draft")
            with _explaining(f"Cannot create {location}"):
                draft.touch()
                store = cls(draft, location, is_draft=True)
            with closing(store):
                store._lay_out()
                yield store
            with _explaining(f"Cannot create {location}"):
                try:
                    _publish(draft, path)
                except FileExistsError:
                    raise already_exists(location) from None

    def _lay_out(self) -> None:
        with self._using() as connection:
            connection.execute(f"PRAGMA page_size = {PAGE_SIZE}")
            # A draft is synced once, when it is whole.
            connection.execute("PRAGMA synchronous = OFF")
            connection.execute("PRAGMA journal_mode = MEMORY")
            connection.execute(f"PRAGMA application_id = {file_checks.APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {FORMAT}")
            # A random start tells this file's journal from any other's.
            connection.execute(f"PRAGMA schema_version = {int.from_bytes(os.urandom(4)) >> 2}")
            self._entries.create()
            self._caches.create()
            for name, change in _TRIGGERS.items():
                connection.execute(
                    f"CREATE TRIGGER {name} BEFORE {change} "
                    "BEGIN SELECT RAISE(ABORT, 'entries are only added, and in order'); END"
                )

    def cached(self, shelf: str, upto: int | None, limit: int | None) -> list[Row]:
        with self._using():
            try:
                return self._caches.backwards(shelf, upto, limit)
            except sqlite3.Error as error:
                if _cause(error) == sqlite3.SQLITE_BUSY:
                    raise
                return []

    def cache(self, values: Sequence[Shelved]) -> None:
        with self._changing_caches() as connection:
            self._caches.create()
            connection.executemany("INSERT OR REPLACE INTO caches VALUES (?, ?, '', ?)", values)

    def drop_caches(self) -> None:
        with self._changing_caches() as connection:
            connection.execute("DROP TABLE IF EXISTS caches")

    @contextmanager
    def _changing_caches(self) -> Iterator[sqlite3.Connection]:
        """Readers fill the caches too, and a reader should not queue behind a long writer."""
        with self._using() as connection:
            if self._is_displaced():
                raise self._displaced()
            with self._impatiently():
                began = self._begin()
                with self._or_rollback():
                    self._count_if_same_history()
                    yield connection
                    if began:
                        self._commit()

    @contextmanager
    def _impatiently(self) -> Iterator[None]:
        self._connection.execute(f"PRAGMA busy_timeout = {_CACHE_WAIT * 1000:.0f}")
        try:
            yield
        finally:
            self._connection.execute(f"PRAGMA busy_timeout = {LOCK_WAIT * 1000:.0f}")

    def close(self) -> None:
        with self._lock:
            self._close()

    def _begin(self) -> bool:
        if self._is_displaced():
            self._rollback()
            raise self._displaced(self._rescued())
        if self._connection.in_transaction:
            return False
        if (pause := self._leave_free_until - time.monotonic()) > 0:
            time.sleep(pause)
        # A file that was copied over this one may pass SQLite's own test for stale pages.
        self._connection.execute("PRAGMA shrink_memory")
        self._connection.execute("BEGIN IMMEDIATE")
        return True

    def _commit(self) -> None:
        """SQLite has no queue: those who wait only get in if they find the file free."""
        if self._connection.in_transaction:
            started = time.monotonic()
            self._connection.commit()
            now = time.monotonic()
            self._leave_free_until = now + min((now - started) * _LEFT_FREE, _CACHE_WAIT)

    def _rollback(self) -> None:
        with suppress(sqlite3.Error):
            self._connection.rollback()

    def _is_displaced(self) -> bool:
        try:
            return not os.path.samestat(self.path.stat(), self._opened)
        except OSError:
            return True

    def _displaced(self, remark: str = "") -> StorageError:
        return StorageError(
            f"{self.name} was moved, deleted or replaced while it was open.\n"
            f"Nothing was written; open the campaign again.{remark}"
        )

    def _rescued(self) -> str:
        """This connection may be all that still holds the old file."""
        from ledger.storage.backups import rescue

        if self._rescue is None:
            saved = rescue(self)
            self._rescue = f" Its entries so far are also in {saved}." if saved else ""
        return self._rescue

    @contextmanager
    def _using(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            if not self._close.alive:
                raise self._closed()
            # SQLite would take the journal of the file that has this name now for its own.
            if self._is_displaced() and os.path.lexists(f"{self.path}-journal"):
                raise self._displaced()
            try:
                yield self._connection
            except sqlite3.Error as error:
                raise self._explained(error) from None
            except UnicodeDecodeError:  # SQLite's message quotes a damaged schema
                raise self._damaged("its tables cannot be read") from None

    def _explained(self, error: sqlite3.Error) -> StorageError:
        match _cause(error):
            case sqlite3.SQLITE_BUSY:
                return self._busy()
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN if self._is_displaced():
                return self._displaced()
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN:
                return StorageError(
                    f"{self.name} or its folder is read-only.\n"
                    "Nothing was written; make both writable, or play on a copy."
                )
            case sqlite3.SQLITE_IOERR if error.sqlite_errorname == "SQLITE_IOERR_DIR_FSYNC":
                return self._in_doubt("The disk failed")
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                return StorageError(
                    f"The disk that holds {self.name} is full or failing ({error}).\n"
                    "Nothing was written; free some space and try again."
                )
            case sqlite3.SQLITE_TOOBIG:
                return StorageError(f"That is too much for {self.name}.\nNothing was written.")
        return self._damaged(str(error).partition("\n")[0])

    def _damaged(self, how: str) -> StorageError:
        return StorageError(
            f"{self.name} is damaged: {how}.\n"
            "Use a backup, or keep what is sound with `backup FILE --salvage`."
        )


def _cause(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def _explaining(failure: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise StorageError(f"{failure}: {cause}.\nCheck the name and the folder.") from None


def _publish(draft: Path, path: Path) -> None:
    """Give a whole file its name, durably, unless the name is taken."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    try:
        os.link(draft, path)
    except OSError:  # also where there are no hard links, as on most memory sticks
        path.touch(exist_ok=False)
        draft.replace(path)
    draft.unlink(missing_ok=True)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows and some file systems cannot
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
