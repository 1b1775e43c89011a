"""Devices: their Scripts, the effects on them, and their Health."""

from collections.abc import Collection, Container
from typing import Literal

from ledger.games.grid.rules import Condition
from ledger.games.grid.things import Device
from ledger.kit.events import Changed, Event, Id
from ledger.kit.state import State
from ledger.kit.wording import Wording, count


class NetworkSet(Event, tag="grid.network_set"):
    network: Id
    joined: bool

    shows = ()
    rule = "Keys on a personal network open its devices."
    in_story = "setup"

    def apply(self, state: State) -> None:
        device: Device = state.things[self.thing]
        device.network = self.network if self.joined else None
        state.add_references(device)

    def tell(self, say: Wording) -> str:
        verb = "joins" if self.joined else "leaves"
        return f"{say.name(self.thing)} {verb} {say.name(self.network)}."


class StorageEvent(Event):
    script: Id

    shows = ()
    in_story = "setup"

    def is_own(self, public: Container[int]) -> bool:
        return self.script in public


class ScriptLoaded(StorageEvent, tag="grid.script_loaded"):
    def apply(self, state: State) -> None:
        state.things[self.thing].loaded.append(self.script)

    def tell(self, say: Wording) -> str:
        return f"{say.name(self.script)} is loaded on {say.name(self.thing)}."


class ScriptUnloaded(StorageEvent, tag="grid.script_unloaded"):
    def apply(self, state: State) -> None:
        device: Device = state.things[self.thing]
        device.loaded = [script for script in device.loaded if script != self.script]

    def tell(self, say: Wording) -> str:
        return f"{say.name(self.script)} is unloaded from {say.name(self.thing)}."


class RamEvent(Event):
    script: Id
    ram_used: int
    ram: int

    shows = ("ram-used",)
    rule = "A Script takes up RAM only while it runs."
    in_story = "setup"

    def _sentence(self, verb: str, say: Wording) -> str:
        where = f"{say.name(self.script)} {verb} on {say.name(self.thing)}"
        return f"{where}: {self.ram_used} of {self.ram} RAM."

    def starts_afresh(self) -> Collection[str]:
        return () if self.ram_used else self.shows


class ScriptStarted(RamEvent, tag="grid.script_started"):
    def apply(self, state: State) -> None:
        state.things[self.thing].running.append(self.script)

    def tell(self, say: Wording) -> str:
        return self._sentence("starts", say)


class ScriptStopped(RamEvent, tag="grid.script_stopped"):
    def apply(self, state: State) -> None:
        device: Device = state.things[self.thing]
        device.running = [script for script in device.running if script != self.script]

    def tell(self, say: Wording) -> str:
        return self._sentence("stops", say)


class RamCostSet(Changed, tag="grid.ram_cost_set"):
    was: int
    to: int

    shows = resets = ("ram",)
    rule = "The GM's word."

    def tell(self, say: Wording) -> str:
        return f"RAM {self.was} → {self.to}."


class ScriptResolved(Event, tag="grid.script_resolved"):
    script: Id
    worked: bool
    effect: str | None = None

    shows = ()
    rule = "A Script works on a successful Coding test. An Aggressive one also needs a Net Hit."
    house_rule = "grid.zero-net-hits"
    joins = True
    in_story = "clause"

    def tell(self, say: Wording) -> str:
        if not self.worked:
            return f"{say.name(self.script)} has no effect."
        return f"{say.name(self.script)} takes effect" + (
            f": {self.effect}" if self.effect else "."
        )

    def gist(self, say: Wording) -> str:
        return f": {self.effect}" if self.worked and self.effect else ""


class EffectEvent(Event):
    runner: Id  # or the Host that launched it
    script: Id

    shows = ("effects",)
    rule = "A lasting Script stays on its target until it stops or either side reboots."

    def _effect(self, say: Wording) -> str:
        return f"{say.name(self.runner)}'s {say.name(self.script)}"


class EffectPlaced(EffectEvent, tag="grid.effect_placed"):
    def apply(self, state: State) -> None:
        device: Device = state.things[self.thing]
        device.effects.append((self.runner, self.script))
        state.add_references(device)

    def tell(self, say: Wording) -> str:
        return f"{self._effect(say)} stays on {say.name(self.thing)}."


class EffectEnded(EffectEvent, tag="grid.effect_ended"):
    def apply(self, state: State) -> None:
        device: Device = state.things[self.thing]
        device.effects = [each for each in device.effects if each != (self.runner, self.script)]

    def tell(self, say: Wording) -> str:
        return f"{self._effect(say)} ends on {say.name(self.thing)}."


class DeviceRebooted(Event, tag="grid.device_rebooted"):
    shows = ()
    rule = "A device that reboots sheds all hacked Keys and hostile effects."
    joins = True
    in_story = "detail"

    def tell(self, say: Wording) -> str:
        return f"{say.name(self.thing)} reboots."


class DamageWorkedOut(Event, tag="grid.damage_worked_out"):
    damage: int
    net: int
    shielding: int  # after Penetration
    pierced: int
    final: int

    shows = ("health",)
    rule = "System Damage is the Script's Damage plus Net Hits, less Shielding after Penetration."

    def tell(self, say: Wording) -> str:
        sums = f"Damage {self.damage} + {count(self.net, 'Net Hit')}"
        if self.shielding or self.pierced:
            sums += f" - {self.shielding} Shielding"
        if self.pierced:
            sums += f" ({self.pierced} penetrated)"
        return f"{sums}: {self.final} System Damage."


class HealthChanged(Changed, tag="grid.health_changed"):
    cause: Literal["script", "hazard", "repair", "gm"]
    was: int
    to: int
    of: int
    state: Condition

    shows = ("health", "state")
    rule = "Health stays from 0 to full. A device is Glitched at 3 to 1, and Bricked at 0."

    def tell(self, say: Wording) -> str:
        verb = {"repair": " is repaired", "hazard": " meets a hazard"}.get(self.cause, "")
        if self.was == self.to:
            return f"{say.name(self.thing)}'s Health stays at {self.to} of {self.of}."
        health = f"Health {self.was} → {self.to} of {self.of}"
        return f"{say.name(self.thing)}{verb}: {health}, {self.state.title()}."

    def gist(self, say: Wording) -> str:
        return f"{say.name(self.thing)} is bricked." if self.turning_point() else self.tell(say)

    def turning_point(self) -> bool:
        return self.was > self.to == 0

    def starts_afresh(self) -> Collection[str]:
        return self.shows if self.to == self.of or self.cause == "gm" else ()
