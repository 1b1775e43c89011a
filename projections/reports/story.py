"""An action in one sentence: who did what, how it came out, and what it changed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, groupby
from operator import attrgetter
from typing import NamedTuple

from ledger.kit.wording import sentence
from projections.values import UNSEEN_ROLL, FieldChange, LogEntry, LogEvent, Telling

_UNLABELLED = ("value", "state")
"""Fields whose names say nothing beside their thing's."""


class Sentence(NamedTuple):
    text: str
    turning_point: bool = False


def in_sentences(told: Telling) -> list[Sentence]:
    """The action's sentence. Turning points and an author's words follow in their own."""
    lead, action = lead_of(told), None
    sentences: list[Sentence] = []
    results: dict[str, str] = {}
    last_to_move: dict[tuple[str, str], LogEvent | None] = {}
    for event in _own_events(told):
        is_told = bool(event.gist) and (event is lead or _is_sentence(event))
        if event.outcome and not (lead and action is not None and lead.thing == event.thing):
            sentences.append(Sentence(event.text))
        elif action is not None and event.in_story == "clause" and not is_told:
            sentences[action] = _extended(sentences[action], event.gist)
        elif lead and action is not None and is_told and _is_result(event, lead):
            results[event.gist.removesuffix(".")] = event.thing
        elif is_told:
            is_deed = event is lead and event.thing != "campaign" and not event.turning_point
            action = len(sentences) if is_deed else action
            sentences.append(Sentence(sentence(event.gist), event.turning_point))
        last_to_move |= {(event.thing, field): event if is_told else None for field in event.fields}
    changes = _unsaid(told, last_to_move) if isinstance(told, LogEntry) else []
    if lead and action is not None:
        moved = f" ({_changes(changes, lead.thing)})" if changes else ""
        and_then = "".join(f", {'and ' * (n == len(results))}{r}" for n, r in enumerate(results, 1))
        is_all_theirs = {*results.values()} <= {lead.thing}
        rest = and_then + moved if is_all_theirs else moved + and_then
        sentences[action] = _extended(sentences[action], rest)
    elif changes:
        sentences.append(Sentence(f"{_changes(changes, None)}."))
    return list(dict.fromkeys(sentences))


def belongs_in_story(entry: LogEntry, is_preparation: bool = False) -> bool:
    """A roll of the ledger's always does, or one that was disliked could quietly be undone."""
    if entry.ledger_dice or entry.first_told.ledger_dice:
        return True
    if any(event.type == UNSEEN_ROLL for event in entry.first_told.events):
        return True
    if entry.void or _is_setup(entry if entry.lines else entry.first_told):
        return False
    if is_preparation:
        is_attempt = any(event.succeeded is not None or event.outcome for event in entry.events)
        return bool(entry.is_narration or entry.dice or is_attempt or entry.turning_points)
    return bool(entry.note or entry.changes or lead_of(entry) or lead_of(entry.first_told))


def _is_setup(told: Telling) -> bool:
    is_play = told.turning_points or told.ledger_dice
    return bool(told.events) and told.events[0].in_story == "setup" and not is_play


def lead_of(told: Telling) -> LogEvent | None:
    """The event that says who did what."""
    events = [event for event in _own_events(told) if event.gist]
    own = [event for event in events if not event.follows]
    leading = (e for e in own if _is_sentence(e) or (e is own[0] and not e.in_story))
    details = (e for e in own if e.in_story in ("", "detail"))
    return next(chain(leading, details, filter(_is_sentence, events)), None)


def _unsaid(entry: LogEntry, told: Mapping[tuple[str, str], LogEvent | None]) -> list[FieldChange]:
    """`told` has the last event to move each field, if that has a sentence."""
    states = {(e.thing, field) for e in entry.events if e.turning_point for field in e.fields}

    def is_said(change: FieldChange) -> bool:
        event = told.get(key := (change.thing, change.field))
        if not isinstance(change.after, int):
            return event is not None or key in states
        return event is not None and bool(
            event.run or event.turning_point or re.search(rf"\s{change.after}\b", event.gist)
        )

    return [change for change in entry.changes if change in entry.bare or not is_said(change)]


def _own_events(told: Telling) -> Sequence[LogEvent]:
    """Without the time that an action takes."""
    events = told.events
    if events and events[0].type == "clock.moved" and not all(e.follows for e in events[1:]):
        return events[1:]
    return events


def _is_sentence(event: LogEvent) -> bool:
    if event.turning_point:
        return True
    if event.in_story:
        return event.in_story == "sentence"
    return event.succeeded is not None or event.run is not None or not event.fields


def _is_result(event: LogEvent, lead: LogEvent) -> bool:
    """One that can join the action's sentence: an author's own may not begin with a name, and
    nothing can follow the free text after a colon."""
    is_named = (event.in_story == "sentence" and bool(event.fields)) or event.succeeded is not None
    return is_named and not (event.follows or event.turning_point or ": " in lead.gist)


def _extended(before: Sentence, words: str) -> Sentence:
    return Sentence(sentence(before.text.removesuffix(".") + words)) if words else before


def _changes(changes: Sequence[FieldChange], actor: str | None) -> str:
    """The actor's own come first, and need no name."""
    ordered = sorted(changes, key=lambda change: change.thing != actor)
    return "; ".join(
        ", ".join(_moves(list(moves), "" if thing == actor else thing))
        for thing, moves in groupby(ordered, attrgetter("thing"))
    )


def _moves(changes: Sequence[FieldChange], name: str) -> Iterator[str]:
    for change in changes:
        was, now = change.before, change.after
        label = "" if change.field in _UNLABELLED else change.field.replace("-", " ").title()
        label += f" on {change.other}" if change.other else ""
        if isinstance(now, int):
            move = f"{was} → {now}"
        else:
            move = (
                f"no longer {was}"
                if now in (None, "none") and not label
                else f"now {now or 'none'}"
            )
        yield " ".join(filter(None, [f"{name}'s" if name and label else name, label, move]))
        name = ""
