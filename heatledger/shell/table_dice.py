"""Asking the table for each die, as the rules come to it.

The command gets a dry run, in which nothing is rolled: a die that is left to the
ledger gets a stand-in face. The command is then recorded once, with the faces that were given.
"""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NamedTuple, cast

from heatledger.app.context import Context
from heatledger.app.seats import calls
from heatledger.app.seats.offering import as_players
from ledger.corrections.commands.reroll import Reroll
from ledger.errors import BadUsage, HeatledgerError
from ledger.history.timeline import Timeline
from ledger.kit.commands import Command, face_options
from ledger.kit.dice import Die, face_meant
from ledger.kit.params import Param, params_of
from ledger.kit.rights import rights_of
from ledger.seats.commands import Answer
from ledger.syntax.render import option_words
from ledger.writing.deciding import command_of
from ledger.writing.dry_run import MIDDLING, dry_run

_FACES_LISTED = 6


class Wanted(NamedTuple):
    title: str
    """Such as "wild d6 after 6"."""
    help: str
    problem: str = ""
    """What was wrong with the last answer."""


Ask = Callable[[Wanted], str]
"""Returns what was typed. Nothing leaves the die to the ledger."""


def answer_with_table_dice(answer: Answer, context: Context, ask: Ask) -> Answer:
    """It asks for the dice of the call's command, as far as the caller knows that."""
    call = calls.meant(answer.ref, context)
    whole, added, as_seen = calls.answered(call, answer, context)
    if not (command := as_seen if context.audience.players else whole):
        return answer
    settled = call.read(context.campaign.timeline().state())[1].keys()
    rolled = with_table_dice(command, context.known(), ask, settled)
    words: list[str] = []
    for param in params_of(type(command)):
        value = getattr(rolled, param.field)
        if param.declared.rest:
            words += value
        elif param in added or value != getattr(command, param.field):
            words += [f"--{param.name}"] * param.positional + option_words(rolled, param)
    return answer.model_copy(update={"options": tuple(words)}) if rolled != command else answer


def with_table_dice(
    command: Command, timeline: Timeline, ask: Ask, settled: Collection[str] = ()
) -> Command:
    """The command with the faces that `ask` gave, for any but the `settled` fields. A refusal is
    left for the real attempt."""
    known, rights = as_players(timeline), rights_of(type(command))
    if known and not (rights and known.has_table_dice):
        return command
    rolling = command
    if isinstance(command, Reroll):
        again = command.applied_to(command_of(command.first_try(timeline), timeline.registry))
        rolling = again if again == again.with_faces({}) else command
    if not face_options(type(rolling)):
        return command

    def in_full() -> Command:
        answered = interview.answered()
        if rolling is command:
            return answered
        options = map(interview.options.__getitem__, interview.faces)
        words = [word for option in options for word in option_words(answered, option)]
        typed = cast(Reroll, command).faces_given
        return command.model_copy(update={"faces_given": (*typed, *words)})

    def objection() -> str:
        try:
            dry_run(in_full(), timeline)
        except HeatledgerError as error:
            return error.cause
        return ""

    interview = _Interview(rolling, ask, objection)
    if rolling is not command:
        # `reroll` takes faces as options only.
        interview.options = {n: p for n, p in interview.options.items() if not p.positional}
    interview.options = {n: p for n, p in interview.options.items() if p.field not in settled}
    if known and rights:
        interview.options = {n: p for n, p in interview.options.items() if p.field in rights.rolls}
    with suppress(HeatledgerError):
        dry_run(command, timeline, interview)
    return in_full()


