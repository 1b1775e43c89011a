"""Tracer, Biter and Black."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from ledger.errors import Refused
from ledger.games.chrome import rules
from ledger.games.chrome.commands.base import HackerCommand, refuse_unless_ready
from ledger.games.chrome.consequences import use_program
from ledger.games.chrome.events.countermeasures import DueSet, Strained, Traced, Wounded
from ledger.games.chrome.events.programs import ProgramBurned
from ledger.games.chrome.rules import Countermeasure, Program
from ledger.games.chrome.things import Hacker, System
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Opt
from ledger.kit.rights import Rights

Strike = Literal["biter", "black-strain", "black-wounds"]

_STRIKES: dict[Strike, tuple[Countermeasure, int]] = {
    "biter": ("biter", rules.BITER_STRAIN),
    "black-wounds": ("black", rules.BLACK_WOUNDS),
    "black-strain": ("black", rules.BLACK_STRAIN),
}


def _strikes(hacker: Hacker, acting: Sequence[Countermeasure]) -> list[Strike]:
    linked = hacker.link != "none"
    return [strike for strike, (source, _) in _STRIKES.items() if linked and source in acting]


def _burnable(hacker: Hacker, acting: Sequence[Countermeasure]) -> list[Program]:
    return hacker.unburned if "biter" in acting and hacker.link == "none" else []


class CounterCommand(HackerCommand):
    harms = True

    """A command in which countermeasures may act."""

    trace: Annotated[Literal["hit", "miss"] | None, Opt("How the Tracer's check went.")] = None
    burn: Annotated[Program | None, Opt("The program that Biter burns.", "PROGRAM")] = None
    shield: Annotated[Strike | None, Opt("Use Shield against this.")] = None

    def _refuse_unfit_answers(self, hacker: Hacker, acting: Sequence[Countermeasure]) -> None:
        if "tracer" in acting and not self.trace:
            raise Refused(
                f"The Tracer checks with {rules.show_tracer_pool(hacker.hacking)}.\n"
                "Roll them, and add --trace hit or --trace miss.",
                fields=["trace"],
            )
        if self.trace and "tracer" not in acting:
            raise Refused(
                f"No Tracer is after {hacker.name} here.\nLeave out --trace.", fields=["trace"]
            )
        burnable = _burnable(hacker, acting)
        if self.burn and not burnable:
            raise Refused(
                f"No Biter burns a program of {hacker.name} here.\nLeave out --burn.",
                fields=["burn"],
            )
        if self.burn not in burnable and (self.burn or len(burnable) > 1):
            raise Refused(
                f"Biter burns one of {hacker.name}'s programs: {', '.join(burnable)}.\n"
                "Name it with --burn.",
                fields=["burn"],
            )
        if self.shield:
            refuse_unless_ready(hacker, "shield")
            if self.shield not in (strikes := _strikes(hacker, acting)):
                way_out = f"Use --shield {' or '.join(strikes)}" if strikes else "Leave it out"
                raise Refused(
                    f"--shield {self.shield} has nothing to stop here.\n{way_out}.",
                    fields=["shield"],
                )

    def _counter(
        self, hacker: Hacker, system: System, acting: Sequence[Countermeasure]
    ) -> Iterator[Event]:
        if "tracer" in acting:
            yield from self._trace(hacker, system)
        if burnable := _burnable(hacker, acting):
            yield ProgramBurned(thing=hacker.id, program=self.burn or burnable[0])
        for strike in _strikes(hacker, acting):
            source, harm = _STRIKES[strike]
            shielded = strike == self.shield
            if shielded:
                yield use_program(hacker, system, "shield")
                harm -= rules.SHIELD
            wounds = strike == "black-wounds"
            was = hacker.wounds if wounds else hacker.strain
            yield (Wounded if wounds else Strained)(
                thing=hacker.id, source=source, shielded=shielded or None, was=was, to=was + harm
            )

    def _trace(self, hacker: Hacker, system: System) -> Iterator[Event]:
        hit = self.trace == "hit"
        if hacker.trace + hit == rules.TRACE_TO_LOCATE and hacker.has_ready("mask"):
            yield Traced(thing=hacker.id, hit=hit, trace=0, masked=True)
            yield use_program(hacker, system, "mask")
        else:
            yield Traced(thing=hacker.id, hit=hit, trace=hacker.trace + hit)


class Counter(CounterCommand):
    """The countermeasures that are due act: Tracer, then Biter, then Black."""

    words = "chrome counter"
    rights = Rights(plays="hacker", gives="shield")
    is_action = True
    example = "chrome counter Ines --trace hit"

    def decide(self, decision: Decision) -> Iterator[Event]:
        hacker, system = self._run(decision)
        if not (hacker.due or hacker.has_idled(decision.state)):
            raise Refused(
                f"No countermeasure is due against {hacker.name}.\n"
                "At Alert 2 or more they follow an action, `round` or `wait`; "
                "`chrome check` has --calamity.",
                hacker,
            )
        acting = hacker.threats(system)
        self._refuse_unfit_answers(hacker, acting)
        if not hacker.due:
            yield DueSet(thing=hacker.id, system=system.id, due=True)
        yield from self._counter(hacker, system, acting)
        yield DueSet(thing=hacker.id, system=system.id, due=False)
