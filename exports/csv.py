"""A row for each event, for spreadsheets."""

import csv
import re
from typing import Any, TextIO

from exports import Format
from projections.rows import events_of
from projections.story import log
from projections.view import View

_OF_THE_ENTRY = ("id", "time", "session", "clock", "elapsed", "command", "label", "note", "void")
_FOR_THE_GM = ("number", "secret")
_OF_THE_EVENT = ("type", "thing", "text", "was", "by", "to", "details")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


def write(view: View, session: int | None, out: TextIO) -> None:
    columns = _OF_THE_ENTRY if view.players else (*_FOR_THE_GM, *_OF_THE_ENTRY)
    # Quotes keep text in one cell also where the locale's separator is a semicolon.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow([*columns, "revised_by", *_OF_THE_EVENT])
    for passage in log(view, session):
        entry = [_cell(getattr(passage, column)) for column in (*columns, "revised_by")]
        for event in events_of(passage):
            values = map(event.values.get, ("was", "by", "to"))
            cells = event.type, event.thing, event.text, *values, event.details
            writer.writerow([*entry, *map(_cell, cells)])


def _cell(value: Any) -> Any:
    if value is None or isinstance(value, int):
        return int(value) if isinstance(value, bool) else value
    text = str(value)
    return f"'{text}" if _FORMULA.match(text) else text


FORMAT = Format("A row for each event, for spreadsheets.", ".csv", write)
