"""Finding the table in a CSV text."""

import csv
import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ledger import limits
from ledger.errors import BadUsage

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50


class Row(NamedTuple):
    number: int
    """As a spreadsheet program counts: with empty rows, and a cell of several lines once."""
    cells: list[str]


def table_in(text: str, name: str, fit: Callable[[list[str]], int]) -> list[Row]:
    """The header, and the rows below it. It is the first row that fits best, by any separator."""
    found: list[tuple[int, int, str]] = []
    for separator in _SEPARATORS:
        with suppress(BadUsage):  # it may be the wrong separator
            for row in islice(_rows(text, name, separator, strict=False), _HEADER_WITHIN):
                found.append((fit(row.cells), -row.number, separator))
    _, place, separator = max(found, key=lambda each: each[:2], default=(0, 0, ","))
    below = (row for row in _rows(text, name, separator, strict=True) if row.number >= -place)
    header, *rows = [*islice(below, limits.SHEET_ROWS + 2)] or [Row(0, [])]
    if len(rows) > limits.SHEET_ROWS:
        raise BadUsage(f"{name} has more than {limits.SHEET_ROWS:,} rows.\nSplit it.")
    # A printed or joined sheet repeats its header.
    return [header, *(row for row in rows if row.cells != header.cells)]


def _rows(text: str, name: str, separator: str, strict: bool) -> Iterator[Row]:
    lines = io.StringIO(text.removeprefix("\ufeff"), newline=None)
    number = 0
    try:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
        for number, cells in enumerate(reader, 1):
            stripped = [cell.strip() for cell in cells]
            if any(stripped) and not stripped[0].startswith("```"):  # as pasted from a chat
                yield Row(number, stripped)
    except csv.Error as error:
        raise BadUsage(
            f"{name}, row {number + 1}: This is not CSV: {error}.\n"
            'Look for a quote that is not closed. Inside quotes, write a quote as "".'
        ) from None
