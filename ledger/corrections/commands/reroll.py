"""`reroll`."""

from collections.abc import Iterator
from typing import Annotated

from ledger.corrections.commands.undo import share_secrecy
from ledger.corrections.events import Rerolled
from ledger.corrections.faces import KeptDice, with_typed_faces
from ledger.corrections.rewind import corrections
from ledger.corrections.rewriting import Rewrite, standing_step
from ledger.entries.entry import Step
from ledger.errors import Refused
from ledger.history.timeline import Timeline
from ledger.kit.commands import Command
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg, Opt
from ledger.kit.values import EntryRef, Ref, Text
from ledger.writing.deciding import command_of, model_of


class Reroll(Command):
    """Decide an entry again with new dice, as for Grit or a Benny. Both tries stay on record."""

    words = "reroll"
    version = 2
    example = "reroll --only roll --roll 12"

    ref: Annotated[EntryRef | None, Arg("The entry. Default: the latest with dice.")] = None
    only: Annotated[
        tuple[Ref, ...], Opt("Roll only this die anew; name it by its option.", "DIE", many=True)
    ] = ()
    faces_given: Annotated[
        tuple[Text, ...],
        Arg("Face options of the entry's command, and in slicing --mod.", "FACES", rest=True),
    ] = ()

    def first_try(self, past: Timeline) -> Step:
        return _latest_with_dice(past) if self.ref is None else standing_step(past, self.ref)

    def applied_to(self, command: Command) -> Command:
        return with_typed_faces(command, self.faces_given, command.reroll_options)

    def decide(self, decision: Decision) -> Iterator[Event]:
        past = decision.past
        first = self.first_try(past)
        if not first.dice:
            raise Refused(f"Entry {first.number} has no dice.\n`retcon` changes any entry.")
        rewrite = Rewrite(decision, first)
        command = command_of(first, rewrite.state.registry)
        command.check_reroll(first.events)
        command = self.applied_to(command).for_another_try()
        anew = self._dice_to_roll(first) | command.faces().keys() - _unfilled(command)
        share_secrecy(first, decision)
        # A later entry could refuse the outcome, and so give a provable roll away.
        later = (step for step in past.standing(first.number) if step.number != first.number)
        decision.provable = all(map(_only_talks, later))
        kept = KeptDice([die for die in first.dice if die.option not in anew], rewrite.fresh_die)
        second = rewrite.attempt(command, first, kept, "replaced")
        share_secrecy(second, decision)
        rewrite.record(second, first, kept.unused)
        outcome = decision.state
        first_stands = command.first_try_stands(first.events, second.events)
        if first_stands:
            second.change = "outdone"
        else:
            outcome = rewrite.decide_the_rest()
        decision.rewrite = rewrite
        yield Rerolled(entry=first.number, start=rewrite.start, first_stands=first_stands)
        yield from corrections(decision.state, outcome)

    def _dice_to_roll(self, step: Step) -> set[str]:
        rolled = dict.fromkeys(die.option for die in step.dice)
        named = {name.lower().removeprefix("--") for name in self.only}
        if unknown := named - rolled.keys():
            raise Refused(
                f"Entry {step.number} has no die {min(unknown)!r}.\nIts dice: {', '.join(rolled)}."
            )
        return named or set(rolled)


def _only_talks(step: Step) -> bool:
    """Between a seat and the GM, as the request for this reroll does. No outcome can refuse it."""
    first = step.events[0] if step.events else None
    return bool(first and first.readers() and not getattr(first, "things", None))


def _unfilled(command: Command) -> set[str]:
    return {name for name, faces in command.faces().items() if all(f is None for f in faces)}


def _latest_with_dice(past: Timeline) -> Step:
    for step in past.standing_backwards():
        model = model_of(step.command, past.registry) if step.dice else None
        if step.dice and not (model and model.deals_cards):
            return step
    raise Refused("No entry has dice to reroll.")
