"""Commands that roll: finding a target, intrusions, and what all attacks share."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from ledger.errors import BadUsage, Refused
from ledger.games.grid import consequences, rolling, rules
from ledger.games.grid.commands.arguments import (
    GEAR_FACES,
    DeviceName,
    GearDie,
    RunnerName,
)
from ledger.games.grid.conflict import (
    Attack,
    BonusDie,
    Defense,
    Stated,
    Test,
    defense_of,
    refuse_unfit_defender,
    test_of,
)
from ledger.games.grid.events import access
from ledger.games.grid.things import Device, Runner
from ledger.kit.commands import Command
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import MANY_FACES, ONE_FACE, Arg, Opt
from ledger.kit.rights import Rights
from ledger.kit.state import State
from ledger.kit.values import Count, Face, Number, Percentile, Ref

_Roll = Annotated[Percentile | None, Opt("The d100: 34, or 30,4.", faces=ONE_FACE, short="r")]
_Mod = Annotated[Number, Opt("Any other modifier to the target number.", short="m", setting=True)]
Authorized = Annotated[bool, Opt("It is permitted: no Aggression die, and no Heat.", setting=True)]


class Find(Command):
    """Look for a target: Investigating for one known to exist, Perception for an unknown one."""

    words = "grid find"
    rights = Rights(plays="runner", gives="skill target mod with_deck", rolls="roll")
    is_action = True
    version = 2
    example = "grid find Nyx investigating --target 55 --roll 34"

    runner: RunnerName
    skill: Annotated[Literal["investigating", "perception"], Arg("The skill.")]
    target: Annotated[Number, Opt("The runner's target number for it.", short="t")]
    roll: _Roll = None
    mod: _Mod = 0
    with_deck: Annotated[
        bool, Opt("The test relies on their deck: -10 if it is Glitched.", setting=True)
    ] = False

    def test(self, decision: Decision) -> Test:
        runner, deck = decision.find(self.runner, Runner), None
        if self.with_deck:
            consequences.refuse_bricked_deck(runner, decision.state)
            if not (deck := runner.own_deck(decision.state)):
                raise Refused(
                    f"{runner.name} has no deck.\nLeave out --with-deck.", fields=["with_deck"]
                )
        return test_of(runner, self.target, modifiers_of(self.mod), deck, decision)

    def decide(self, decision: Decision) -> Iterator[Event]:
        yield rolling.roll_test(self.test(decision), self.skill, "roll", decision)


class AttackCommand(Command):
    roll: _Roll = None
    hits: Annotated[Count | None, Opt("No roll: a success with N Hits before Bonus Dice.")] = None
    fail: Annotated[bool, Opt("No roll: a failure.")] = False
    complication: Annotated[bool, Opt("With --hits or --fail: it was a Complication.")] = False
    mod: _Mod = 0
    die: Annotated[Face | None, Opt("The Aggression die.", faces=ONE_FACE, short="d")] = None
    bonus: Annotated[
        tuple[Face, ...], Opt("The Hot die of a running Script.", many=True, faces=MANY_FACES)
    ] = ()
    hot: Annotated[
        tuple[GearDie, ...],
        Opt("A Hot die from equipment.", setting=True, many=True, faces=GEAR_FACES),
    ] = ()
    cold: Annotated[
        tuple[GearDie, ...],
        Opt("A Cold die from equipment.", setting=True, many=True, faces=GEAR_FACES),
    ] = ()
    firewall: Annotated[Face | None, Opt("The Firewall die.", faces=ONE_FACE, short="f")] = None
    defense: Annotated[
        tuple[Face, ...], Opt("The die of a defensive Script.", many=True, faces=MANY_FACES)
    ] = ()
    defender: Annotated[
        Ref | None, Opt("A runner who defends.", "RUNNER", names=Runner, setting=True)
    ] = None
    defender_roll: Annotated[Percentile | None, Opt("Their d100.", faces=ONE_FACE)] = None
    defender_hits: Annotated[Count | None, Opt("No roll: they succeed with N Hits.")] = None
    defender_fail: Annotated[bool, Opt("No roll: they fail.")] = False
    defender_mod: Annotated[Number, Opt("A modifier to their target number.", setting=True)] = 0

    def _stated(self) -> Stated | None:
        if self.fail or self.hits is not None:
            return _stated("", self.roll, self.hits, self.fail, self.complication)
        if self.complication:
            raise BadUsage(
                "A roll shows its own Complication.\nLeave out --complication.",
                fields=["complication"],
            )
        return None

    def _gear(self) -> list[BonusDie]:
        hot = [BonusDie("hot", sides) for sides, _ in self.hot]
        return hot + [BonusDie("cold", sides) for sides, _ in self.cold]

    def _defense(
        self, attacker: Runner | Device, device: Device, hacking: bool, decision: Decision
    ) -> Defense:
        state = decision.state
        if self.defender is None:
            self._refuse_absent_defender()
            return defense_of(device, None, state)
        defender = decision.find(self.defender, Runner)
        refuse_unfit_defender(defender, attacker, state)
        stated = _stated("defender-", self.defender_roll, self.defender_hits, self.defender_fail)
        if stated:
            return defense_of(device, Test(defender, stated=stated), state)
        base = defender.hacking_test if hacking else defender.coding_test
        modifiers, deck = modifiers_of(self.defender_mod), defender.own_deck(state)
        test = test_of(defender, base, modifiers, deck, decision, hacking)
        return defense_of(device, test, state)

    def _refuse_absent_defender(self) -> None:
        if self.defender_hits is not None or self.defender_fail or self.defender_mod:
            raise BadUsage(
                "--defender-hits, --defender-fail and --defender-mod need a defender.\n"
                "Add --defender RUNNER, or leave them out.",
                fields=["defender"],
            )


def modifiers_of(mod: int) -> dict[str, int]:
    return {"modifier": mod} if mod else {}


def _stated(
    prefix: str, roll: int | None, hits: int | None, fail: bool, complication: bool = False
) -> Stated | None:
    if (roll is not None) + (hits is not None) + fail > 1:
        raise BadUsage(
            f"--{prefix}roll, --{prefix}hits and --{prefix}fail each give the whole test.\n"
            "Keep one.",
            fields=[prefix.replace("-", "_") + each for each in ("roll", "hits", "fail")],
        )
    return Stated(hits, complication) if fail or hits is not None else None


def ready_runner(name: str, decision: Decision) -> Runner:
    runner = decision.find(name, Runner)
    consequences.refuse_bricked_deck(runner, decision.state)
    consequences.refuse_purging(runner, decision.state)
    return runner


def target_of(name: str, decision: Decision) -> Device:
    target = decision.find(name, Device)
    consequences.refuse_bricked(target)
    owner = target.owner(decision.state)
    if owner and owner.link == "purging":
        raise Refused(
            f"{target.name} is off the Grid while {owner.name} purges.\n"
            f"It is back in {owner.purge_left(decision.state)}s.",
            target,
            owner,
        )
    return target


class Intrude(AttackCommand):
    """Hack a device for Keys, at the price of Heat."""

    words = "grid intrude"
    rights = Rights(
        plays="runner",
        gives="device aggression hardline shards mod hot cold",
        rolls="roll die bonus hot cold",
        told="authorized",
    )
    is_action = True
    example = "grid intrude Nyx Turret --aggression 3 --roll 34 --die 5 --firewall 4"

    runner: RunnerName
    device: DeviceName
    aggression: Annotated[
        Annotated[int, Field(ge=1, le=5)] | None,
        Opt("How hard to push: 1 (d4) to 5 (d12).", "1..5", short="a", usual=True),
    ] = None
    hardline: Annotated[bool, Opt("Plugged in: +10, and no distance.", setting=True)] = False
    shards: Annotated[Count, Opt("Shards in between: -10 each.", setting=True)] = 0
    authorized: Authorized = False

    def attack(self, decision: Decision) -> Attack:
        stated, state = self._stated(), decision.state
        runner, device = ready_runner(self.runner, decision), target_of(self.device, decision)
        if self.authorized != (self.aggression is None):
            raise BadUsage(
                "An authorized test has no Aggression.\nLeave out --aggression or --authorized."
                if self.authorized
                else "grid intrude needs --aggression.\nGive 1 to 5, or else --authorized.",
                fields=["aggression"],
            )
        deck, dice = runner.own_deck(state), []
        if self.aggression:
            dice.append(BonusDie("aggression", rules.AGGRESSION_DIE[self.aggression]))
        if deck and deck.running:
            dice += [BonusDie("bonus", s.bonus, s.id) for s in deck.scripts(state) if s.bonus]
        if self.hot or self.cold:
            dice += self._gear()
        if stated:
            test = Test(runner, stated=stated)
        else:
            test = test_of(runner, runner.hacking_test, self._modifiers(), deck, decision, True)
        defense = self._defense(runner, device, True, decision)
        exposed = None if self.authorized else runner
        return Attack(device, test, dice, defense, exposed, None, self.authorized)

    def _modifiers(self) -> dict[str, int]:
        modifiers = modifiers_of(self.mod)
        if self.hardline:
            modifiers["Hardline"] = rules.HARDLINE
        elif self.shards:
            modifiers["distance"] = self.shards * rules.PER_SHARD
        return modifiers

    def decide(self, decision: Decision) -> Iterator[Event]:
        attack, state = self.attack(decision), decision.state
        rolled = rolling.roll_attack(attack, decision)
        yield from rolled.events
        if rolled.net:
            runner = state.things[attack.test.actor.id]
            yield _gain_keys(runner, attack.device.id, rolled.net, state)
        yield from rolling.draw_heat(attack, rolled)


def _gain_keys(runner: Runner, device: int, net: int, state: State) -> Event:
    held = runner.hacked.get(device, 0)
    hacked = rules.hacked_keys(held, net)
    keys = runner.keys_with(hacked, device, state)
    if hacked == held:
        return access.KeysCapped(thing=runner.id, device=device, keys=keys)
    return access.KeysGained(
        thing=runner.id, device=device, by=hacked - held, hacked=hacked, keys=keys
    )
