"""What can be read of runners, devices and Scripts, and how `status` shows them."""

from collections.abc import Iterator
from typing import get_args

from ledger.games.grid import adjustments, rules
from ledger.games.grid.things import Device, Link, Runner, Script
from ledger.kit.clock.gametime import show_duration, spell_duration
from ledger.kit.game import Field, Kind, Row, Tone
from ledger.kit.state import State
from ledger.kit.wording import Wording, listing

_CONDITION_TONE: dict[str, Tone] = {
    "operational": "good",
    "glitched": "warning",
    "bricked": "danger",
}


def _describe_runner(runner: Runner, say: Wording) -> str:
    deck = "" if runner.deck is None else f", deck {say.name(runner.deck)}"
    tests = f"Hacking tests {runner.hacking_test}, Coding tests {runner.coding_test}"
    return f"{tests}, Heat threshold {runner.threshold}{deck}"


def _runner_rows(runner: Runner, state: State) -> Iterator[Row]:
    spare = runner.threshold - runner.heat
    tone: Tone = "danger" if spare < 0 else "warning" if spare <= 5 and runner.heat else "good"
    remark = {"danger": ", past the threshold", "warning": f", {spare} to spare"}.get(tone, "")
    yield Row(
        "Heat",
        f"{runner.heat} of {runner.threshold}{remark}",
        ("heat", "threshold"),
        gauge=(runner.heat, runner.threshold),
        tone=tone,
        watch=bool(remark),
        loose_end=runner.heat > 0,
        gist=f"Heat {runner.heat} of {runner.threshold}",
    )
    if runner.purge_ends is None:
        yield Row("Link", runner.link, ("link",))
    else:
        left = runner.purge_left(state)
        yield Row(
            "Purge",
            f"{show_duration(left)} left, until {state.clock(runner.purge_ends)}",
            ("purge-left", "link"),
            gauge=(rules.PURGE_TIME - left, rules.PURGE_TIME),
            loose_end=True,
            gist=f"purging for another {spell_duration(left)}",
        )
    for device in sorted(runner.devices_with_keys()):
        keys = runner.keys(state, device)
        text = f"{keys} on {state.name(device)} ({rules.KEY_NAMES[keys]})"
        if not state.things[device].retired:
            gist = f"{rules.KEY_NAMES[keys]} access to {state.name(device)}"
            yield Row("Keys", text, ("keys",), about=(device,), gist=gist)
        for member in state.things[device].members(state):
            if state.things[device].opens_members and not member.retired:
                text = f"{member.name}, through {state.name(device)}"
                yield Row("Access", text, ("keys",), about=(device, member.id))
    if runner.detections:
        now = runner.is_watched
        text = f"{runner.detections}" + (", and the Watch is on this intrusion" if now else "")
        yield Row("Detections", text, ("detections",), tone="danger" if now else "plain")


RUNNER = Kind(
    Runner,
    (
        Field("heat", adjustments.heat, charted=True),
        Field(
            "keys",
            adjustments.keys,
            read=Runner.keys,
            most=rules.OWNER,
            other=Device,
            others=Runner.devices_with_keys,
        ),
        Field("link", adjustments.link, words=get_args(Link), follows=("purge-left",)),
        Field(
            "purge-left",
            adjustments.purge_left,
            read=Runner.purge_left,
            most=rules.PURGE_TIME,
            follows=("link",),
            ticks=True,
        ),
        Field("detections", adjustments.detections),
    ),
    _describe_runner,
    _runner_rows,
    minor=("keys", "link", "purge-left", "detections"),
    settings=("logic", "instinct", "hacking", "coding", "deck", "threshold"),
)


def _describe_device(device: Device, say: Wording) -> str:
    return listing(
        device.type != "device" and device.type,
        f"Firewall d{device.firewall}" if device.firewall else "no Firewall",
        device.shielding and f"Shielding {device.shielding}",
        f"Health {device.full_health}",
        device.ram and f"RAM {device.ram}",
        device.coding is not None and f"Coding tests {device.coding}",
    )


def _device_rows(device: Device, state: State) -> Iterator[Row]:
    yield Row(
        "Health",
        f"{device.health} of {device.full_health}, {device.condition}",
        ("health", "state"),
        gauge=(device.health, device.full_health),
        tone=_CONDITION_TONE[device.condition],
        loose_end=device.condition != "operational",
        gist=device.condition + (f", Health {device.health}" if device.health else ""),
    )
    if device.ram:
        used = device.ram_used(state)
        yield Row("RAM", f"{used} of {device.ram}", ("ram-used", "ram"), gauge=(used, device.ram))
    for script in device.running:
        yield Row("Running", state.name(script), ("ram-used",), about=(script,))
    for script in device.loaded:
        if script not in device.running and not state.things[script].retired:
            yield Row("Loaded", state.name(script), ("ram-used",), about=(script,))
    if device.network is not None and not state.things[device.network].retired:
        yield Row(
            "Network",
            state.name(device.network),
            (),
            reads=[(device.id, "network")],
            about=(device.network,),
        )
    for member in device.members(state):
        if not member.retired:
            yield Row("Device", member.name, (), reads=[(device.id, "kind")], about=(member.id,))
    for runner, script in device.effects:
        text = f"{state.name(runner)}'s {state.name(script)}"
        if by := state.things[script].target_mod:
            text += f", {by:+} to tests"
        yield Row("Effect", text, ("effects",), (runner, script), tone="warning", loose_end=True)


DEVICE = Kind(
    Device,
    (
        Field("health", adjustments.health),
        Field("state", read=lambda device, _: device.condition, follows=("health",)),
        Field("ram-used", read=Device.ram_used, follows_participants=("ram",)),
        Field("effects", read=lambda device, _: len(device.effects)),
    ),
    _describe_device,
    _device_rows,
    minor=("ram-used", "effects"),
    settings=("kind", "firewall", "shielding", "ram", "network", "coding"),
)


def _describe_script(script: Script, say: Wording) -> str:
    profile = listing(
        "passive" if script.passive else "active",
        f"RAM {script.ram}",
        script.keys and f"Keys {script.keys}",
        script.aggression and f"Aggression d{script.aggression}",
        script.damage is not None and f"Damage {script.damage}",
        script.penetration and f"Penetration {script.penetration}",
        script.repair is not None and f"Repair {script.repair}",
        script.heat and f"Heat {script.heat}",
        script.automatic and "no test",
        script.mod and f"{script.mod:+} to {'Hacking tests' if script.passive else 'its test'}",
        script.lasting and "lasting",
        script.target_mod and f"{script.target_mod:+} to the target's tests",
        script.defense and f"defense d{script.defense}",
        script.firewall and f"Firewall d{script.firewall}",
        script.reduce and f"flat defense {script.reduce}",
        script.bonus and f"Hot d{script.bonus} on intrusions",
    )
    return f"{profile} ({script.effect})" if script.effect else profile


SCRIPT = Kind(
    Script,
    (Field("ram", adjustments.ram),),
    _describe_script,
    lambda script, state: (),
    settings=(
        *("passive", "keys", "aggression", "damage", "penetration", "lasting", "target-mod"),
        *("repair", "heat", "automatic", "mod", "effect", "defense", "firewall", "reduce", "bonus"),
    ),
)
