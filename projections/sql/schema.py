"""The tables. Players' tables lack the columns that only the GM could fill."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

TABLES: dict[str, dict[str, Any]] = {
    "sessions": {"number": int, "title": str, "time": str, "clock": str},
    "things": {
        "name": str,
        "kind": str,
        "description": str,
        "retired": int,
        "void": int,
        "hidden": int,
        "backstage": int,
    },
    "fields": {"thing": str, "field": str, "other": str, "value": int},
    "entries": {
        "number": int,
        "id": str,
        "session": int,
        "time": str,
        "clock": str,
        "elapsed": int,
        "command": str,
        "label": str,
        "note": str,
        "text": str,
        "quoted": str,
        "void": int,
        "revised_by": str,
        "revised_text": str,
        "keywords": str,
        "seat": str,
        "chosen": str,
        "secret": int,
    },
    "events": {"entry": int, "type": str, "thing": str, "text": str, "details": str},
    "dice": {
        "entry": int,
        "name": str,
        "sides": int,
        "face": int,
        "rolled_by": str,
        "draw": int,
        "provable": int,
    },
    "changes": {"entry": int, "thing": str, "field": str, "other": str, "was": int, "became": int},
    "mentions": {"entry": int, "thing": str},
}
"""A column for the GM alone comes last. A field's value may be a word, which stays text."""

PARTS_OF_AN_ENTRY = ("events", "dice", "changes", "mentions")
SEARCHED = ("text", "quoted", "note", "label", "revised_text", "keywords")

_FOR_THE_GM = {"hidden", "backstage", "secret"}
_KEYS = {"sessions": "number", "things": "name", "entries": "number"}
_REFERS_TO = {"session": "sessions", "entry": "entries", "thing": "things", "other": "things"}
_INDEXED = {
    "entries": ("id", "session"),
    "events": ("entry", "type", "thing"),
    "dice": ("entry",),
    "changes": ("entry", "thing"),
    "mentions": ("entry", "thing"),
}


def columns(table: str, players: bool) -> list[str]:
    return [name for name in TABLES[table] if not (players and name in _FOR_THE_GM)]


@contextmanager
def laying_out(db: sqlite3.Connection, players: bool) -> Iterator[None]:
    """Fill the tables in the block. Indexes come after it, which is quicker than row by row."""
    statements = _statements(players)
    for kind, statement in statements:
        if kind == "table":
            db.execute(statement)
    yield
    for kind, statement in statements:
        if kind != "table":
            db.execute(statement)


def _statements(players: bool) -> list[tuple[str, str]]:
    from sqlite_utils import Database

    # In memory, since sqlite-utils commits as it goes and the caller has a transaction open.
    model = Database(memory=True, execute_plugins=False)
    for name, types in TABLES.items():
        table = model.create_table(
            name,
            {column: types[column] for column in columns(name, players)},
            pk=_KEYS.get(name),
            foreign_keys=[
                (column, other, _KEYS[other])
                for column in types
                if (other := _REFERS_TO.get(column))
            ],
        )
        for column in _INDEXED.get(name, ()):
            table.create_index([column])
        if name == "entries":
            table.enable_fts(SEARCHED, tokenize="unicode61 remove_diacritics 2")
    with closing(model):
        return model.execute(
            "SELECT type, sql FROM sqlite_master "
            "WHERE sql NOT NULL AND name NOT GLOB 'entries_fts_*'"
        ).fetchall()
