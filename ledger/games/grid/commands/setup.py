"""Adding runners, devices and Scripts, and handing out decks and credentials."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from ledger.errors import Refused
from ledger.games.grid import consequences, rules
from ledger.games.grid.commands.arguments import DeviceName, NewDeck, RunnerName
from ledger.games.grid.events.devices import NetworkSet
from ledger.games.grid.events.links import DeckEquipped
from ledger.games.grid.things import Device, DeviceType, Runner, Script
from ledger.kit.commands import Command, Create
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg, Opt
from ledger.kit.state import State
from ledger.kit.values import Count, Number, Positive, Ref, Sides, Text

Keys = Annotated[int, Field(ge=0, le=rules.OWNER)]


class AddDevice(Create):
    """Add a device, a personal network or a Host."""

    words = "grid device"
    example = "grid device Turret --firewall d6 --shielding 2"
    creates = Device

    kind: Annotated[DeviceType, Opt("What it is.")] = "device"
    firewall: Annotated[Sides | None, Opt("Its Firewall die.")] = None
    shielding: Annotated[Count, Opt("Taken off System Damage.")] = 0
    health: Annotated[Positive, Opt("Its full Device Health.")] = 6
    ram: Annotated[Count, Opt("Room for running Scripts.")] = 0
    network: Annotated[Ref | None, Opt("The personal network it belongs to.", names=Device)] = None
    coding: Annotated[Count | None, Opt("Its target number when it launches a Script.")] = None

    def attributes(self, decision: Decision, old: Device | None) -> dict[str, Any]:
        if old and self.kind != "network" and (members := old.members(decision.state)):
            raise Refused(
                f"{members[0].name} belongs to {old.name}.\n`edit` it with --network none first."
            )
        self._network(decision, old)
        if old and self.ram < old.ram_used(decision.state):
            raise Refused(f"{old.name}'s running Scripts need more RAM than that.\nStop one first.")
        damaged = old and old.health < old.full_health
        return {
            "type": self.kind,
            "firewall": self.firewall,
            "shielding": self.shielding,
            "full_health": self.health,
            "health": min(old.health, self.health) if old and damaged else self.health,
            "ram": self.ram,
            "coding": self.coding,
        }

    @classmethod
    def options_of(cls, thing: Device, state: State) -> dict[str, Any]:
        network = None if thing.network is None else state.name(thing.network)
        own = {"kind": thing.type, "health": thing.full_health, "network": network}
        return super().options_of(thing, state) | own

    def decide(self, decision: Decision) -> Iterator[Event]:
        yield from super().decide(decision)
        # An event of its own, so that the players can read the rest if the network is hidden.
        if (network := self._network(decision, None)) is not None:
            yield NetworkSet(thing=decision.number, network=network, joined=True)

    def after_edit(self, old: Device, new: Device, decision: Decision) -> Iterator[Event]:
        if (network := self._network(decision, old)) != old.network:
            if old.network is not None:
                yield NetworkSet(thing=new.id, network=old.network, joined=False)
            if network is not None:
                yield NetworkSet(thing=new.id, network=network, joined=True)

    def _network(self, decision: Decision, old: Device | None) -> int | None:
        if self.network is None:
            return None
        if self.kind != "device":
            raise Refused(
                f"Only a device belongs to a network, and this is a {self.kind}.\n"
                "Change --kind or --network.",
                fields=["kind", "network"],
            )
        if old and old.network == decision.state.find(self.network, Device).id:
            return old.network
        network = decision.find(self.network, Device)
        if network.type != "network" or network is old:
            raise Refused(
                f"{network.name} is no personal network.\nAdd one with --kind network.", network
            )
        return network.id


class AddRunner(Create):
    """Add a GridRunner."""

    words = "grid runner"
    example = "grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15 --deck Slate"
    creates = Runner

    logic: Annotated[Count, Opt("The Logic attribute.")]
    instinct: Annotated[Count, Opt("The Instinct attribute.")]
    hacking: Annotated[Count, Opt("The Hacking skill.")]
    coding: Annotated[Count, Opt("The Coding skill.")]
    deck: Annotated[Ref | None, Opt("The device that runs their Scripts.", names=Device)] = None
    threshold: Annotated[Count, Opt("The most Heat that the Watch overlooks.")] = 20

    def attributes(self, decision: Decision, old: Runner | None) -> dict[str, Any]:
        deck = None if self.deck is None else decision.find(self.deck, Device)
        if deck and not (old and old.deck == deck.id):
            _refuse_unfit_deck(deck, decision.state)
        return super().attributes(decision, old) | {"deck": deck and deck.id}

    @classmethod
    def options_of(cls, thing: Runner, state: State) -> dict[str, Any]:
        deck = thing.own_deck(state)
        return super().options_of(thing, state) | {"deck": deck and deck.name}

    def after_edit(self, old: Runner, new: Runner, decision: Decision) -> Iterator[Event]:
        if old.deck != new.deck:
            yield from consequences.put_down(new, old.own_deck(decision.state), decision.state)


def _refuse_unfit_deck(deck: Device, state: State) -> None:
    if owner := deck.owner(state):
        first = f"`restore` {owner.name}, then " if owner.retired else ""
        raise Refused(
            f"{deck.name} is already {owner.name}'s deck.\n"
            f"To free it, {first}`edit` {owner.name} with --deck none.",
            deck,
            owner,
        )
    consequences.refuse_bricked(deck)


class AddScript(Create):
    """Add a Script's profile. Any number of devices can load it."""

    words = "grid script"
    example = "grid script Spike --ram 2 --keys 2 --aggression d6 --damage 1 --penetration 1"
    creates = Script

    ram: Annotated[Count, Opt("RAM taken while it runs.")]
    passive: Annotated[bool, Opt("It works by running, with no test.")] = False
    keys: Annotated[Keys, Opt("Keys needed on the target.")] = 0
    aggression: Annotated[Sides | None, Opt("Makes it Aggressive, with this die.")] = None
    damage: Annotated[Count | None, Opt("Added to Net Hits as System Damage.")] = None
    penetration: Annotated[Count, Opt("Shielding that it ignores.")] = 0
    lasting: Annotated[bool, Opt("Its effect stays on the target.")] = False
    target_mod: Annotated[Number, Opt("Lasting: a modifier to tests that rely on the target.")] = 0
    repair: Annotated[Count | None, Opt("Added to its Hits as Health restored.")] = None
    heat: Annotated[Count, Opt("Flat Heat for each use, even a failed one.")] = 0
    automatic: Annotated[bool, Opt("It is used with no test.")] = False
    mod: Annotated[Number, Opt("Modifies its test. Passive: its runner's Hacking tests.")] = 0
    effect: Annotated[Text | None, Opt("What it does, in your words.")] = None
    defense: Annotated[Sides | None, Opt("Passive: a Cold defense die for its device.")] = None
    firewall: Annotated[Sides | None, Opt("Passive: a larger Firewall die.")] = None
    reduce: Annotated[Count, Opt("Passive: flat Defense Hits.")] = 0
    bonus: Annotated[Sides | None, Opt("Passive: a Hot die on its runner's intrusions.")] = None

    def attributes(self, decision: Decision, old: Script | None) -> dict[str, Any]:
        changes_health = self.damage is not None or self.repair is not None
        is_used = self.aggression or changes_health or self.lasting or self.heat or self.automatic
        if self.passive and is_used:
            raise Refused(
                "A passive Script has no --aggression, --damage, --repair, --lasting, --heat or "
                "--automatic.\nLeave out --passive.",
                fields=[
                    "aggression",
                    "damage",
                    "repair",
                    "lasting",
                    "heat",
                    "automatic",
                    "passive",
                ],
            )
        if not self.passive and (self.defense or self.firewall or self.reduce or self.bonus):
            raise Refused(
                "Only a passive Script has --defense, --firewall, --reduce or --bonus.\n"
                "Add --passive.",
                fields=["defense", "firewall", "reduce", "bonus", "passive"],
            )
        if self.damage is not None and not self.aggression:
            raise Refused(
                "Only an Aggressive Script has --damage.\nAdd --aggression DIE.",
                fields=["damage", "aggression"],
            )
        if self.repair is not None and self.aggression:
            raise Refused(
                "An Aggressive Script has no --repair.\nLeave one of them out.",
                fields=["repair", "aggression"],
            )
        if self.automatic and self.mod:
            raise Refused(
                "An --automatic Script has no test for --mod.\nLeave one of them out.",
                fields=["mod", "automatic"],
            )
        if self.target_mod and not self.lasting:
            raise Refused(
                "Only a lasting Script has --target-mod.\nAdd --lasting.",
                fields=["target_mod", "lasting"],
            )
        if old:
            consequences.refuse_outgrown(old, self.ram, decision.state)
        return super().attributes(decision, old)


