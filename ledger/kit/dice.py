"""The dice of one action: the table's faces first, the ledger's for the rest."""

from collections.abc import Callable, Collection, Container
from typing import Literal, NamedTuple

from ledger import limits
from ledger.errors import Refused

FATE = " F"
"""Ends the name of a placed die whose faces are typed as signs."""
SIGNS = "-0+"


class FateFace(int):
    """1, 2 or 3, typed as -, 0 or +."""

    __slots__ = ()


def has_place(die_name: str) -> bool:
    return " " in die_name


class Die(NamedTuple):
    name: str  # the option that takes its face; for a *placed* die, then its place in the rules
    sides: int
    face: int
    by: Literal["table", "ledger"]
    draw: int = 0  # its number among the provable draws, or 0

    @property
    def option(self) -> str:
        return self.name.partition(" ")[0]

    @property
    def is_placed(self) -> bool:
        """Many rolls share its option, so a correction hands it only to the same place."""
        return has_place(self.name)

    @property
    def typed(self) -> int:
        return FateFace(self.face) if self.name.endswith(FATE) else self.face

    def shown(self) -> "Die":
        """Without its place, which may hold a thing's id."""
        return self._replace(name=self.option) if self.is_placed else self

    def __str__(self) -> str:
        return f"{self.option} d{self.sides} = {self.face}"


class StandIn(Die):
    """It fills a place in a dry run. It is never thrown again, which could go on for ever."""

    __slots__ = ()


Source = Callable[[str, int, Collection[int]], Die]
"""Supplies a die that the command gave no face for: (name, sides, faces it cannot show)."""


class Dice:
    def __init__(self, given: dict[str, list[int | None]], source: Source) -> None:
        self._given = given
        self._source = source
        self._repeats = 0  # they do not count towards the limit, or luck could decide a refusal
        self._was_given = False
        self.rolled: list[Die] = []
        self.turns: dict[str, int] = {}  # how often each place has rolled

    def roll(self, name: str, sides: int, without: Collection[int] = ()) -> int:
        """`without` is for cards: faces that the ledger has already dealt."""
        if len(self.rolled) - self._repeats >= limits.DICE:
            raise Refused(f"That is more than {limits.DICE:,} dice.\nSplit the roll.")
        faces = self._given and self._given.get(name.partition(" ")[0])
        face = faces.pop(0) if faces else None
        self._was_given = face is not None
        if face is None:
            die = self._source(name, sides, without)
        else:
            die = Die(name, sides, face_meant(face, name, sides), "table")
        if not 1 <= die.face <= sides:
            raise bad_face(die.option, sides, die.face)
        self.rolled.append(die)
        return die.face

    def ace(self, name: str, sides: int) -> tuple[int, ...]:
        """The faces of a die that is rolled again each time it shows its top face."""
        return self.roll(name, sides), *self.again((sides,), False, "aced")

    def again(self, on: Container[int], once: bool, why: str) -> list[int]:
        """The latest die's further faces: one more each time that it shows one of those `on`."""
        faces: list[int] = []
        while (die := self.rolled[-1]).face in on and not (once and faces):
            if isinstance(die, StandIn):
                break
            if self._was_given and not self._given.get(die.option):
                raise Refused(
                    f"The d{die.sides} {why}.\n"
                    f"Roll it again and add the face: --{die.option} {die.face},FACE.",
                    fields=[die.option],
                )
            self._repeats += 1
            faces.append(self.roll(die.name, die.sides))
        return faces

    @property
    def ledger_rolled(self) -> bool:
        return "ledger" in [die.by for die in self.rolled]

    def left(self, option: str) -> int:
        """How many of the table's faces are still to come."""
        return len(self._given.get(option, ()))

    def excuse(self, name: str) -> None:
        """Leave a given face unused. A refusal must never depend on what the ledger rolled."""
        self._given.pop(name, None)

    def refuse_spare_faces(self) -> None:
        for name, faces in self._given.items():
            if faces and faces.count(None) < len(faces):
                rolled = sum(die.option == name for die in self.rolled)
                cause = f"only {rolled} such" if rolled else "no such"
                raise Refused(
                    f"--{name} gives a face too many: this action rolls {cause} "
                    f"{'dice' if rolled > 1 else 'die'}.\nLeave the spare face out.",
                    fields=[name],
                )


def face_meant(face: int, name: str, sides: int) -> int:
    """A list for placed dice is read before its dice are known, and 0 and 1 depend on the die."""
    if name.endswith(FATE):
        return 3 if face == 1 and type(face) is int else int(face)
    if type(face) is not FateFace:
        return face
    if (face, sides) != (2, 100):
        raise bad_face(name.partition(" ")[0], sides, SIGNS[face - 1])
    return 100


def bad_face(name: str, sides: int, face: object) -> Refused:
    message = f"A d{sides} cannot show {face}.\nCheck --{name}."
    return Refused(message, fields=[name], code="bad-face")
