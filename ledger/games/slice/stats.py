"""How each step has gone."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ledger.games.slice import rules
from ledger.games.slice.events.rolls import Rolled
from ledger.kit.events import Event
from ledger.kit.tally import Figures


class Tally:
    def __init__(self) -> None:
        self._by_step: defaultdict[int, Counter[str]] = defaultdict(Counter)

    def add(self, command: str, arguments: Mapping[str, Any], events: Sequence[Event]) -> None:
        for event in events if command == "slice roll" else ():
            if isinstance(event, Rolled) and event.step:
                self._by_step[event.step].update(
                    rolls=1,
                    successes=int(event.succeeded()),
                    raises=max(event.degree - 1, 0),
                    complications=int(not event.succeeded() and "Club" in (event.modifiers or ())),
                )

    def figures(self) -> list[Figures]:
        rows: list[dict[str, Any]] = [
            {"step": f"{step} {rules.STEPS[step]}", **totals}
            for step, totals in sorted(self._by_step.items())
        ]
        return [Figures("Slicing steps", rows)] if rows else []
