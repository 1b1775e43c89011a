"""Exact chances of a free roll's totals."""

from bisect import bisect_left
from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, pairwise

from ledger.games.dice.commands import Roll
from ledger.games.dice.distribution import Distribution, Reckoner
from ledger.games.dice.legend import legend
from ledger.games.dice.result import OPTION
from ledger.kit.decision import Decision
from ledger.kit.odds import Chance, Odds

MOST_ROWS = 100
_MOST_MARGINS = 20
# A long table gathers the totals at each end that together are rarer than this.
_RARE = Fraction(1, 1000)
_SHORT_TABLE = 40


def odds(command: Roll, decision: Decision) -> Odds:
    notation, _, fields = command.read(decision)
    written = notation.written
    reckoner = Reckoner(decision.dice, given=len(command.faces().get(OPTION, ())))
    totals = reckoner.distribution(notation.tree)
    remarks = [f"Mean {float(totals.mean()):,.2f}.", legend(notation.tree)]
    remarks += [f"@{name} is {value}." for name, value in fields.items()]
    if reckoner.cut_short:
        remarks.append("Aces and added dice are followed until rarer than one in a billion.")
    remark = " ".join(filter(None, remarks))
    gather_ends = reckoner.cut_short or len(totals) > _SHORT_TABLE
    if notation.check:
        rows = _check_rows(totals.map(notation.check.margin), gather_ends)
        return Odds(f"Chances of {written}.", ["Chance"], list(rows), remark)
    rows = _rows(totals, gather_ends, MOST_ROWS)
    return Odds(f"Totals of {written}.", ["Chance", "At least", "At most"], list(rows), remark)


def _check_rows(margins: Distribution, gather_ends: bool) -> Iterator[Chance]:
    success = margins.probability(">=", 0)
    yield Chance("Success", [success])
    yield Chance("Failure", [1 - success])
    yield Chance("Mean margin", [margins.mean()], is_mean=True)
    for row in _rows(margins, gather_ends, _MOST_MARGINS, split_at=0):
        yield Chance(f"Margin {row.label}", row.values[:1])


def _rows(
    totals: Distribution, gather_ends: bool, most: int, split_at: int | None = None
) -> Iterator[Chance]:
    values, ways = list(totals.outcomes()), totals.denominator()
    below = [0, *accumulate(totals.quantities())]
    first, last = 0, len(values)
    if gather_ends:
        rare = int(ways * _RARE)
        first = sum(weight <= rare for weight in below) - 1
        last -= sum(ways - weight <= rare for weight in below) - 1
    step = -(-(last - first) // most)
    split = first if split_at is None else bisect_left(values, split_at)
    bands = range(first + (split - first) % step, last, step)
    edges = sorted({0, first, *bands, split, last, len(values)})
    for start, stop in pairwise(edges):
        low, high = values[start], values[stop - 1]
        if low == high:
            label = f"{low}"
        elif start == 0 and stop <= first:
            label = f"{high} or less"
        elif start >= last and stop == len(values):
            label = f"{low} or more"
        else:
            label = f"{low} to {high}"
        weights = below[stop] - below[start], ways - below[start], below[stop]
        yield Chance(label, [Fraction(weight, ways) for weight in weights])
