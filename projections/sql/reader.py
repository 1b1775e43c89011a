"""Runs one SQL statement from a user. It is a process of its own, and imports none of ours.

SQLite's memory limit binds a whole process, and one slow function call cannot be interrupted,
only killed. The request comes as JSON on standard input, and the answer goes to standard output.
"""

import json
import math
import sqlite3
import sys
from typing import Any

_DESCRIBING = {"table_info", "table_xinfo", "table_list", "foreign_key_list", "index_list"}
# These show raw pages and index segments, where removed rows linger.
_INTERNAL = ("entries_fts_", "dbstat", "sqlite_dbpage", "sqlite_stmt")
_UNSAFE_FUNCTIONS = {"load_extension", "fts3_tokenizer"}
_READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_RECURSIVE}
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_CANTOPEN", "SQLITE_IOERR")


class _Guard:
    """Asked about each thing that a statement would do."""

    def __init__(self) -> None:
        self.running = False
        """Once the user's statement runs, whatever is prepared is SQLite's own."""
        self.refused = False

    def start(self, _statement: str) -> None:
        self.running = True

    def __call__(self, action: int, first: str | None, second: str | None, *_: Any) -> int:
        if self._allows(action, (first or "").lower(), (second or "").lower()):
            return sqlite3.SQLITE_OK
        self.refused = True
        return sqlite3.SQLITE_DENY

    def _allows(self, action: int, first: str, second: str) -> bool:
        if action == sqlite3.SQLITE_READ:
            return self.running or not first.startswith(_INTERNAL)
        if action == sqlite3.SQLITE_FUNCTION:
            return second not in _UNSAFE_FUNCTIONS
        if action == sqlite3.SQLITE_PRAGMA:
            return first in _DESCRIBING or (self.running and first == "data_version")
        # SQLite asks this, and writes nothing, when it sets up a function such as json_each.
        return action in _READING or (action, first) == (sqlite3.SQLITE_UPDATE, "sqlite_master")


def answer(uri: str, sql: str, rows: int, memory: int, size: int) -> dict[str, Any]:
    guard = _Guard()
    try:
        db = sqlite3.connect(uri, uri=True, isolation_level=None)
        db.text_factory = lambda raw: raw.decode(errors="replace")
        db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, size)
        db.execute(f"PRAGMA hard_heap_limit = {memory}")
        db.execute("PRAGMA temp_store = MEMORY")
        db.execute("SELECT * FROM entries_fts LIMIT 0")  # The index reads its settings now.
        db.set_authorizer(guard)
        db.set_trace_callback(guard.start)
        return _fetch(db.execute(sql), rows, size)
    except MemoryError:
        return {"fault": "memory"}
    except (sqlite3.Error, sqlite3.Warning, ValueError) as error:
        name = getattr(error, "sqlite_errorname", "")
        if guard.refused or name == "SQLITE_READONLY":
            return {"fault": "forbidden"}
        if name == "SQLITE_TOOBIG":
            return {"fault": "size"}
        return {"fault": "damage" if name.startswith(_DAMAGE) else "sql", "message": str(error)}


def _fetch(cursor: sqlite3.Cursor, limit: int, size: int) -> dict[str, Any]:
    columns = [column[0] for column in cursor.description or ()]
    rows: list[list[Any]] = []
    for row in cursor:
        if len(rows) == limit:
            return {"columns": columns, "rows": rows, "more": True}
        size -= sum(len(value) if isinstance(value, str | bytes) else 8 for value in row)
        if size < 0:
            return {"fault": "size"}
        rows.append([_for_json(value) for value in row])
    return {"columns": columns, "rows": rows, "more": False}


def _for_json(value: Any) -> Any:
    if isinstance(value, float) and math.isinf(value):
        return str(value)
    return value.hex() if isinstance(value, bytes) else value


if __name__ == "__main__":
    sys.stdout.write(json.dumps(answer(**json.load(sys.stdin))))
