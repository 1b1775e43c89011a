"""What a hacker does inside, with no intrusion check."""

from collections.abc import Iterator
from typing import Annotated, Literal

from ledger.errors import Refused
from ledger.games.chrome import consequences, rules
from ledger.games.chrome.commands.base import (
    HackerCommand,
    Loud,
    Successes,
    refuse_short_of,
    refuse_unless_ready,
)
from ledger.games.chrome.events.programs import ProgramUsed, WormSet
from ledger.games.chrome.events.runs import Acted, Deed
from ledger.games.chrome.things import Hacker, System
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg, Opt
from ledger.kit.rights import Rights
from ledger.kit.values import Text


def _finish(
    hacker: Hacker, system: System, noise: str | None, decision: Decision
) -> Iterator[Event]:
    if noise:
        yield from consequences.change_alert(hacker, system, {noise: 1}, decision.state)
    yield from consequences.end_action(hacker, system, decision.state)


class Act(HackerCommand):
    """Use something in a layer that the hacker has reached.

    Outer has cameras, ordinary doors and directories. Inner has files, alarms, locks, drones
    and comms. Core has money, permissions, logs and the off switch.
    """

    words = "chrome act"
    rights = Rights(plays="hacker", gives="depth text loud lock_out", rolls="opposed")
    is_action = True
    example = 'chrome act Ines outer "loop the lobby cameras"'
    harms = True

    depth: Annotated[rules.Depth, Arg("Where it is.")]
    text: Annotated[Text, Arg("What the hacker does.")]
    loud: Loud = False
    opposed: Annotated[
        Literal["won", "lost"] | None, Opt("Hacking against a living defender's Hacking.")
    ] = None
    lock_out: Annotated[
        bool, Opt("In the Core: throw other hackers out, and keep them out. It is loud.")
    ] = False

    def decide(self, decision: Decision) -> Iterator[Event]:
        hacker, system = self._action(decision)
        if self.lock_out and self.depth != "core":
            raise Refused("Only the Core locks others out.\nUse `core`.", fields=["depth"])
        refuse_short_of(rules.layer_holding(self.depth, system.layers), hacker, system)
        yield Acted(
            thing=hacker.id, system=system.id, deed=self.depth, text=self.text, opposed=self.opposed
        )
        if locks := self.lock_out and self.opposed != "lost":
            yield from consequences.lock_others_out(hacker, system, decision.state)
        yield from _finish(hacker, system, "noise" if self.loud or locks else None, decision)


class Implant(HackerCommand):
    """Inside someone's cyberware: shut an implant down, disorient its wearer, or read it."""

    words = "chrome implant"
    rights = Rights(plays="hacker", gives="effect text loud")
    is_action = True
    example = 'chrome implant Ines read "the comm\'s contacts"'
    harms = True

    effect: Annotated[Literal["shutdown", "disorient", "read"], Arg("What the hacker does.")]
    text: Annotated[Text | None, Arg("Which implant, or what it holds.")] = None
    loud: Loud = False

    def decide(self, decision: Decision) -> Iterator[Event]:
        hacker, system = self._action(decision)
        if system.type != "cyberware":
            raise Refused(f"{system.name} is not cyberware.\nUse `chrome act` here.", system)
        refuse_short_of(1, hacker, system)
        deed: Deed = "implant-shutdown" if self.effect == "shutdown" else self.effect
        yield Acted(thing=hacker.id, system=system.id, deed=deed, text=self.text)
        yield from _finish(hacker, system, "noise" if self.loud else None, decision)


class RunProgram(HackerCommand):
    """Leave a Worm, search with Sniffer, or shut something down with Crasher."""

    words = "chrome program"
    rights = Rights(plays="hacker", gives="program text", rolls="successes")
    is_action = True
    version = 2
    example = 'chrome program Ines crasher "the lift" --successes 2'
    harms = True

    program: Annotated[Literal["worm", "sniffer", "crasher"], Arg("The program.")]
    text: Annotated[Text | None, Arg("What it is aimed at.")] = None
    successes: Successes = None

    def decide(self, decision: Decision) -> Iterator[Event]:
        hacker, system = self._action(decision)
        refuse_unless_ready(hacker, self.program)
        refuse_short_of(1, hacker, system)
        if self.successes is not None and self.program != "crasher":
            raise Refused(
                "Only Crasher counts Successes.\nLeave out --successes.", fields=["successes"]
            )
        yield ProgramUsed(
            thing=hacker.id,
            system=system.id,
            program=self.program,
            text=self.text,
            successes=self.successes,
        )
        if self.program == "worm":
            yield WormSet(thing=hacker.id, system=system.id, layer=hacker.layer)
        yield from consequences.start_effect(system, "crash", self.successes, decision.state)
        yield from _finish(
            hacker, system, "Crasher" if self.program == "crasher" else None, decision
        )
