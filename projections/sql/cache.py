"""Tables that are kept between commands, and catch up with the campaign."""

import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from ledger.errors import StorageError
from projections.cache.files import TROUBLE, CacheFile
from projections.sql.schema import TABLES
from projections.sql.tables import Tables, build, last_row
from projections.values import Span
from projections.view import View

R = TypeVar("R")

_WORTH_KEEPING = 0.1
"""With a smaller share of the rows still right, starting afresh is quicker than cutting."""


def with_tables(view: View, read: Callable[[Path], R]) -> R:
    """Hand `read` a database file that holds the view."""
    cache = CacheFile.of(view)
    try:
        return cache.use(lambda: _read_cached(view, cache, read), lambda: _read_scratch(view, read))
    except TROUBLE as error:
        raise StorageError(
            f"Cannot build the tables: {error}.\nCheck that the temporary folder has room."
        ) from None


def check_tables(view: View) -> str | None:
    """Say how the cached tables differ from a fresh build, if any of their rows would be used."""
    cache = CacheFile.of(view)
    old = cache.use(cache.version, lambda: None) if cache.path.exists() else None
    if old and view.unchanged_since(old) and (table := _differing_table(view)):
        whose = "players'" if view.players else "GM's"
        return f"The {whose} cached table {table} differs from the entries."
    return None


def _read_cached(view: View, cache: CacheFile, read: Callable[[Path], R]) -> R:
    old = cache.version()
    still_right = view.unchanged_since(old) if old else 0
    if old and still_right == view.last == old.entries:
        return read(cache.path)
    kept = still_right if old and still_right >= old.entries * _WORTH_KEEPING else 0
    if not view.is_present:  # the past, or entries of a play file that may yet fail
        return _read_scratch(view, read, cache.path, kept)
    with cache.changing(view.version()):
        _fill(cache.path, view, kept, durably=True)
    return read(cache.path)


def _read_scratch(
    view: View, read: Callable[[Path], R], start: Path | None = None, kept: int = 0
) -> R:
    with TemporaryDirectory(prefix="heatledger-") as folder:
        scratch = Path(folder, "tables.sqlite")
        if start and kept:
            shutil.copyfile(start, scratch)
        _fill(scratch, view, kept)
        return read(scratch)


def _fill(file: Path, view: View, kept: int = 0, durably: bool = False) -> None:
    """The rows that the file has for the entries up to `kept` stay."""
    if not kept:
        file.unlink(missing_ok=True)
        file.touch(0o600)
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("PRAGMA journal_mode = OFF")
        db.execute(f"PRAGMA synchronous = {'FULL' if durably else 'OFF'}")
        db.execute("BEGIN")
        if kept:
            tables, (row, number) = Tables(db, view), last_row(db, view, kept)
            tables.cut(row + 1)
            tables.extend(view.log(Span(first=number + 1)))
        else:
            build(db, view)


def _differing_table(view: View) -> str | None:
    return with_tables(view, lambda cached: _read_scratch(view, partial(_difference, cached)))


def _difference(cached: Path, fresh: Path) -> str | None:
    with closing(sqlite3.connect(fresh)) as db:
        db.text_factory = bytes  # the index cuts a long word, even inside a character
        db.execute("ATTACH ? AS cached", [str(cached)])
        for schema in ("main", "cached"):
            db.execute(
                f"CREATE VIRTUAL TABLE temp.{schema}_words "
                f"USING fts5vocab({schema}, entries_fts, instance)"
            )
        pairs = {table: (f"main.{table}", f"cached.{table}") for table in TABLES}
        for table, pair in (pairs | {"entries_fts": ("main_words", "cached_words")}).items():
            rows = (db.execute(f"SELECT * FROM {each}") for each in pair)
            if any(ours != theirs for ours, theirs in zip_longest(*rows)):
                return table
    return None
