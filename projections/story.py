"""Entries as someone reads them, each with what it changed."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ledger.kit.game import Value
from ledger.kit.readings import read_all, shifts
from ledger.kit.state import State
from ledger.kit.things import CAMPAIGN, Thing
from ledger.storage.entry import Entry, advance
from ledger.timeline import Revised
from projections.telling import event_data, line_of, tell
from projections.view import View


@dataclass(frozen=True)
class Change:
    thing: str
    field: str
    other: str | None
    before: Value | None
    after: Value | None

    def __str__(self) -> str:
        field = self.field if self.other is None else f"{self.field} on {self.other}"
        return f"{self.thing}: {field} {self.before} → {self.after}."


@dataclass(frozen=True, kw_only=True)
class Passage:
    """An entry. For players, one that is not theirs to see has only its public `changes`."""

    number: int | None = None  # never shown to players
    id: str
    time: str
    clock: str
    elapsed: int
    session: int
    command: str = ""
    label: str | None = None
    note: str | None = None
    secret: bool = False
    void: bool = False
    revised_by: str | None = None
    revised_lines: list[str] = field(default_factory=list)
    about: list[str] = field(default_factory=list)
    dice: list[dict[str, Any]] = field(default_factory=list)
    events: list[dict[str, Any]] = field(default_factory=list)
    lines: list[str]
    changes: list[Change]


def story(view: View, first: int = 1, last: int | None = None) -> Iterator[Passage]:
    timeline = view.timeline
    state = timeline.history.state_at(first - 1)
    revised = timeline.revised(first, last)
    for entry in timeline.entries(first, last):
        changes = _advance(state, entry, view)
        if passage := _passage(view, entry, changes, revised):
            yield passage


def log(
    view: View, session: int | None = None, about: str | None = None, last: int | None = None
) -> Iterator[Passage]:
    timeline = view.timeline
    first, final = (1, timeline.last) if session is None else timeline.session_span(session)
    thing = None if about is None else view.find(about, Thing)
    name = thing and view.name(thing.id)

    def chosen(start: int, end: int) -> Iterator[Passage]:
        for passage in story(view, max(start, first), min(end, final)):
            if session in (None, passage.session) and (name is None or name in passage.about):
                yield passage

    if thing:
        spans = timeline.history.spans_mentioning([str(thing.id)], final)
    elif last is None:
        spans = iter([(first, final)])
    else:
        spans = _widening(final, last)
    backwards = ((start, end) for start, end in spans if end >= first)
    if last is None:
        return (passage for span in reversed(list(backwards)) for passage in chosen(*span))
    found: list[Passage] = []
    while len(found) < last and (span := next(backwards, None)):
        found[:0] = chosen(*span)
    return iter(found[-last:])


def _widening(end: int, size: int) -> Iterator[tuple[int, int]]:
    while end > 0:
        yield max(end - size + 1, 1), end
        end, size = end - size, size * 2


def _advance(state: State, entry: Entry, view: View) -> list[Change]:
    """Replay an entry, and say what the viewer sees change."""
    things = [thing for thing in entry.about if view.sees(thing)]
    before = [read_all(state.things.get(thing), state) for thing in things]
    advance(state, entry)
    return [
        Change(
            view.name(thing),
            shift.field,
            None if shift.other is None else view.name(shift.other),
            shift.before,
            shift.after,
        )
        for thing, old in zip(things, before, strict=True)
        for shift in shifts(old, read_all(state.things.get(thing), state))
        if shift.before is not None and shift.after is not None
        if thing != CAMPAIGN or shift.field in ("clock", "session")
        if view.sees(thing, shift.field) and (shift.other is None or view.sees(shift.other))
    ]


def _passage(view: View, entry: Entry, changes: list[Change], revised: Revised) -> Passage | None:
    whole = view.sees_whole(entry)
    if not whole and not changes:
        return None
    revision = revised.latest.get(entry.number)
    if revision and (revision.change == "inserted" or not view.sees_whole(revision)):
        revision = None
    shown: dict[str, Any] = {
        "about": list(dict.fromkeys(change.thing for change in changes)),
        "lines": [str(change) for change in changes],
    }
    if whole:
        shown = {
            "command": entry.command if view.players else line_of(entry),
            "label": entry.label,
            "note": entry.note,
            "about": [view.name(thing) for thing in entry.about],
            "dice": [die._asdict() for die in entry.dice],
            "events": [event_data(event, view, view.players) for event in entry.events],
            "lines": tell(entry.events, view),
            "revised_by": view.entry(revised.by[entry.number]) if revision else None,
            "revised_lines": tell(revision.events, view) if revision else [],
        }
    return Passage(
        number=None if view.players else entry.number,
        id=entry.id,
        time=entry.time,
        clock=view.clock(entry.elapsed),
        elapsed=entry.elapsed,
        session=entry.session,
        secret=entry.secret and not view.players,
        void=view.timeline.voided_by(entry.number) is not None,
        changes=changes,
        **shown,
    )
