"""A play file or an archive may be the only copy of what it holds, so it is replaced only by a
later export of the same history."""

import re
from collections.abc import Callable
from hashlib import sha256
from io import TextIOBase
from pathlib import Path
from typing import TextIO, cast

from ledger.errors import Refused
from projections.values import Scope
from projections.view import View

Write = Callable[[View, Scope, TextIO], None]

_SUFFIXES = (".play", ".jsonl")
# Under any name, and also as an editor or PowerShell encoded it.
_FIRST_LINE = re.compile(rb'[\s\xef\xbb\xbf\xfe\xff]*(\{"digest":"|# A Heatledger campaign)')
_STAMP = re.compile(rb"# Exported at entry (\d{1,18}), ")
_BLOCK = 2**20


def refuse_loss(old: Path, new: Path, view: View, suffix: str) -> None:
    """`new` is an export in the format that has this suffix."""
    with old.open("rb") as file:
        start = file.read(256)
    is_named_so = any(name.suffix.lower() in _SUFFIXES for name in (old, old.resolve()))
    if not start or not (is_named_so or _FIRST_LINE.match(start.replace(b"\0", b""))):
        return
    if (suffix == ".play" and _is_as_stamped(old, view)) or (
        suffix == ".jsonl" and _begins(old, new)
    ):
        return
    raise Refused(
        f"{old} holds what this export would not: it is written or edited by hand, in another "
        "format, or has entries that this campaign lacks.\n"
        "Choose another name, or replace it with --force."
    )


def stamped(write: Write) -> Write:
    """A last line says which history a play file was made from, and shows any later edit."""

    def write_stamped(view: View, scope: Scope, out: TextIO) -> None:
        summing = _Summing(out)
        write(view, scope, cast(TextIO, summing))
        out.write(_stamp(view, view.last, summing.checksum.hexdigest()))

    return write_stamped


class _Summing(TextIOBase):
    def __init__(self, out: TextIO) -> None:
        self._out, self.checksum = out, sha256()

    def write(self, text: str) -> int:
        self.checksum.update(text.encode())
        return self._out.write(text)


def _stamp(view: View, entry: int, checksum: str) -> str:
    return f"# Exported at entry {entry}, seal {view.seal(entry)}, checksum {checksum[:16]}\n"


def _is_as_stamped(path: Path, view: View) -> bool:
    checksum, last = sha256(), b""
    with path.open("rb") as file:
        for line in file:
            checksum.update(last)
            last = line
    entry = int(found[1]) if (found := _STAMP.match(last)) else 0
    return 0 < entry <= view.last and last == _stamp(view, entry, checksum.hexdigest()).encode()


def _begins(old: Path, new: Path) -> bool:
    with old.open("rb") as before, new.open("rb") as now:
        blocks = iter(lambda: before.read(_BLOCK), b"")
        return all(block == now.read(len(block)) for block in blocks)
