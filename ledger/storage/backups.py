"""The backups that are made unasked, in a folder beside the campaign file."""

import re
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from ledger.errors import HeatledgerError, Refused
from ledger.storage.copying import copy, sound_pages
from ledger.storage.file_store import sync_folder
from ledger.storage.rows import digest_of
from ledger.storage.store import Conflict, Store

KEPT = 5

_ROTATING = re.compile(r"\d{4}-\d\d-\d\d-\d{6}-entry-\d+\.campaign")


def keep_rotating_backup(store: Store) -> str | None:
    """Call it after the commit. It returns a warning if it fails, and never raises."""
    if not store.path or store.is_draft:
        return None
    try:
        _rotate(store, _folder(store.path))
    except (HeatledgerError, OSError, Conflict) as error:
        cause = getattr(error, "strerror", None) or str(error) or Conflict.__doc__
        return (
            f"The entry is stored, but no backup was made in {store.path.name}.backups: "
            f"{str(cause).splitlines()[0].rstrip('.')}.\nMake one with `backup FILE`."
        )
    return None


def rescue(store: Store) -> Path | None:
    """Save the entries of an open file that has lost its name, if that can be done."""
    if store.path and not store.is_draft:
        with suppress(HeatledgerError, OSError):
            target = _folder(store.path) / f"rescued-{_file_name(store.count())}"
            copy(store, target)
            return target
    return None


def _rotate(store: Store, folder: Path) -> None:
    """Once there are enough, the oldest is brought up to date, which costs only the new entries.

    A backup that cannot be read, or that holds an entry the campaign lacks, is left alone.
    """
    earlier = sorted(
        (entries, path)
        for path in folder.iterdir()
        if _ROTATING.fullmatch(path.name) and (entries := _entries_if_behind(path, store))
    )
    last = store.count()
    if earlier and earlier[-1][0] == last:
        return
    target = folder / _file_name(last)
    if len(earlier) < KEPT or target.exists():
        with suppress(Refused):  # another writer has just made the same backup
            copy(store, target, last)
        return
    entries, oldest = earlier[0]
    with closing(Store.open(oldest)) as backup:
        digest = digest_of(backup.read(entries - 1, 1)[0][1])
        pages = sound_pages(store, entries, digest, last)
        backup.append(entries + 1, [row for page in pages for row in page])
    oldest.rename(target)
    sync_folder(folder)


def _entries_if_behind(path: Path, store: Store) -> int:
    """How many entries a backup has, or 0 if the campaign does not begin with them."""
    with suppress(HeatledgerError), closing(Store.open(path)) as backup:
        entries = backup.count()
        if backup.read(entries - 1, 1) == store.read(entries - 1, 1):
            return entries
    return 0


def _folder(campaign: Path) -> Path:
    folder = Path(f"{campaign}.backups")
    if not folder.is_dir():
        folder.mkdir(exist_ok=True)
        sync_folder(campaign.parent)
    return folder


def _file_name(entries: int) -> str:
    return f"{datetime.now():%Y-%m-%d-%H%M%S}-entry-{entries}.campaign"
