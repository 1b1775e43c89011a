"""Dice and attempts, counted over what one viewer sees."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from ledger.kit.tally import Figures
from projections.stats import fairness
from projections.stats.counts import counted
from projections.stats.outcomes import Attempts, attempts, of_games
from projections.values import Sessions
from projections.view import View

Verdict = Literal["too few rolls", "looks fair", "uneven"]
Group = tuple[str | None, str, int]
"""A character (None: everyone), who rolled, and the number of sides."""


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
class Statistics:
    dice: list[DieFigures]
    luck: list[Luck]
    attempts: list[Attempts]
    games: list[Figures]


def statistics(view: View, session: Sessions | None = None, name: str | None = None) -> Statistics:
    character = name and view.card(name).name
    counts = counted(view, session)
    groups: defaultdict[Group, Counter[int]] = defaultdict(Counter)
    for actor, rolled_by, sides, faces in counts.of("faces", character):
        for whose in {actor, character}:
            groups[whose, rolled_by, sides].update(faces)
    dice = _dice(groups)
    return Statistics(dice, _luck(dice), attempts(counts, character), of_games(counts, character))


def _dice(counts: dict[Group, Counter[int]]) -> list[DieFigures]:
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
