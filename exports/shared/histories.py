"""Each character's part in a log, gathered as its chapters go by."""

import sqlite3
from collections.abc import Iterator

from msgspec import msgpack

from exports.shared.document import Item, Line, Text
from exports.shared.entries import story_item
from projections.reports.chronicle import Chapter
from projections.reports.standing import actors_in


class Histories:
    """They are kept in a temporary database, since only one chapter may be in memory."""

    def __init__(self, names: set[str]) -> None:
        self.names, self._db = names, sqlite3.connect("")
        self._db.execute("CREATE TABLE told (name, chapter, items, PRIMARY KEY (name, chapter))")

    def close(self) -> None:
        self._db.close()

    def add(self, number: int, chapter: Chapter) -> None:
        self.names |= actors_in(chapter.entries)
        told: dict[str, list[Line]] = {}
        for entry in chapter.entries:
            if (names := self.names.intersection(entry.about)) and not entry.void:
                lines = story_item(entry).lines[:1]
                for name in names:
                    told.setdefault(name, []).extend(lines)
        rows = [(name, number, msgpack.encode(lines)) for name, lines in told.items()]
        self._db.executemany("INSERT INTO told VALUES (?, ?, ?)", rows)

    def has(self, name: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM told WHERE name = ?", [name]).fetchone())

    def of(self, name: str) -> Iterator[tuple[int, list[Item]]]:
        """By the number that each chapter was added with."""
        query = "SELECT chapter, items FROM told WHERE name = ? ORDER BY chapter"
        for number, packed in self._db.execute(query, [name]):
            yield number, [Item([line]) for line in msgpack.decode(packed, type=list[list[Text]])]
