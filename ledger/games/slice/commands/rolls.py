"""Commands that roll a trait die and the Wild Die."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

from ledger.errors import Refused
from ledger.games.slice import consequences, modifiers, rules
from ledger.games.slice.commands.setup import HostName, SlicerName
from ledger.games.slice.consequences import RollDie
from ledger.games.slice.events.harm import WoundsChanged
from ledger.games.slice.events.rolls import Action, HostFaced, Rolled
from ledger.games.slice.things import Host, Slicer
from ledger.kit.commands import Command
from ledger.kit.decision import Decision
from ledger.kit.dice import Dice, bad_face
from ledger.kit.events import Event
from ledger.kit.params import MANY_FACES, ONE_FACE, Arg, Opt
from ledger.kit.rights import Rights
from ledger.kit.state import State
from ledger.kit.values import Face, FaceList, Number, Text


@dataclass(slots=True)
class Test:
    """A roll that the rules allow, before its dice."""

    action: Action
    slicer: Slicer
    host: Host
    modifiers: modifiers.Modifiers
    text: str | None = None

    @property
    def sides(self) -> int:
        return self.slicer.vigor if self.action == "vigor" else self.slicer.hacking

    @property
    def modifier(self) -> int:
        return sum(self.modifiers.values())


class TraitCommand(Command):
    reroll_options = ("mod",)

    slicer: SlicerName
    trait: Annotated[
        FaceList, Opt("The trait die, with its aces: 8,3.", faces=MANY_FACES, short="t")
    ] = ()
    wild: Annotated[
        FaceList,
        Opt(
            "The Wild Die, with its aces: 6,6,2. For an Extra, the d6 after a 1.",
            faces=MANY_FACES,
            short="w",
        ),
    ] = ()
    mod: Annotated[Number, Opt("Any other modifier.", short="m")] = 0

    def test(self, decision: Decision) -> Test:
        """Refuses whatever the command refuses before its dice."""
        raise NotImplementedError

    def follow(self, slicer: Slicer, degree: int, roll: RollDie, state: State) -> Iterator[Event]:
        """The consequences of a roll of that degree."""
        return iter(())

    def decide(self, decision: Decision) -> Iterator[Event]:
        test = self.test(decision)
        host, sides, extra = test.host, test.sides, test.slicer.extra
        trait = decision.dice.ace("trait", sides)
        wild = _wild_die(extra, trait, decision.dice)
        total, degree = rules.result(sum(trait), sum(wild), test.modifier, extra)
        if test.action != "vigor":
            yield HostFaced(thing=host.id, security=host.security, alert=host.alert)
        yield Rolled(
            thing=test.slicer.id,
            action=test.action,
            host=host.id,
            step=test.slicer.step if test.action == "step" else None,
            text=test.text,
            sides=sides,
            trait=trait,
            wild=wild,
            extra=extra,
            modifiers=test.modifiers or None,
            total=total,
            degree=degree,
        )
        yield from self.follow(test.slicer, degree, decision.dice.roll, decision.state)

    def check_reroll(self, events: Sequence[Event]) -> None:
        if _roll_in(events).degree == rules.CRITICAL:
            raise Refused(
                "A Benny cannot reroll a Critical Failure.\n`undo` or `retcon` mends a wrong face."
            )

    def first_try_stands(self, first: Sequence[Event], second: Sequence[Event]) -> bool:
        old, new = _roll_in(first), _roll_in(second)
        if new.degree == rules.CRITICAL:
            return False
        if old.degree == new.degree and any(isinstance(event, WoundsChanged) for event in first):
            return True  # failing again is no second go at the Wounds die
        return (old.degree, old.total) >= (new.degree, new.total)


def _wild_die(extra: bool, trait: tuple[int, ...], dice: Dice) -> tuple[int, ...]:
    if not extra:
        return dice.ace("wild", rules.WILD_DIE)
    faces = (dice.roll("wild", rules.WILD_DIE),) if trait == (1,) else ()
    if dice.ledger_rolled:
        dice.excuse("wild")
    return faces


def _roll_in(events: Sequence[Event]) -> Rolled:
    return next(event for event in events if isinstance(event, Rolled))


class Try(TraitCommand):
    """Slice with no pressure: one Hacking roll, with the host's modifiers."""

    words = "slice try"
    rights = Rights(plays="slicer", gives="host mod", rolls="trait wild")
    is_action = True
    example = "slice try Teela Dockyard --trait 7 --wild 3"

    host: HostName

    def test(self, decision: Decision) -> Test:
        slicer, host = decision.find(self.slicer, Slicer), decision.find(self.host, Host)
        consequences.refuse_incapacitated(slicer)
        return Test("try", slicer, host, modifiers.of_hacking(slicer, host, self.mod))


