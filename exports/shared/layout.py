"""What a session log says, and in which order."""

from bisect import bisect
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from itertools import groupby

from exports.shared.document import (
    Block,
    Cards,
    Charts,
    Heading,
    Item,
    Items,
    Line,
    Paragraph,
    Text,
)
from ledger.kit.wording import count, listing
from projections.reports.chronicle import Amendment, Chapter, Ending, chapters
from projections.reports.runs import Section
from projections.values import Card, LogEntry, Sessions, values_in
from projections.view import View

_NAMES_IN_A_HEADING = 3


def log_title(view: View, session: Sessions | None) -> str:
    title = view.title
    if isinstance(session, range):
        return f"{title}, sessions {session[0]} to {session[-1]}"
    return title if session is None else f"{title}, session {session}"


def session_log(view: View, session: Sessions | None) -> Iterator[Block]:
    """One session, or the campaign with a heading for each."""
    is_one = isinstance(session, int)
    if not is_one:
        yield Heading(1, log_title(view, session))
        yield Charts(view.span_of(session))
    for chapter in chapters(view, session):
        level = 1 if is_one else 2
        yield Heading(level, heading_of(chapter))
        yield from chapter_body(view, chapter, level + 1, stands_alone=is_one)


def heading_of(chapter: Chapter) -> str:
    return _subject(chapter) + (f" (part {chapter.part})" if chapter.part else "")


def _subject(chapter: Chapter) -> str:
    if chapter.session:
        return f"Session {chapter.session}" + (f": {chapter.title}" if chapter.title else "")
    if chapter.opening.session:
        return f"After session {chapter.opening.session}"
    return "The story so far" if chapter.is_latest else "Preparation"


def chapter_body(
    view: View, chapter: Chapter, level: int, stands_alone: bool = True
) -> Iterator[Block]:
    yield Paragraph(list(_byline(view, chapter, stands_alone)), "byline")
    if chapter.turning_points:
        yield Heading(level, "Turning points")
        yield Items([Item([[Text(point)]]) for point in chapter.turning_points], "turning")
    is_start = chapter.part <= 1
    if is_start and stands_alone:
        yield Charts(chapter.span)
    if is_start and chapter.session and chapter.opening.things:
        yield Heading(level, "At the start")
        yield Cards(chapter.opening.things)
    yield from _play(chapter, level)
    if chapter.amendments:
        yield Heading(level, "Corrections and rulings")
        yield Items([_amendment(each) for each in chapter.amendments])
    if chapter.ending and (chapter.session or chapter.is_latest):
        yield from _ending(chapter, chapter.ending, level)


def _byline(view: View, chapter: Chapter, names_campaign: bool) -> Iterator[Line]:
    played = _from_to(*map(_long_date, chapter.dates))
    clocks = _from_to(*chapter.clocks)
    campaign = f"{view.title} · " if names_campaign else ""
    verb = "Played" if chapter.session else "Recorded"
    yield [Text(f"{campaign}{verb} {played} · Game time {clocks}", "aside")]
    if not view.players:
        yield [Text("The GM's copy: it holds secrets.", "strong")]


def _from_to(first: str, last: str) -> str:
    return first if first == last else f"{first} to {last}"


def _long_date(iso: str) -> str:
    day = date.fromisoformat(iso)
    return f"{day.day} {day:%B %Y}"


def _play(chapter: Chapter, level: int) -> Iterator[Block]:
    cited = {amendment.entry.subject for amendment in chapter.amendments}
    runs = [index for index, section in enumerate(chapter.sections) if section.runners]
    for index, section in enumerate(chapter.sections):
        if section.runners:
            number = f"{bisect(runs, index)}. " if len(runs) > 1 else ""
            yield Heading(level, number + _run_title(section))
        elif runs:
            between = "Afterwards" if index > runs[-1] else "Between runs"
            yield Heading(level, "Setting the scene" if index < runs[0] else between)
        elif chapter.session:
            yield Heading(level, "What happened")
        yield from entry_blocks(section.entries, cited)
        if section.attempts > 1:
            tally = f"{section.successes} of {count(section.attempts, 'attempt')} succeeded."
            yield Paragraph([[Text(tally, "aside")]], "small")


def _run_title(section: Section) -> str:
    runs = "run" if len(section.runners) == 1 else "runs"
    title = _listed([f"{runner}'s" for runner in section.runners]) + f" {runs}"
    title += f" on {_listed(section.targets)}" if section.targets else ""
    return f"{title}, continued" if section.resumed else title


def _listed(names: Sequence[str]) -> str:
    if len(names) > _NAMES_IN_A_HEADING + 1:
        names = [*names[:_NAMES_IN_A_HEADING], f"{len(names) - _NAMES_IN_A_HEADING} others"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]


