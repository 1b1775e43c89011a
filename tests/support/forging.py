"""What someone who holds the file could do to it."""

import json
import sqlite3
from contextlib import closing, contextmanager
from hashlib import sha256


@contextmanager
def opened(path):
    with closing(sqlite3.connect(path)) as database, database:
        yield database


def read_entries(path):
    with opened(path) as database:
        rows = database.execute("SELECT state FROM stored_events ORDER BY originator_version")
        return [row for (row,) in rows]


def write_entries(path, rows, numbers=None, keep_caches=False):
    with opened(path) as database:
        triggers = database.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        for (trigger,) in triggers.fetchall():
            database.execute(f"DROP TRIGGER {trigger}")
        stream, topic = database.execute(
            "SELECT originator_id, topic FROM stored_events"
        ).fetchone()
        database.execute("DELETE FROM stored_events")
        database.executemany(
            "INSERT INTO stored_events VALUES (?, ?, ?, ?)",
            [
                (stream, n, topic, row)
                for n, row in zip(numbers or range(1, 10**9), rows, strict=False)
            ],
        )
        if not keep_caches:
            database.execute("DELETE FROM caches")


def rechain(path, change, keep_caches=False):
    """Let `change` alter the list of entries, then work out every digest again."""
    entries = [json.loads(row)["entry"] for row in read_entries(path)]
    change(entries)
    rows, digest = [], "0" * 64
    for entry in entries:
        body = json.dumps(entry, separators=(",", ":"), ensure_ascii=False)
        digest = sha256((digest + body).encode()).hexdigest()
        rows.append(f'{{"digest":"{digest}","entry":{body}}}'.encode())
    write_entries(path, rows, keep_caches=keep_caches)
