"""A game's own statistics. It offers them as a class `Tally` in a module named `stats`.

That module is imported only when `stats` is asked for. A tally holds nothing itself: the sums of
what it counts are cached.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

Told = Sequence[tuple[str, Mapping[str, Any]]]
"""An action's events: the type of each, and its numbers with the name of its `thing`."""
Counts = Iterator[tuple[int | str, dict[str, int]]]
"""A row, and what to add to its columns."""
Sums = Mapping[Any, Counter[str]]
"""By row, in the order in which they were first counted."""


@dataclass(frozen=True)
class Figures:
    title: str
    rows: list[dict[str, int | float | str | None]]
    """Each has the same keys."""


class Tallying(Protocol):
    command: str

    def count(self, events: Told) -> Counts:
        """For one such action that stands."""

    def figures(self, sums: Sums) -> list[Figures]: ...
