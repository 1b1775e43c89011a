"""How far one campaign is posted to one channel. It is no cache, and no part of the campaign."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from heatledger.app.files.state_folder import state_folder
from ledger.entries.rows import GENESIS
from ledger.errors import Refused, StorageError


class Taken(Refused):
    """Another process holds the bookmark."""


class Position(NamedTuple):
    entry: int = 0
    """Everything up to it is posted."""
    digest: bytes = GENESIS
    lines: int = 0
    """Those of the next entry that are posted, if it took more than one message."""


class Bookmark:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        row = db.execute("SELECT * FROM position").fetchone()
        self.position, self.is_new = Position(*row or ()), row is None

    def move(self, position: Position) -> None:
        if self.is_new or position != self.position:
            self._db.execute(
                "REPLACE INTO position (rowid, entry, digest, lines) VALUES (1, ?, ?, ?)", position
            )
            self.position, self.is_new = position, False


@contextmanager
def holding_bookmark(campaign: str, key: str, former_keys: Iterable[str]) -> Iterator[Bookmark]:
    """A new one begins at the furthest position that is saved under a former key."""
    with _holding(_file(campaign, key)) as bookmark:
        if bookmark.is_new:
            files = (_file(campaign, former) for former in former_keys)
            if saved := [_position_in(file) for file in files if file.exists()]:
                bookmark.move(max(saved))
        yield bookmark


def _file(campaign: str, key: str) -> Path:
    return state_folder() / f"posted-{campaign[:16]}-{key[:16]}.sqlite"


def _position_in(file: Path) -> Position:
    with _holding(file) as bookmark:
        return bookmark.position


@contextmanager
def _holding(file: Path) -> Iterator[Bookmark]:
    """SQLite gives each move in one step, and a lock that ends with the process."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(file, timeout=0, isolation_level=None)) as db:
            db.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE;"
                "CREATE TABLE IF NOT EXISTS position (entry, digest, lines); COMMIT"
            )
            yield Bookmark(db)
    except (sqlite3.Error, OSError) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise Taken("Another `post` is sending this campaign.\nStop that one first.") from None
        raise StorageError(
            f"Cannot keep track of what is posted in {file}: {error}.\n"
            "Delete it and use --from, or set HEATLEDGER_STATE to another folder."
        ) from None
