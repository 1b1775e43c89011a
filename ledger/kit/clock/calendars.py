"""Game time as dates, in the real calendar or in one that a pack brings."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import ClassVar

from msgspec import Struct

from ledger.errors import did_you_mean
from ledger.kit.clock.gametime import DAY, HOUR, MINUTE, parse_moment, show_moment

_TIME = r"(?: (?:at )?(\d\d?(?::\d\d){1,2}|\d\d?(?::\d\d){0,2} ?[ap]m))?"


class Month(Struct, frozen=True):
    name: str
    days: int


class Calendar(Struct, frozen=True, cache_hash=True):
    """Days count from 0, which is the first of the year 1 and the first weekday. Months count
    from 0 too. It is stored, so its attributes are format."""

    last_year: ClassVar[int] = 999_999

    months: tuple[Month, ...]
    weekdays: tuple[str, ...] = ()
    era: str = ""
    leap_every: int = 0
    leap_month: int = 0

    def _leap_days(self, year: int) -> int:
        """From the year 1 to the end of this one. Negative before the year 0."""
        return year // self.leap_every if self.leap_every else 0

    def lengths(self, year: int) -> list[int]:
        lengths = [month.days for month in self.months]
        lengths[self.leap_month] += self._leap_days(year) - self._leap_days(year - 1)
        return lengths

    def new_year(self, year: int) -> int:
        return (year - 1) * sum(month.days for month in self.months) + self._leap_days(year - 1)

    def join(self, year: int, month: int, day: int) -> int:
        return self.new_year(year) + sum(self.lengths(year)[:month]) + day - 1

    def split(self, days: int) -> tuple[int, int, int]:
        """The year, the month, and the day of the month."""
        cycle = 400 * (self.leap_every or 1)  # whole leap cycles, which give the mean year
        year = days * cycle // self.new_year(cycle + 1) + 2
        while (left := days - self.new_year(year)) < 0:
            year -= 1
        lengths, month = self.lengths(year), 0
        while left >= lengths[month]:
            left, month = left - lengths[month], month + 1
        return year, month, left + 1

    def find(self, year: int, name: str, day: int) -> int:
        """As `join`, for a date that may not exist."""
        names = [month.name for month in self.months]
        keys = list(map(plain, names))
        if plain(name) not in keys:
            others = did_you_mean(name, names) or f" Its months: {', '.join(names)}."
            raise ValueError(f"the calendar has no month {name!r}.{others}")
        if abs(year) > self.last_year:
            raise ValueError(f"years run from -{self.last_year} to {self.last_year}")
        month = keys.index(plain(name))
        last = self.lengths(year)[month]
        if not 1 <= day <= last:
            raise ValueError(f"there is no such date: {names[month]} {year} ends with day {last}")
        return self.join(year, month, day)

    def show(self, days: int) -> str:
        year, month, day = self.split(days)
        weekday = f"{self.weekdays[days % len(self.weekdays)]}, " if self.weekdays else ""
        return f"{weekday}{day} {self.months[month].name} {year} {self.era}".rstrip()

    def example(self) -> str:
        return f'"1 {self.months[0].name} 846 21:00"'

    def read(self, text: str) -> "Date":
        """As it is shown, where the weekday, the era and the time may be left out."""
        weekdays, era = _any_of(self.weekdays), _any_of([self.era])
        before = rf"(?:({weekdays}) )?(\d{{1,9}})(?:st|nd|rd|th|\.)? (?:of )??"
        after = rf" (-?\d{{1,12}})(?: {era})?{_TIME}"
        # Names may hold digits, so only the known ones tell where the day and the year stand.
        months = _any_of(month.name for month in self.months), ".+?"
        tries = (re.fullmatch(f"{before}({each}){after}", plain(text)) for each in months)
        found = next(filter(None, tries), None)
        if not found:
            raise ValueError(f"write the day, the month's name and the year: {self.example()}")
        weekday, day, month, year, time = found.groups()
        days = self.find(int(year), month, int(day))
        if weekday and weekday != plain(self.weekdays[days % len(self.weekdays)]):
            raise ValueError(f"that day is {self.show(days)}")
        return Date(self, days * DAY + _seconds_into_day(time or "0:00"))


class _Gregorian(Calendar, frozen=True):
    """Never stored: a start in it is a `datetime`."""

    last_year: ClassVar[int] = 9999

    def _leap_days(self, year: int) -> int:
        return year // 4 - year // 100 + year // 400

    def show(self, days: int) -> str:
        return show_moment(date.fromordinal(days + 1))

    def example(self) -> str:
        return "2077-03-01"

    def read(self, text: str) -> "Date":
        return date_of(parse_moment(text))


GREGORIAN = _Gregorian(
    tuple(Month("", days) for days in (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)),
    leap_month=1,
)


class Date(Struct, frozen=True):
    """A day and a time. It holds its calendar, so that no later pack changes what it means."""

    calendar: Calendar
    seconds: int  # since the year 1 began

    def stored(self) -> "Start":
        real = self.calendar is GREGORIAN
        return datetime.min + timedelta(seconds=self.seconds) if real else self

    def moved_to(self, other: Calendar) -> "Date | None":
        """The same day, month's name, year and time, if the other calendar has them."""
        year, month, day = self.calendar.split(self.seconds // DAY)
        try:
            days = other.find(year, self.calendar.months[month].name, day)
        except ValueError:
            return None
        return Date(other, days * DAY + self.seconds % DAY)

    def seconds_in(self, years: int, months: int) -> int:
        """From this date on. They end on the last day of a month that is too short."""
        calendar, today = self.calendar, self.seconds // DAY
        year, month, day = calendar.split(today)
        more, month = divmod(month + months, len(calendar.months))
        year += years + more
        return (calendar.join(year, month, min(day, calendar.lengths(year)[month])) - today) * DAY


Start = datetime | Date
"""A campaign's first moment, as it is stored."""


def date_of(start: Start) -> Date:
    if isinstance(start, Date):
        return start
    return Date(GREGORIAN, (start.toordinal() - 1) * DAY + time_of_day(0, start))


def date_at(elapsed: int, start: Start | None) -> Date | None:
    """None without a start, or past the end of its calendar."""
    if not start:
        return None
    began = date_of(start)
    seconds = began.seconds + elapsed
    return Date(began.calendar, seconds) if seconds < _end_of(began.calendar) else None


@lru_cache(maxsize=4)
def _end_of(calendar: Calendar) -> int:
    return calendar.new_year(calendar.last_year + 1) * DAY


def time_of_day(elapsed: int, start: Start | None) -> int:
    """Seconds since the last midnight."""
    if isinstance(start, datetime):
        return (start.hour * HOUR + start.minute * MINUTE + start.second + elapsed) % DAY
    return (elapsed + (start.seconds if start else 0)) % DAY


@lru_cache(maxsize=16)
def show_clock(elapsed: int, start: Start | None) -> str:
    hour, rest = divmod(time_of_day(elapsed, start), HOUR)
    minute, second = divmod(rest, MINUTE)
    hands = f"{hour:02}:{minute:02}" + (f":{second:02}" if second else "")
    if now := date_at(elapsed, start):
        return f"{now.calendar.show(now.seconds // DAY)} {hands}"
    return f"Day {elapsed // DAY + 1}, {hands}"


def plain(text: str) -> str:
    """How a date and the names in it are compared: whatever their case and commas."""
    from ledger.kit.wording import fold  # it imports the things, which import this

    return " ".join(fold(text).translate(str.maketrans("−–,", "-- ")).split())


def _any_of(names: Iterable[str]) -> str:
    return "|".join(re.escape(plain(name)) for name in names)


def _seconds_into_day(time: str) -> int:
    hour, minute, second, *_ = [*map(int, re.findall(r"\d+", time)), 0, 0]
    is_of_twelve = time.endswith("m")
    if hour not in (range(1, 13) if is_of_twelve else range(24)) or max(minute, second) > 59:
        raise ValueError("a day runs from 00:00 to 23:59")
    if is_of_twelve:
        hour = hour % 12 + 12 * time.endswith("pm")
    return hour * HOUR + minute * MINUTE + second
