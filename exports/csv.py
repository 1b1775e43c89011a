"""A row for each event, for spreadsheets."""

import csv
import re
from operator import attrgetter
from typing import Any, TextIO

from msgspec.structs import replace

from exports import Format
from projections.reports.rows import events_of
from projections.values import NO_CHANGES, Scope, tell_dice
from projections.view import View

_OF_THE_ENTRY = (
    *("id", "time", "session", "clock", "elapsed"),
    *("command", "label", "note", "void", "revised_by", "seat", "chosen"),
)
_FOR_THE_GM = ("number", "secret")
_OF_THE_EVENT = ("type", "thing", "text", "was", "by", "to", "details", "dice")
_SIGN = r"[=+\-@＝＋－＠]"
# Where the locale's separator is a semicolon, our quotes count for nothing, and a cell also begins
# after each semicolon and line break.
_BEFORE_A_FORMULA = re.compile(
    rf"""\A(?=[\s"]*+{_SIGN}|[\t\r\n])|(?<=[;\r\n])(?=(?:[^\S\r\n]|")*+{_SIGN})"""
)


def write(view: View, scope: Scope, out: TextIO) -> None:
    columns = _OF_THE_ENTRY if view.players else (*_FOR_THE_GM, *_OF_THE_ENTRY)
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow([*columns, *_OF_THE_EVENT])
    of_the_entry = attrgetter(*columns)
    for logged in view.log(scope.span, NO_CHANGES):
        if logged.inserted:  # these rows are the record as written, which its retcon stands for
            continue
        told = logged.first_told
        words: Any = {"command": told.command, "label": told.label, "note": told.note}
        entry = [
            *map(_cell, of_the_entry(replace(logged, **words) if logged.overruled else logged))
        ]
        dice = _cell(tell_dice(told.dice))
        for event in events_of(told):
            get = event.values.get
            cells = event.thing, event.text, get("was"), get("by"), get("to")
            details = event.details.replace(";", r"\u003b")
            writer.writerow([*entry, event.type, *map(_cell, cells), details, dice])
            dice = ""  # once for each entry
    for credit in view.credits:
        writer.writerow([*[None] * len(columns), "credit", None, _cell(credit), *[None] * 5])


def _cell(value: Any) -> Any:
    if value is None or type(value) is int:
        return value
    if type(value) is bool:
        return int(value)
    return _BEFORE_A_FORMULA.sub("'", str(value))


# Without a byte order mark, Excel reads the file in the system's own code page.
FORMAT = Format("A row for each event, for spreadsheets.", ".csv", write, encoding="utf-8-sig")
