"""A box for each die. Dry runs say which dice an action rolls, given the faces typed so far."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import cast

from heatledger.app.language.possible import example_of
from heatledger.web.forms.controls import declares_dice, faces_in, is_boxed
from heatledger.web.forms.plain import Form
from ledger.errors import BadUsage, Refused
from ledger.history.timeline import Timeline
from ledger.kit.commands import Command
from ledger.kit.dice import Die, Source, face_meant
from ledger.kit.params import ONE_FACE, Faces, Param, params_of
from ledger.syntax.render import option_words
from ledger.writing.dry_run import HIGH, LOW, MIDDLING, dry_run

_MOST_BOXES = 40  # the last one takes a list
_FACES_LISTED = 6


def boxes_of(form: Form) -> dict[str, list[str]]:
    """By field, what to call each die. An option whose dice are not rolled has no box."""
    params = [param for param in params_of(form.model) if is_boxed(param)]
    if not params:
        return {}
    given = form.given
    bare = {param.field for param in params if not declares_dice(param)}
    settings = {field: value for field, value in given.items() if field not in bare}
    # The example stands in for what is not entered yet, on which the dice may depend.
    for stand_in in ({}, example_of(form.model)):
        with suppress(Refused, BadUsage):
            command = cast(Command, form.build(stand_in | settings)).with_faces({})
            typed: dict[str, Faces] = {}
            for field in given.keys() & {param.field for param in params}:
                with suppress(Refused, BadUsage):
                    with_it = form.build(stand_in | settings | {field: given[field]})
                    typed |= cast(Command, with_it).faces()
            if (dice := _dice_of(command, typed, form.timeline)) is not None:
                return {
                    param.field: [""]
                    if stand_in
                    else list(_boxes(param, dice[param.name], command, typed, form))
                    for param in params
                    if param.name in dice
                }
    return {}


def _boxes(
    param: Param, dice: Sequence[Die], command: Command, typed: Mapping[str, Faces], form: Form
) -> Iterator[str]:
    faces = typed.get(param.name, ())
    texts = form.entered.get(param.field, [])[declares_dice(param) :]
    if param.declared.faces is ONE_FACE:
        texts, dice = [], dice[:1]
    # A box may hold several faces, as `8,3` does, and a face two numbers, as `30,4` does.
    held = [len(faces_in(text)) for text in texts if text.strip()]
    spare = len(faces) - sum(held) if faces and not declares_dice(param) else 0
    place = 0
    for box in range(_MOST_BOXES):
        if place >= len(dice):
            return
        yield _name(param, dice[place], command, [die.typed for die in dice[:place]])
        takes = held[box] if box < len(held) else 1
        evened = max(spare, 1 - takes) if box < len(held) else 0
        place, spare = place + takes + evened, spare - evened


def _name(param: Param, die: Die, command: Command, before: Faces) -> str:
    """A die whose faces are no numbers, as a Fate die's, goes by how the option spells them."""
    if die.sides <= _FACES_LISTED and not param.declared.many:
        with suppress(Refused, BadUsage, IndexError):
            each_face = (die._replace(face=n + 1).typed for n in range(die.sides))
            written = (command.with_faces({param.name: [*before, face]}) for face in each_face)
            faces = [option_words(each, param)[-1].rpartition(",")[2] for each in written]
            if not all(map(str.isdecimal, faces)):
                return " ".join(faces)
    return f"d{die.sides}"


def _dice_of(
    command: Command, typed: Mapping[str, Faces], timeline: Timeline
) -> dict[str, list[Die]] | None:
    """The dice that it may roll, by option. None if it is refused before any."""
    found: dict[str, list[Die]] = {}
    for stand_ins in (MIDDLING, LOW, HIGH):
        table = _RecordingDice(typed, stand_ins)
        try:
            dry_run(command, timeline, table)
        except (Refused, BadUsage):
            if not table.dice:
                return None
        for option, dice in table.dice.items():
            found[option] = max(found.get(option, []), dice, key=len)
        if not table.stood_in:
            break
    return found


class _RecordingDice:
    """Throws the typed faces and then stand-ins, and notes each die that is asked for."""

    def __init__(self, typed: Mapping[str, Faces], stand_ins: Source) -> None:
        self._left = {option: iter(faces) for option, faces in typed.items()}
        self._stand_ins = stand_ins
        self.dice: dict[str, list[Die]] = {}
        self.stood_in = False

    def __call__(self, name: str, sides: int, without: Collection[int]) -> Die:
        die = self._stand_ins(name, sides, without)
        face = next(self._left.get(die.option, iter(())), None)
        face = face and face_meant(face, name, sides)
        if face and 1 <= face <= sides:
            die = Die(name, sides, face, "table")
        else:
            self.stood_in = True
        self.dice.setdefault(die.option, []).append(die)
        return die
