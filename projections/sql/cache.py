"""Tables that are kept between commands, and catch up with the campaign."""

import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import takewhile, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from ledger.bulk import without_gc
from ledger.errors import StorageError
from ledger.storage.history import History
from ledger.timeline import Timeline
from projections.sql.cupboard import Cupboard
from projections.sql.schema import TABLES
from projections.sql.stamp import Stamp
from projections.sql.tables import Tables, build
from projections.story import story
from projections.view import View, view_of

R = TypeVar("R")

_TROUBLE = (OSError, sqlite3.DatabaseError)


def with_tables(view: View, read: Callable[[Path], R]) -> R:
    """Hand `read` a database file that holds the view. Trouble with the cache only costs time."""
    cupboard = Cupboard(view.timeline.history, view.players)
    with suppress(*_TROUBLE), cupboard.locked():
        try:
            return _read_cached(view, cupboard, read)
        except _TROUBLE:
            cupboard.empty()
    try:
        with _scratch_file() as scratch:
            _bring_up_to_date(scratch, None, view)
            return read(scratch)
    except _TROUBLE as error:
        raise StorageError(
            f"Cannot build the tables: {error}.\nCheck that the temporary folder has room."
        ) from None


def drop_tables(history: History) -> None:
    for players in (False, True):
        cupboard = Cupboard(history, players)
        if cupboard.tables.exists():
            with suppress(*_TROUBLE), cupboard.locked():
                cupboard.empty()


def check_tables(history: History) -> str | None:
    """Say how the cached tables differ from a fresh build, if they do."""
    for players in (False, True):
        if Cupboard(history, players).tables.exists():
            view = view_of(Timeline(history), players)
            if table := _differing_table(view):
                whose = "players'" if players else "GM's"
                return f"The {whose} cached table {table} differs from the entries."
    return None


def _read_cached(view: View, cupboard: Cupboard, read: Callable[[Path], R]) -> R:
    history, old = view.timeline.history, cupboard.stamp()
    # The past, and entries of a play file that may yet fail, are worked out on a copy.
    if not view.timeline.last == history.state.book.entries <= history.store.count():
        with _scratch_file() as scratch:
            if old:
                shutil.copyfile(cupboard.tables, scratch)
            _bring_up_to_date(scratch, old, view)
            return read(scratch)
    if old is None or old.entries != view.timeline.last:
        with cupboard.changing(Stamp.of(view)):
            _bring_up_to_date(cupboard.tables, old, view)
    return read(cupboard.tables)


def _bring_up_to_date(file: Path, old: Stamp | None, view: View) -> None:
    history = view.timeline.history
    first = old.first_difference(Stamp.of(view), history) if old else 1
    if old and first <= old.entries // 2 + 1:
        old = None  # Starting afresh is quicker than taking most rows out.
    if old is None:
        file.unlink(missing_ok=True)
        file.touch(0o600)
    with without_gc(), closing(sqlite3.connect(file)) as db, db:
        db.execute("PRAGMA journal_mode = OFF")
        db.execute("BEGIN")
        if old is None:
            build(db, view)
            return
        stale = {entry.id for entry in history.entries(first, old.entries)}
        with closing(db.execute("SELECT number, id FROM entries ORDER BY number DESC")) as latest:
            numbers = [number for number, _ in takewhile(lambda row: row[1] in stale, latest)]
        tables = Tables(db, view, view.state)
        if numbers:
            tables.cut(numbers[-1])
        tables.extend(story(view, first) if first <= view.timeline.last else ())


def _differing_table(view: View) -> str | None:
    def compare(cached: Path) -> str | None:
        with _scratch_file() as fresh:
            _bring_up_to_date(fresh, None, view)
            with closing(sqlite3.connect(fresh)) as db:
                db.execute("ATTACH ? AS cached", [str(cached)])
                for schema in ("main", "cached"):
                    db.execute(
                        f"CREATE VIRTUAL TABLE temp.{schema}_words "
                        f"USING fts5vocab({schema}, entries_fts, instance)"
                    )
                pairs = {table: (f"main.{table}", f"cached.{table}") for table in TABLES}
                for table, pair in (
                    pairs | {"entries_fts": ("main_words", "cached_words")}
                ).items():
                    rows = (db.execute(f"SELECT * FROM {each}") for each in pair)
                    if any(ours != theirs for ours, theirs in zip_longest(*rows)):
                        return table
        return None

    return with_tables(view, compare)


@contextmanager
def _scratch_file() -> Iterator[Path]:
    with TemporaryDirectory(prefix="heatledger-") as folder:
        yield Path(folder, "tables.sqlite")
