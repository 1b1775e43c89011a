"""Dice and attempts, counted over what one viewer sees."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from itertools import groupby
from typing import Literal

from ledger.bulk import without_gc
from ledger.kit.game import GAMES
from ledger.kit.tally import Figures, Tallying
from ledger.kit.things import CAMPAIGN, Thing
from ledger.storage.entry import Step
from projections.stats import fairness
from projections.stats.throws import throws
from projections.view import View

Verdict = Literal["too few rolls", "looks fair", "uneven"]


@dataclass(frozen=True)
class DieFigures:
    character: str | None
    """None: everyone together."""
    rolled_by: str
    sides: int
    rolls: int
    faces: dict[int, int]
    """How often each face came up. A fair die gives `rolls / sides` of each."""
    mean: float
    expected_mean: float
    rolls_needed: int
    p: float | None
    """After allowing for all the tests in the report."""
    verdict: Verdict


@dataclass(frozen=True)
class Luck:
    character: str
    rolled_by: str
    rolls: int
    height: float
    """How high all their dice fell: 0 is every lowest face, 1 every highest, and 0.5 is fair."""


@dataclass(frozen=True)
class Attempts:
    character: str
    command: str
    opposing: bool
    """They were resisting someone else's action."""
    attempts: int
    successes: int
    rate: float


@dataclass(frozen=True)
class Statistics:
    dice: list[DieFigures]
    luck: list[Luck]
    attempts: list[Attempts]
    games: list[Figures]


def statistics(view: View, session: int | None = None, name: str | None = None) -> Statistics:
    sample = _Sample(view, session, name)
    with without_gc():
        dice = _dice(sample)
        return Statistics(dice, _luck(dice), *_outcomes(sample))


class _Sample:
    """Which actions count."""

    def __init__(self, view: View, session: int | None, name: str | None) -> None:
        timeline = view.timeline
        self.view, self._session = view, session
        self.character = None if name is None else view.find(name, Thing).id
        self.first = 1 if session is None else timeline.session_span(session)[0]

    def holds(self, step: Step) -> bool:
        return self._session in (None, step.session) and self.sees(step)

    def sees(self, step: Step) -> bool:
        """Beside a hidden field, players see only actions that left it alone: no fair sample."""
        view = self.view
        return view.sees_whole(step) and not any(map(view.hides, step.about))


def _actor(step: Step) -> int:
    """Who made the first attempt, or else the first thing that anything happened to."""
    for event in step.events:
        if event.succeeded() is not None:
            return event.thing
    return next((event.thing for event in step.events if event.thing != CAMPAIGN), CAMPAIGN)


def _dice(sample: _Sample) -> list[DieFigures]:
    timeline = sample.view.timeline
    counts: defaultdict[tuple[str | None, str, int], Counter[int]] = defaultdict(Counter)
    for (*telling, action), dice in throws(timeline, sample.first):
        if dice and sample.holds(action) and all(map(sample.sees, telling)):
            actor = _actor(action)
            groups: list[str | None] = [None] if sample.character is None else []
            if actor != CAMPAIGN and sample.character in (None, actor):
                groups.append(sample.view.name(actor))
            for die in dice:
                for group in groups:
                    counts[group, die.by, die.sides][die.face] += 1
    keys = sorted((key for key in counts if key[2] > 1), key=lambda key: (key[0] or "", *key[1:]))
    p_values = fairness.allowing_for_many([fairness.p_value(counts[key], key[2]) for key in keys])
    return [_figures(*key, counts[key], p) for key, p in zip(keys, p_values, strict=True)]


def _figures(
    character: str | None, rolled_by: str, sides: int, faces: Counter[int], p: float | None
) -> DieFigures:
    rolls = faces.total()
    return DieFigures(
        character=character,
        rolled_by=rolled_by,
        sides=sides,
        rolls=rolls,
        faces=dict(sorted(faces.items())),
        mean=sum(face * times for face, times in faces.items()) / rolls,
        expected_mean=(sides + 1) / 2,
        rolls_needed=fairness.rolls_needed(sides),
        p=p,
        verdict="too few rolls" if p is None else "uneven" if p < fairness.LEVEL else "looks fair",
    )


def _luck(dice: list[DieFigures]) -> list[Luck]:
    found = []
    for (character, rolled_by), group in groupby(dice, lambda die: (die.character, die.rolled_by)):
        if character is not None:
            theirs = list(group)
            rolls = sum(die.rolls for die in theirs)
            height = sum(die.rolls * (die.mean - 1) / (die.sides - 1) for die in theirs) / rolls
            found.append(Luck(character, rolled_by, rolls, height))
    return found


def _outcomes(sample: _Sample) -> tuple[list[Attempts], list[Figures]]:
    modules = (f"{game.package}.stats" for game in GAMES)
    tallies: list[Tallying] = [import_module(each).Tally() for each in modules if find_spec(each)]
    results: defaultdict[tuple[str, str, bool], Counter[bool]] = defaultdict(Counter)
    for step in filter(sample.holds, sample.view.timeline.standing(sample.first)):
        actor = _actor(step)
        for event in step.events:
            success = event.succeeded()
            if success is not None and sample.character in (None, event.thing):
                name = sample.view.name(event.thing)
                results[name, step.command, event.thing != actor][success] += 1
        if sample.character in (None, actor):
            for tally in tallies:
                tally.add(step.command, step.arguments, step.events)
    attempts = [
        Attempts(*key, seen.total(), seen[True], seen[True] / seen.total())
        for key, seen in sorted(results.items())
    ]
    return attempts, [figures for tally in tallies for figures in tally.figures()]
