"""The one module that knows the `eventsourcing` recorders."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from eventsourcing.persistence import IntegrityError, PersistenceError, StoredEvent
from eventsourcing.sqlite import (
    SQLiteAggregateRecorder,
    SQLiteApplicationRecorder,
    SQLiteDatastore,
)

from ledger.errors import Refused, StorageError
from ledger.storage.entry import FORMAT, NewerFormat

Location = str | os.PathLike[str]

_APPLICATION_ID = int.from_bytes(b"Heat")
_STREAM = "campaign"
_CACHE = "caches"


class Conflict(Exception):
    """Another writer got there first."""


class Store:
    """One campaign's rows, and shelves of cached values that are each filed by entry number."""

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self._datastore = SQLiteDatastore(
            f"{path.resolve().as_uri()}?mode=rw", originator_id_type="text", lock_timeout=30
        )
        self._entries = SQLiteApplicationRecorder(self._datastore)
        self._cache = SQLiteAggregateRecorder(self._datastore, _CACHE)

    @classmethod
    def open(cls, location: Location) -> "Store":
        path = Path(location)
        if not path.is_file():
            raise StorageError(f"There is no campaign at {path}.\n`heatledger new FILE` makes one.")
        # An immutable connection looks without touching a file that may not be ours.
        uri = f"{path.resolve().as_uri()}?immutable=1"
        try:
            with closing(sqlite3.connect(uri, uri=True)) as connection:
                (application,) = connection.execute("PRAGMA application_id").fetchone()
                (version,) = connection.execute("PRAGMA user_version").fetchone()
        except sqlite3.Error:
            application = version = None
        if application != _APPLICATION_ID:
            raise StorageError(f"{path} is not a campaign, or is damaged.\nCheck the name.")
        if version > FORMAT:
            raise NewerFormat(f"{path} has format {version}")
        return cls(path)

    @classmethod
    @contextmanager
    def create(cls, location: Location) -> Iterator["Store"]:
        """A new store to fill. It appears at `location` whole, or not at all."""
        path = Path(location)
        taken = Refused(f"{path} already exists, and is never overwritten.\nChoose another name.")
        if path.exists():
            raise taken
        try:
            with TemporaryDirectory(dir=path.parent, prefix=".heatledger-") as folder:
                draft = Path(folder, "draft")
                draft.touch()
                with closing(cls(draft)) as store:
                    store._lay_out()
                    yield store
                path.touch(exist_ok=False)
                draft.replace(path)
        except FileExistsError:
            raise taken from None
        except OSError as error:
            raise StorageError(
                f"Cannot create {path}: {error.strerror}.\nCheck the folder."
            ) from None

    def _lay_out(self) -> None:
        with self._translated():
            self._entries.create_table()
            self._cache.create_table()
            with self._datastore.transaction(commit=True) as cursor:
                cursor.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                cursor.execute(f"PRAGMA user_version = {FORMAT}")
                for change in ("UPDATE", "DELETE"):
                    cursor.execute(
                        f"CREATE TRIGGER no_{change.lower()} BEFORE {change} ON stored_events "
                        "BEGIN SELECT RAISE(ABORT, 'entries are never changed'); END"
                    )

    def read(self, after: int, limit: int) -> list[tuple[int, bytes]]:
        with self._translated():
            found = self._entries.select_events(_STREAM, gt=after, limit=limit)
        return [(row.originator_version, row.state) for row in found]

    def count(self) -> int:
        with self._translated():
            latest = self._entries.select_events(_STREAM, desc=True, limit=1)
        return latest[0].originator_version if latest else 0

    def append(self, first: int, rows: Sequence[bytes]) -> None:
        """All or nothing."""
        stored = [StoredEvent(_STREAM, n, "entry", row) for n, row in enumerate(rows, first)]
        with self._translated():
            try:
                self._entries.insert_events(stored)
            except IntegrityError:
                raise Conflict from None

    def cached(self, shelf: str, upto: int | None, limit: int | None) -> list[tuple[int, bytes]]:
        """Latest first. A cache that cannot be read is empty."""
        try:
            found = self._cache.select_events(shelf, lte=upto, desc=True, limit=limit)
        except (PersistenceError, sqlite3.Error):
            return []
        return [(row.originator_version, row.state) for row in found]

    def cache(self, values: Sequence[tuple[str, int, bytes]]) -> None:
        with self._translated():
            self._cache.create_table()
            with self._datastore.transaction(commit=True) as cursor:
                cursor.executemany(f"INSERT OR REPLACE INTO {_CACHE} VALUES (?, ?, '', ?)", values)

    def drop_caches(self) -> None:
        with self._translated(), self._datastore.transaction(commit=True) as cursor:
            cursor.execute(f"DROP TABLE IF EXISTS {_CACHE}")

    def close(self) -> None:
        self._datastore.close()

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except (PersistenceError, sqlite3.Error) as error:
            raise StorageError(f"Cannot use {self.name}: {error}.\nNothing was written.") from None