class Roll(TraitCommand):
    """Roll Hacking for the step whose card has been drawn."""

    words = "slice roll"
    rights = Rights(plays="slicer", gives="mod", rolls="trait wild")
    is_action = True
    example = "slice roll Teela --trait 8,3 --wild 2"

    wounds: Annotated[Face | None, Opt("The d4 of a droid host's Wounds.", faces=ONE_FACE)] = None
    repair: Annotated[Face | None, Opt("The d6 of a fried computer.", faces=ONE_FACE)] = None

    def test(self, decision: Decision) -> Test:
        slicer = decision.find(self.slicer, Slicer)
        consequences.refuse_unless_running(slicer)
        if slicer.card is None:
            raise Refused(
                f"{slicer.name} has no card for this step.\nUse `slice draw` first.", slicer
            )
        worst = consequences.complication_of(slicer, rules.CRITICAL, decision.state)
        _check_face("wounds", self.wounds, rules.WOUNDS_DIE, bool(worst and worst.wounds))
        _check_face("repair", self.repair, rules.REPAIR_DIE, bool(worst and worst.fry))
        host = slicer.own_host(decision.state)
        return Test("step", slicer, host, modifiers.of_step(slicer, host, slicer.card, self.mod))

    def follow(self, slicer: Slicer, degree: int, roll: RollDie, state: State) -> Iterator[Event]:
        return consequences.after_step(slicer, degree, roll, state)

    def decide(self, decision: Decision) -> Iterator[Event]:
        yield from super().decide(decision)
        if decision.dice.ledger_rolled:
            decision.dice.excuse("wounds")
            decision.dice.excuse("repair")


def _check_face(name: str, face: int | None, sides: int, possible: bool) -> None:
    """Checked before the roll, so that the refusal does not depend on how it goes."""
    if face is None:
        return
    if not possible:
        raise Refused(
            f"This step never rolls a die for --{name}.\nLeave the spare face out.", fields=[name]
        )
    if not 1 <= face <= sides:
        raise bad_face(name, sides, face)


class Stay(TraitCommand):
    """Stay in after a successful run, and roll for one more change."""

    words = "slice stay"
    rights = Rights(plays="slicer", gives="text mod", rolls="trait wild")
    is_action = True
    example = 'slice stay Teela "open bay three" --trait 5 --wild 2'

    text: Annotated[Text, Arg("The change.")]

    def test(self, decision: Decision) -> Test:
        slicer = decision.find(self.slicer, Slicer)
        if not slicer.may_stay:
            way_out = "Finish all five steps first." if slicer.step else "That takes a new run."
            raise Refused(
                f"{slicer.name} is not in a host after a successful run.\n{way_out}", slicer
            )
        host = slicer.own_host(decision.state)
        return Test("stay", slicer, host, modifiers.of_hacking(slicer, host, self.mod), self.text)

    def follow(self, slicer: Slicer, degree: int, roll: RollDie, state: State) -> Iterator[Event]:
        return consequences.after_staying(slicer, degree, state)


class Disconnect(TraitCommand):
    """Leave the host. Backing out after a Club takes a Vigor roll at -2."""

    words = "slice disconnect"
    rights = Rights(plays="slicer", gives="mod", rolls="trait wild")
    is_action = True
    example = "slice disconnect Teela"

    def _leaver(self, decision: Decision) -> Slicer:
        slicer = decision.find(self.slicer, Slicer)
        if not slicer.connected:
            raise Refused(f"{slicer.name} is not connected.\n`slice begin` starts a run.", slicer)
        return slicer

    def test(self, decision: Decision) -> Test:
        slicer = self._leaver(decision)
        if not slicer.needs_vigor_to_leave:
            raise Refused(
                f"{slicer.name} can disconnect without a roll.\nLeave out the dice.", slicer
            )
        host = slicer.own_host(decision.state)
        return Test("vigor", slicer, host, modifiers.of_backing_out(slicer, self.mod))

    def follow(self, slicer: Slicer, degree: int, roll: RollDie, state: State) -> Iterator[Event]:
        return consequences.after_backing_out(slicer, degree, state)

    def decide(self, decision: Decision) -> Iterator[Event]:
        slicer = self._leaver(decision)
        if slicer.needs_vigor_to_leave or self.trait or self.wild:
            return super().decide(decision)
        return consequences.disconnect(slicer, decision.state)
