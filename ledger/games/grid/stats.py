"""What each Aggression has cost and won."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ledger.games.grid.events.access import Detected, HeatRaised, KeysGained
from ledger.kit.events import Event
from ledger.kit.tally import Figures


@dataclass
class _Totals:
    intrusions: int = 0
    keys: int = 0
    heat: int = 0
    detections: int = 0


class Tally:
    def __init__(self) -> None:
        self._by_aggression: defaultdict[int, _Totals] = defaultdict(_Totals)

    def add(self, command: str, arguments: Mapping[str, Any], events: Sequence[Event]) -> None:
        if command != "grid intrude":
            return
        totals = self._by_aggression[arguments["aggression"]]
        totals.intrusions += 1
        for event in events:
            if type(event) is KeysGained:
                totals.keys += event.by
            elif type(event) is HeatRaised:
                totals.heat += event.by
            elif type(event) is Detected:
                totals.detections += 1

    def figures(self) -> list[Figures]:
        rows = [
            {"aggression": aggression}
            | asdict(totals)
            | {"heat_per_key": totals.heat / totals.keys if totals.keys else None}
            for aggression, totals in sorted(self._by_aggression.items())
        ]
        return [Figures("Heat per Key", rows)] if rows else []
