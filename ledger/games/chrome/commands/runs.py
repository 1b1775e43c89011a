"""Starting and ending a run."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from ledger.errors import Refused
from ledger.games.chrome import consequences, rules
from ledger.games.chrome.commands.base import HackerCommand
from ledger.games.chrome.events.alert import IntrudersChanged
from ledger.games.chrome.events.programs import WormSet
from ledger.games.chrome.events.runs import RunBegan
from ledger.games.chrome.things import Hacker, System
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg, Opt
from ledger.kit.rights import Rights
from ledger.kit.state import State
from ledger.kit.values import Name, Ref


def _open_routes(state: State, given: Mapping[str, Any]) -> list[str]:
    system = state.named(given.get("system", ""))
    known = sorted({rules.DEFAULT_ROUTE, *(hacker.route for hacker in state.all(Hacker))})
    if not isinstance(system, System):
        return known
    return [route for route in known if not system.barred_until(route, state)]


class Enter(HackerCommand):
    """Start a run on a system that the hacker can reach."""

    words = "chrome enter"
    rights = Rights(plays="hacker", gives="system route worm")
    is_action = True
    example = 'chrome enter Ines Tower --route "service port"'

    system: Annotated[Ref, Arg("The system.", names=System)]
    route: Annotated[Name, Opt("The way in, which a lockout bars.", suggest=_open_routes)] = (
        rules.DEFAULT_ROUTE
    )
    structured: Annotated[bool, Opt("Play is in rounds, so checks leave the clock alone.")] = False
    worm: Annotated[Ref | None, Opt("Use the Worm that this ally left.", "OWNER", names=Hacker)] = (
        None
    )

    def decide(self, decision: Decision) -> Iterator[Event]:
        hacker, system = decision.find(self.hacker, Hacker), decision.find(self.system, System)
        hacker.refuse_if_in_use(decision.state)
        consequences.refuse_outclassed(hacker.name, hacker.deck, system.security)
        self._refuse_barred(system, decision.state)
        owner = hacker if self.worm is None else decision.find(self.worm, Hacker)
        layer = owner.worms.get(system.id, 0)
        if self.worm is not None and not layer:
            raise Refused(
                f"{owner.name} has no Worm in {system.name}.\nLeave out --worm.", fields=["worm"]
            )
        yield RunBegan(
            thing=hacker.id,
            system=system.id,
            route=self.route,
            structured=self.structured,
            layer=layer,
        )
        if layer:
            yield WormSet(thing=owner.id, system=system.id, layer=0)
        yield IntrudersChanged(thing=system.id, hacker=hacker.id)

    def _refuse_barred(self, system: System, state: State) -> None:
        for holder in map(state.things.__getitem__, system.intruders):
            if holder.lockout:
                raise Refused(
                    f"{holder.name} has locked everyone else out of {system.name}.\n"
                    "That ends with the run, or when `adjust` sets `lockout` to no.",
                    system,
                )
        if state.rule("chrome.locked") == "all-routes" and (barred := system.barred_routes(state)):
            raise Refused(
                f"Every route into {system.name} is barred until "
                f"{state.clock(max(barred.values()))}.\n`wait` until then.",
                system,
            )
        if until := system.barred_until(self.route, state):
            raise Refused(
                f"The route {self.route} into {system.name} is barred until {state.clock(until)}."
                "\n`wait`, or name another one with --route.",
                fields=["route"],
            )


class Leave(HackerCommand):
    """End the run, or pull the plug. It is allowed even when countermeasures are due."""

    words = "chrome leave"
    rights = Rights(plays="hacker")
    is_action = True
    example = "chrome leave Ines"

    def decide(self, decision: Decision) -> Iterator[Event]:
        return consequences.end_run(*self._run(decision), "left", decision.state)


class Eject(HackerCommand):
    """The target cuts the link. The run ends with no Scrubber and no lockout."""

    words = "chrome eject"
    is_action = True
    example = "chrome eject Ines"

    def decide(self, decision: Decision) -> Iterator[Event]:
        return consequences.end_run(*self._run(decision), "ejected", decision.state)
