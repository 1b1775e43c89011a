"""The intrusion check."""

from collections.abc import Iterator
from typing import Annotated, Literal

from ledger.errors import Refused
from ledger.games.chrome import consequences, rules
from ledger.games.chrome.commands.base import Loud, Successes, refuse_short_of, refuse_unless_ready
from ledger.games.chrome.commands.counter import CounterCommand
from ledger.games.chrome.events.runs import Acted, Checked
from ledger.games.chrome.rules import Countermeasure, Result, Spend
from ledger.games.chrome.things import Hacker, System
from ledger.kit.commands import FiresTriggers
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg, Opt
from ledger.kit.rights import Rights
from ledger.kit.state import State
from ledger.kit.values import Count

_OPEN_TO = {"shutdown": ("drone", "vehicle", "weapon"), "control": ("drone", "vehicle")}


class Check(CounterCommand, FiresTriggers):
    """Record an intrusion check as the table read it."""

    words = "chrome check"
    rights = Rights(
        plays="hacker", gives="spend breaker then loud shield", rolls="result successes boons banes"
    )
    is_action = True
    version = 2
    example = "chrome check Ines success --boons 3 --spend lower"

    result: Annotated[Result, Arg("What the dice showed.")]
    successes: Successes = None
    boons: Annotated[Count | None, Opt("Net Boons.")] = None
    banes: Annotated[Count | None, Opt("Net Banes.")] = None
    spend: Annotated[
        tuple[Spend, ...],
        Opt("2 Boons to learn, 3 Boons to lower Alert, 2 Banes to raise it.", many=True),
    ] = ()
    breaker: Annotated[bool, Opt("Use Breaker on the next layer's Wall.")] = False
    calamity: Annotated[Countermeasure | None, Opt("A Calamity makes this act at once.")] = None
    then: Annotated[
        Literal["shutdown", "control"] | None,
        Opt("It is the further check inside a drone, vehicle or weapon."),
    ] = None
    loud: Loud = False

    def decide(self, decision: Decision) -> Iterator[Event]:
        hacker, system = self._action(decision)
        self._refuse_overspending()
        self._refuse_unfit_aim(hacker, system, decision.state)
        acting = self._roused(hacker, system)
        self._refuse_unfit_answers(hacker, acting)
        if not hacker.structured:
            yield from decision.pass_time(rules.CHECK_TIME)
        if self.breaker:
            yield consequences.use_program(hacker, system, "breaker")
        yield self._checked(hacker, system, bool(acting), decision.state)
        yield from self._counter(hacker, system, acting)
        if causes := self._alert_causes():
            yield from consequences.change_alert(hacker, system, causes, decision.state)
        if hacker.system is None:
            return
        passed = rules.LAYERS_PASSED[self.result]
        if not self.then:
            yield from consequences.move_to(hacker, system, hacker.layer + passed)
        elif passed:
            yield Acted(thing=hacker.id, system=system.id, deed=self.then, successes=self.successes)
            yield from consequences.start_effect(system, self.then, self.successes, decision.state)
        yield from consequences.end_action(hacker, system, decision.state)

    def _refuse_overspending(self) -> None:
        if len(set(self.spend)) < len(self.spend):
            raise Refused("Each spend is allowed once in a check.\nLeave out the repeat.")
        for symbols, rolled, costs in (
            ("Boons", self.boons, rules.BOON_COST),
            ("Banes", self.banes, rules.BANE_COST),
        ):
            if rolled is None:
                continue
            if rolled < (cost := sum(costs.get(spend, 0) for spend in self.spend)):
                raise Refused(
                    f"That spends {cost} {symbols}, and the check has {rolled}.\n"
                    f"Spend less, or correct --{symbols.lower()}.",
                    fields=[symbols.lower()],
                )

    def _refuse_unfit_aim(self, hacker: Hacker, system: System, state: State) -> None:
        if self.then:
            if system.type not in _OPEN_TO[self.then]:
                raise Refused(
                    f"--then {self.then} is for a {' or '.join(_OPEN_TO[self.then])}, and "
                    f"{system.name}'s kind is {system.type}.\n`edit` changes its --kind.",
                    system,
                )
            refuse_short_of(1, hacker, system)
        if self.breaker:
            refuse_unless_ready(hacker, "breaker")
            if self.then or not hacker.faces_wall(state):
                raise Refused(
                    "This check is not against a Wall.\nLeave out --breaker.", fields=["breaker"]
                )

    def _roused(self, hacker: Hacker, system: System) -> list[Countermeasure]:
        if not self.calamity:
            return []
        if self.calamity not in system.countermeasures:
            has = " or ".join(system.countermeasures)
            way_out = f"Use --calamity {has}" if has else "Leave out --calamity"
            raise Refused(f"{system.name} has no {self.calamity.title()}.\n{way_out}.", system)
        return [self.calamity] if hacker.is_exposed_to(self.calamity) else []

    def _checked(self, hacker: Hacker, system: System, harmful: bool, state: State) -> Event:
        return Checked(
            thing=hacker.id,
            system=system.id,
            ranks=hacker.hacking,
            boon=hacker.boon(state),
            trial=system.security if self.then else hacker.trial(state) - self.breaker,
            bane=hacker.bane(state),
            result=self.result,
            successes=self.successes,
            boons=self.boons,
            banes=self.banes,
            learned="learn" in self.spend or None,
            calamity=self.calamity,
            harmless=(self.calamity is not None and not harmful) or None,
        )

    def _alert_causes(self) -> dict[str, int]:
        causes = {}
        if self.result == "failure":
            causes["the failure"] = 1
        if "raise" in self.spend:
            causes["2 Banes"] = 1
        if self.loud:
            causes["noise"] = 1
        if "lower" in self.spend:
            causes["3 Boons"] = -1
        return causes
