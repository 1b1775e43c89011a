"""Where one campaign's cached tables lie: a private folder in the user's cache."""

import os
import shutil
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from msgspec import json
from platformdirs import user_cache_path

from ledger.kit.clock.gametime import DAY
from projections.view import LogVersion, View

_LOCK_SECONDS = 60
_KEPT_UNUSED = 90 * DAY


class SqlCache:
    """One audience's tables. Use it only inside `locked`."""

    def __init__(self, view: View) -> None:
        root = Path(os.environ.get("HEATLEDGER_CACHE") or user_cache_path("heatledger"))
        # The first seal names a campaign wherever it is moved or stored.
        folder = root.absolute() / "tables" / view.seal(1).replace("-", "")
        seat = view.audience.seat
        name = f"seat-{seat}" if seat else "players" if view.players else "gm"
        self.tables = folder / f"{name}.sqlite"
        self._version = self.tables.with_suffix(".version")
        self._lock = self.tables.with_suffix(".lock")

    @contextmanager
    def locked(self) -> Iterator[None]:
        folder = self.tables.parent
        if not folder.is_dir():
            folder.mkdir(0o700, parents=True, exist_ok=True)
            _clear_out_unused(folder.parent)
        os.utime(folder)
        # Never open and close an existing lock file: that would release this process's lock.
        with suppress(FileExistsError):
            self._lock.touch(0o600, exist_ok=False)
        os.truncate(self._lock, 0)
        with closing(sqlite3.connect(self._lock, timeout=_LOCK_SECONDS)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            yield

    def version(self) -> LogVersion | None:
        """None unless the tables are untouched since they were written."""
        with suppress(FileNotFoundError):
            checksum, _, body = self._version.read_bytes().partition(b"\n")
            if checksum == self._checksum(body):
                return json.decode(body, type=LogVersion)
        return None

    @contextmanager
    def changing(self, version: LogVersion) -> Iterator[None]:
        """Work that is cut short leaves no version."""
        self._version.unlink(missing_ok=True)
        yield
        # Dated back, so that a later write shows however coarse the file system's clock is.
        earlier = time.time() - 10
        os.utime(self.tables, (earlier, earlier))
        body = json.encode(version)
        self._version.touch(0o600)
        self._version.write_bytes(self._checksum(body) + b"\n" + body)

    def _checksum(self, body: bytes) -> bytes:
        file = self.tables.stat()
        return b"%08x %d %d" % (zlib.crc32(body), file.st_size, file.st_mtime_ns)

    def empty(self) -> None:
        self._version.unlink(missing_ok=True)
        self.tables.unlink(missing_ok=True)


def _clear_out_unused(root: Path) -> None:
    """The secrets of a deleted campaign should not lie here for ever."""
    for folder in root.glob("[0-9a-f]" * 32):
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - _KEPT_UNUSED:
                shutil.rmtree(folder)
