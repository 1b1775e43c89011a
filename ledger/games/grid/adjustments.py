"""What `adjust` does to each field."""

from collections.abc import Iterator

from ledger.errors import Refused
from ledger.games.grid import consequences, rules
from ledger.games.grid.events import access, devices, links
from ledger.games.grid.things import Device, Runner, Script
from ledger.kit.decision import Decision
from ledger.kit.events import Event


def heat(runner: Runner, to: int, decision: Decision) -> Iterator[Event]:
    # The change counts as part of the present or last intrusion, so a purge can clear it.
    intrusion = max(runner.intrusion_heat + to - runner.heat, 0)
    yield access.HeatSet.on(runner, to, intrusion=intrusion)


def keys(runner: Runner, to: int, decision: Decision, device: Device) -> Iterator[Event]:
    """Hacked Keys make up the value where they can."""
    legitimate = to if to > rules.MOST_HACKED_KEYS else min(runner.legitimate.get(device.id, 0), to)
    house_rule = decision.state.rule("grid.keys")
    hacked = next(
        n for n in range(to + 1) if rules.keys_that_count(legitimate, n, house_rule) == to
    )
    yield consequences.set_keys(runner, device.id, legitimate, hacked, decision.state)


def detections(runner: Runner, to: int, decision: Decision) -> Iterator[Event]:
    yield access.DetectionsSet(thing=runner.id, to=to)


def link(runner: Runner, to: str, decision: Decision) -> Iterator[Event]:
    state = decision.state
    if to == runner.link:
        return
    consequences.refuse_bricked_deck(runner, state)
    if to == "connected":
        yield links.Connected(thing=runner.id, purge_lost=runner.link == "purging")
        return
    if runner.link != "rebooted":
        yield from consequences.reboot(runner, runner.own_deck(state), state)
    if to == "purging":
        yield from consequences.start_purge(runner, rules.PURGE_TIME, state)


def purge_left(runner: Runner, seconds: int, decision: Decision) -> Iterator[Event]:
    if runner.link != "purging":
        raise Refused(f"{runner.name} is not purging.\nStart with `grid purge`.")
    yield from consequences.start_purge(runner, seconds, decision.state)
    if not seconds:
        yield from runner.fall_due(decision.now, decision)


def ram(script: Script, to: int, decision: Decision) -> Iterator[Event]:
    consequences.refuse_outgrown(script, to, decision.state)
    yield devices.RamCostSet.on(script, to)


def health(device: Device, to: int, decision: Decision) -> Iterator[Event]:
    if to > device.full_health:
        raise Refused(
            f"{device.name} has at most {device.full_health} Health.\n`edit` changes that."
        )
    yield from consequences.set_health(device, to, "gm", decision.state)
