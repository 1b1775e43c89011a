"""What each Aggression has cost and won."""

from typing import Any

from ledger.games.grid.events.access import Detected, HeatRaised, KeysGained
from ledger.games.grid.events.tests import BonusRolled, Permitted
from ledger.games.grid.rules import AGGRESSION_DIE
from ledger.kit.tally import Counts, Figures, Sums, Told

_AGGRESSION = {sides: aggression for aggression, sides in AGGRESSION_DIE.items()}


class Tally:
    command = "grid intrude"

    def count(self, events: Told) -> Counts:
        if any(kind == Permitted.type for kind, _ in events):
            return
        sides = next(values["sides"] for kind, values in events if kind == BonusRolled.type)
        totals = {
            "intrusions": 1,
            "keys": sum(values["by"] for kind, values in events if kind == KeysGained.type),
            "heat": sum(values["by"] for kind, values in events if kind == HeatRaised.type),
            "detections": sum(kind == Detected.type for kind, _ in events),
        }
        yield _AGGRESSION[sides], totals

    def figures(self, sums: Sums) -> list[Figures]:
        rows: list[dict[str, Any]] = [
            {"aggression": aggression, **totals}
            | {"heat_per_key": totals["heat"] / totals["keys"] if totals["keys"] else None}
            for aggression, totals in sorted(sums.items())
        ]
        return [Figures("Heat per Key", rows)] if rows else []
