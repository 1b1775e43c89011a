from collections.abc import Iterable
from typing import Literal

from ledger.games.grid import rules
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.state import State
from ledger.kit.things import Knows, Thing

Link = Literal["connected", "rebooted", "purging"]
DeviceType = Literal["device", "network", "host"]


class Script(Thing, kind="grid.script", noun="Grid Script"):
    ram: int
    passive: bool
    keys: int
    aggression: int | None
    damage: int | None
    penetration: int
    lasting: bool
    effect: str | None
    defense: int | None
    firewall: int | None
    reduce: int
    bonus: int | None
    heat: int = 0
    automatic: bool = False
    mod: int = 0
    repair: int | None = None
    target_mod: int = 0

    def works(self, success: bool, net: int, state: State) -> bool:
        if not self.aggression:
            return success
        return rules.takes_effect(success, net, state.rule("grid.zero-net-hits"))

    def running_on(self, state: State) -> list["Device"]:
        return [device for device in state.all(Device) if self.id in device.running]

    def in_use(self, state: State) -> str | None:
        for device in self.running_on(state):
            return f"{self.name} is running on {device.name}.\nStop it first."
        return None

    def after_retiring(self, state: State) -> Iterable[Event]:
        from ledger.games.grid.events.devices import ScriptUnloaded

        holders = [device for device in state.all(Device) if self.id in device.loaded]
        return [ScriptUnloaded(thing=device.id, script=self.id) for device in holders]


class Device(Thing, kind="grid.device", noun="Grid device"):
    type: DeviceType
    firewall: int | None
    shielding: int
    full_health: int
    health: int
    ram: int
    loaded: list[int] = []
    running: list[int] = []  # in the order they were started
    effects: list[tuple[int, int]] = []  # runner or Host, Script
    network: int | None = None
    coding: int | None = None

    separable = ("firewall", "shielding", "ram", "health", "coding")

    def forget_others(self, knows: Knows, state: State) -> None:
        self.loaded = [script for script in self.loaded if knows(script, "")]
        self.running = [script for script in self.running if knows(script, "")]
        self.effects = [(by, of) for by, of in self.effects if knows(by, "") and knows(of, "")]
        self.network = self.network if self.network and knows(self.network, "") else None

    @property
    def condition(self) -> rules.Condition:
        return rules.condition(self.health)

    def scripts(self, state: State) -> list[Script]:
        return [state.things[script] for script in self.running]

    def ram_used(self, state: State) -> int:
        return sum(script.ram for script in self.scripts(state))

    def owner(self, state: State) -> "Runner | None":
        for runner in state.referring_to(self.id):
            if isinstance(runner, Runner) and runner.deck == self.id:
                return runner
        return None

    def intruders(self, state: State) -> list["Runner"]:
        """Those who hold hacked Keys on it."""
        tied = state.referring_to(self.id)
        return [each for each in tied if isinstance(each, Runner) and self.id in each.hacked]

    def members(self, state: State) -> list["Device"]:
        tied = state.referring_to(self.id)
        return [each for each in tied if isinstance(each, Device) and each.network == self.id]

    @property
    def opens_members(self) -> bool:
        return bool(self.health) and not self.retired

    def references(self) -> Iterable[int]:
        network = [] if self.network is None else [self.network]
        return [runner for runner, _ in self.effects] + network

    def participants(self) -> Iterable[int]:
        return self.running

    def in_use(self, state: State) -> str | None:
        owner = self.owner(state)
        if owner and not owner.retired:
            return f"{self.name} is {owner.name}'s deck.\nEquip another one first."
        return None


class Runner(Thing, kind="grid.runner", noun="Grid runner"):
    logic: int
    instinct: int
    hacking: int
    coding: int
    deck: int | None
    threshold: int
    heat: int = 0
    detections: int = 0
    link: Link = "connected"
    purge_ends: int | None = None
    legitimate: dict[int, int] = {}
    hacked: dict[int, int] = {}
    intruding: bool = False
    # Both of these belong to the present intrusion, or to the last one.
    intrusion_heat: int = 0
    detected: bool = False

    is_character = True
    separable = ("logic", "instinct", "hacking", "coding", "threshold")

    def forget_others(self, knows: Knows, state: State) -> None:
        self.deck = self.deck if self.deck and knows(self.deck, "") else None
        self.legitimate = {on: keys for on, keys in self.legitimate.items() if knows(on, "")}
        self.hacked = {on: keys for on, keys in self.hacked.items() if knows(on, "")}

    def belongings(self) -> Iterable[int]:
        return self.participants()

    @property
    def hacking_test(self) -> int:
        return self.logic + self.instinct + self.hacking

    @property
    def coding_test(self) -> int:
        return 2 * self.logic + self.coding

    @property
    def is_watched(self) -> bool:
        """The present intrusion has been detected."""
        return self.intruding and self.detected

    def keys_with(self, hacked: int, device: int, state: State) -> int:
        """The Keys that would count there with that many hacked ones."""
        return rules.keys_that_count(
            self.legitimate.get(device, 0), hacked, state.rule("grid.keys")
        )

    def keys(self, state: State, device: int) -> int:
        return self.keys_with(self.hacked.get(device, 0), device, state)

    def access(self, state: State, device: Device) -> int:
        """The Keys on a device or on its network, whichever are more."""
        keys = self.keys(state, device.id)
        if device.network is not None and state.things[device.network].opens_members:
            return max(keys, self.keys(state, device.network))
        return keys

    def devices_with_keys(self) -> Iterable[int]:
        return self.legitimate | self.hacked

    def own_deck(self, state: State) -> Device | None:
        return None if self.deck is None else state.things[self.deck]

    def purge_left(self, state: State) -> int:
        return 0 if self.purge_ends is None else max(self.purge_ends - state.campaign.elapsed, 0)

    def is_on_a_run(self) -> bool:
        return self.intruding

    def participants(self) -> Iterable[int]:
        return () if self.deck is None else (self.deck,)

    def references(self) -> Iterable[int]:
        return [*self.participants(), *self.hacked]

    def due_at(self, after: int, state: State) -> int | None:
        return self.purge_ends

    def fall_due(self, at: int, decision: Decision) -> Iterable[Event]:
        from ledger.games.grid.events.links import PurgeFinished

        clears_all = decision.state.rule("grid.purge") == "all"
        cleared = self.heat if clears_all else self.intrusion_heat
        yield PurgeFinished(thing=self.id, at=at, was=self.heat, to=self.heat - cleared)
