"""Looking for damage in a campaign and in its backups."""

import os
import zlib
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path

from ledger.entries.rows import Damaged
from ledger.errors import HeatledgerError
from ledger.progress import report
from ledger.storage.chain import sound_pages, stored_digest
from ledger.storage.sqlite.errors import Corrupt
from ledger.storage.store import Store

_CHUNK = 2**20


def damage_in(store: Store) -> str | None:
    """The rows that this store has only just written are not read back."""
    try:
        last = store.count()
        check_chain(store, store.last_appended.start - 1 if last in store.last_appended else last)
    except (Damaged, Corrupt) as error:
        return str(error)
    return None


def check_chain(store: Store, last: int, done: int = 0) -> None:
    for page in sound_pages(store, done, stored_digest(store, done), last):
        done += len(page)
        report("Checking for damage", done, last)


def checksum_of(path: Path) -> str | None:
    """Of every byte. It takes a sixth of the time of the chain, and other threads run meanwhile."""
    with suppress(OSError), path.open("rb") as file:
        checksum = 0
        while chunk := file.read(_CHUNK):
            checksum = zlib.crc32(chunk, checksum)
        return f"{file.tell()}:{checksum:08x}"
    return None


class SoundBackups:
    """The checksums of those whose chain was followed to the end, so that it need not be again.

    Trouble with this note only costs time.
    """

    def __init__(self, state_folder: Path, campaign: Path) -> None:
        self._note = state_folder / "backups" / sha256(os.fsencode(campaign)).hexdigest()
        self._earlier: list[str] = []
        self._checksums: dict[Path, str] = {}
        with suppress(OSError):
            self._earlier = self._note.read_text("ascii", errors="replace").split()

    def is_damaged(self, path: Path, checksum: str | None) -> bool:
        if checksum not in self._earlier:
            try:
                with closing(Store.open(path)) as backup:
                    check_chain(backup, max(backup.count(), 1))
            except (Damaged, Corrupt):
                return True
            except HeatledgerError:
                return False  # It is busy, of a newer format, or another writer has rotated it.
        if checksum:
            self._checksums[path] = checksum
        return False

    def extended(self, old: Path, new: Path) -> None:
        """A backup has gained rows, which were read back, and another name."""
        if self._checksums.pop(old, None) and (checksum := checksum_of(new)):
            self._checksums[new] = checksum

    def save(self) -> None:
        with suppress(OSError):
            self._note.parent.mkdir(parents=True, exist_ok=True)
            self._note.write_text("\n".join(self._checksums.values()), "ascii")
