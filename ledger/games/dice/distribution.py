"""A tree's totals with their weights. Each step's cost is estimated before it is taken."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from math import ceil, log, prod
from operator import add
from typing import TypeAlias

import icepool  # type: ignore[import-untyped]

from ledger.errors import Refused
from ledger.games.dice import result
from ledger.games.dice.syntax import OPERATIONS, Chain, Die, Labelled, Negated, Node, Pool
from ledger.kit.dice import Dice

Distribution: TypeAlias = icepool.Die[int]

_RAREST = 10**9
# Work is counted in steps of about a microsecond.
_BUDGET = 700_000
_STEPS_PER_TOTAL = 10
# Python prints no whole number of more than 4,300 digits, and exact chances are printed.
_WEIGHT_BITS = 12_000


class Reckoner:
    def __init__(self, dice: Dice, given: int) -> None:
        """The first `given` faces of `dice` are rolled already."""
        self._dice, self._given = dice, given
        self._left: float = _BUDGET
        self._known: dict[Die, Distribution] = {}
        self.cut_short = False

    @property
    def spent(self) -> int:
        return int(_BUDGET - self._left)

    def distribution(self, node: Node) -> Distribution:
        match node:
            case int():
                return icepool.Die([node])
            case Die():
                return self._die(node)
            case Labelled(operand):
                return self.distribution(operand)
            case Negated(operand):
                return self._combine("-", self.distribution(0), self.distribution(operand))
            case Chain(first, rest):
                totals = self.distribution(first)
                for sign, operand in rest:
                    totals = self._combine(sign, totals, self.distribution(operand))
                return totals
            case Pool([Die() as die, *_]) if die.splits:
                return self._growing(node, die)
            case Pool():
                members = [self.distribution(member) for member in node.members]
                return self._keep(node, members) if node.keep else self._add_up(node, members)

    @property
    def _is_given(self) -> bool:
        """The next die is rolled already."""
        return len(self._dice.rolled) < self._given

    def _die(self, die: Die) -> Distribution:
        if die.digits > 1:
            tens = self._die(die._replace(digits=die.digits - 1))
            return self._combine("+", tens * 10, self._die(Die(die.sides)))
        if self._is_given:
            return icepool.Die([result.roll(die, self._dice)[0]])
        if die not in self._known:
            self._known[die] = self._with_added(die, lambda face: face).map(die.clamped)
        return self._known[die]

    def _first_face(self, die: Die) -> Distribution:
        """After any rerolls."""
        self._spend(die.sides * _STEPS_PER_TOTAL)
        on, once = die.reroll or (range(0), False)
        if once:
            return icepool.Die({face: len(on) + die.sides * (face not in on) for face in die.faces})
        return icepool.Die([face for face in die.faces if face not in on])

    def _with_added(self, die: Die, worth: Callable[[int], int]) -> Distribution:
        """The sum of what a die and those that it adds are worth."""
        first = self._first_face(die)
        if not die.adds:
            return first
        on, plain = die.adds.faces, icepool.d(die.sides)

        def followed(faces: Distribution, by: Distribution) -> Distribution:
            self._spend((die.sides + len(on) * len(by)) * _STEPS_PER_TOTAL, by)
            return faces.map(lambda face: worth(face) + by if face in on else worth(face))

        added = plain.map(worth)
        for _ in range(self._longest_run(die) - 1):
            added = followed(plain, added)
        return followed(first, added)

    def _longest_run(self, die: Die) -> int:
        """How many faces are followed after a die's first."""
        if not die.adds or die.adds.once:
            return 1
        self.cut_short = True
        return ceil(log(_RAREST, die.sides / len(die.adds.faces)))

    def _growing(self, pool: Pool, die: Die) -> Distribution:
        """A pool whose dice add dice of their own."""
        known, left = list[Distribution](), len(pool.members)
        while left and self._is_given:
            known += [icepool.Die([value]) for value, _ in result.throw(die, self._dice)]
            left -= 1
        if not left:
            return self._keep(pool, known)
        if not pool.keep:
            each = self._with_added(die, lambda face: pool.score(die.clamped(face)))
            return self._sum([*(value.map(pool.score) for value in known), *[each] * left])
        ways = [(self._keep(pool, [*known, *dice]), way) for dice, way in self._pools(die, left)]
        totals, weights = zip(*ways, strict=True)
        self._spend(sum(map(len, totals)) * _STEPS_PER_TOTAL, totals[-1])
        return icepool.Die(totals, times=weights)

    def _pools(self, die: Die, size: int) -> Iterable[tuple[list[Distribution], int]]:
        """The dice that `size` of them can become, with weights. Each is known to add or not."""
        assert die.adds
        (on, once), depth = die.adds, self._longest_run(die)
        self._spend((size * depth) ** 2 + (size + depth) * die.sides * _STEPS_PER_TOTAL)
        first, plain = self._first_face(die), icepool.d(die.sides)

        def having(faces: Distribution, adds: bool) -> Distribution:
            some = {face: ways for face, ways in faces.items() if (face in on) == adds}
            return icepool.Die(some).map(die.clamped).simplify()

        stays, starts = having(first, adds=False), having(first, adds=True)
        ends = plain.map(die.clamped).simplify() if once else having(plain, adds=False)
        goes_on = having(plain, adds=True)
        # Of the dice that follow from one, how many add another.
        run = icepool.Die([0]) if once else plain.map(lambda face: int(face in on))
        run = run.explode([1], depth=depth)
        starters = self._sum([first.map(lambda face: int(face in on))] * size)
        ways = starters.map(lambda many: icepool.tupleize(many, _likely(many @ run)))
        alike = Counter[frozenset[tuple[Distribution, int]]]()
        for (many, more), weight in ways.items():
            dice = [stays] * (size - many) + [starts, ends] * many + [goes_on] * more
            self._spend(len(dice) + _STEPS_PER_TOTAL)
            alike[frozenset(Counter(dice).items())] += weight
        return [([*Counter(dict(dice)).elements()], weight) for dice, weight in alike.items()]

    def _combine(self, sign: str, left: Distribution, right: Distribution) -> Distribution:
        pairs = len(left) * len(right)
        totals = min(pairs, _span(left) + _span(right)) if sign in "+-" else pairs
        self._spend(pairs / 3 + totals * _STEPS_PER_TOTAL / 3, left, right)
        combined: Distribution = OPERATIONS[sign](left, right)
        return combined

    def _add_up(self, pool: Pool, members: Sequence[Distribution]) -> Distribution:
        scores = {member: member.map(pool.score) for member in set(members)}
        self._spend(sum(map(len, scores)) * _STEPS_PER_TOTAL / 3)
        return self._sum([scores[member] for member in members])

    def _sum(self, members: Sequence[Distribution]) -> Distribution:
        sums = [part for alike in Counter(members).items() for part in self._times(*alike)]
        steps, totals, span = 0, len(sums[0]), _span(sums[0])
        for member in sums[1:]:
            span += _span(member) - 1
            pairs = totals * len(member)
            totals = min(pairs, span)
            steps += pairs // 3 + totals
        self._spend(steps, *sums)
        return reduce(add, sums)

    def _times(self, one: Distribution, many: int) -> list[Distribution]:
        """Parts that add up to `many` of one, as a single part if its totals lie close together.

        The weights are those of a polynomial's power, and each follows from the ones before.
        """
        if many == 1 or _span(one) > 2 * len(one):
            return [one] * many
        (low, lead), *rest = one.items()
        totals = many * (_span(one) - 1) + 1
        self._spend(totals * (len(rest) / 5 + _STEPS_PER_TOTAL / 2), *[one] * many)
        terms, weights = [(value - low, weight) for value, weight in rest], [lead**many]
        for at in range(1, totals):
            parts = (((many + 1) * by - at) * w * weights[at - by] for by, w in terms if by <= at)
            weights.append(sum(parts) // (at * lead))
        return [icepool.Die({many * low + at: w for at, w in enumerate(weights) if w})]

    def _keep(self, pool: Pool, members: Sequence[Distribution]) -> Distribution:
        places = pool.kept_among(len(members))
        size, kept = len(members), len(members[places])
        alike = Counter(members)
        values = sorted({value for member in alike for value in member})
        reach = min(values[-1] - values[0] + 1, len(values) ** min(kept, 9))
        # icepool follows how many of each kind of member are still to be placed.
        kinds = prod(many + 1 for member, many in alike.items() if len(member) > 1) / (size + 1)
        steps = len(values) * (reach * (1 + kept**2.6 / 5) + size * 10)
        self._spend(steps * max(kinds, 1) ** 1.3, *members)
        chosen = icepool.Pool(members)[places]
        return chosen.sum({value: pool.score(value) for value in values} if pool.counts else None)

    def _spend(self, steps: float, *operands: Distribution) -> None:
        bits = sum(operand.denominator().bit_length() for operand in operands)
        self._left -= steps * (1 + bits / 1_000)
        if self._left < 0 or bits > _WEIGHT_BITS:
            raise Refused("That roll is too big to work out exactly.\nTry fewer or smaller dice.")


def _likely(counts: Distribution) -> Distribution:
    """The rarest high counts are taken for the highest of the rest."""
    ways, tails = counts.denominator(), zip(counts, counts.quantities(">="), strict=True)
    return counts.clip(None, max(count for count, tail in tails if tail * _RAREST >= ways) + 1)


def _span(totals: Distribution) -> int:
    return int(totals.max_outcome() - totals.min_outcome()) + 1
