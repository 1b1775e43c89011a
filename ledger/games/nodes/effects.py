"""The language of node effects: `focus -1 | later: suspicion +1, alert +2`."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

QUANTITIES = ("suspicion", "alert", "vigilance", "focus", "credits")
SPENT = ("focus", "credits")
MOST_OPTIONS = 9
LENGTH = 1_000

_LATER = re.compile(r"\s*+later\s*+:")
# Word processors turn a minus into a dash.
_CHANGE = re.compile(r"\s*+([a-z]++)\s*+([-+−–])\s*+([0-9]{1,9})\s*+")


class Option(NamedTuple):
    changes: tuple[tuple[str, int], ...]
    later: bool = False

    def __str__(self) -> str:
        changes = ", ".join(f"{quantity} {by:+}" for quantity, by in self.changes)
        return f"later: {changes}" if self.later else changes

    def shortfall(self, purse: Mapping[str, int]) -> str | None:
        """What it would take below 0 now, if anything."""
        left = dict(purse)
        for quantity, by in () if self.later else self.changes:
            if quantity in SPENT:
                left[quantity] += by
                if left[quantity] < 0:
                    return quantity
        return None


@lru_cache(maxsize=1024)
def parse(text: str) -> tuple[Option, ...]:
    """One option for a forced effect, and more for a choice."""
    options = tuple(map(_option, text.lower().split("|")))
    if len(options) > MOST_OPTIONS:
        raise ValueError(f"a choice has at most {MOST_OPTIONS} options")
    if len(_spell(options)) > LENGTH:
        raise ValueError(f"an effect has at most {LENGTH:,} characters")
    return options


def tidy(text: str) -> str:
    return _spell(parse(text))


def _spell(options: tuple[Option, ...]) -> str:
    return " | ".join(map(str, options))


def numbered(text: str) -> str:
    return " or ".join(f"({number}) {option}" for number, option in enumerate(parse(text), 1))


def _option(text: str) -> Option:
    later = _LATER.match(text)
    changes = text[later.end() :] if later else text
    return Option(tuple(map(_change, changes.split(","))), bool(later))


def _change(text: str) -> tuple[str, int]:
    found = _CHANGE.fullmatch(text)
    if _LATER.match(text):
        raise ValueError("later: comes first, and saves all the changes after it")
    if not found:
        raise ValueError("write changes such as suspicion +1 or focus -1, joined by , or |")
    quantity, sign, amount = found.groups()
    if quantity not in QUANTITIES:
        raise ValueError(f"an effect changes only {', '.join(QUANTITIES)}")
    return quantity, int(amount) if sign == "+" else -int(amount)