def entry_blocks(entries: Sequence[LogEntry], cited: Collection[str | None]) -> Iterator[Block]:
    def is_narration(entry: LogEntry) -> bool:
        return _begins_with(entry, "note.written") and not entry.void

    for alone, group in groupby(entries, is_narration):
        if alone:
            yield from (Paragraph(_lines(entry), "narration") for entry in group)
        else:
            yield Items([_item(entry, entry.ref in cited) for entry in group], "play")


def _begins_with(entry: LogEntry, event: str) -> bool:
    return bool(entry.events) and entry.events[0].type == event


def _is_struck(entry: LogEntry) -> bool:
    return entry.void or (entry.overruled is not None and not entry.lines)


def _item(entry: LogEntry, cited: bool = False) -> Item:
    if _is_struck(entry):
        return Item(_lines(entry), "void", entry.ref, cited)
    return Item(_lines(entry), "turning" if entry.turning_points else "plain", entry.ref, cited)


def _lines(entry: LogEntry) -> list[Line]:
    is_struck = _is_struck(entry)
    told = entry.first_told if is_struck else entry
    texts = [*told.lines[:1], *([] if entry.mark == "outdone" else entry.quoted), *told.lines[1:]]
    if is_struck:
        lines = [[Text(text, "struck")] for text in texts]
    else:
        points = entry.turning_points
        lines = [list(_spans(text, points)) if points else [Text(text)] for text in texts]
    if not is_struck and _begins_with(entry, "clock.moved"):
        lines[0] = [Text(texts[0], "aside")]
        if lines[1:] and any(event.succeeded is not None for event in entry.events):
            lines[:2] = [[*lines[0], Text(" "), *lines[1]]]
    if told.note:
        lines.append([Text(told.note, "struck" if is_struck else "aside")])
    if entry.secret or entry.inserted or entry.void or entry.mark:
        lines += _remarks(entry, lines[-1], is_struck) if lines else ()
    return [*lines]


def _remarks(entry: LogEntry, last_line: list[Text], is_struck: bool) -> Iterator[list[Text]]:
    """Adds them to the last line, and yields any try that does not stand."""
    before = entry.first_told.lines
    is_same = entry.mark == "outdone" or (entry.mark == "corrected" and before == entry.lines)
    marks = entry.secret and "secret", entry.inserted and "added later", entry.void and "undone"
    if remarks := listing(*marks, not is_same and entry.mark):
        last_line += [Text(" "), Text(f"({remarks})", "aside")]
    label, other = "First try:" if entry.mark == "rerolled" else "Second try:", before
    if entry.mark == "outdone":
        other = entry.quoted
    elif entry.mark == "no longer stands" and not is_struck:
        label = "It read:"
    elif not entry.mark.startswith("rerolled") or is_struck:
        return
    if other:
        yield [Text(label, "aside"), Text(" "), Text(" ".join(other), "struck")]


def _spans(line: str, turning_points: Sequence[str]) -> Iterator[Text]:
    for point in turning_points:
        before, found, after = line.partition(point) if point else ("", "", "")
        if found:
            yield from (Text(before), Text(point, "strong"))
            line = after
    yield Text(line)


def _amendment(amendment: Amendment) -> Item:
    item = _item(amendment.entry)
    if not amendment.subject_line:
        return item
    words = " ".join(amendment.subject_line.split())
    quote = words if len(words) <= 120 else f"{words[:119]}…"
    return item._replace(lines=[item.lines[0], [Text(f"“{quote}”", "aside")], *item.lines[1:]])


def _loose_ends(things: Sequence[Card]) -> Iterator[Item]:
    for thing in things:
        if text := values_in(line for line in thing.lines if line.loose_end):
            yield Item([[Text(thing.name, "thing"), Text(f": {text}")]])


def _ending(chapter: Chapter, ending: Ending, level: int) -> Iterator[Block]:
    if things := ending.status.things:
        is_over = chapter.session and not ending.status.in_session
        yield Heading(level, "At the end" if is_over else "As things stand")
        yield Cards(things)
    disputes = [Item([[Text(text)]]) for text in ending.open_disputes]
    if loose_ends := [*_loose_ends(things), *disputes]:
        yield Heading(level, "Loose ends")
        yield Items(loose_ends)
    yield Heading(level, "For the record")
    seal = [Text("Seal: "), Text(chapter.seal, "code")]
    yield Items([Item([seal]), *(Item([[Text(line)]]) for line in ending.proof)], "small")
    advice = "Keep the seal: it proves later that nothing up to here was changed."
    yield Paragraph([[Text(advice, "aside")]], "small")
