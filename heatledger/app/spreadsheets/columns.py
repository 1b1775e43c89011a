"""What each column stands for, and the value of a cell in it."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ledger.errors import BadUsage, did_you_mean
from ledger.kit.params import Param
from ledger.kit.wording import fold
from ledger.syntax.words import split

_YES = ("yes", "y", "true", "1", "x", "✓", "✔")
_NO = ("no", "n", "false", "0")
_NUMBER = re.compile(r"[-+−]?[0-9]+(?:[.,][0-9]+)?")
_THOUSANDS = re.compile(r"[-+]?[0-9]{1,3}[.,][0-9]{3}")


class Column(NamedTuple):
    heading: str
    param: Param
    is_key: bool = False
    """The heading is the NAME of a NAME=N option, as a stat's is."""

    def values(self, cell: str) -> list[Any]:
        """Unchecked, like the words of a line. Only an option that repeats gets several."""
        param, declared = self.param, self.param.declared
        if (self.is_key or param.is_number) and _NUMBER.fullmatch(fold(cell)):
            cell = fold(cell).replace("−", "-")
            if _THOUSANDS.fullmatch(cell):
                raise BadUsage(f"{cell} is read in two ways.\nWrite it without a separator.")
        if self.is_key:
            return [f"{self.heading}={cell}"]
        if param.is_flag:
            if fold(cell) not in _YES + _NO:
                raise BadUsage(f"{cell[:40]!r} is neither yes nor no.\nWrite one, or nothing.")
            # An unticked box does not overrule a `--secret` for every row.
            return [fold(cell) in _YES] if fold(cell) in _YES or param.default else []
        if declared.rest:
            return [split(cell)]
        parts = (
            re.split("[,;\n]" if declared.width == 1 else "\n", cell) if declared.many else [cell]
        )
        return [self._value(part.strip()) for part in parts if part.strip()]

    def _value(self, text: str) -> Any:
        first, *rest = text.split(maxsplit=self.param.declared.width - 1)
        first = first.lower() if self.param.choices else first
        return (first, *rest) if self.param.declared.width > 1 else first


def param_called(heading: str, params: Sequence[Param]) -> Param | None:
    name = re.sub("[ _]+", "-", fold(heading).lstrip("-–—"))
    return next((param for param in params if param.name == name), None)


def columns_of(headings: Sequence[str], params: Sequence[Param]) -> Iterator[Column | None]:
    """None for one without a heading, or whose heading begins with `#`."""
    pairs = _pairs_among(params)
    taken: set[str] = set()
    for heading in headings:
        if not heading or heading.startswith("#"):
            yield None
        elif param := param_called(heading, params):
            if param.field in taken and not param.declared.many:
                raise BadUsage(f"The column {heading} comes twice.\nKeep one.")
            taken.add(param.field)
            yield Column(heading, param)
        elif pairs:
            yield Column(heading, pairs, is_key=True)
        else:
            hint = did_you_mean(heading, (param.name for param in params))
            raise BadUsage(f"There is no column {heading[:80]!r}.{hint}\n{way_out(params)}")


def _pairs_among(params: Sequence[Param]) -> Param | None:
    return next((p for p in params if p.is_keyed), None)


def way_out(params: Sequence[Param]) -> str:
    names = ", ".join(param.name for param in params)
    other = f", and any other is a {pairs.name}" if (pairs := _pairs_among(params)) else ""
    return f"The columns are {names}{other}. To pass one over, begin its heading with #."


def letter_of(place: int) -> str:
    """A spreadsheet's name for a column, counted from 0."""
    return (letter_of(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)
