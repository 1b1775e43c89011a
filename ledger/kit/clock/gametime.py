"""Game time: whole seconds since the campaign began."""

import re
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple

from ledger import limits

MINUTE = 60
HOUR = 3_600
DAY = 86_400
WEEK = 7 * DAY

_UNITS = {"w": WEEK, "d": DAY, "h": HOUR, "m": MINUTE, "s": 1}
_WORDS = {
    "y": "yr year",
    "mo": "mo month",
    "w": "wk week",
    "d": "day",
    "h": "hr hour",
    "m": "min minute",
    "s": "sec second",
}
_UNIT_OF = {
    spelling: unit
    for unit, words in _WORDS.items()
    for word in words.split()
    for spelling in (unit, word, f"{word}s")
}
_PART = re.compile(r"(?:(?<=[a-z]),? (?:and )?)?(\d{1,12}) ?([a-z]+)", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"\d{3,4}([-/.])\d\d?\1\d\d?(?!\d)")
_DATE_HINT = 'write a whole date such as 2077-03-01 or "1 March 2077 21:30"'


class Period(NamedTuple):
    """A duration whose years and months only a calendar can turn into seconds."""

    years: int
    months: int
    seconds: int

    @property
    def is_fixed(self) -> bool:
        return not (self.years or self.months)

    def __str__(self) -> str:
        rest = show_duration(self.seconds) if self.seconds or self.is_fixed else ""
        return f"{self.years}y" * bool(self.years) + f"{self.months}mo" * bool(self.months) + rest


def parse_period(text: str) -> Period:
    text = " ".join(text.split())
    parts = _PART.findall(text)
    if any(unit == "M" for _, unit in parts):
        raise ValueError("M could be minutes or months; write the duration with m or mo")
    amounts = [(int(amount), _UNIT_OF.get(unit.lower(), "")) for amount, unit in parts]
    if not text or _PART.sub("", text) or not all(unit for _, unit in amounts):
        raise ValueError(
            "write a duration in whole numbers, such as 90s, 5m, 1d2h or 2 weeks; "
            "a time or a date follows its option, in quotes if it has spaces"
        )
    return Period(
        sum(amount for amount, unit in amounts if unit == "y"),
        sum(amount for amount, unit in amounts if unit == "mo"),
        sum(amount * _UNITS.get(unit, 0) for amount, unit in amounts),
    )


def parse_duration(text: str) -> int:
    period = parse_period(text)
    if not period.is_fixed:
        raise ValueError(
            "months and years vary in length, and this duration is fixed; write days, such as 30d"
        )
    return period.seconds


def parse_moment(text: str) -> datetime:
    """The same text gives the same moment on any day and in any locale."""
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    from dateutil import parser

    class English(parser.parserinfo):
        def convertyear(self, year: int, century_specified: bool = False) -> int:
            return year  # the library would choose a century by today's date

    text, words = text.strip(), English()
    if len(text) > limits.NAME_LENGTH:
        raise ValueError(_DATE_HINT)
    if not _YEAR_FIRST.match(text) and not any(map(words.month, re.findall("[A-Za-z]+", text))):
        unclear = re.search(r"\d+[-/. ]\d+[-/. ]\d", text)
        raise ValueError("day and month could be either way round; " * bool(unclear) + _DATE_HINT)
    try:
        # What the text leaves out comes from the default, and so differs between the two.
        moment, other = (
            parser.parse(text, words, default=default, ignoretz=True)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 15))
        )
    except (ValueError, ArithmeticError) as error:
        cause = error.__cause__
        raise ValueError(f"there is no such date ({cause})" if cause else _DATE_HINT) from None
    if moment != other:
        raise ValueError(f"it lacks a day or a year; {_DATE_HINT}")
    if moment.year not in map(int, re.findall(r"\d{3,}", text)):
        raise ValueError("the century is unclear; write the year in full, such as 2077 or 077")
    return moment


def show_moment(moment: date) -> str:
    """A year keeps three digits, which is what `parse_moment` takes."""
    return str(moment).removeprefix("0")


def show_duration(seconds: int) -> str:
    parts = []
    for unit in "dhms":
        amount, seconds = divmod(seconds, _UNITS[unit])
        if amount:
            parts.append(f"{amount}{unit}")
    return "".join(parts) or "0s"


def spell_duration(seconds: int) -> str:
    """In words, to its two largest units."""
    parts = []
    for unit in ("day", "hour", "minute", "second"):
        amount, seconds = divmod(seconds, _UNITS[unit[0]])
        if amount:
            parts.append(f"{amount} {unit}{'s' * (amount > 1)}")
    return " and ".join(parts[:2])
