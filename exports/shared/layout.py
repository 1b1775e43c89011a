"""What a session log says, and in which order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from itertools import groupby, pairwise

from msgspec.structs import replace

from exports.shared.document import (
    Block,
    Break,
    Cards,
    Charts,
    Heading,
    Item,
    Items,
    Line,
    Paragraph,
    Text,
)
from exports.shared.entries import full_amendment, full_item, story_amendment, story_item
from projections.reports.chronicle import Chapter, Ending, chapters
from projections.reports.runs import Section
from projections.reports.standing import gist_of
from projections.reports.story import lead_of
from projections.values import LogEntry, Scope, Span, values_in
from projections.view import View

_ADVICE = (
    "Keep the seal: it proves later that nothing up to here was changed. "
    "Only a die with a draw number is provable, and heatledger check-dice checks those."
)


def log_title(view: View, scope: Scope) -> str:
    title, session = f"{scope.about} in {view.title}" if scope.about else view.title, scope.session
    if isinstance(session, range):
        return f"{title}, sessions {session[0]} to {session[-1]}"
    return title if session is None else f"{title}, session {session}"


def session_log(
    view: View, scope: Scope, told: Iterable[Chapter] | None = None, unfolds: bool = False
) -> Iterator[Block]:
    """One session, or several with a heading for each."""
    is_one = isinstance(scope.session, int)
    if not is_one:
        yield Heading(1, log_title(view, scope))
        yield from [Charts(scope.span)] if scope.full else ()
    for chapter in chapters(view, scope) if told is None else told:
        level = 1 if is_one else 2
        yield Heading(level, heading_of(chapter), is_chapter=True)
        yield from chapter_body(view, chapter, level + 1, is_one, unfolds)
    if not (is_one or scope.full):
        yield Charts(scope.span, "Ups and downs")
    yield from credits(view)


def credits(view: View) -> Iterator[Block]:
    if view.credits:
        yield Items([Item([[Text(credit, "aside")]]) for credit in view.credits], "small")


def heading_of(chapter: Chapter) -> str:
    return _subject(chapter) + (f" (part {chapter.part})" if chapter.part else "")


def _subject(chapter: Chapter) -> str:
    if chapter.session:
        return f"Session {chapter.session}" + (f": {chapter.title}" if chapter.title else "")
    if chapter.opening.session:
        return f"After session {chapter.opening.session}"
    if chapter.is_latest:
        return "The story so far"
    return "Preparation" if chapter.scope.full else "Prologue"


def chapter_body(
    view: View, chapter: Chapter, level: int, stands_alone: bool = False, unfolds: bool = False
) -> Iterator[Block]:
    """The story begins at once. In full, the turning points and the opening state come first."""
    scope, span = chapter.scope, chapter.span
    charts = [Charts(Span(first=span.first, last=span.last, about=scope.about))] * stands_alone
    yield Paragraph(list(_byline(view, chapter, stands_alone)), "byline")
    if scope.full:
        yield from _opening(chapter, level, charts)
    yield from _play(chapter, level, unfolds)
    if chapter.amendments:
        yield Heading(level, "Corrections and rulings")
        yield Items(list(_amendments(chapter, unfolds)))
    if ending := chapter.ending:
        if chapter.session or chapter.is_latest:
            yield from _ending(ending, scope.full, level)
        yield from () if scope.full else charts
        if not scope.about and (chapter.session or chapter.is_latest or ending.proof):
            yield from _record(chapter, ending, level, unfolds)


def _byline(view: View, chapter: Chapter, names_campaign: bool) -> Iterator[Line]:
    played = _from_to(*map(_long_date, chapter.dates))
    clocks = _from_to(*chapter.clocks)
    whole = replace(chapter.scope, session=None)
    campaign = f"{log_title(view, whole)} · " if names_campaign else ""
    verb = "Played" if chapter.session else "Recorded"
    yield [Text(f"{campaign}{verb} {played} · Game time {clocks}", "aside")]
    if not view.players:
        yield [Text("The GM's copy: it holds secrets.", "strong")]


def _from_to(first: str, last: str) -> str:
    return first if first == last else f"{first} to {last}"


def _long_date(iso: str) -> str:
    day = date.fromisoformat(iso)
    return f"{day.day} {day:%B %Y}"


def _opening(chapter: Chapter, level: int, charts: Sequence[Charts]) -> Iterator[Block]:
    points = [text for entry in chapter.entries if not entry.void for text in entry.turning_points]
    if points:
        yield Heading(level, "Turning points")
        yield Items([Item([[Text(point)]]) for point in points], "turning")
    things = chapter.opening.things if chapter.part <= 1 and chapter.session else []
    yield from charts if chapter.part <= 1 else ()
    if things:
        yield Heading(level, "At the start")
        yield Cards(things)
    first = chapter.sections[0] if chapter.sections else None
    if (points or things) and first and not (first.scene or first.runners):
        yield Heading(level, "What happened")


def _play(chapter: Chapter, level: int, unfolds: bool) -> Iterator[Block]:
    """Play between runs has no heading: any that we made up could belittle it."""
    cited = {amendment.entry.subject for amendment in chapter.amendments}

    def items(entries: Sequence[LogEntry]) -> list[Item]:
        if chapter.scope.full:
            return [full_item(entry, entry.ref in cited) for entry in entries]
        return list(_story_items(entries, unfolds))

    run_level, after_run = level, False
    for section in chapter.sections:
        if section.scene:
            run_level = level + 1
            yield from scene_blocks(section.scene, level)
        if section.runners and not section.goes_on:
            yield Heading(run_level, section.title)
        elif after_run and not section.scene and any(map(_is_action, section.entries)):
            yield Break()
        yield from entry_blocks(section.entries, items)
        yield from _tally(section)
        after_run = bool(section.runners)


def scene_blocks(entry: LogEntry, level: int) -> Iterator[Block]:
    yield Heading(level, f"{entry.scene}{' (secret)' if entry.secret else ''}", is_scene=True)
    if entry.note:
        yield Paragraph([[Text(entry.note)]], "narration")


def entry_blocks(
    entries: Sequence[LogEntry], items: Callable[[Sequence[LogEntry]], list[Item]]
) -> Iterator[Block]:
    for alone, group in groupby(entries, lambda entry: entry.is_narration and not entry.void):
        if alone:
            yield from (Paragraph(full_item(entry).lines, "narration") for entry in group)
        else:
            yield Items(items(list(group)), "play")


def _is_action(entry: LogEntry) -> bool:
    return bool(entry.turning_points) or not (entry.is_narration or entry.command == "wait")


def _story_items(entries: Sequence[LogEntry], unfolds: bool) -> Iterator[Item]:
    """What only leads up to an attempt, as drawing a card does, is folded into that."""
    folded: Sequence[Line] = ()
    for entry, following in pairwise([*entries, None]):
        assert entry
        if following and not folded and _leads_up(entry, following):
            folded = full_item(entry).lines
            continue
        item = story_item(entry, unfolds=unfolds)
        yield item._replace(more=[*folded, *item.more]) if folded and unfolds else item
        folded = ()


def _leads_up(entry: LogEntry, following: LogEntry) -> bool:
    lead = entry.events[0] if len(entry.events) == 1 else None
    if not lead or lead.in_story != "detail" or lead.turning_point or entry.changes:
        return False
    if entry.note or entry.void or entry.mark or entry.secret or entry.seat or following.void:
        return False
    attempt = lead_of(following)
    return attempt is not None and attempt.succeeded is not None and attempt.thing == lead.thing


def _tally(section: Section) -> Iterator[Block]:
    tallies = [
        f"{name}: {sum(results)} of {len(results)} attempts succeeded."
        for name, results in section.results.items()
        if len(results) > 1
    ]
    if tallies:
        yield Paragraph([[Text(" ".join(tallies), "aside")]], "small")


def _amendments(chapter: Chapter, unfolds: bool) -> Iterator[Item]:
    """In the story, all that was said of one entry is one item."""
    if chapter.scope.full:
        yield from map(full_amendment, chapter.amendments)
        return
    for _, said in groupby(chapter.amendments, lambda each: each.entry.subject):
        items = [story_amendment(each, unfolds) for each in said]
        lines = [line for item in items for line in item.lines]
        yield Item(lines, more=[line for item in items for line in item.more])


def _ending(ending: Ending, full: bool, level: int) -> Iterator[Block]:
    words = values_in if full else gist_of

    def listed(are_loose: bool) -> list[Item]:
        return [
            Item([[Text(card.name, "thing"), Text(f": {text}")]])
            for card in ending.things
            if (text := words(line for line in card.lines if line.loose_end == are_loose))
        ]

    if ending.things if full else listed(False):
        yield Heading(level, "At the end" if ending.is_over else "As things stand")
        yield Cards(ending.things) if full else Items(listed(False))
    if loose_ends := [*listed(True), *(Item([[Text(text)]]) for text in ending.open_disputes)]:
        yield Heading(level, "Loose ends")
        yield Items(loose_ends)


def _record(chapter: Chapter, ending: Ending, level: int, unfolds: bool) -> Iterator[Block]:
    seal = [Text("Seal: "), Text(chapter.seal, "code")]
    proof = [[Text(line)] for line in ending.proof]
    yield Heading(level, "For the record")
    if unfolds and not chapter.scope.full:
        keys = [line for line in proof if line[0].text.startswith("Dice ")]
        notices = [Item([line]) for line in proof if line not in keys]
        yield Items([Item([seal], more=[*keys, [Text(_ADVICE, "aside")]]), *notices], "small")
        return
    yield Items([Item([line]) for line in (seal, *proof)], "small")
    if chapter.scope.full:
        yield Paragraph([[Text(_ADVICE, "aside")]], "small")
