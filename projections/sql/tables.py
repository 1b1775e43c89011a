"""Filling the tables with what one viewer sees."""

import sqlite3
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from ledger.bulk import rare_gc
from projections.reports.rows import events_of
from projections.search.spelling import keywords
from projections.sql.schema import PARTS_OF_AN_ENTRY, SEARCHED, columns, laying_out
from projections.values import LogEntry, Span
from projections.view import View

_ALL = Span()
_BATCH = 64  # entries, each of which may hold a long note several times over
_SEARCHED = ", ".join(SEARCHED)


def build(db: sqlite3.Connection, view: View, span: Span = _ALL) -> None:
    """Fill an empty database, in the caller's transaction."""
    after = view.span_of(span.session).last
    with laying_out(db, view.players):
        Tables(db, view, after).extend(view.log(span))


def last_row(db: sqlite3.Connection, view: View, last: int) -> tuple[int, int]:
    """The latest row that tells of an entry up to that one, and that entry. Players' tables skip
    some."""
    for number in range(last, 0, -1):
        query = "SELECT max(number) FROM entries WHERE id = ?"
        if row := db.execute(query, [view.id_of(number)]).fetchone()[0]:
            return row, number
    return 0, 0


class Tables:
    """Entries are numbered as they come, so the players' numbers have no gaps."""

    def __init__(self, db: sqlite3.Connection, view: View, after: int | None = None) -> None:
        self._db, self._view = db, view
        # An undone thing gives its name up to a later one.
        cards = sorted(view.cards(after), key=lambda card: not card.void)
        self._things = {card.name: card for card in cards}
        self._changed_sessions: set[int] = set()

    def cut(self, number: int) -> None:
        """Remove the entries from this number on."""
        self._note_sessions(number)
        self._db.execute(
            f"INSERT INTO entries_fts (entries_fts, rowid, {_SEARCHED}) "
            f"SELECT 'delete', number, {_SEARCHED} FROM entries WHERE number >= ?",
            [number],
        )
        self._db.execute("DELETE FROM entries WHERE number >= ?", [number])
        for table in PARTS_OF_AN_ENTRY:
            self._db.execute(f"DELETE FROM {table} WHERE entry >= ?", [number])

    def extend(self, entries: Iterable[LogEntry]) -> None:
        """Add entries, and bring the tables that describe the present up to date."""
        (held,) = self._db.execute("SELECT coalesce(max(number), 0) FROM entries").fetchone()
        numbered = ((each.number or place, each) for place, each in enumerate(entries, held + 1))
        with rare_gc():
            while batch := list(islice(numbered, _BATCH)):
                self._add(batch)
        self._db.execute(
            f"INSERT INTO entries_fts (rowid, {_SEARCHED}) "
            f"SELECT number, {_SEARCHED} FROM entries WHERE number > ?",
            [held],
        )
        self._list_things()
        self._note_sessions(held + 1)
        self._list_sessions()

    def _add(self, batch: Sequence[tuple[int, LogEntry]]) -> None:
        """An inserted entry has its retcon's number, and then that retcon's row takes its place."""
        rows: dict[str, list[Sequence[Any]]] = {n: [] for n in ("entries", *PARTS_OF_AN_ENTRY)}
        known = self._known
        for number, entry in batch:
            rows["entries"].append(_entry_row(number, entry))
            rows["changes"] += [
                (number, known(each.thing), each.field, known(each.other), each.before, each.after)
                for each in entry.changes
            ]
            if entry.inserted:
                continue
            told = entry.first_told
            rows["events"] += [
                (number, event.type, known(event.thing), event.text, event.details)
                for event in events_of(told)
            ]
            rows["dice"] += [
                (number, die.name, die.sides, die.face, die.by, die.draw or None, bool(die.draw))
                for die in told.dice
            ]
            rows["mentions"] += [(number, name) for name in entry.about if known(name)]
        for table, filled in rows.items():
            self._insert(table, filled)

    def _known(self, name: str | None) -> str | None:
        return name if name in self._things else None

    def _list_things(self) -> None:
        self._db.execute("DELETE FROM things")
        self._db.execute("DELETE FROM fields")
        things, fields = [], []
        for name, shown in sorted(self._things.items()):
            flags = shown.retired, shown.void, shown.hidden, shown.backstage
            things.append((name, shown.kind, shown.description, *flags))
            for field, value in shown.fields.items():
                values = value.items() if isinstance(value, dict) else [(None, value)]
                fields += [(name, field, self._known(other), each) for other, each in values]
        self._insert("things", things)
        self._insert("fields", fields)

    def _note_sessions(self, first: int) -> None:
        """The entries from this number on are new, or about to go."""
        found = self._db.execute("SELECT session FROM entries WHERE number >= ?", [first])
        self._changed_sessions.update(session for (session,) in found if session)

    def _list_sessions(self) -> None:
        if not self._changed_sessions:
            return
        since = [min(self._changed_sessions)]
        starts = self._db.execute(
            "SELECT session, coalesce(revised_text, events.text) FROM events "
            "JOIN entries ON entry = number "
            "WHERE type = 'session.started' AND NOT void AND session >= ? ORDER BY number",
            since,
        )
        titles = {
            session: text.split("\n")[0].partition(": ")[2] or None for session, text in starts
        }
        firsts = self._db.execute(
            "SELECT session, time, clock, min(number) FROM entries WHERE session >= ? "
            "GROUP BY session",
            since,
        ).fetchall()
        self._db.execute("DELETE FROM sessions WHERE number >= ?", since)
        played_on = self._view.played_on
        rows = [(n, titles.get(n), played_on(n) or time, clock) for n, time, clock, _ in firsts]
        self._insert("sessions", rows)

    def _insert(self, table: str, rows: Iterable[Sequence[Any]]) -> None:
        width = len(columns(table, self._view.players))
        marks = ", ".join("?" * width)
        self._db.executemany(
            f"REPLACE INTO {table} VALUES ({marks})", (row[:width] for row in rows)
        )


def _entry_row(number: int, entry: LogEntry) -> Sequence[Any]:
    told, quoted = entry.first_told, "\n".join(entry.quoted) or None
    text, revised = "\n".join(told.lines), "\n".join(entry.lines if entry.overruled else ())
    label, note = entry.label or told.label, entry.note or told.note
    return (
        number,
        None if entry.inserted else entry.id,
        entry.session or None,
        entry.time,
        entry.clock,
        entry.elapsed,
        told.command or None,
        label,
        note,
        text,
        quoted,
        entry.void,
        entry.revised_by,
        revised or None,
        keywords("\n".join(filter(None, (text, quoted, note, label, revised)))),
        entry.seat,
        entry.chosen,
        entry.secret,
    )
