"""Working a roll in a log out again, from its notation and the dice that are listed for it."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from ledger.errors import HeatledgerError, Refused
from ledger.games.dice import result
from ledger.games.dice.parsing import parse_with
from ledger.games.dice.syntax import Notation
from ledger.kit.dice import Dice, Die
from projections.values import LogDie

_ROLL = re.compile(
    r"(?!“)(?:.{1,200}? rolls|Rolled) (?P<roll>\S.{0,999}?): "
    r"(?:(?P<working>[^:]*\[[^:]*) = )?(?P<total>-?\d{1,16})\."
    r"(?: (?P<outcome>Success|Failure) by (?P<by>\d{1,17})(?: against (?P<target>-?\d{1,16}))?\.)?"
)


def wrong_sum(line: str, dice: Sequence[LogDie]) -> str | None:
    """None also for a line that is no roll, or whose notation an older version wrote."""
    if not (told := _ROLL.fullmatch(line)) or not (notation := _notation(told)):
        return None
    total, working = int(told["total"]), told["working"]
    if working and (total, working) not in _results(notation, dice):
        return f"the dice of {told['roll']} do not give {working} = {total}"
    if notation.check and told["outcome"]:
        margin = notation.check.margin(total)
        if (margin >= 0, abs(margin)) != (told["outcome"] == "Success", int(told["by"])):
            return f"{total} is no {told['outcome'].lower()} by {told['by']} in {told['roll']}"
    return None


def _notation(told: re.Match[str]) -> Notation | None:
    def value_of(field: str) -> int:
        shown = re.search(rf"(-?\d{{1,16}}) {re.escape(field)}(?![\w-])", told["working"] or "")
        return int(shown[1] if shown else told["target"] or 0)

    with suppress(HeatledgerError):
        return parse_with(told["roll"], value_of)
    return None


def _results(notation: Notation, dice: Sequence[LogDie]) -> Iterator[result.Result]:
    """A pack's action may make several rolls, so this one may begin at any of its dice."""
    for first in range(len(dice)):
        with suppress(Refused):
            yield result.roll(notation.tree, _in_turn(iter(dice[first:])))


def _in_turn(listed: Iterator[LogDie]) -> Dice:
    def take(name: str, sides: int, without: Collection[int]) -> Die:
        if not (die := next(listed, None)) or die.sides != sides:
            raise Refused("These dice are another roll's.")
        return Die(name, sides, die.face, "table")

    return Dice({}, take)
