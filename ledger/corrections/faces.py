"""Giving a command recorded dice, or other faces."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from ledger.errors import BadUsage
from ledger.kit.commands import Command, face_options
from ledger.kit.dice import Die, Source
from ledger.syntax.parse import as_options, read_values


class KeptDice:
    """Hands out a step's recorded dice again, by name, and asks `otherwise` for any more."""

    def __init__(self, dice: Iterable[Die], otherwise: Source, same_sides: bool = False) -> None:
        self._left = list(dice)
        self._otherwise = otherwise
        self._same_sides = same_sides

    def __call__(self, name: str, sides: int, without: Collection[int]) -> Die:
        for index, die in enumerate(self._left):
            if die.by == "ledger" and die.face in without:
                continue  # a card that is now dealt earlier
            if die.name == name and (die.sides == sides or not self._same_sides):
                del self._left[index]
                return die if die.sides == sides else die._replace(sides=sides, draw=0)
        return self._otherwise(name, sides, without)

    @property
    def unused(self) -> list[Die]:
        return self._left


class NeedsDie(Exception):
    """Its name and sides."""


def never_rolled(name: str, sides: int, without: Collection[int]) -> Die:
    """The source of dice for a step that must make do with those on record."""
    raise NeedsDie(name, sides)


def faces_of(dice: Iterable[Die], table_only: bool = False) -> dict[str, list[int | None]]:
    faces: defaultdict[str, list[int | None]] = defaultdict(list)
    for die in dice:
        faces[die.option].append(None if table_only and die.by != "table" else die.typed)
    for listed in faces.values():
        while listed and listed[-1] is None:
            listed.pop()
    return dict(faces)


def with_typed_faces(command: Command, words: Sequence[str], also: Collection[str] = ()) -> Command:
    """The command with no faces but those in these options, which may `also` set those fields."""
    model = type(command)
    values, _ = read_values(model, words, as_options(model))
    options = face_options(model)
    if others := values.keys() - {field for field, _, _ in options} - {*also}:
        known = ", ".join(f"--{name}" for _, name, _ in options)
        raise BadUsage(f"{min(others)} is not a die.\nThe dice of {model.words}: {known}.")
    return model.model_validate(vars(command.with_faces({})) | values)
