"""Rolling a tree."""

from typing import NamedTuple

from ledger.games.dice.syntax import OPERATIONS, Chain, Die, Negated, Node, Pool, parts_of
from ledger.kit.dice import Dice

OPTION = "faces"
"""All the dice of a free roll go by this name."""


class Result(NamedTuple):
    node: Node
    total: int
    parts: tuple["Result", ...] = ()
    faces: tuple[int, ...] = ()  # of a die: its first face, then those of its aces
    dropped: bool = False


def roll(node: Node, dice: Dice) -> Result:
    if isinstance(node, int):
        return Result(node, node)
    if isinstance(node, Die):
        faces = dice.ace(OPTION, node.sides) if node.aces else (dice.roll(OPTION, node.sides),)
        return Result(node, sum(map(node.worth, faces)), faces=faces)
    parts = tuple(roll(part, dice) for part in parts_of(node))
    match node:
        case Negated():
            return Result(node, -parts[0].total, parts)
        case Chain(_, rest):
            total = parts[0].total
            for (sign, _), part in zip(rest, parts[1:], strict=True):
                total = OPERATIONS[sign](total, part.total)
            return Result(node, total, parts)
        case Pool():
            kept = set(sorted(range(len(parts)), key=lambda n: parts[n].total)[node.kept_places])
            marked = tuple(part._replace(dropped=n not in kept) for n, part in enumerate(parts))
            return Result(node, sum(node.score(parts[n].total) for n in kept), marked)