class _Interview:
    def __init__(self, command: Command, ask: Ask, objection: Callable[[], str]) -> None:
        """`objection` says why the rules would refuse the faces so far."""
        self._command, self._ask, self._objection = command, ask, objection
        self._typed = command.faces()
        self._ahead: dict[str, list[int]] = {}
        self._left: set[str] = set()
        self.options = {p.name: p for p in params_of(type(command)) if p.declared.faces}
        self.faces: dict[str, list[int]] = {}

    def __call__(self, name: str, sides: int, without: Collection[int]) -> Die:
        # Faces are listed in order, so after one that is left to the ledger, it rolls the rest.
        option = name.partition(" ")[0]
        if option in self.options and option not in self._left:
            if face := self._next_face(option, sides):
                self.faces.setdefault(option, []).append(face)
                return Die(name, sides, face_meant(face, name, sides), "table")
            self._left.add(option)
        return MIDDLING(name, sides, without)

    def answered(self) -> Command:
        spare = {name: [*faces, *self._ahead[name]] for name, faces in self.faces.items()}
        return self._command.with_faces(
            self._typed | {name: self._merged(name, faces) for name, faces in spare.items()}
        )

    def _merged(self, name: str, faces: list[int]) -> list[int | None]:
        """The answers fill the gaps among the faces that were typed, and then follow them."""
        answers = iter(faces)
        typed = self._typed.get(name, [])
        return [*(next(answers, None) if face is None else face for face in typed), *answers]

    def _next_face(self, name: str, sides: int) -> int | None:
        option, earlier, problem = self.options[name], self.faces.get(name, []), ""
        while True:
            ahead = self._ahead.setdefault(name, [])
            if ahead and 1 <= ahead[0] <= sides:
                return ahead.pop(0)
            if ahead:
                problem = f"A d{sides} cannot show {ahead[0]}."
                ahead.clear()
            answer = self._ask(Wanted(self._title(option, sides), option.declared.help, problem))
            answer = answer.strip()
            if answer:
                try:
                    ahead += self._read(option, answer)
                except HeatledgerError as error:
                    problem = error.cause
                continue
            # An ace or half a pair cannot be left to the ledger. A second Enter gives up.
            objection = self._objection() if earlier else ""
            if objection in ("", problem):
                return None
            problem = objection

    def _title(self, option: Param, sides: int) -> str:
        """Cards and Fate dice are told by how the option spells their faces."""
        earlier = self.faces.get(option.name, [])

        def spelt(faces: list[int]) -> str:
            words = option_words(self._command.with_faces({option.name: faces}), option)
            return words[-1].rpartition(",")[2] if words else ""

        if option.declared.many:
            return f"{option.name} d{sides}"
        title = option.name
        if spelt([*earlier, sides]) in (str(sides), ""):
            title += f" d{sides}"
        elif sides <= _FACES_LISTED:
            title += f" ({' '.join(spelt([*earlier, face + 1]) for face in range(sides))})"
        return f"{title} after {spelt(earlier) or earlier[-1]}" if earlier else title

    def _read(self, option: Param, answer: str) -> list[int]:
        """Read as the option reads it, so that `90,0`, `7C`, `+` and `6,6,2` all work."""
        so_far = self.answered()
        before = so_far.faces().get(option.name, [])
        value: object = answer
        if option.declared.many:
            value, before = answer.replace(",", " ").split(), []
        elif before:
            value = f"{option_words(so_far, option)[-1]},{answer}"
        try:
            read = type(so_far).model_validate(vars(so_far) | {option.field: value})
        except BadUsage:
            if not (answer.isdecimal() and len(answer) < 10 and _holds_several(so_far, option)):
                raise
            return [int(answer)]
        if faces := [f for f in read.faces().get(option.name, [])[len(before) :] if f is not None]:
            return faces
        if answer.isdecimal() and len(answer) < 10:
            return [int(answer)]
        raise BadUsage("Type the number that the die shows.")


def _holds_several(command: Command, option: Param) -> bool:
    """Such an option may refuse a lone number: it wants a pair, or a die with its face."""
    codec = option.declared.faces
    assert codec
    return option.declared.many or len(codec.read(codec.write(None, [1, 1]))) > 1
