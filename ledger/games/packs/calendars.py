"""Which pack's calendar a campaign goes by."""

from collections.abc import Iterator

from ledger.core.events import CalendarSet
from ledger.games.packs.playing.rulebook import rulebook
from ledger.games.packs.things import Pack
from ledger.kit.clock.calendars import Calendar, Date, Month, plain
from ledger.kit.events import Event
from ledger.kit.state import State


def take_up(definition: str, replaced: Pack | None, state: State) -> Iterator[Event]:
    """With the new pack in force. If it drops the calendar, an earlier pack's comes back."""
    campaign, calendar = state.campaign, _calendar_in(definition)
    if not calendar:
        if not replaced or _calendar_in(replaced.definition) != campaign.calendar:
            return
        latest_first = sorted(state.all(Pack), key=lambda pack: -pack.entry)
        calendar = next(filter(None, (_calendar_in(p.definition) for p in latest_first)), None)
    if calendar != campaign.calendar:
        start = campaign.start
        moved = start.moved_to(calendar) if calendar and isinstance(start, Date) else None
        seconds = moved.seconds if moved else None
        yield CalendarSet(calendar=calendar, start=seconds, elapsed=campaign.elapsed)


def _calendar_in(definition: str) -> Calendar | None:
    if not (given := rulebook(definition).definition.calendar):
        return None
    leap, names = given.leap, [plain(month.name) for month in given.months]
    return Calendar(
        months=tuple(Month(month.name, month.days) for month in given.months),
        weekdays=given.weekdays,
        era=given.era,
        leap_every=leap.every if leap else 0,
        leap_month=names.index(plain(leap.month)) if leap else 0,
    )
