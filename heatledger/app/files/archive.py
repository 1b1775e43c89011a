"""Making a campaign from a `jsonl` archive."""

import logging
import re
import sys
from array import array
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import count
from pathlib import Path

from heatledger.app.campaign import Campaign
from ledger.built_in import BUILT_IN
from ledger.commits import creating
from ledger.entries.rows import GENESIS, digest_of, sound_rows
from ledger.entries.seal import digest_prefix
from ledger.errors import BadUsage, Refused
from ledger.progress import report
from ledger.storage.store import Location, Store, is_url
from ledger.verify import verify

LINE_BYTES = 256 * 2**20
"""One retcon holds every later entry that it changes, so a line can be long."""

_BYTES_PER_PAGE = 4 * 2**20
_ROW = re.compile(rb'\{"digest":"[0-9a-f]{64}","entry":')
_OPENING_BYTES = 4096
_EXPORT_AGAIN = "Use the archive exactly as it was exported."


def import_archive(archive: Location, location: Location, seal: str | None = None) -> Campaign:
    """A new campaign with the archive's entries and seal. It appears verified, or not at all.

    With `seal`, the archive must also hold the history which that seal stands for.
    """
    if is_url(archive):
        raise BadUsage("The archive must be a file.\nName it first, and the new campaign second.")
    if seal is not None:
        digest_prefix(seal)  # A mistyped one is refused before the long work.
    with creating(location) as store:
        lines = _fill(store, archive)
        if not lines:
            raise Refused(f"{archive} holds no entries.\n`export jsonl --gm` writes an archive.")
        _check(store, archive, lines, seal)
    return Campaign.open(location)


def _fill(store: Store, archive: Location) -> Sequence[int]:
    """Returns the number of each entry's line."""
    lines, digest = array("Q"), GENESIS
    page: list[bytes] = []
    size = 0
    for number, row in _rows(archive):
        if not sound_rows(digest, [row]):
            raise Refused(
                f"{archive}:{number}: This line is changed or cut short, or the one before it is "
                f"missing.\n{_EXPORT_AGAIN}"
            )
        digest = digest_of(row)
        lines.append(number)
        page.append(row)
        size += len(row)
        if size >= _BYTES_PER_PAGE:
            store.append(len(lines) - len(page) + 1, page)
            report("Importing", number, None)
            page, size = [], 0
    store.append(len(lines) - len(page) + 1, page)
    return lines


def _check(store: Store, archive: Location, lines: Sequence[int], seal: str | None) -> None:
    verdict = verify(store, BUILT_IN, seal)
    if verdict.problem:
        place = f"{archive}:{lines[verdict.entry - 1]}" if verdict.entry else archive
        raise Refused(f"{place}: {verdict.problem}\nNothing was imported. {_EXPORT_AGAIN}")
    if verdict.older_rules:
        logging.getLogger("heatledger").warning(
            "Some results of older rules are taken on trust. `verify` lists their entries."
        )


def _rows(archive: Location) -> Iterator[tuple[int, bytes]]:
    """Each line that is not blank, with its number."""
    try:
        with nullcontext(sys.stdin.buffer) if archive == "-" else Path(archive).open("rb") as file:
            for number in count(1):
                line = file.readline(_OPENING_BYTES)
                if not line:
                    return
                if number == 1:
                    line = line.removeprefix(BOM_UTF8)
                if line.strip() and not _ROW.match(line):
                    raise Refused(
                        f"{archive}:{number}: This is not a line of an archive.\n"
                        "`export jsonl --gm` writes one, in UTF-8; use it unchanged."
                    )
                if not line.endswith(b"\n"):
                    line += file.readline(LINE_BYTES)
                if len(line) > LINE_BYTES:
                    raise Refused(
                        f"{archive}:{number}: The line is longer than {LINE_BYTES:,} bytes.\n"
                        "Copy such a campaign with `backup`."
                    )
                if row := line.rstrip():
                    yield number, row
    except OSError as error:
        raise BadUsage(
            f"Cannot read {archive}: {error.strerror}.\n"
            "Check the name, and that no other program has it open."
        ) from None
