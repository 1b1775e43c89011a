"""Which faces count, add a die or are rerolled, in words. Dice tools differ on what `>` means."""

from collections.abc import Iterator

from ledger.games.dice.syntax import Die, Node, Pool, dice_in, parts_of, values_of

_NAMED_ONE_BY_ONE = 3


def legend(tree: Node) -> str:
    return " ".join(dict.fromkeys(_sentences(tree)))


def _sentences(node: Node) -> Iterator[str]:
    if isinstance(node, Pool) and isinstance(node.members[0], Die) and len({*node.members}) == 1:
        yield from _sentence(node.members[0], [*_throws(node.members[0]), *_counts(node)])
        return
    for part in parts_of(node):
        yield from _sentences(part)
    if isinstance(node, Die):
        yield from _sentence(node, [*_throws(node)])
    elif isinstance(node, Pool):
        yield from _sentence(None, [*_counts(node)])


def _sentence(die: Die | None, facts: list[str]) -> Iterator[str]:
    if facts:
        name = die and f"d{'F' if die.fate else str(die.sides) * die.digits}"
        yield f"Each {name or 'roll in the group'} {'; '.join(facts)}."


def _throws(die: Die) -> Iterator[str]:
    if die.reroll:
        how_often = "once" if die.reroll.once else "each time"
        yield f"is rerolled {how_often} on {_named(die.reroll.faces)}"
    if die.adds and die.splits:
        yield f"adds a die on {_named(die.adds.faces)}{', only once' if die.adds.once else ''}"


def _counts(pool: Pool) -> Iterator[str]:
    if pool.counts:
        has_aces = any(die.aces for member in pool.members for die in dice_in(member))
        endless = values_of(*pool.members).stop if has_aces else None
        yield f"hits on {_named(pool.counts.hits, endless)}"
        if pool.counts.failures:
            yield f"takes a hit away on {_named(pool.counts.failures, endless)}"


def _named(faces: range, endless: int | None = None) -> str:
    if faces.stop == endless:
        return f"{faces[0]} or more"
    if faces[_NAMED_ONE_BY_ONE:]:
        return f"{faces[0]} to {faces[-1]}"
    *rest, last = map(str, faces)
    return f"{', '.join(rest)} or {last}" if rest else last
