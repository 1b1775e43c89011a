"""Reboots, purges, the Watch, hazards and repairs."""

from collections.abc import Iterator
from typing import Annotated

from ledger.errors import Refused
from ledger.games.grid import consequences, rules
from ledger.games.grid.commands.arguments import DeviceName, RunnerName
from ledger.games.grid.events import access, links
from ledger.games.grid.things import Device, Runner
from ledger.kit.commands import Command
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg
from ledger.kit.rights import Rights
from ledger.kit.values import Count, Positive, Ref, Text


class Reboot(Command):
    """Reboot a runner with their deck, or a device. Hacked Keys go, and Heat stays."""

    words = "grid reboot"
    rights = Rights(plays="name")
    is_action = True
    example = "grid reboot Nyx"

    name: Annotated[Ref, Arg("A runner or a device.", "RUNNER|DEVICE", names=(Runner, Device))]

    def decide(self, decision: Decision) -> Iterator[Event]:
        kinds: tuple[type[Runner | Device], ...] = (Runner, Device)
        named, state = decision.find(self.name, kinds), decision.state
        if isinstance(named, Runner):
            consequences.refuse_bricked_deck(named, state)
            return consequences.reboot(named, named.own_deck(state), state)
        consequences.refuse_bricked(named)
        return consequences.reboot(named.owner(state), named, state)


class Purge(Command):
    """Start the five-minute Heat purge. `wait 5m` finishes it."""

    words = "grid purge"
    rights = Rights(plays="runner")
    is_action = True
    example = "grid purge Nyx"

    runner: RunnerName

    def decide(self, decision: Decision) -> Iterator[Event]:
        runner = decision.find(self.runner, Runner)
        consequences.refuse_bricked_deck(runner, decision.state)
        consequences.refuse_purging(runner, decision.state)
        if runner.link != "rebooted":
            raise Refused(
                f"{runner.name} must reboot before purging.\nUse `grid reboot` first.", runner
            )
        return consequences.start_purge(runner, rules.PURGE_TIME, decision.state)


class Connect(Command):
    """Go back on the Grid, giving up any purge."""

    words = "grid connect"
    rights = Rights(plays="runner")
    is_action = True
    example = "grid connect Nyx"

    runner: RunnerName

    def decide(self, decision: Decision) -> Iterator[Event]:
        runner = decision.find(self.runner, Runner)
        consequences.refuse_bricked_deck(runner, decision.state)
        if runner.link == "connected":
            raise Refused(
                f"{runner.name} is already connected.\n`grid reboot` disconnects.", runner
            )
        yield links.Connected(thing=runner.id, purge_lost=runner.link == "purging")


class Watch(Command):
    """Record how the Watch responds."""

    words = "grid watch"
    is_action = True
    example = 'grid watch Nyx "A trace team is sent to the arcade."'
    harms = True

    runner: RunnerName
    text: Annotated[Text, Arg("The response.")]

    def decide(self, decision: Decision) -> Iterator[Event]:
        yield access.WatchResponded(thing=decision.find(self.runner, Runner).id, text=self.text)


class Damage(Command):
    """A hazard deals Final System Damage. Shielding does not apply."""

    words = "grid damage"
    is_action = True
    example = "grid damage Slate 3"
    harms = True

    device: DeviceName
    amount: Annotated[Count, Arg("The damage.", "N")]

    def decide(self, decision: Decision) -> Iterator[Event]:
        device = decision.find(self.device, Device)
        return consequences.set_health(
            device, device.health - self.amount, "hazard", decision.state
        )


class Repair(Command):
    """Restore Device Health."""

    words = "grid repair"
    is_action = True
    example = "grid repair Turret 4"

    device: DeviceName
    amount: Annotated[Positive | None, Arg("How much. Without it, to full health.", "N")] = None

    def decide(self, decision: Decision) -> Iterator[Event]:
        device = decision.find(self.device, Device)
        health = device.health + (self.amount or device.full_health)
        return consequences.set_health(device, health, "repair", decision.state)
