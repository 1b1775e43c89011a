"""Finding entries by their words."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from ledger.errors import BadUsage
from projections.sql.cache import with_tables
from projections.sql.schema import SEARCHED
from projections.sql.spelling import plain
from projections.sql.tables import last_row
from projections.values import LogEntry, Sessions, Telling, numbers_of
from projections.view import View

TERMS = 32
LENGTH = 1_000

_ALL_TEXT = " || ' ' || ".join(f"coalesce(entries.{column}, '')" for column in SEARCHED)


@dataclass(frozen=True)
class Found:
    entries: list[LogEntry]
    """Oldest first, with their words but not their events, dice and changes."""
    more: bool
    """Earlier entries match too."""


def search(
    view: View, text: str, session: Sessions | None, last: int, phrase: bool = False
) -> Found:
    """The latest entries in which each word of the text begins a word."""
    terms = [text.strip()] if phrase else text.split()
    if len(terms) > TERMS or len(text) > LENGTH:
        raise BadUsage(f"A search takes {TERMS} words and {LENGTH:,} characters.\nShorten it.")
    words = [term for term in terms if any(map(str.isalnum, plain(term)))]
    # The index holds no punctuation or emoji. Among words, a lone dash means nothing.
    signs = [term for term in terms if term not in words and not (words and term.isascii())]
    conditions: dict[str, str | int] = {}
    source, order = "entries", "number"
    if words:
        source, order = (
            "entries_fts JOIN entries ON number = entries_fts.rowid",
            "entries_fts.rowid",
        )
        conditions["entries_fts MATCH ?1"] = " ".join(map(_as_phrase, words))
    for sign in signs:
        conditions[f"instr({_ALL_TEXT}, ?{len(conditions) + 1})"] = sign
    if session is not None:
        conditions[f"session >= ?{len(conditions) + 1}"] = numbers_of(session)[0]
        conditions[f"session <= ?{len(conditions) + 1}"] = numbers_of(session)[-1]
    sql = (
        f"SELECT entries.* FROM {source} WHERE {' AND '.join(conditions)} "
        f"AND id NOT NULL AND {order} <= ?{len(conditions) + 1} "
        f"ORDER BY {order} DESC LIMIT {last + 1}"
    )

    def read(file: Path) -> Found:
        with closing(sqlite3.connect(file)) as db:
            end, _ = last_row(db, view, view.last)
            db.row_factory = sqlite3.Row
            rows = db.execute(sql, [*conditions.values(), end]).fetchall()
        return Found([_hit(row, view.players) for row in rows[:last][::-1]], len(rows) > last)

    return with_tables(view, read, or_later=True)


def _as_phrase(term: str) -> str:
    """In quotes, nothing is FTS syntax. The star makes the last word a prefix."""
    return '"' + plain(term).replace('"', '""') + '"*'


def _lines(text: str | None) -> list[str]:
    return text.split("\n") if text else []


def _hit(row: sqlite3.Row, players: bool) -> LogEntry:
    is_revised, told = bool(row["revised_by"]), _lines(row["text"])
    return LogEntry(
        number=None if players else row["number"],
        id=row["id"],
        time=row["time"],
        clock=row["clock"],
        elapsed=row["elapsed"],
        session=row["session"] or 0,
        command=row["command"] or "",
        label=row["label"],
        note=row["note"],
        secret=not players and bool(row["secret"]),
        seat=row["seat"],
        chosen=row["chosen"],
        void=bool(row["void"]),
        revised_by=row["revised_by"],
        lines=_lines(row["revised_text"]) if is_revised else told,
        overruled=Telling(lines=told) if is_revised else None,
        quoted=_lines(row["quoted"]),
    )
