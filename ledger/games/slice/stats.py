"""How each step has gone."""

from typing import Any

from ledger.games.slice import rules
from ledger.games.slice.events.rolls import Rolled
from ledger.kit.tally import Counts, Figures, Sums, Told


class Tally:
    command = "slice roll"

    def count(self, events: Told) -> Counts:
        for kind, roll in events:
            if kind == Rolled.type and roll.get("step"):
                succeeded, modifiers = roll["degree"] > rules.FAILURE, roll.get("modifiers") or ()
                totals = {
                    "rolls": 1,
                    "successes": int(succeeded),
                    "raises": max(roll["degree"] - 1, 0),
                    "complications": int(not succeeded and "Club" in modifiers),
                }
                yield roll["step"], totals

    def figures(self, sums: Sums) -> list[Figures]:
        rows: list[dict[str, Any]] = [
            {"step": f"{step} {rules.STEPS[step]}", **totals}
            for step, totals in sorted(sums.items())
        ]
        return [Figures("Slicing steps", rows)] if rows else []
