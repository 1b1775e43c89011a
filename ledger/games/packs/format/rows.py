"""The totals that a table's rows stand for."""

import re
from typing import NamedTuple

from ledger.games.packs.format.mistakes import Mistake

_TOTALS = re.compile(r"\s*(-?[0-9]{1,15})\s*(?:[-–]\s*(-?[0-9]{1,15})\s*)?")


class TableRow(NamedTuple):
    low: int
    high: int
    text: str
    key: str


def row_of(key: str, text: str) -> TableRow:
    found = _TOTALS.fullmatch(key)
    if not found or int(found[1]) > int(found[2] or found[1]):
        raise Mistake(f'{key[:40]!r} is no total, and no range such as "1-3".')
    return TableRow(int(found[1]), int(found[2] or found[1]), text, key)
