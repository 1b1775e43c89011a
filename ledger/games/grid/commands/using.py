"""Using an active Script, by a runner or by the Host that runs it."""

from collections.abc import Iterator
from typing import Annotated

from ledger.errors import Refused
from ledger.games.grid import consequences, rolling, rules
from ledger.games.grid.commands.arguments import DeviceName, RunnerName, ScriptName
from ledger.games.grid.commands.attacks import (
    AttackCommand,
    Authorized,
    modifiers_of,
    ready_runner,
    target_of,
)
from ledger.games.grid.commands.scripts import refuse_unless_running
from ledger.games.grid.conflict import Attack, BonusDie, Stated, Test, test_of
from ledger.games.grid.events import devices
from ledger.games.grid.events.tests import OWN_SCRIPT
from ledger.games.grid.things import Device, Runner, Script
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg, Opt
from ledger.kit.rights import Rights
from ledger.kit.values import Ref
from ledger.kit.wording import count


class ScriptAttack(AttackCommand):
    against: Annotated[
        Ref | None, Opt("A Script on the device to stop.", "SCRIPT", names=Script)
    ] = None

    def attack(self, decision: Decision) -> Attack:
        raise NotImplementedError

    def _attack(
        self,
        actor: Runner | Device,
        source: Device,
        script: Script,
        device: Device,
        decision: Decision,
        authorized: bool = False,
    ) -> Attack:
        """`source` is the device that runs the Script."""
        if self.against is not None:
            refuse_unless_running(device, decision.find(self.against, Script))
        dice, defense = self._gear(), None
        if script.aggression:
            defense = self._defense(actor, device, False, decision)
            if not authorized:
                dice.insert(0, BonusDie("aggression", script.aggression))
        elif self.defender is not None:
            raise Refused(
                f"{script.name} is not Aggressive.\nLeave out --defender.", fields=["defender"]
            )
        else:
            self._refuse_absent_defender()
        draws_heat = (script.aggression or script.heat) and not authorized
        exposed = actor if draws_heat and isinstance(actor, Runner) else None
        test = self._test(actor, source, script, decision)
        return Attack(device, test, dice, defense, exposed, script, authorized)

    def _test(
        self, actor: Runner | Device, source: Device, script: Script, decision: Decision
    ) -> Test:
        stated = self._stated()
        if script.automatic:
            if stated or self.roll is not None or self.mod:
                raise Refused(
                    f"{script.name} needs no test.\nLeave out --roll, --hits, --fail and --mod.",
                    fields=["roll", "hits", "fail", "mod"],
                )
            stated = Stated(0)
        if stated:
            return Test(actor, stated=stated)
        base = actor.coding_test if isinstance(actor, Runner) else actor.coding
        if base is None:
            raise Refused(
                f"{actor.name} has no target number for Coding.\n"
                "`edit` it with --coding N, or give --hits N or --fail.",
                fields=["hits", "fail"],
            )
        modifiers = modifiers_of(self.mod) | ({OWN_SCRIPT: script.mod} if script.mod else {})
        return test_of(actor, base, modifiers, source, decision)

    def decide(self, decision: Decision) -> Iterator[Event]:
        attack, state = self.attack(decision), decision.state
        actor, device, script = attack.test.actor, attack.device, attack.script
        assert script
        rolled = rolling.roll_attack(attack, decision)
        yield from rolled.events
        yield from rolling.draw_heat(attack, rolled)
        worked = script.works(rolled.success, rolled.net, state)
        effect = script.effect if worked else None
        yield devices.ScriptResolved(
            thing=device.id, script=script.id, worked=worked, effect=effect
        )
        if not worked:
            return
        if script.lasting and (actor.id, script.id) not in device.effects:
            yield devices.EffectPlaced(thing=device.id, runner=actor.id, script=script.id)
        if self.against is not None:
            yield from consequences.stop_script(
                device, decision.find(self.against, Script).id, state
            )
        if script.damage is not None:
            yield from _deal_damage(script.damage, script.penetration, rolled.net, device, decision)
        if script.repair is not None:
            health = device.health + script.repair + rolled.net
            yield from consequences.set_health(device, health, "repair", state)


def _active_script(name: str, source: Device, decision: Decision) -> Script:
    script = decision.find(name, Script)
    if script.passive:
        raise Refused(f"{script.name} is passive.\nIt works while it runs, with no test.", script)
    refuse_unless_running(source, script)
    return script


class Use(ScriptAttack):
    """Use an active Script that is running on the runner's deck."""

    words = "grid use"
    rights = Rights(
        plays="runner",
        gives="script device against mod hot cold",
        rolls="roll die bonus hot cold",
        told="authorized",
    )
    is_action = True
    example = "grid use Nyx Spike Turret --roll 42 --die 3 --firewall 2"

    runner: RunnerName
    script: ScriptName
    device: DeviceName
    authorized: Authorized = False

    def attack(self, decision: Decision) -> Attack:
        state = decision.state
        if isinstance(host := state.named(self.runner), Device):
            raise Refused(
                f"{host.name} is a {host.noun}.\nName a runner, or use `grid launch` for a Host.",
                host,
            )
        runner, device = ready_runner(self.runner, decision), target_of(self.device, decision)
        if not (deck := runner.own_deck(state)):
            raise Refused(
                f"{runner.name} has no deck to run Scripts.\n`grid equip` gives one.", runner
            )
        script = _active_script(self.script, deck, decision)
        if (keys := runner.access(state, device)) < script.keys:
            raise Refused(
                f"{script.name} needs {count(script.keys, 'Key')} on {device.name}, and "
                f"{runner.name} has {keys}.\n`grid intrude` gains more.",
                script,
                device,
                runner,
            )
        return self._attack(runner, deck, script, device, decision, self.authorized)


class Launch(ScriptAttack):
    """A Host, or another device, uses an active Script that it is running. It draws no Heat."""

    words = "grid launch"
    rights = Rights(
        plays="host", gives="script device against mod hot cold", rolls="roll die bonus hot cold"
    )
    is_action = True
    example = "grid launch Vault Spike Slate --roll 42 --die 3"

    host: Annotated[Ref, Arg("The Host or device that acts.", names=Device)]
    script: ScriptName
    device: DeviceName

    def attack(self, decision: Decision) -> Attack:
        host = decision.find(self.host, Device)
        consequences.refuse_bricked(host)
        if owner := host.owner(decision.state):
            raise Refused(
                f"{host.name} is {owner.name}'s deck.\nIts Scripts are for `grid use`.", host, owner
            )
        script = _active_script(self.script, host, decision)
        return self._attack(host, host, script, target_of(self.device, decision), decision)


def _deal_damage(
    damage: int, penetration: int, net: int, device: Device, decision: Decision
) -> Iterator[Event]:
    shielding = rules.effective_shielding(device.shielding, penetration)
    final = rules.final_damage(damage, net, shielding)
    yield devices.DamageWorkedOut(
        thing=device.id,
        damage=damage,
        net=net,
        shielding=shielding,
        pierced=device.shielding - shielding,
        final=final,
    )
    if final:
        yield from consequences.set_health(device, device.health - final, "script", decision.state)
