"""Entries as the beats of a story, and beats grouped into runs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ledger.games.table.events import Noted, SessionEnded, SessionStarted
from ledger.kit.common_events import ClockMoved
from ledger.kit.events import Event, things_in
from ledger.kit.gametime import HOUR
from ledger.storage.entry import Step
from projections.scenes import Scene
from projections.telling import Outline, is_proof, tell
from projections.view import View

_BREAK = HOUR
"""A longer wait interrupts a run that nobody closed."""


class Attempt(NamedTuple):
    by: int
    on: int | None
    succeeded: bool


@dataclass(slots=True)
class Beat:
    ref: str
    """The entry, as the viewer calls it."""
    lines: list[str]
    kind: Literal["play", "narration", "time"] = "play"
    note: str | None = None
    secret: bool = False
    turning_points: Sequence[str] = ()
    void: bool = False
    remark: str = ""
    """What a correction did to it, such as "undone"."""
    other_try: Sequence[str] = ()
    """The try of a reroll that does not stand."""
    opens: Sequence[Attempt] = ()
    closes: Sequence[int] = ()
    attempts: Sequence[Attempt] = ()
    waited: int = 0


def beat_of(view: View, step: Step, events: Iterable[Event], more: Sequence[str] = ()) -> Beat:
    """`events` are those of the step that the viewer may read. A log's frame tells the sessions."""
    told = [
        event
        for event in events
        if not is_proof(event) and not isinstance(event, SessionStarted | SessionEnded)
    ]
    facts = [event.original if isinstance(event, Outline) else event for event in told]
    ref = step.id if view.players and step.id else view.entry(step.number)
    beat = Beat(ref, [*tell(told, view), *more])
    if told and isinstance(told[0], Noted | ClockMoved):
        beat.kind = "narration" if isinstance(told[0], Noted) else "time"
    beat.turning_points = [event.tell(view) for event in told if event.turning_point()]
    beat.opens = [_attempt(event) for event in facts if event.opens_run]
    beat.closes = [event.thing for event in facts if event.closes_run]
    beat.attempts = [_attempt(event) for event in facts if event.succeeded() is not None]
    beat.waited = sum(event.by for event in told if isinstance(event, ClockMoved))
    return beat


def beat_of_scene(scene: Scene) -> Beat:
    """An entry as it was said, whatever was later made of it, unless that was an undo."""
    beat = beat_of(scene.view, scene.entry, scene.portion.events, scene.untold())
    beat.note = scene.entry.note if scene.portion.open else None
    beat.secret, beat.void, beat.remark = scene.secret, scene.void, "undone" if scene.void else ""
    return beat


def _attempt(event: Event) -> Attempt:
    by, *others = things_in(event)
    return Attempt(by, next(iter(others), None), bool(event.succeeded()))


@dataclass
class Part:
    """A run, or with no `runners` the play between two."""

    runners: list[str] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)
    resumed: bool = False
    attempts: int = 0
    successes: int = 0
    beats: list[Beat] = field(default_factory=list)


def in_parts(view: View, beats: Iterable[Beat]) -> Iterator[Part]:
    """Runs that overlap share one part."""
    part = Part()
    under_way: set[int] = set()
    present: set[int] = set()
    for beat in beats:
        if beat.void:
            part.beats.append(beat)
            continue
        joining = [*beat.opens, *(each for each in beat.attempts[:1] if each.by in under_way)]
        if part.runners and beat.waited >= _BREAK and not joining:
            yield part
            part, present = Part(), set()
        if joining and not part.runners:
            if part.beats:
                yield part
            part = Part(resumed=not beat.opens)
        for by, on, _ in [*joining, *beat.attempts[:1]] if joining else ():
            under_way.add(by)
            present.add(by)
            _add(part.runners, view.name(by))
            if on is not None:
                _add(part.targets, view.name(on))
        results = [each.succeeded for each in beat.attempts if each.by in present]
        part.attempts += len(results)
        part.successes += sum(results)
        part.beats.append(beat)
        under_way.difference_update(beat.closes)
        present.difference_update(beat.closes)
        if part.runners and not present:
            yield part
            part = Part()
    if part.beats:
        yield part


def _add(names: list[str], name: str) -> None:
    if name not in names:
        names.append(name)
