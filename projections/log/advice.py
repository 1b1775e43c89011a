"""What the GM should know about an entry that was just written, beyond its own words."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from ledger.core.events import EntryHidden, EntryRevealed, Noted, NoteSent, VisibilitySet
from ledger.corrections.events import Corrected, DisputeOpened, Redone, Retconned, Undone
from ledger.entries.entry import Entry, Step
from ledger.entries.rows import decode
from ledger.history.timeline import Timeline
from ledger.kit.common_events import Added, CameOn, ClockMoved
from ledger.kit.state import State
from ledger.kit.things import Extension, Thing
from ledger.kit.wording import fold, show_entries
from ledger.seats.events import SeatSet
from ledger.writing.deciding import line_of
from projections.log.draws import WITHDRAWN
from projections.values import WORDS, Audience, LogEntry, Span

SEARCHED = 5_000
"""`hide` looks through so many entries, so that it stays quick."""
_LISTED = 10


def advice(timeline: Timeline, entry: Entry) -> list[str]:
    state, things = timeline.state(), set(entry.about)
    if any(isinstance(event, ClockMoved) for event in entry.events):
        things.update(id for id, thing in state.things.items() if thing.needs_reminder(state))
    watched = things_to_watch(state, sorted(things))
    return [
        *_what_it_concerns(timeline, entry),
        *_staging(entry, state),
        *_hidden_names(timeline, entry),
        *watched,
    ]


def _staging(entry: Entry, state: State) -> Iterator[str]:
    if on := [state.name(e.thing) for e in entry.events if isinstance(e, CameOn)]:
        yield f"Players now see {', '.join(on)}."
    for event in entry.events:
        thing = state.things[event.thing]
        is_backstage = thing.backstage and not (thing.hidden or thing.void)
        if is_backstage and isinstance(event, Added | Corrected):
            yield f"{thing.name} is backstage. `reveal` shows it to the players."


def things_to_watch(state: State, things: Iterable[int]) -> list[str]:
    return [
        f"{thing.name}, {row.label}: {row.text}."
        for thing in map(state.things.__getitem__, things)
        if not thing.void and not thing.retired
        for row in state.kind(thing).rows(thing, state)
        if row.watch
    ]


def _what_it_concerns(timeline: Timeline, entry: Entry) -> Iterator[str]:
    state = timeline.state()
    match entry.events[0] if entry.events else None:
        case Undone(entry=number) | Redone(entry=number):
            line = line_of(target := timeline.entry(number), timeline.registry).partition("\n")[0]
            yield f"That was: {line[:160]}"
            if target.command in ("hide", "reveal", "retcon"):
                yield from _exposed(timeline, entry)
        case Retconned():
            yield from _exposed(timeline, entry)
            yield from _still_showing(timeline, entry) if entry.secret else ()
        case DisputeOpened(dispute=dispute):
            unseen = "" if _as_read(timeline, entry.number) else " Players do not see it."
            yield f"This is dispute {dispute}.{unseen}"
        case Noted() if not entry.secret:
            if hidden := [state.name(id) for id in entry.about if state.things[id].is_unknown]:
                names = " and ".join(hidden)
                yield f"Players do not see this note unless you `reveal` {names} with --past."
        case NoteSent(seats=seats) if seats:
            if not all(_as_read(timeline, entry.number, seat) for seat in seats):
                yield "It is about something unknown to a seat, which therefore does not read it."
        case SeatSet(seat=seat) if not seat.gm:
            for thing in map(state.things.__getitem__, seat.plays):
                if thing.is_unknown and (seat.id, "") not in thing.shown_to:
                    yield f"{seat.name} does not see {thing.name} yet. `reveal` with --to shows it."
        case EntryHidden(entry=number):
            yield from _still_showing(timeline, timeline.entry(number))
            rerolls = (timeline.entry(each.by) for each in timeline.versions(number) if each.by)
            yield from _given_away(timeline, [timeline.entry(number), *rerolls])
        case VisibilitySet(past=False):
            yield "Its time out of their sight stays unseen. `reveal` with --past shows that too."
        case VisibilitySet(thing=thing, field=field, hidden=True):
            yield from () if field else _texts_naming(timeline, state.things[thing])
            yield from _given_away(timeline, _rolls_involving(timeline, thing))


def _given_away(timeline: Timeline, entries: Iterable[Entry]) -> Iterator[str]:
    withdrawn = [
        entry.number
        for entry in entries
        if entry.draws
        if any(
            e.type == WITHDRAWN for told in _as_read(timeline, entry.number) for e in told.events
        )
    ]
    if withdrawn:
        yield (
            f"The seed will give away the provable dice of {show_entries(withdrawn)}. "
            "Players read that a provable roll was withdrawn."
        )


def _numbered_rows(timeline: Timeline, first: int) -> Iterator[tuple[int, bytes]]:
    return enumerate((row for page in timeline.history.rows(first) for row in page), first)


def _rolls_involving(timeline: Timeline, thing: int) -> list[Entry]:
    """The latest few that made provable draws."""
    first = max(timeline.last - SEARCHED, thing)
    rows = _numbered_rows(timeline, first)
    latest_first = ((n, row) for n, row in reversed(list(rows)) if b'"draws":' in row)
    entries = (decode([row], number, timeline.registry)[0] for number, row in latest_first)
    return list(islice((entry for entry in entries if thing in entry.about), _LISTED))[::-1]


def _still_showing(timeline: Timeline, secret: Entry) -> Iterator[str]:
    came_on = (event.thing for event in secret.events if isinstance(event, CameOn))
    for number in sorted({secret.number, *(step.number for step in secret.revisions), *came_on}):
        thing = timeline.state().things.get(number)
        if thing and not (thing.is_unknown or thing.void or isinstance(thing, Extension)):
            yield f"{thing.name} itself still shows. `hide` with its name keeps it back."


def _exposed(timeline: Timeline, correction: Entry) -> Iterator[str]:
    now = timeline.state()
    before = timeline.history.wound_back(correction.number - 1, set(correction.about))
    shown: list[str] = []
    for old in filter(None, map(before.things.get, correction.about)):
        new = now.things[old.id]
        if not (new.is_unknown or new.void):
            fields = [f"{new.name}'s {f}" for f in old.hidden_fields if f not in new.hidden_fields]
            shown += [new.name] if old.is_unknown else fields
    was, will = before.campaign, now.campaign
    for number in sorted({*was.hidden_entries, *will.revealed_entries}):
        if was.keeps_secret(number, True) and not will.keeps_secret(
            number, number not in was.hidden_entries
        ):
            shown.append(f"entry {number}")
    if shown:
        yield f"Players now see {', '.join(shown)}, in the past too."


def _texts_naming(timeline: Timeline, thing: Thing) -> Iterator[str]:
    first = max(timeline.last - SEARCHED, 1)
    word = max(re.findall(r"\w+", fold(thing.name)), key=len, default="")
    rows = _numbered_rows(timeline, first)
    entries = (
        decode([row], number, timeline.registry)[0]
        for number, row in rows
        if not row.isascii() or word.encode() in row.lower()
    )
    naming = [
        entry.number
        for entry in entries
        if _among([thing], _free_text(entry, timeline))
        if _among([thing], _text_of(_as_read(timeline, entry.number)))
    ]
    if naming:
        more = f", and {len(naming) - _LISTED} earlier ones" if naming[_LISTED:] else ""
        where = show_entries(naming[-_LISTED:]) + more
        yield f"Players still read the name in {where}. `hide --entry` keeps one back."
    if first > 1:
        yield f"To find the name before entry {first}, use `search --players`."


def _hidden_names(timeline: Timeline, entry: Entry) -> Iterator[str]:
    """Free text is shown as typed: blanking a word would itself give the name away."""
    state = timeline.state()
    if entry.secret or (entry.number in state.things and state.things[entry.number].backstage):
        return
    hidden = [thing for thing in state.all(Thing) if thing.is_unknown]
    steps: list[Step] = [entry, *entry.revisions]
    if hidden and isinstance(revealed := entry.events[0], EntryRevealed):
        steps += [timeline.step(revealed.entry), *timeline.entry(revealed.entry).revisions]
    typed = _among(hidden, "\n".join(_free_text(step, timeline) for step in steps if hidden))
    places = {timeline.place_of(step.number) for step in steps if typed} | {entry.number}
    read = [told for place in places if typed for told in _as_read(timeline, place)]
    way_out = "`undo`" if entry.command == "reveal" else f"`hide --entry {entry.number}`"
    for thing in _among(typed, _text_of(read)):
        sort = "hidden" if thing.hidden else "backstage"
        warning = f"Players will read the {sort} name {thing.name}."
        is_in_a_name = _among([thing], "\n".join(name for told in read for name in told.about))
        yield warning if is_in_a_name else f"{warning} {way_out} keeps it back."


def _as_read(timeline: Timeline, number: int, seat: int = 0) -> list[LogEntry]:
    from projections.log.projection import Projection

    players = Projection(timeline, Audience(True, seat))
    return list(players.project(Span(first=number, last=number), WORDS))


def _text_of(entries: Iterable[LogEntry]) -> str:
    tellings = ([*e.quoted, *t.lines, t.note, t.label] for e in entries for t in (e, e.first_told))
    return "\n".join(text for texts in tellings for text in texts if text)


def _free_text(step: Step, timeline: Timeline) -> str:
    """All that was typed, but for the names of the things that take part."""
    named, taking_part = timeline.state().named, {*step.about} - {step.number}
    typed = (
        value
        for value in step.arguments.values()
        if not (isinstance(value, str) and (thing := named(value)) and thing.id in taking_part)
    )
    return "\n".join(map(str, filter(None, [*typed, step.note, step.label])))


def _among(things: list[Thing], text: str) -> list[Thing]:
    """Those whose name is in the text, and not as a part of a longer Latin word."""
    text = fold(text)
    return [
        thing
        for thing in things
        if (name := fold(thing.name)) in text
        if re.search(rf"(?<![a-z0-9]){re.escape(name)}(?![a-z0-9])", text)
    ]
