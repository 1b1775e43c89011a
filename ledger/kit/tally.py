"""A game's own statistics. It offers them as a class `Tally` in a module named `stats`.

That module is imported only when `stats` is asked for.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from ledger.kit.events import Event


@dataclass(frozen=True)
class Figures:
    title: str
    rows: list[dict[str, int | float | str | None]]
    """Each has the same keys."""


class Tallying(Protocol):
    def add(self, command: str, arguments: Mapping[str, Any], events: Sequence[Event]) -> None:
        """Count one action that stands. Those of other games come too."""

    def figures(self) -> list[Figures]: ...
