"""The session log, which every readable format lays out: a chapter for each session, and one for
whatever happened between two."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from projections.reports.runs import Section, in_sections
from projections.reports.standing import in_brief
from projections.reports.story import belongs_in_story
from projections.values import (
    STORY,
    WORDS,
    Card,
    Detail,
    LogEntry,
    Scope,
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
    subject: LogEntry | None
    """The entry that it is about, unless the amendment before is about the same."""


class Ending(NamedTuple):
    things: list[Card]
    is_over: bool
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
    scope: Scope
    dates: tuple[str, str]
    """The real dates of its first and last entry, or the one that the session was given."""
    clocks: tuple[str, str]
    opening: Status
    """At the start of the first part."""
    cast: list[str]
    sections: list[Section]
    amendments: list[Amendment]
    ending: Ending | None
    """None if another part follows."""
    seal: str
    is_latest: bool

    @property
    def entries(self) -> Iterator[LogEntry]:
        return (entry for section in self.sections for entry in section.entries)


def chapters(view: View, scope: Scope) -> Iterator[Chapter]:
    """One is held in memory at a time. Those that have nothing to tell are left out."""
    detail = replace(WORDS if scope.full else STORY, counts_draws=True)
    spans = view.sessions(scope.session)
    cards, kinds, earlier = view.cards(depth="name")[1:], view.registry.things, view.aside()
    order = {card.name: place for place, card in enumerate(cards)}
    stay_open = {card.name for card in cards if not card.void and kinds[card.kind].stays_open}
    state_after = partial(view.status, None, depth="lines") if scope.full else view.moment
    closing = None
    for number, span in spans:
        is_next = closing and scope.session is None  # or else play between two is left out
        opening = closing if closing and is_next else state_after(span.first - 1)
        is_latest, day = span is spans[-1][1], view.played_on(number)
        is_preparation = not (number or opening.session or is_latest)
        title, elapsed, closing = None, opening.elapsed, opening
        proof, on_a_run, all_cast = list[str](), view.on_a_run(span.first - 1), set[str]()
        for part, (entries, is_last) in enumerate(_parts(view.log(span, detail)), 1):
            told = [entry.first_told for entry in entries if not entry.inserted]
            proof += [event.text for each in told for event in each.events if event.is_proof]
            starts = (e for each in entries if not each.void for e in each.events[:1])
            title = next((e.own_words or None for e in starts if e.type == _FRAME[0]), title)
            play, amendments = _sorted_out(view, entries, detail)
            if scope.about:
                play, amendments = _about(scope.about, play, amendments)
            sections = list(in_sections(play, on_a_run, elapsed))
            if not scope.full:
                for each in sections:
                    each.entries = [e for e in each.entries if belongs_in_story(e, is_preparation)]
                sections = [each for each in sections if each.entries or each.scene]
            shown = entries if scope.full else [e for each in sections for e in each.entries]
            cast = {name for entry in shown for name in entry.about if name in order}
            all_cast |= cast
            ending, end = None, entries[-1].elapsed
            if is_last:
                closing = state_after(span.last)
                opened = () if scope.about else view.open_disputes(span.last or 0)
                disputes = [each.events[0].text for each in opened]
                if scope.full:
                    things = _narrowed(closing, all_cast, scope)
                else:
                    things = _moved(view, earlier, span, _only(scope, all_cast | stay_open))
                ending = Ending(things, bool(number) and not closing.in_session, disputes, proof)
                end = closing.elapsed
            played = [entry for entry in entries if not entry.inserted] or entries
            chapter = Chapter(
                session=number,
                title=title,
                part=0 if is_last and part == 1 else part,
                span=span,
                scope=scope,
                dates=(day, day) if day else (played[0].time[:10], played[-1].time[:10]),
                clocks=(view.clock(elapsed), view.clock(end)),
                opening=replace(opening, things=_narrowed(opening, cast, scope)),
                cast=sorted(cast, key=order.__getitem__),
                sections=sections,
                amendments=amendments,
                ending=ending,
                # Up to the last entry shown, so that a later secret does not even change the seal.
                seal=played[-1].seal,
                is_latest=is_latest,
            )
            if _has_news(chapter, len(spans) == 1):
                yield chapter
            elapsed = end


def without_frame(entry: T) -> T:
    """Without a session's start and end, which become headings, and without the dice's proof."""
    if isinstance(entry, LogEntry) and entry.overruled:
        entry = replace(entry, overruled=without_frame(entry.overruled))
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


def _has_news(chapter: Chapter, is_alone: bool) -> bool:
    """That time has passed is none: the next chapter gives its own."""
    if chapter.scope.about:
        return is_alone or bool(chapter.sections or chapter.amendments)
    if chapter.scope.full or chapter.session or is_alone or chapter.amendments:
        return True
    return bool(chapter.ending and chapter.ending.proof) or any(
        entry.changes or entry.note or [event.type for event in entry.events] != ["clock.moved"]
        for entry in chapter.entries
    )


def _moved(view: View, earlier: View, span: Span, names: set[str]) -> list[Card]:
    """Only these are looked at, since a long campaign has far more things than any one night."""
    since = earlier.status(None, span.first - 1, "lines", names).things
    return in_brief(view.status(None, span.last, "lines", names).things, since)


def _only(scope: Scope, names: set[str]) -> set[str]:
    return names & {scope.about} if scope.about else names


def _narrowed(status: Status, cast: set[str], scope: Scope) -> list[Card]:
    things = [card for card in status.things if card.lines and scope.about in (None, card.name)]
    if len(things) > _FULL_CAST:
        things = [c for c in things if c.name in cast or any(line.loose_end for line in c.lines)]
    return things


def _sorted_out(
    view: View, entries: list[LogEntry], detail: Detail
) -> tuple[list[LogEntry], list[Amendment]]:
    """The play, and what was said about it."""
    play, amendments = list[LogEntry](), list[Amendment]()
    places: dict[str | None, int] = {}
    for entry in map(without_frame, entries):
        if entry.subject is None:
            if entry.lines or entry.note or (entry.overruled and entry.overruled.lines):
                places[entry.ref] = len(play)
                play.append(entry)
            continue
        subject = play[places[entry.subject]] if entry.subject in places else None
        if subject and not entry.void and not (entry.mark == "outdone" and subject.mark):
            if entry.mark == "outdone":
                second = Telling(lines=entry.quoted, dice=entry.dice)
                lost: Any = {"mark": "rerolled to no avail", "overruled": second}
                subject = play[places[entry.subject]] = replace(subject, **lost)
            if {*entry.ledger_dice} <= {*subject.dice, *subject.first_told.dice}:
                entry = replace(entry, quoted=[], dice=[])  # the play has what it wrote
        if detail.story and not _is_news(entry, is_marked=subject is not None):
            continue
        if amendments and amendments[-1].entry.subject == entry.subject:
            subject = None
        elif subject is None:
            subject = view.entry(view.resolve(entry.subject or ""), detail)
        amendments.append(Amendment(entry, subject and without_frame(subject)))
    return play, amendments


def _is_news(amendment: LogEntry, is_marked: bool) -> bool:
    """An undo is none, and nor is a reroll of an entry that is marked in the same chapter."""
    kind = amendment.events[0].type if amendment.events else ""
    if amendment.ledger_dice:
        return True
    is_bookkeeping = kind in ("entry.undone", "entry.redone", "")
    is_mark = is_marked and kind in ("entry.rerolled", "entry.changed")
    return not (amendment.void or is_bookkeeping or is_mark)


def _about(
    name: str, play: list[LogEntry], amendments: list[Amendment]
) -> tuple[list[LogEntry], list[Amendment]]:
    """A scene stays if anything in it does."""
    kept, scene = list[LogEntry](), list[LogEntry]()
    for entry in play:
        if name in entry.about:
            kept += [*scene, entry]
            scene = []
        elif entry.scene and not entry.void:
            scene = [entry]
    subjects = {
        each.subject.ref for each in amendments if each.subject and name in each.subject.about
    }
    return kept, [each for each in amendments if each.entry.subject in subjects]
