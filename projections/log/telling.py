"""One version of a step, as far as it is visible, in words and figures."""

from collections.abc import Iterable
from itertools import repeat
from typing import Any

from msgspec.structs import asdict, replace

from ledger.entries.entry import Entry, Step
from ledger.kit.dice import FATE, SIGNS, Die
from ledger.kit.events import Event, Traced, id_fields, things_in
from ledger.kit.game import Link
from ledger.kit.things import CAMPAIGN
from ledger.kit.wording import Wording, count, said, show_entries
from projections.values import WORDS, Detail, FieldChange, LogDie, LogEvent, in_lines, tell_changes
from projections.visibility.replay import Diffs
from projections.visibility.steps import RedactedEvent, VisibleEvents
from projections.visibility.things import Visibility

_COUNT_SECRETS = {"entry", "top", "redo", "start", "dispute", "node", "hidden", "marked"}


def telling(
    step: Step, visible: VisibleEvents, visibility: Visibility, detail: Detail
) -> dict[str, Any]:
    """The fields of a `Telling`, but for its label and note."""
    visibility = visible.then or visibility
    players, is_open = visibility.players, visible.level == "open"
    events = [_log_event(each, visibility, detail, is_open) for each in visible.events]
    if detail.story:
        events = [*map(_with_gist, events, visible.events, repeat(visibility))]
    if players and detail.words:
        # An event without words, such as a correction's bookkeeping, may be there for a secret.
        events = [event for event in events if event.text]
    told: dict[str, Any] = {"events": events, "lines": in_lines(events)}
    if visible.bare:
        told["bare"] = field_changes(visible.bare, visibility)
        told["lines"] += tell_changes(told["bare"])
    if step.dice:
        dice = step.dice if is_open else _own(step, visible)
        told["dice"] = [
            LogDie(*die.shown(), _face_word(die, visible) if detail.face_words else "")
            for die in dice
            if die not in visible.unseen
        ]
    if is_open:
        told["command"] = step.command
        told["complete"] = not players or is_complete(step, visible, visibility)
    if detail.typed and not players:
        from ledger.writing.deciding import line_of

        told["command"] = line_of(step, visibility.registry)
    return told


def tell(events: Iterable[Event | RedactedEvent], say: Wording) -> list[str]:
    return in_lines([log_event(event, say, WORDS) for event in events])


def tell_written(entry: Entry, say: Wording) -> list[str]:
    """For the GM who has just written it: also what a correction did to other entries."""
    anew = [f"  {line}" for revision in entry.revisions for line in tell(revision.events, say)]
    if dropped := [each.number for each in entry.revisions[1:] if each.change == "dropped"]:
        anew.append(f"Also dropped: {show_entries(dropped)}.")
    if later := len(entry.redecided):
        anew.append(f"{count(later, 'later entry turns', 'later entries turn')} out differently.")
    if unused := [f"{die} in entry {n}" for n, dice in entry.unused.items() for die in dice]:
        anew.append(f"Left unused: {', '.join(unused)}.")
    lines = tell(entry.events, say)
    steps = entry, *entry.revisions
    how_read = [text for step in steps for event in step.events if (text := event.explain())]
    return [*lines[:1], *anew, *how_read, *lines[1:]]


def field_changes(diffs: Diffs, say: Wording) -> list[FieldChange]:
    return [
        FieldChange(
            say.name(thing),
            field,
            None if other is None else say.name(other),
            said(was, say),
            said(now, say),
        )
        for thing, (field, other, was, now) in diffs
    ]


def is_complete(step: Step, visible: VisibleEvents, visibility: Visibility) -> bool:
    """Beside a hidden field, players see only the actions that left it alone: no fair sample.
    A traced action is open to them however it went."""
    if visible.open and step.events and isinstance(step.events[0], Traced):
        return True
    return visible.open and not any(map(visibility.hides, about(step, visible, visibility)))


