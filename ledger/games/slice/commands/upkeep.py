"""Rest, repairs and standing an alert down."""

from collections.abc import Iterator

from ledger.errors import Refused
from ledger.games.slice.commands.setup import HostName, SlicerName
from ledger.games.slice.events import harm, runs
from ledger.games.slice.things import Host, Slicer
from ledger.kit.clock.gametime import HOUR
from ledger.kit.commands import Command, FiresTriggers
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.rights import Rights


class Rest(FiresTriggers):
    """Let an hour pass, and heal one level of Fatigue."""

    words = "slice rest"
    is_action = True
    example = "slice rest Teela"

    slicer: SlicerName

    def decide(self, decision: Decision) -> Iterator[Event]:
        slicer = decision.find(self.slicer, Slicer)
        slicer.refuse_if_in_use(decision.state)
        yield from decision.pass_time(HOUR)
        if slicer.slicing_fatigue:  # outside a host, only `adjust` gives any
            yield harm.SlicingFatigueChanged.on(slicer, 0)
        if slicer.fatigue:
            yield harm.FatigueChanged.on(slicer, slicer.fatigue - 1)


class Repair(Command):
    """Repair a slicer's fried computer."""

    words = "slice repair"
    rights = Rights(plays="slicer")
    is_action = True
    example = "slice repair Teela"

    slicer: SlicerName

    def decide(self, decision: Decision) -> Iterator[Event]:
        slicer = decision.find(self.slicer, Slicer)
        if not slicer.repair_cost:
            raise Refused(f"{slicer.name}'s computer works.\nThere is nothing to repair.", slicer)
        yield harm.RepairCostChanged.on(slicer, 0)


class Reset(Command):
    """Stand a host's alert down."""

    words = "slice reset"
    is_action = True
    example = "slice reset Dockyard"

    host: HostName

    def decide(self, decision: Decision) -> Iterator[Event]:
        yield runs.AlertChanged.on(decision.find(self.host, Host), "none")
