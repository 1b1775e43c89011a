"""A pack's dice. Each is named by its place, so a correction hands it to no other roll."""

from collections.abc import Container
from typing import TYPE_CHECKING, Protocol, cast

from ledger import limits
from ledger.games.packs.format.mistakes import Mistake
from ledger.games.packs.steps.frame import Frame
from ledger.kit.decision import Decision
from ledger.kit.dice import FATE, Dice
from ledger.kit.rights import not_allowed

if TYPE_CHECKING:
    from ledger.games.dice.syntax import Notation

OPTION = "faces"


class Thrower(Protocol):
    def pool(self, frame: Frame, many: int, sides: int) -> list[int]: ...

    def total(self, frame: Frame, notation: "Notation") -> tuple[int, str, int]:
        """With its arithmetic, and how many dice were thrown."""


class PlacedDice:
    """The table's faces, and the ledger's for the rest."""

    def __init__(self, decision: Decision) -> None:
        self._decision, self._dice = decision, decision.dice

    def pool(self, frame: Frame, many: int, sides: int) -> list[int]:
        self._begin(frame, False, many)
        return [self._dice.roll(f"{self._name}.{n}", sides) for n in range(1, many + 1)]

    def total(self, frame: Frame, notation: "Notation") -> tuple[int, str, int]:
        from ledger.games.dice import result

        self._begin(frame, any(die.fate for die in notation.dice), len(notation.dice))
        before = len(self._dice.rolled)
        total, working = result.roll(notation.tree, cast(Dice, self))
        return total, working, len(self._dice.rolled) - before

    def _begin(self, frame: Frame, has_fate: bool, many: int) -> None:
        if len(self._dice.rolled) + many > limits.DICE:
            way_out = " Wait in shorter steps." if frame.run.at is not None else ""
            raise Mistake(f"One command would roll more than {limits.DICE:,} dice.{way_out}")
        if self._decision.by_player and not frame.is_action and self._dice.left(OPTION):
            raise not_allowed("A trigger's dice are not a player's.", "Give fewer faces.", OPTION)
        place, turns = f"{frame.place}:{frame.call}", self._dice.turns
        turns[place] = turns.get(place, 0) + 1
        self._name, self._thrown, self._has_fate = f"{OPTION} {place}:{turns[place]}", 0, has_fate
        self._decision.knows_secret = frame.hides_dice

    def roll(self, _: str, sides: int) -> int:
        self._thrown += 1
        sort = FATE if self._has_fate and sides == 3 else ""
        return self._dice.roll(f"{self._name}.{self._thrown}{sort}", sides)

    def again(self, on: Container[int], once: bool, why: str) -> list[int]:
        return self._dice.again(on, once, why)
