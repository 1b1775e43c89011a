"""How `status` shows hackers and systems."""

from collections.abc import Iterator

from ledger.games.chrome import rules
from ledger.games.chrome.things import Hacker, System
from ledger.kit.clock.gametime import show_duration
from ledger.kit.game import Row, Tone
from ledger.kit.state import State
from ledger.kit.wording import Wording, count, listing

_LINKS = {"none": "no link", "datajack": "Datajack", "neural": "Neural Link"}
_ALERT_TONES: tuple[Tone, ...] = ("good", "warning", "danger", "danger")


def describe_hacker(hacker: Hacker, say: Wording) -> str:
    gear = f"Hacking {hacker.hacking}, {rules.show_deck(hacker.deck)}, {_LINKS[hacker.link]}"
    return f"{gear}; {', '.join(hacker.programs).title()}" if hacker.programs else gear


def hacker_rows(hacker: Hacker, state: State) -> Iterator[Row]:
    system = hacker.target(state)
    if system:
        yield from _run_rows(hacker, system, state)
    else:
        yield Row("Run", "none", ("in",))
    if hacker.trace:
        yield Row(
            "Trace",
            "located" if hacker.located else f"{hacker.trace} of {rules.TRACE_TO_LOCATE}",
            ("trace", "located"),
            gauge=(hacker.trace, rules.TRACE_TO_LOCATE),
            tone="danger" if hacker.located else "warning",
        )
    for field, harm in (("strain", hacker.strain), ("wounds", hacker.wounds)):
        if harm:
            yield Row(field.title(), str(harm), (field,), tone="warning")
    if hacker.spent:
        yield Row(
            "Spent",
            ", ".join(hacker.spent).title(),
            ("in", "program"),
            tuple(hacker.participants()),
        )
    if hacker.burned:
        text = f"{', '.join(hacker.burned).title()}, until the next load"
        yield Row(
            "Burned", text, (), reads=[(hacker.id, "program")], tone="warning", loose_end=True
        )
    for host, layer in sorted(hacker.worms.items()):
        if not state.things[host].retired:
            text = f"in layer {layer} of {state.name(host)}"
            yield Row("Worm", text, ("worm",), (host,), loose_end=True, gist=f"a Worm {text}")


def _run_rows(hacker: Hacker, system: System, state: State) -> Iterator[Row]:
    about = (system.id,)
    place = "outside the first layer"
    if hacker.layer:
        name = rules.layer_name(hacker.layer, system.layers)
        place = f"layer {hacker.layer} of {system.layers} ({name})"
    yield Row(
        "Run",
        f"{system.name} by the route {hacker.route}, {place}",
        ("layer", "in"),
        about,
        gauge=(hacker.layer, system.layers),
        gist=f"on a run at layer {hacker.layer} of {system.name}",
        loose_end=True,
    )
    if hacker.lockout:
        yield Row("Lockout", "keeps everyone else out", ("lockout",), about)
    if hacker.due or hacker.has_idled(state):
        tracer = f"Tracer ({rules.show_tracer_pool(hacker.hacking)})"
        acting = [tracer if each == "tracer" else each.title() for each in hacker.threats(system)]
        label, text = (
            "Due",
            f"{', '.join(acting) or 'nothing harmful'}; `chrome counter` or `chrome leave`",
        )
        if not hacker.due:
            label, text = "Hunted", f"countermeasures act at the end of each round: {text}"
        yield Row(label, text, ("due", "hacking", "program"), about, tone="danger", watch=True)
    pool = rules.show_pool(
        hacker.hacking, hacker.boon(state), hacker.trial(state), hacker.bane(state)
    )
    if hacker.faces_wall(state):
        pool += " (a Wall; Breaker takes a die off)" if hacker.has_ready("breaker") else " (a Wall)"
    yield Row(
        "Next check", pool, ("trial", "boon", "bane", "hacking", "program"), about, watch=True
    )


def describe_system(system: System, say: Wording) -> str:
    walls = " and ".join(map(str, system.walls))
    return listing(
        system.type != "network" and system.type,
        f"Security {system.security}",
        count(system.layers, "layer"),
        walls and f"{'Walls on layers' if system.walls[1:] else 'Wall on layer'} {walls}",
        *map(str.title, system.countermeasures),
    )


def system_rows(system: System, state: State) -> Iterator[Row]:
    text, falls = rules.show_alert(system.alert), system.next_fall(state)
    if falls is not None:
        text += f", falls {_when(falls, state)}"
    elif system.alert:
        text += ", held while a run is open"
    yield Row(
        "Alert",
        text,
        ("alert", "state"),
        gauge=(system.alert, rules.LOCKED),
        tone=_ALERT_TONES[system.alert],
        watch=falls is not None,
        loose_end=system.alert > 0,
        gist=f"Alert {rules.show_alert(system.alert)}",
    )
    for effect, (rounds, _) in sorted(system.effects.items()):
        text = f"{count(rounds, 'round')} left"
        yield Row(effect.title(), text, (effect,), tone="warning", loose_end=True)
    barred = system.barred_routes(state)
    if barred and state.rule("chrome.locked") == "all-routes":
        text = f"every route; they open {_when(max(barred.values()), state)}"
        yield Row("Barred", text, ("state",), tone="danger", watch=True, loose_end=True)
        return
    for route, until in sorted(barred.items()):
        text = f"the route {route} opens {_when(until, state)}"
        yield Row("Barred", text, ("state",), tone="danger", loose_end=True)


def _when(moment: int, state: State) -> str:
    left = max(moment - state.campaign.elapsed, 0)
    return f"in {show_duration(left)} ({state.clock(moment)})"
