"""Loading and running Scripts."""

from collections.abc import Iterator
from typing import Annotated

from ledger.errors import Refused
from ledger.games.grid import consequences
from ledger.games.grid.commands.arguments import DeviceName, LikelyDeck, ScriptName
from ledger.games.grid.events import devices
from ledger.games.grid.things import Device, Script
from ledger.kit.commands import Command
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg
from ledger.kit.rights import Rights
from ledger.kit.values import Ref


class ScriptCommand(Command):
    device: DeviceName
    script: ScriptName
    more: Annotated[tuple[Ref, ...], Arg("More Scripts.", "SCRIPT", many=True, names=Script)] = ()

    def _find(self, decision: Decision, retired_too: bool = False) -> tuple[Device, list[Script]]:
        device, scripts = decision.find(self.device, Device), list[Script]()
        for name in (self.script, *self.more):
            if (script := decision.find(name, Script, retired_too)) in scripts:
                raise Refused(f"{script.name} is named twice.\nName it once.", script)
            scripts.append(script)
        return device, scripts


def _refuse_unless_idle(device: Device, script: Script) -> None:
    if script.id not in device.loaded:
        raise Refused(
            f"{script.name} is not loaded on {device.name}.\n`grid load` puts it there.",
            script,
            device,
        )
    if script.id in device.running:
        raise Refused(
            f"{script.name} is running on {device.name}.\n`grid stop` stops it.", script, device
        )


def refuse_unless_running(device: Device, script: Script) -> None:
    if script.id not in device.running:
        raise Refused(
            f"{script.name} is not running on {device.name}.\n`grid start` starts it.",
            script,
            device,
        )


class Load(ScriptCommand):
    """Store Scripts on a device. They take no RAM until they start."""

    words = "grid load"
    example = "grid load Slate Spike"

    device: LikelyDeck

    def decide(self, decision: Decision) -> Iterator[Event]:
        device, scripts = self._find(decision)
        for script in scripts:
            if script.id in device.loaded:
                raise Refused(
                    f"{script.name} is already loaded on {device.name}.\n`grid start` runs it.",
                    script,
                    device,
                )
        for script in scripts:
            yield devices.ScriptLoaded(thing=device.id, script=script.id)


class Unload(ScriptCommand):
    """Remove Scripts that are not running."""

    words = "grid unload"
    example = "grid unload Slate Spike"

    def decide(self, decision: Decision) -> Iterator[Event]:
        device, scripts = self._find(decision, retired_too=True)
        for script in scripts:
            _refuse_unless_idle(device, script)
        for script in scripts:
            yield devices.ScriptUnloaded(thing=device.id, script=script.id)


class Start(ScriptCommand):
    """Run loaded Scripts, if the device has the RAM."""

    words = "grid start"
    rights = Rights(plays="device", gives="script more")
    example = "grid start Slate Spike"

    def decide(self, decision: Decision) -> Iterator[Event]:
        # It is also how a Host's defences are prepared.
        is_known = not decision.state.find(self.device, Device).is_unknown
        decision.is_action = is_known and decision.state.campaign.in_session
        device, scripts = self._find(decision)
        consequences.refuse_bricked(device)
        consequences.refuse_purging(device.owner(decision.state), decision.state)
        for script in scripts:
            _refuse_unless_idle(device, script)
        used = device.ram_used(decision.state)
        if (needed := used + sum(script.ram for script in scripts)) > device.ram:
            names = " and ".join(script.name for script in scripts)
            raise Refused(
                f"With {names}, {device.name} would need {needed} RAM, and it has {device.ram}."
                "\nStop another Script, or `edit` its --ram.",
                *scripts,
                device,
            )
        for script in scripts:
            used += script.ram
            yield devices.ScriptStarted(
                thing=device.id, script=script.id, ram_used=used, ram=device.ram
            )


class Stop(ScriptCommand):
    """Stop Scripts. Their RAM is freed, and their lasting effects end."""

    words = "grid stop"
    rights = Rights(plays="device", gives="script more")
    example = "grid stop Slate Spike"

    def decide(self, decision: Decision) -> Iterator[Event]:
        device, scripts = self._find(decision)
        for script in scripts:
            refuse_unless_running(device, script)
        for script in scripts:
            yield from consequences.stop_script(device, script.id, decision.state)
