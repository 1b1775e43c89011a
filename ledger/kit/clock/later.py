"""Typed times in the campaign's calendar: its start, and how far off a later one is."""

import re
from typing import Annotated

from pydantic import AfterValidator, StringConstraints

from ledger import limits
from ledger.errors import BadUsage, Refused
from ledger.kit.clock.calendars import GREGORIAN, Calendar, Date, Start, date_at, time_of_day
from ledger.kit.clock.gametime import DAY, HOUR, MINUTE, parse_period
from ledger.kit.things import CampaignState
from ledger.kit.values import printable

_HANDS = re.compile(r"([01]?[0-9]|2[0-3]):([0-5][0-9])")
_DATE_LENGTH = 200
_LONGEST = f"100 years ({limits.DURATION // DAY:,} days)"


def _time_or_date(text: str) -> str:
    text = " ".join(text.split())
    if not _HANDS.fullmatch(text) and re.fullmatch(r"[\d:]* ?([ap]m)?", text, re.IGNORECASE):
        raise ValueError("write a time from 00:00 to 23:59, or a date, in quotes if it has spaces")
    return printable(text)


TimeOrDate = Annotated[
    str, StringConstraints(max_length=_DATE_LENGTH), AfterValidator(_time_or_date)
]
"""The next HH:MM, or a date. Only the campaign knows the calendar, so it is kept as typed."""


def read_start(text: str, campaign: CampaignState) -> Start:
    return _read(text, campaign.calendar or GREGORIAN, "start").stored()


def seconds_in(duration: int | str, campaign: CampaignState) -> int:
    """Of a `CalendarDuration` that begins now. Years and months come first."""
    if isinstance(duration, int):
        return duration
    years, months, seconds = parse_period(duration)
    seconds += _today(campaign).seconds_in(years, months)
    if seconds > limits.DURATION:
        raise Refused(f"In this calendar {duration} is more than {_LONGEST}.\nGive less.")
    return seconds


def seconds_until(time: str, campaign: CampaignState, option: str) -> int:
    if hands := _HANDS.fullmatch(time):
        now = time_of_day(campaign.elapsed, campaign.start)
        return (int(hands[1]) * HOUR + int(hands[2]) * MINUTE - now) % DAY or DAY
    today, way_out = _today(campaign), ""
    if campaign.calendar and campaign.calendar != today.calendar:
        way_out = f"\nFor the pack's calendar, {_give_the_start(campaign)}"
    seconds = _read(time, today.calendar, option, way_out).seconds - today.seconds
    if not 0 < seconds <= limits.DURATION:
        cause = f"is more than {_LONGEST} away" if seconds > 0 else "is not in the future"
        raise Refused(f"{time} {cause}: it is now {campaign.clock()}.\nCheck the date.")
    return seconds


def _read(text: str, calendar: Calendar, option: str, way_out: str = "") -> Date:
    try:
        if len(text) > _DATE_LENGTH:
            raise ValueError("it is longer than any date")
        return calendar.read(text)
    except ValueError as error:
        given = repr(text if len(text) <= 60 else f"{text[:60]}…")
        cause = f"{error}".removesuffix(".") + "." * (not f"{error}".endswith("?"))
        raise BadUsage(f"--{option} cannot be {given}: {cause}{way_out}", fields=[option]) from None


def _today(campaign: CampaignState) -> Date:
    if today := date_at(campaign.elapsed, campaign.start):
        return today
    raise Refused(
        "This campaign counts days. Months, years and dates need a start in a calendar.\n"
        f"Count in days, or {_give_the_start(campaign)}"
    )


def _give_the_start(campaign: CampaignState) -> str:
    example = (campaign.calendar or GREGORIAN).example()
    return f"give the date of Day 1: `edit campaign --start {example}`."
