"""How the attempts that stand have gone, and each game's own figures."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from ledger.kit.tally import Figures
from projections.stats.counts import Counts


@dataclass(frozen=True)
class Attempts:
    character: str
    command: str
    opposing: bool
    """They were resisting someone else's action."""
    attempts: int
    successes: int
    rate: float


def attempts(counts: Counts, character: str | None) -> list[Attempts]:
    return [
        Attempts(who, command, bool(opposing), seen.total(), seen[True], seen[True] / seen.total())
        for who, command, opposing, seen in sorted(counts.of("attempts", character))
    ]


def of_games(counts: Counts, character: str | None) -> list[Figures]:
    sums: defaultdict[str, defaultdict[int | str, Counter[str]]] = defaultdict(
        lambda: defaultdict(Counter)
    )
    for _, command, row, columns in counts.of("tallies", character):
        sums[command][row].update(columns)
    own = [
        each for command, tally in counts.tallies.items() for each in tally.figures(sums[command])
    ]
    rows: list[dict[str, Any]] = [
        {"character": who, "action": command, "outcome": outcome, "times": times}
        | {"share": times / seen.total()}
        for who, command, _, seen in sorted(counts.of("outcomes", character))
        for outcome, times in seen.most_common()
    ]
    return [*own, Figures("Outcomes", rows)] if rows else own
