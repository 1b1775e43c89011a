"""Exact chances. A game offers them as `odds(command, decision) -> Odds` in a module named `odds`.

That module is imported only when `odds` is asked for. It reads the state, rolls nothing,
and refuses what the command itself would refuse.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from ledger.kit.events import Event
from ledger.kit.state import State


@dataclass(frozen=True)
class Chance:
    """One row: an outcome's chance, or a quantity's mean, in each column."""

    label: str
    values: list[Fraction]
    is_mean: bool = False


@dataclass(frozen=True)
class Odds:
    title: str
    columns: list[str]
    rows: list[Chance]
    remark: str = ""
    samples: int = 0
    """How many tries the figures come from, if there were too many ways to count."""
    margin: float = 0
    """How far a sampled chance may be off, 19 times in 20."""


Endings = Sequence[tuple[Fraction, Any]]
"""Each way that an action can end, after its chance."""


class Measure(NamedTuple):
    """A row of the odds: what it reads from one ending."""

    label: str
    read: Callable[[Any], int]
    is_mean: bool = False


def rehearse(state: State, things: Iterable[int], act: Callable[[State], Iterable[Event]]) -> State:
    """Copies of the campaign, these things and their participants, as `act` leaves them.
    The rules themselves can so play out each way that a roll may go."""
    ids = state.with_participants([state.campaign.id, *things])
    stage = State(state.registry, [deepcopy(state.things[thing]) for thing in ids])
    for event in act(stage):
        event.apply(stage)
    return stage


def weigh(measures: Iterable[Measure], columns: Sequence[Endings]) -> list[Chance]:
    return [
        Chance(
            label,
            [sum((chance * read(end) for chance, end in ends), Fraction()) for ends in columns],
            is_mean,
        )
        for label, read, is_mean in measures
    ]
