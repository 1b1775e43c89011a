"""Asking the rules about a command without recording it. The dice are dummies."""

from collections.abc import Collection
from contextlib import suppress

from ledger.deciding import decide
from ledger.errors import BadUsage, Refused
from ledger.kit.commands import Command, face_options
from ledger.kit.dice import Dice, Die, Source
from ledger.kit.state import State
from ledger.kit.turn import Turn
from ledger.storage.snapshot import copy
from ledger.timeline import CORRECTIONS, Timeline


def check(command: Command, timeline: Timeline) -> None:
    """Raise what the rules have against it at the outset.

    A rule refuses before its first event and assigns nothing itself, so this needs no copy.
    """
    turn = _turn(command, timeline.state(), timeline)
    turn.dice = Dice(command.faces(), _dummy(0.5))
    next(iter(command.decide(turn)), None)


def rehearse(command: Command, timeline: Timeline) -> None:
    """Like `check`, and the table's faces are tried too. Corrections are too long to try."""
    if command.faces():
        decide(command, _turn(command, copy(timeline.state()), timeline), _dummy(0.5))
    elif command.words not in CORRECTIONS:
        check(command, timeline)


def dice_of(command: Command, timeline: Timeline) -> dict[str, list[int]]:
    """The sides of the dice that it may roll, by option: a low roll and a high one differ."""
    found: dict[str, list[int]] = {}
    for height in (0.0, 1.0) if face_options(type(command)) else ():
        turn = _turn(command, copy(timeline.state()), timeline)
        with suppress(Refused, BadUsage):
            decide(command.with_faces({}), turn, _dummy(height))
            for name in dict.fromkeys(die.name for die in turn.dice.rolled):
                sides = [die.sides for die in turn.dice.rolled if die.name == name]
                found[name] = max(found.get(name, []), sides, key=len)
    return found


def _turn(command: Command, state: State, timeline: Timeline) -> Turn:
    return Turn(state, timeline.last + 1, timeline, command.secret)


def _dummy(height: float) -> Source:
    """Never the top face, which would ace for ever."""

    def roll(name: str, sides: int, without: Collection[int]) -> Die:
        face = max(round((sides - 1) * height), 1)
        while face in without:
            face = face % sides + 1
        return Die(name, sides, face, "ledger")

    return roll
