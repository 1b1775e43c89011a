"""The session log, which every readable format lays out: a chapter for each session, and one for
whatever happened between two."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from projections.reports.runs import Section, in_sections
from projections.values import (
    WORDS,
    LogEntry,
    Sessions,
    Span,
    Status,
    Telling,
    in_lines,
    tell_changes,
)
from projections.view import View

T = TypeVar("T", bound=Telling)
PART_ENTRIES = 2_000
PART_CHARACTERS = 1_000_000
"""Past either, a chapter goes on in another. Both count only what the audience is shown."""
_FULL_CAST = 12
"""With more things than this, a state lists only those that took part or have a loose end."""
_FRAME = ("session.started", "session.ended")


class Amendment(NamedTuple):
    """A correction, a dispute or a ruling."""

    entry: LogEntry
    subject_line: str
    """A sentence of the entry that it is about, unless the amendment before gave it."""


class Ending(NamedTuple):
    status: Status
    open_disputes: list[str]
    proof: list[str]


@dataclass(frozen=True)
class Chapter:
    session: int
    """0 outside a session."""
    title: str | None
    part: int
    """From 1 if the session takes several chapters, and otherwise 0."""
    span: Span
    """Of all its parts."""
    dates: tuple[str, str]
    """The real dates of its first and last entry, or the one that the session was given."""
    clocks: tuple[str, str]
    opening: Status
    """At the start of the first part."""
    cast: list[str]
    sections: list[Section]
    turning_points: list[str]
    amendments: list[Amendment]
    ending: Ending | None
    """None if another part follows."""
    seal: str
    is_latest: bool


def chapters(view: View, session: Sessions | None = None) -> Iterator[Chapter]:
    """One is held in memory at a time. Those in which the audience sees nothing are left out."""
    spans = view.sessions(session)
    opening = view.status(after=spans[0][1].first - 1, depth="lines")
    order = {card.name: place for place, card in enumerate(view.cards(depth="name")[1:])}
    for number, span in spans:
        if session is not None and span is not spans[0][1]:  # play between two is left out
            opening = view.status(after=span.first - 1, depth="lines")
        day = view.played_on(number)
        title, elapsed, closing = None, opening.elapsed, opening
        proof, on_a_run, all_cast = list[str](), set[str](), set[str]()
        for part, (entries, is_last) in enumerate(_parts(view.log(span, WORDS)), 1):
            cast = {name for entry in entries for name in entry.about if name in order}
            all_cast |= cast
            told = [entry.first_told for entry in entries if not entry.inserted]
            proof += [event.text for each in told for event in each.events if event.is_proof]
            starts = (e for each in entries if not each.void for e in each.events[:1])
            title = next((e.own_words or None for e in starts if e.type == _FRAME[0]), title)
            ending, end = None, entries[-1].elapsed
            if is_last:
                closing = view.status(after=span.last, depth="lines")
                disputes = [each.events[0].text for each in view.open_disputes(span.last or 0)]
                ending, end = Ending(_narrowed(closing, all_cast), disputes, proof), closing.elapsed
            play, amendments = _sorted_out(view, entries)
            played = [entry for entry in entries if not entry.inserted] or entries
            yield Chapter(
                session=number,
                title=title,
                part=0 if is_last and part == 1 else part,
                span=span,
                dates=(day, day) if day else (played[0].time[:10], played[-1].time[:10]),
                clocks=(view.clock(elapsed), view.clock(end)),
                opening=_narrowed(opening, cast),
                cast=sorted(cast, key=order.__getitem__),
                sections=list(in_sections(play, on_a_run, elapsed)),
                turning_points=[text for e in play if not e.void for text in e.turning_points],
                amendments=amendments,
                ending=ending,
                # Up to the last entry shown, so that a later secret does not even change the seal.
                seal=played[-1].seal,
                is_latest=span is spans[-1][1],
            )
            elapsed = end
        opening = closing


def story_of(entry: T) -> T:
    """Without a session's start and end, which become headings, and without the dice's proof."""
    if isinstance(entry, LogEntry) and entry.overruled:
        entry = replace(entry, overruled=story_of(entry.overruled))
    events = [each for each in entry.events if not (each.is_proof or each.type in _FRAME)]
    if len(events) == len(entry.events):
        return entry
    return replace(entry, events=events, lines=in_lines(events) + tell_changes(entry.bare))


def _parts(entries: Iterator[LogEntry]) -> Iterator[tuple[list[LogEntry], bool]]:
    """With each: whether it is the last."""
    part, told, characters = list[LogEntry](), 0, 0
    for entry in entries:
        kind = entry.events[0].type if entry.events else ""
        if (told >= PART_ENTRIES or characters >= PART_CHARACTERS) and kind != _FRAME[1]:
            yield part, False
            part, told, characters = [], 0, 0
        part.append(entry)
        told += kind not in _FRAME
        characters += sum(map(len, entry.lines)) + len(entry.note or "")
    if part:
        yield part, True


def _narrowed(status: Status, cast: set[str]) -> Status:
    things = [card for card in status.things if card.lines]
    if len(things) > _FULL_CAST:
        things = [c for c in things if c.name in cast or any(line.loose_end for line in c.lines)]
    return replace(status, things=things)


def _sorted_out(view: View, entries: list[LogEntry]) -> tuple[list[LogEntry], list[Amendment]]:
    """The play, and what was said about it."""
    play, amendments = list[LogEntry](), list[Amendment]()
    places: dict[str | None, int] = {}
    for entry in map(story_of, entries):
        if entry.subject is None:
            if entry.lines or entry.note or (entry.overruled and entry.overruled.lines):
                places[entry.ref] = len(play)
                play.append(entry)
            continue
        subject = play[places[entry.subject]] if entry.subject in places else None
        if subject and not entry.void and not (entry.mark == "outdone" and subject.mark):
            if entry.mark == "outdone":
                lost: Any = {
                    "mark": "rerolled to no avail",
                    "overruled": Telling(lines=entry.quoted),
                }
                play[places[entry.subject]] = replace(subject, **lost)
            entry = replace(entry, quoted=[])  # the play has what it wrote
        line = ""
        if not amendments or amendments[-1].entry.subject != entry.subject:
            line = _headline(subject or view.entry(view.resolve(entry.subject or ""), WORDS))
        amendments.append(Amendment(entry, line))
    return play, amendments


def _headline(entry: LogEntry | None) -> str:
    """The sentence by which a reader knows an entry again."""
    told = (entry.first_told.events or entry.events) if entry else []
    events = [event for event in told if not event.is_proof]
    attempts = [event for event in events if event.succeeded is not None]
    return next(iter(in_lines(attempts or events)), "")
