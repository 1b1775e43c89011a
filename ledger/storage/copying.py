"""Copying rows from store to store. Only rows whose digests chain are ever copied."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ledger.progress import report
from ledger.storage.rows import GENESIS, Damaged, digest_of, sound_rows
from ledger.storage.store import Location, Store

PAGE = 1024


@dataclass(frozen=True)
class Copy:
    name: str
    entries: int
    digest: bytes
    stopped_by: str | None = None
    """For a salvage: the fault after the last good entry."""


def copy(source: Store, target: Location, last: int | None = None) -> Copy:
    """Rows never change, so those up to one commit are consistent whatever is written after."""
    last = source.count() if last is None else last
    return fill(target, sound_pages(source, 0, GENESIS, max(last, 1)), source.path)


def fill(target: Location, pages: Iterable[list[bytes]], source: Path | None) -> Copy:
    """Make a new campaign of these rows, as private as its source."""
    with Store.create(target) as store:
        if store.path and source:
            with suppress(OSError):
                store.path.chmod(source.stat().st_mode & 0o666 | 0o600)
        entries, digest = 0, GENESIS
        for page in pages:
            store.append(entries + 1, page)
            entries, digest = entries + len(page), digest_of(page[-1])
    return Copy(store.name, entries, digest)


def sound_pages(store: Store, after: int, digest: bytes, last: int) -> Iterator[list[bytes]]:
    """All that is sound is yielded before `Damaged` is raised."""
    while after < last:
        found = store.read(after, min(PAGE, last - after))
        page = [row for _, row in found]
        page = page[: sound_rows(digest, page)]
        if not page:
            is_there = found and found[0][0] == after + 1
            raise Damaged(after + 1, "does not match its digest" if is_there else "is missing")
        after, digest = after + len(page), digest_of(page[-1])
        yield page
        report("Copying", after, last)
    # A row whose number is damaged is not counted, and sorts last.
    if (beyond := store.read(last, 1)) and not sound_rows(digest, [beyond[0][1]]):
        raise Damaged(last + 1, "does not match its digest")