class Equip(Command):
    """Swap a runner's deck. It ends the intrusion, and Heat stays."""

    words = "grid equip"
    example = "grid equip Nyx Slate"

    runner: RunnerName
    device: NewDeck

    def decide(self, decision: Decision) -> Iterator[Event]:
        runner, deck = decision.find(self.runner, Runner), decision.find(self.device, Device)
        if runner.deck == deck.id:
            raise Refused(
                f"{deck.name} is already {runner.name}'s deck.\nName another device.", deck, runner
            )
        _refuse_unfit_deck(deck, decision.state)
        yield from consequences.put_down(runner, runner.own_deck(decision.state), decision.state)
        yield DeckEquipped(thing=runner.id, deck=deck.id)


class Grant(Command):
    """Set a runner's legitimate Keys on a device."""

    words = "grid grant"
    example = "grid grant Nyx Door 1"

    runner: RunnerName
    device: DeviceName
    keys: Annotated[Keys, Arg("0 none, 1 Guest, 2 User, 3 Privileged, 4 Administrator, 5 Owner.")]

    def decide(self, decision: Decision) -> Iterator[Event]:
        runner, device = decision.find(self.runner, Runner), decision.find(self.device, Device)
        hacked = runner.hacked.get(device.id, 0)
        yield consequences.set_keys(runner, device.id, self.keys, hacked, decision.state)
