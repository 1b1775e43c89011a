"""The list of a campaign's sessions."""

from collections.abc import Iterator
from dataclasses import dataclass

from projections.values import WORDS, Span
from projections.view import View


@dataclass(frozen=True)
class SessionSummary:
    number: int
    title: str | None
    date: str
    """The real day on which it was played."""
    clock: str
    """The game time at its start."""
    is_open: bool


def session_summaries(view: View) -> Iterator[SessionSummary]:
    now = view.moment()
    for number, span in view.sessions():
        entries = view.log(Span(first=span.first, last=span.first), WORDS) if number else ()
        for start in (entry for entry in entries if not entry.inserted):
            title = start.events[0].own_words or None
            date = view.played_on(number) or start.time[:10]
            is_open = now.in_session and now.session == number
            yield SessionSummary(number, title, date, start.clock, is_open)