def about(step: Step, visible: VisibleEvents, visibility: Visibility) -> list[int]:
    """The things that the audience knows it to involve."""
    visibility = visible.then or visibility
    if visible.events is step.events and visibility.guarded.isdisjoint(step.about):
        return step.about
    things = {thing for thing, _ in visible.bare}
    for each in visible.events:
        if isinstance(each, RedactedEvent):
            things.add(each.event.thing)
        elif visible.open or each.tell(visibility):
            things.update(things_in(each))
    if visible.open:  # and those that it names, and to which nothing happens
        things |= set(step.about).difference(visible.unseen, *map(things_in, step.events))
    return sorted(filter(visibility.sees, things))


def actor_of(events: Iterable[Event | RedactedEvent], say: Wording) -> str | None:
    """Who made the first attempt, or else the first thing that anything happened to."""
    actor = CAMPAIGN
    for each in events:
        event = each if isinstance(each, Event) else each.event
        if event.succeeded() is not None:
            return say.name(event.thing)
        actor = actor or (CAMPAIGN if event.falls_due else event.thing)
    return say.name(actor) if actor else None


def log_event(each: Event | RedactedEvent, say: Wording, detail: Detail) -> LogEvent:
    """With every value, if figures are asked for."""
    event = each if isinstance(each, Event) else each.event
    succeeded = event.succeeded()
    run: Any = "opens" if event.opens_run else "closes" if event.closes_run else None
    run = "outside" if event.outside_runs else run
    others = things_in(event)[1:] if run or succeeded is not None else ()
    other, thing = say.name(others[0]) if others else None, say.name(event.thing)
    if isinstance(each, RedactedEvent):
        return LogEvent(each.type or event.type, thing, each.text, {}, other, succeeded, run)
    values = asdict(event) if detail.figures else {}
    if values:
        for name in event.unlisted:
            values.pop(name, None)
        for name in ("was", "to"):
            if type(values.get(name)) is Link:
                values[name] = said(values[name], say)
        for name in id_fields(type(event)):
            values[name] = values[name] and say.name(values[name])
    text = event.tell(say) if detail.words else ""
    marks = event.turning_point(), event.joins, event.rule, event.is_proof, event.outcome_name()
    return LogEvent(event.type, thing, text, values, other, succeeded, run, *marks)


def _log_event(
    each: Event | RedactedEvent, visibility: Visibility, detail: Detail, is_open: bool
) -> LogEvent:
    """Players get names, and numbers only where nothing hidden took part."""
    told = log_event(each, visibility, detail)
    if visibility.players and told.values and isinstance(each, Event):
        names, figures = id_fields(type(each)), is_open and not visibility.hides(each.thing)
        for name, value in list(told.values.items()):
            is_figure = isinstance(value, int) or (name == "modifiers" and value)
            is_shown = figures and is_figure and name not in _COUNT_SECRETS
            if not (value if name in names else is_shown):
                del told.values[name]
    return told


def _with_gist(told: LogEvent, each: Event | RedactedEvent, say: Wording) -> LogEvent:
    if isinstance(each, RedactedEvent):
        is_setup = each.event.in_story == "setup"
        return replace(told, gist=each.text, in_story="setup" if is_setup else "sentence")
    is_figure = told.succeeded is None and each.dice_told()
    return replace(
        told,
        gist=told.text if type(each).gist is Event.gist else each.gist(say),
        in_story=each.in_story or ("detail" if is_figure else ""),
        follows=each.joins or each.falls_due,
        fields=[field for field in each.gives_away() if field != "*"],
    )


def _own(step: Step, visible: VisibleEvents) -> Iterable[Die]:
    """The dice whose faces are in the sentences that are read."""
    faces = [die for e in visible.events if isinstance(e, Event) for die in e.dice_told()]
    for die in step.dice:
        if die[:3] in faces:
            faces.remove(die[:3])
            yield die
        elif die.is_placed and visible.level == "partial":
            yield die


def _face_word(die: Die, visible: VisibleEvents) -> str:
    if die.name.endswith(FATE):
        return SIGNS[die.face - 1]
    words = (each.face_word(*die[:3]) for each in visible.events if isinstance(each, Event))
    return next(filter(None, words), "")
