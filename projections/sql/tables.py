"""Filling the tables with what one viewer sees."""

import sqlite3
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from ledger.kit.state import State
from ledger.kit.things import Thing
from ledger.progress import report
from projections.rows import events_of
from projections.sql.schema import PARTS_OF_AN_ENTRY, SEARCHED, columns, lay_out
from projections.sql.spelling import keywords
from projections.status import card
from projections.story import Passage, log
from projections.view import View

_BATCH = 512
_SEARCHED = ", ".join(SEARCHED)


def build(db: sqlite3.Connection, view: View, session: int | None = None) -> None:
    """Fill an empty database, in the caller's transaction."""
    lay_out(db, view.players)
    state = view.state
    if session is not None:
        state = view.as_shown(
            view.timeline.history.state_at(view.timeline.session_span(session)[1])
        )
    Tables(db, view, state).extend(log(view, session))


class Tables:
    """Entries are numbered as they come, so the players' numbers have no gaps."""

    def __init__(self, db: sqlite3.Connection, view: View, state: State) -> None:
        self._db, self._view, self._state = db, view, state
        seen = [thing for thing in state.things.values() if view.sees(thing.id)]
        # An undone thing gives its name up to a later one.
        self._things: dict[str, Thing] = {
            view.name(thing.id): thing for thing in sorted(seen, key=lambda thing: not thing.void)
        }

    def cut(self, number: int) -> None:
        """Remove the entries from this number on."""
        self._db.execute(
            f"INSERT INTO entries_fts (entries_fts, rowid, {_SEARCHED}) "
            f"SELECT 'delete', number, {_SEARCHED} FROM entries WHERE number >= ?",
            [number],
        )
        self._db.execute("DELETE FROM entries WHERE number >= ?", [number])
        for table in PARTS_OF_AN_ENTRY:
            self._db.execute(f"DELETE FROM {table} WHERE entry >= ?", [number])

    def extend(self, passages: Iterable[Passage]) -> None:
        """Add entries, and bring the tables that describe the present up to date."""
        (held,) = self._db.execute("SELECT coalesce(max(number), 0) FROM entries").fetchone()
        numbered = ((each.number or place, each) for place, each in enumerate(passages, held + 1))
        while batch := list(islice(numbered, _BATCH)):
            self._add(batch)
            report("Filling the tables", batch[-1][0], self._view.timeline.last)
        self._db.execute(
            f"INSERT INTO entries_fts (rowid, {_SEARCHED}) "
            f"SELECT number, {_SEARCHED} FROM entries WHERE number > ?",
            [held],
        )
        for table in ("things", "fields", "sessions"):
            self._db.execute(f"DELETE FROM {table}")
        self._list_things()
        self._list_sessions()

    def _add(self, batch: Sequence[tuple[int, Passage]]) -> None:
        rows: dict[str, list[Sequence[Any]]] = {
            name: [] for name in ("entries", *PARTS_OF_AN_ENTRY)
        }
        known = self._known
        for number, passage in batch:
            rows["entries"].append(_entry_row(number, passage))
            rows["events"] += [
                (number, event.type, known(event.thing), event.text, event.details)
                for event in events_of(passage)
            ]
            rows["dice"] += [
                (number, die["name"], die["sides"], die["face"], die["by"]) for die in passage.dice
            ]
            rows["changes"] += [
                (number, known(each.thing), each.field, known(each.other), each.before, each.after)
                for each in passage.changes
            ]
            rows["mentions"] += [(number, name) for name in passage.about if known(name)]
        for table, filled in rows.items():
            self._insert(table, filled)

    def _known(self, name: str | None) -> str | None:
        return name if name in self._things else None

    def _list_things(self) -> None:
        things, fields = [], []
        for name, thing in sorted(self._things.items()):
            shown = card(self._view, thing, self._state)
            things.append(
                (name, shown.kind, shown.description, shown.retired, thing.void, shown.hidden)
            )
            for field, value in shown.fields.items():
                values = value.items() if isinstance(value, dict) else [(None, value)]
                fields += [(name, field, self._known(other), each) for other, each in values]
        self._insert("things", things)
        self._insert("fields", fields)

    def _list_sessions(self) -> None:
        starts = self._db.execute(
            "SELECT session, events.text FROM events JOIN entries ON entry = number "
            "WHERE type = 'session.started' AND NOT void ORDER BY number"
        )
        titles = {session: text.partition(": ")[2] or None for session, text in starts}
        session = 0
        while first := self._db.execute(
            "SELECT session, time, clock FROM entries WHERE session > ? "
            "ORDER BY session, number LIMIT 1",
            [session],
        ).fetchone():
            session, time, clock = first
            self._insert("sessions", [(session, titles.get(session), time, clock)])

    def _insert(self, table: str, rows: Iterable[Sequence[Any]]) -> None:
        width = len(columns(table, self._view.players))
        marks = ", ".join("?" * width)
        self._db.executemany(f"INSERT INTO {table} VALUES ({marks})", (row[:width] for row in rows))


def _entry_row(number: int, passage: Passage) -> Sequence[Any]:
    text, revised = "\n".join(passage.lines), "\n".join(passage.revised_lines) or None
    quoted = "\n".join(passage.quoted) or None
    return (
        number,
        passage.id,
        passage.session or None,
        passage.time,
        passage.clock,
        passage.elapsed,
        passage.command or None,
        passage.label,
        passage.note,
        text,
        quoted,
        passage.void,
        passage.revised_by,
        revised,
        keywords("\n".join(filter(None, (text, quoted, passage.note, passage.label, revised)))),
        passage.secret,
    )
