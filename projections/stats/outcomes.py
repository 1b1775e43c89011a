"""How the attempts that stand have gone, and each game's own figures."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from ledger.kit.registry import Registry
from ledger.kit.tally import Figures, Tallying
from projections.values import LogEntry


@dataclass(frozen=True)
class Attempts:
    character: str
    command: str
    opposing: bool
    """They were resisting someone else's action."""
    attempts: int
    successes: int
    rate: float


class Outcomes:
    def __init__(self, registry: Registry, character: str | None) -> None:
        self._character = character
        modules = filter(None, (registry.part(game, "stats") for game in registry.games))
        tallies: list[Tallying] = [module.Tally() for module in modules]
        self._tallies = {tally.command: tally for tally in tallies}
        self._results: defaultdict[tuple[str, str, bool], Counter[bool]] = defaultdict(Counter)
        self._named: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)

    def add(self, entry: LogEntry) -> None:
        for event in entry.events:
            if event.outcome and self._character in (None, event.thing):
                self._named[event.thing, entry.command][event.outcome] += 1
            if event.succeeded is not None and self._character in (None, event.thing):
                key = event.thing, entry.command, event.thing != entry.actor
                self._results[key][event.succeeded] += 1
        if entry.command in self._tallies and self._character in (None, entry.actor):
            self._tallies[entry.command].add([(each.type, each.as_data()) for each in entry.events])

    def attempts(self) -> list[Attempts]:
        return [
            Attempts(*key, seen.total(), seen[True], seen[True] / seen.total())
            for key, seen in sorted(self._results.items())
        ]

    def of_games(self) -> list[Figures]:
        rows: list[dict[str, Any]] = [
            {"character": who, "action": command, "outcome": outcome, "times": times}
            | {"share": times / seen.total()}
            for (who, command), seen in sorted(self._named.items())
            for outcome, times in seen.most_common()
        ]
        own = [figures for tally in self._tallies.values() for figures in tally.figures()]
        return [*own, Figures("Outcomes", rows)] if rows else own
