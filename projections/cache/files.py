"""Where one campaign's cached databases lie: a private folder in the user's cache."""

import os
import shutil
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Self, TypeVar

from msgspec import json
from platformdirs import user_cache_path

from ledger.kit.clock.gametime import DAY
from projections.view import LogVersion, View

R = TypeVar("R")

TROUBLE = (OSError, sqlite3.DatabaseError)
_LOCK_SECONDS = 60
_KEPT_UNUSED = 90 * DAY


class CacheFile:
    """One audience's database. Touch it only inside `use`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._version, self._lock = path.with_suffix(".version"), path.with_suffix(".lock")

    @classmethod
    def of(cls, view: View, ending: str = "") -> Self:
        seat = view.audience.seat
        whose = f"seat-{seat}" if seat else "players" if view.players else "gm"
        return cls(_folder_of(view) / f"{whose}{ending}.sqlite")

    def use(self, cached: Callable[[], R], uncached: Callable[[], R]) -> R:
        """Trouble with the cache only costs time."""
        with suppress(*TROUBLE), self._locked():
            try:
                return cached()
            except TROUBLE:
                self.empty()
        return uncached()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        folder = self.path.parent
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
        """None unless the file is untouched since it was written."""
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
        os.utime(self.path, (earlier, earlier))
        body = json.encode(version)
        self._version.touch(0o600)
        self._version.write_bytes(self._checksum(body) + b"\n" + body)

    def _checksum(self, body: bytes) -> bytes:
        file = self.path.stat()
        return b"%08x %d %d" % (zlib.crc32(body), file.st_size, file.st_mtime_ns)

    def empty(self) -> None:
        self._version.unlink(missing_ok=True)
        self.path.unlink(missing_ok=True)


def drop_caches(view: View) -> None:
    """Those of every audience."""
    for file in map(CacheFile, _folder_of(view).glob("*.sqlite")):
        file.use(file.empty, lambda: None)


def _folder_of(view: View) -> Path:
    """The first seal names a campaign wherever it is moved or stored."""
    root = Path(os.environ.get("HEATLEDGER_CACHE") or user_cache_path("heatledger"))
    return root.absolute() / "tables" / view.seal(1).replace("-", "")


def _clear_out_unused(root: Path) -> None:
    """The secrets of a deleted campaign should not lie here for ever."""
    for folder in root.glob("[0-9a-f]" * 32):
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - _KEPT_UNUSED:
                shutil.rmtree(folder)
