"""The backups that are made unasked, in a folder beside the campaign file."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import compress
from pathlib import Path
from threading import Lock

from ledger.drafts import make_as_private, sync_folder
from ledger.errors import HeatledgerError
from ledger.sqlite_uri import uri
from ledger.storage.backups.checking import SoundBackups, check_chain, checksum_of, damage_in
from ledger.storage.backups.copying import copy
from ledger.storage.backups.folder import NAME, backup_name, folder_of, made_folder_of
from ledger.storage.chain import sound_pages, stored_digest
from ledger.storage.sqlite import schema
from ledger.storage.sqlite.new_files import draft_for, unused
from ledger.storage.store import Conflict, Store

KEPT = 5
_ONE_AT_A_TIME = Lock()  # closing a file drops the locks that other threads hold on it


def keep_rotating_backup(store: Store, state_folder: Path) -> str | None:
    """Check the campaign and its backups for damage, and then make one more.

    Call it after the commit. It returns what to warn of, and never raises.
    """
    if store.is_draft:
        return None
    warnings: list[str] = []
    try:
        if store.path:
            with _ONE_AT_A_TIME:
                damage = _check_and_rotate(store, store.path, state_folder, warnings)
        else:
            damage = damage_in(store)
        if damage:
            return (
                f"The entry is stored, but {store.name} is damaged, so no backup was made. {damage}"
            )
    except (HeatledgerError, OSError, sqlite3.Error, Conflict) as error:
        cause = getattr(error, "strerror", None) or str(error) or Conflict.__doc__
        failure = "the check for damage failed"
        if store.path:
            failure = f"no backup was made in {store.path.name}.backups"
        warnings.append(
            f"The entry is stored, but {failure}: {str(cause).splitlines()[0].rstrip('.')}.\n"
            "Make a backup with `backup FILE`."
        )
    return "\n".join(warnings) or None


def rescue(store: Store) -> Path | None:
    """Save the entries of an open file that has lost its name, unless its successor has them."""
    if store.path and not store.is_draft:
        with suppress(HeatledgerError), closing(store.reopen()) as successor:
            if stored_digest(successor, last := store.count()) == stored_digest(store, last):
                return None
        with suppress(HeatledgerError, OSError):
            target = made_folder_of(store.path) / f"rescued-{backup_name(store.count())}"
            copy(store, target)
            return target
    return None


def _check_and_rotate(
    store: Store, campaign: Path, state_folder: Path, warnings: list[str]
) -> str | None:
    """Returns what is wrong with the campaign, if anything is."""
    backups, sound = _rotating(campaign), SoundBackups(state_folder, campaign)
    with ThreadPoolExecutor(1) as meanwhile:
        checksums = meanwhile.map(checksum_of, backups)
        if damage := damage_in(store):
            return damage
        damaged = list(compress(backups, map(sound.is_damaged, backups, checksums)))
    with store.write_lock():  # one rotation at a time, and no entry comes in during a copy
        extended = _rotate(store, campaign, damaged, warnings)
    if extended:
        sound.extended(*extended)
    sound.save()
    return None


def _rotate(
    store: Store, campaign: Path, damaged: list[Path], warnings: list[str]
) -> tuple[Path, Path] | None:
    """Once there are enough, the oldest is brought up to date, which costs only the new entries.
    Its old and new paths are returned.

    A damaged backup is set aside. One that holds an entry the campaign lacks is left alone.
    """
    folder, earlier = made_folder_of(campaign), []
    for path in _rotating(campaign):
        if path in damaged:
            aside = path.rename(unused(folder / f"damaged-{path.name}"))
            warnings.append(
                f"The old backup {aside} is damaged, and is set aside. The campaign is sound."
                "\nCheck the disk."
            )
        elif entries := _entries_if_behind(path, store):
            earlier.append((entries, path))
    earlier.sort()
    last = store.count()
    if earlier and earlier[-1][0] == last:
        return None
    target = folder / backup_name(last)
    if len(earlier) < KEPT or target.exists():  # a rename would overwrite it
        _copy_pages(campaign, target)
        return None
    entries, oldest = earlier[0]
    with closing(Store.open(oldest)) as backup:
        pages = sound_pages(store, entries, stored_digest(backup, entries), last)
        backup.append(entries + 1, [row for page in pages for row in page])
        check_chain(backup, last, entries)
    oldest.rename(target)
    sync_folder(folder)
    return oldest, target


def _rotating(campaign: Path) -> list[Path]:
    paths = sorted(folder_of(campaign).glob("*"))
    return [path for path in paths if (name := NAME.fullmatch(path.name)) and not name["rescued"]]


def _copy_pages(campaign: Path, target: Path) -> None:
    """SQLite copies nothing through a connection that holds the write lock, so this has its own."""
    with (
        draft_for(str(target)) as draft,
        closing(sqlite3.connect(uri(campaign, "mode=ro"), uri=True)) as original,
        closing(sqlite3.connect(draft)) as backup,
    ):
        make_as_private(draft, campaign)
        schema.write_unsynced(backup)
        original.backup(backup)
        schema.set_apart(backup)


def _entries_if_behind(path: Path, store: Store) -> int:
    """How many entries a backup has, or 0 if the campaign does not begin with them."""
    with suppress(HeatledgerError), closing(Store.open(path)) as backup:
        entries = backup.count()
        return entries if stored_digest(backup, entries) == stored_digest(store, entries) else 0
    return 0
