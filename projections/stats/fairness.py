"""Whether faces are as a fair die would give them."""

import math
from collections.abc import Mapping, Sequence

LEVEL = 0.01
"""How often a report on fair dice may call any of them uneven."""

_EXPECTED_PER_GROUP = 5
_GROUPS = 10
_MOST_GROUPS = 100
_FEWEST_ROLLS = 20


def rolls_needed(sides: int) -> int:
    """With fewer, the tests' approximations do not hold."""
    return max(_FEWEST_ROLLS, math.ceil(_EXPECTED_PER_GROUP * sides / _narrowest(sides)))


def _narrowest(sides: int) -> int:
    return sides // min(sides, _GROUPS) if sides > 2 * _GROUPS else 1


def p_value(faces: Mapping[int, int], sides: int) -> float | None:
    """The chance of faces this uneven, or this high or low, from a fair die. None: too few."""
    rolls = sum(faces.values())
    if sides < 2 or rolls < rolls_needed(sides):
        return None
    return min(1.0, 2 * min(_evenness(faces, sides, rolls), _mean(faces, sides, rolls)))


def _evenness(faces: Mapping[int, int], sides: int, rolls: int) -> float:
    """Pearson's test. A large die's faces go in ten ranges until each face has enough rolls."""
    singly = sides <= _MOST_GROUPS and rolls >= _EXPECTED_PER_GROUP * sides
    groups = sides if singly else _GROUPS
    seen = in_ranges(faces, sides, groups)
    edges = [-(-group * sides // groups) for group in range(groups + 1)]
    expected = [rolls * (edges[group + 1] - edges[group]) / sides for group in range(groups)]
    statistic = sum((seen[group] - due) ** 2 / due for group, due in enumerate(expected))
    return chi_square_tail(statistic, groups - 1)


def in_ranges(faces: Mapping[int, int], sides: int, ranges: int) -> list[int]:
    """How many rolls fell in each range of faces, from low to high."""
    seen = [0] * ranges
    for face, times in faces.items():
        seen[(face - 1) * ranges // sides] += times
    return seen


def _mean(faces: Mapping[int, int], sides: int, rolls: int) -> float:
    """Two-sided, with a continuity correction. It finds a die that rolls high far sooner."""
    excess = sum(face * times for face, times in faces.items()) - rolls * (sides + 1) / 2
    spread = math.sqrt(rolls * (sides**2 - 1) / 12)
    return math.erfc(max(abs(excess) - 0.5, 0) / spread / math.sqrt(2))


def chi_square_tail(statistic: float, freedom: int) -> float:
    """The closed form for whole degrees of freedom."""
    half = statistic / 2
    if half <= 0:
        return 1.0
    powers = (freedom / 2 - step for step in range(1, freedom // 2 + 1))
    tail = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(1.0, tail + (math.erfc(math.sqrt(half)) if freedom % 2 else 0))


def allowing_for_many(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's correction, which holds also when the tests share rolls."""
    ranked = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    floor = 0.0
    for rank, (p, index) in enumerate(ranked):
        adjusted[index] = floor = max(floor, min(1.0, p * (len(ranked) - rank)))
    return adjusted
