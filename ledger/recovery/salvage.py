"""Keeping what is sound of a damaged campaign, without help from any other copy."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from ledger.entries.rows import GENESIS, Damaged, decode, digest_of
from ledger.errors import StorageError
from ledger.kit.registry import Registry
from ledger.recovery.evidence import Note
from ledger.recovery.play_file import games_at, save_play_file
from ledger.recovery.sources import Source, source_at
from ledger.storage.backups.copying import Copy, fill, in_pages
from ledger.storage.chain import fault_of, stored_digest
from ledger.storage.store import Location, Store, is_url


@dataclass(frozen=True)
class Salvaged:
    copy: Copy
    damage: str | None = None
    intact_left: int = 0
    """The entries after the damage that match their digests."""
    play_file: Path | None = None


def salvage(
    location: Location, target: Location, state_folder: Path, registry: Registry
) -> Salvaged:
    """Copy up to the last good entry, and write the intact ones after it as a play file."""
    with source_at(location, despite=StorageError) as source:
        faults: list[StorageError] = []
        made = fill(target, in_pages(_good_rows(source, registry, faults)), source.path)
        left = source.intact_past(made.entries + 1) if faults else []
    with closing(Store.open(target)) as copy:
        # An earlier try under this name may have kept more. This one says what it leaves out.
        Note(state_folder, copy.path or copy.name, stored_digest(copy, 1)).clear()
    file = None
    if left:
        beside = None if is_url(target) else Path(target)
        games = games_at(target, registry)
        file = save_play_file(left, made.entries, games, beside, source.path, renewing=True)
    return Salvaged(made, faults[0].cause if faults else None, len(left), file)


def _good_rows(source: Source, registry: Registry, faults: list[StorageError]) -> Iterator[bytes]:
    kept, digest = 0, GENESIS
    try:
        while row := source.row_after(kept, digest):
            decode([row], kept + 1, registry)
            kept, digest = kept + 1, digest_of(row)
            yield row
    except Damaged as error:
        faults.append(error)
    if source.goes_past(kept):
        fault = "is damaged" if source.fault else fault_of(kept + 1, *source.rows(kept + 1)[:1])
        faults.append(Damaged(kept + 1, fault))
    if source.fault:
        faults.append(source.fault)
    if not kept:
        cause = faults[0].cause if faults else "Entry 1 is missing."
        raise StorageError(f"{cause}\nNot even the first entry can be saved; try `recover`.")
