"""The end of a log that is read again after each commit, as an open page's is."""

from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from msgspec import json

from ledger.history.timeline import Timeline
from ledger.kit.state import State
from projections.log.passes import ABOUT_ANOTHER
from projections.log.projection import Projection
from projections.values import Detail, LogEntry, Span

_HOW_KNOWN = attrgetter(
    "name", "void", "hidden", "backstage", "unseen_past", "hidden_fields", "shown_to"
)
_RETELLING = {*ABOUT_ANOTHER, "hide", "edit"}


@lru_cache(maxsize=1)
def _how_known(live: State, digest: bytes) -> bytes:
    """The same for every open page, until the next entry."""
    return json.Encoder().encode_lines(map(_HOW_KNOWN, live.things.values()))


class _Read(NamedTuple):
    entries: list[LogEntry]
    state: State
    digest: bytes
    reader: object
    things: bytes


class Tail:
    """It reads only the new entries, unless they may change how the old ones read."""

    def __init__(self, size: int, detail: Detail) -> None:
        self._size, self._detail = size, detail
        self._earlier: _Read | None = None

    def read(self, projection: Projection) -> list[LogEntry]:
        """Latest first."""
        timeline, visibility = projection.timeline, projection.visibility
        live, earlier, self._earlier = timeline.history.state, self._earlier, None
        reader = visibility.players, visibility.seat, live.registry
        things = _how_known(live, timeline.history.digest)
        kept, first = list[LogEntry](), 1
        is_alike = earlier and earlier.reader == reader and things.startswith(earlier.things)
        if earlier and is_alike and self._only_adds(timeline, earlier):
            kept, first = earlier.entries, earlier.state.position.entries + 1
            projection.cursor.keep(earlier.state)
        new = projection.project(Span(first=first, latest=self._size, backwards=True), self._detail)
        entries = [*new, *kept][: self._size]
        if timeline.last == live.position.entries:
            state = projection.cursor.take(timeline.last)
            self._earlier = _Read(entries, state, timeline.history.digest, reader, things)
        return entries

    def _only_adds(self, timeline: Timeline, earlier: _Read) -> bool:
        history, last = timeline.history, earlier.state.position.entries
        return (
            last <= timeline.last == history.state.position.entries <= last + self._size
            and history.digest_at(last) == earlier.digest
            and _RETELLING.isdisjoint(entry.command for entry in timeline.entries(last + 1))
        )
