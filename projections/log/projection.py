"""The one reading of history: the entries that an audience may know of, as they stand."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from ledger.history.timeline import Timeline
from ledger.kit.things import CAMPAIGN, Thing
from projections.log.passes import Pass
from projections.log.tracing import Address, address_of
from projections.values import Audience, Detail, LogEntry, Span, numbers_of
from projections.visibility.cursor import Cursor
from projections.visibility.steps import Steps
from projections.visibility.things import PlayersVisibility, visibility_for


class Projection:
    def __init__(self, timeline: Timeline, audience: Audience) -> None:
        self.timeline, self.visibility = timeline, visibility_for(audience, timeline)
        self.cursor = Cursor(timeline)

    @cached_property
    def steps(self) -> Steps:
        if not isinstance(self.visibility, PlayersVisibility):
            return Steps()
        from projections.visibility.censor import Censor

        return Censor(self.visibility)

    def project(self, span: Span, detail: Detail) -> Iterator[LogEntry]:
        """A span that names nothing known is refused at once, and not at the first entry."""
        timeline = self.timeline
        first, last = (
            span.first,
            min(timeline.last if span.last is None else span.last, timeline.last),
        )
        sessions = None if span.session is None else numbers_of(span.session)
        if sessions:
            start, end = self.extent(sessions)
            first, last = max(first, start), min(last, end)
        thing = None if span.about is None else self.visibility.find(span.about, Thing).id
        address = address_of(self.visibility, *span.value) if span.value else None

        def read(window: tuple[int, int]) -> Iterator[LogEntry]:
            one = Pass(self.steps, self.cursor, self.visibility, detail, thing, address)
            found = one.entries(max(window[0], first), window[1])
            return (entry for entry in found if not sessions or entry.session in sessions)

        if address:
            windows = self._windows_moving(address, first, last)
        elif thing is not None:
            windows = self._windows_about([str(thing)], {thing}, first, last)
        else:
            windows = _widening(first, last, span.latest or last)
        if not (span.backwards or span.latest):
            return (entry for window in reversed(list(windows)) for entry in read(window))
        latest = islice((e for window in windows for e in reversed([*read(window)])), span.latest)
        return latest if span.backwards else reversed(list(latest))

    def extent(self, sessions: range) -> tuple[int, int]:
        """Their first and last entry, from any start that was undone."""
        (first, _), (_, last) = map(self.timeline.session_span, (sessions[0], sessions[-1]))
        return first, last

    def _windows_about(
        self, words: Sequence[str], things: set[int], first: int, last: int
    ) -> Iterator[tuple[int, int]]:
        """The blocks to read, latest first. The index does not know what corrections wrote."""
        timeline = self.timeline
        for start, end, is_mentioned in timeline.history.index.blocks(words, last):
            if end < first:
                return
            if is_mentioned or timeline.revised(start, end).involve(things):
                yield start, end

    def _windows_moving(self, address: Address, first: int, last: int) -> Iterator[tuple[int, int]]:
        """What can move the value depends on the state, so that is looked at before each block."""
        state, words, windows = self.visibility.state, list[str](), iter(list[tuple[int, int]]())
        wanted, things = address.index_words(state), address.things(state)
        while wanted:
            if wanted != words:
                things |= {CAMPAIGN} if address.field.ticks else set()
                words, windows = wanted, self._windows_about(wanted, things, first, last)
            if not (window := next(windows, None)):
                return
            state = self.cursor.look(last := window[0] - 1)
            wanted, things = address.index_words(state), address.things(state)
            yield window


def _widening(first: int, last: int, size: int) -> Iterator[tuple[int, int]]:
    while last >= first:
        yield last - size + 1, last
        last, size = last - size, size * 2
