"""A roll as it was written: a tree with no faces in it."""

import operator
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

from ledger import limits

FATE_FACES = ("-", "0", "+")
"""A Fate die is recorded as a d3 with these faces."""
MOST_FACES = 2 * limits.DICE
"""In one roll, with all that is thrown again."""

OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}


class Unread(int):
    """Stands in for a field where only the dice matter, and so rules no total out."""


class Again(NamedTuple):
    """The faces on which a die is thrown again."""

    faces: range
    once: bool = False


class Die(NamedTuple):
    sides: int
    fate: bool = False
    digits: int = 1
    """A d66 is a d6 for each of its two digits."""
    reroll: Again | None = None
    adds: Again | None = None
    aces: bool = False
    """What it adds is part of it, and no die of its own."""
    clamp: tuple[int, int] | None = None

    @property
    def splits(self) -> bool:
        """It may become several dice."""
        return self.adds is not None and not self.aces

    @property
    def faces(self) -> range:
        """From the lowest that it shows to the highest."""
        if self.fate:
            return range(-1, 2)
        ones = int("1" * self.digits)
        return range(ones, ones * self.sides + 1)

    def clamped(self, value: int) -> int:
        return min(max(value, self.clamp[0]), self.clamp[1]) if self.clamp else value


class Keep(NamedTuple):
    end: Literal["highest", "lowest"]
    many: int
    drops: bool = False
    """`many` are dropped from the other end, and the rest are kept."""

    def among(self, size: int) -> slice:
        """The places that count when the members are sorted from low to high."""
        kept = size - self.many if self.drops else self.many
        return slice(kept) if self.end == "lowest" else slice(size - kept, size)


class Count(NamedTuple):
    """Count the members with these values, and do not add them up."""

    hits: range
    failures: range = range(0)


class Pool(NamedTuple):
    """`4d6kh3`, or a group such as `(d8!,d6!)kh1`."""

    members: tuple["Node", ...]
    keep: Keep | None = None
    counts: Count | None = None

    def kept_among(self, size: int) -> slice:
        return self.keep.among(size) if self.keep else slice(None)

    def score(self, value: int) -> int:
        """What a kept member adds to the total."""
        if self.counts is None:
            return value
        return (value in self.counts.hits) - (value in self.counts.failures)


class Chain(NamedTuple):
    """Operations of one precedence, from left to right."""

    first: "Node"
    rest: tuple[tuple[str, "Node"], ...]


class Negated(NamedTuple):
    operand: "Node"


class Labelled(NamedTuple):
    operand: "Node"
    label: str


Node = int | Die | Pool | Chain | Negated | Labelled


class Check(NamedTuple):
    target: int
    under: bool

    def margin(self, total: int) -> int:
        """0 or more is a success."""
        return self.target - total if self.under else total - self.target


class Notation(NamedTuple):
    written: str
    tree: Node
    dice: list[Die]
    """In the order in which they are rolled."""
    check: Check | None


def parts_of(node: Node) -> tuple[Node, ...]:
    match node:
        case Pool(members):
            return members
        case Chain(first, rest):
            return first, *(operand for _, operand in rest)
        case Negated(operand) | Labelled(operand):
            return (operand,)
    return ()


def dice_in(node: Node) -> Iterator[Die]:
    if isinstance(node, Die):
        yield node
    for part in parts_of(node):
        yield from dice_in(part)


def values_of(*nodes: Node) -> range:
    """None of them can come to anything outside it."""
    lows, highs = zip(*map(_ends, nodes), strict=True)
    return range(min(lows), max(highs) + 1)


def _ends(node: Node) -> tuple[int, int]:
    match node:
        case Unread():
            return -limits.NUMBER, limits.NUMBER
        case int():
            return node, node
        case Die():
            return _ends_of_die(node)
        case Labelled(operand):
            return _ends(operand)
        case Negated(operand):
            low, high = _ends(operand)
            return -high, -low
        case Chain(first, rest):
            ends = _ends(first)
            for sign, operand in rest:
                corners = [OPERATIONS[sign](one, other) for other in _ends(operand) for one in ends]
                ends = min(corners), max(corners)
            return ends
        case Pool(members, keep, counts):
            each = [(-bool(counts.failures), 1) if counts else _ends(one) for one in members]
            kept = node.kept_among(len(members))
            low, high = (sum(sorted(ends)[kept]) for ends in zip(*each, strict=True))
            grows = isinstance(members[0], Die) and members[0].splits and (not keep or keep.drops)
            return (min(low, low * MOST_FACES), high * MOST_FACES) if grows else (low, high)


def _ends_of_die(die: Die) -> tuple[int, int]:
    low, high = die.faces[0], die.faces[-1]
    if die.reroll and not die.reroll.once and not die.splits:
        never = die.reroll.faces
        low = never.stop if low in never else low
        high = never.start - 1 if high in never else high
    return die.clamped(low), die.clamped(high * MOST_FACES if die.aces else high)
