"""Tidy tables with foreign keys and full-text search, ready for Datasette."""

import sqlite3
from contextlib import closing
from pathlib import Path

from exports import Format
from ledger.errors import StorageError
from projections.sql.tables import build
from projections.values import Scope
from projections.view import View


def save(view: View, scope: Scope, path: Path) -> None:
    """Always built afresh: the cache's free pages could hold what has since been hidden."""
    try:
        with closing(sqlite3.connect(path)) as db, db:
            db.execute("BEGIN")
            build(db, view, scope.span)
            if view.credits:
                db.execute("CREATE TABLE credits (text TEXT)")
                db.executemany("INSERT INTO credits VALUES (?)", zip(view.credits))
    except sqlite3.OperationalError as error:
        raise StorageError(f"Cannot write the database: {error}.\nCheck the folder.") from None


FORMAT = Format("Tables with foreign keys and search, for SQL or Datasette.", ".sqlite", save=save)
