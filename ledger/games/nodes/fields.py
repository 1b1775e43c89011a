"""What can be read of runners and programs, and how `status` shows them."""

from collections.abc import Iterable, Iterator
from typing import get_args

from ledger import limits
from ledger.errors import Refused
from ledger.games.nodes import consequences, effects, rules
from ledger.games.nodes.events import counters
from ledger.games.nodes.events.runs import StatusChanged
from ledger.games.nodes.things import Node, Program, Runner
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.game import Field, Kind, Row, Tone, yes_no
from ledger.kit.state import State
from ledger.kit.wording import Wording, count

_STATUS_TONE: dict[str, Tone] = {"won": "good", "hunted": "danger", "ejected": "warning"}
_SECRET = "secret-nodes"
"""A field that players never see, and so neither do they see a row that gives it away."""


def _secret(nodes: Iterable[Node], state: State) -> list[Node]:
    return [node for node in nodes if node.is_secret(state)]


def _describe_runner(runner: Runner, say: Wording) -> str:
    bonus = f", Alert bonus {runner.alert_bonus:+}" if runner.alert_bonus else ""
    return f"Capture {runner.capture:+}{bonus}"


def _runner_rows(runner: Runner, state: State) -> Iterator[Row]:
    tone = _STATUS_TONE.get(runner.status, "plain")
    gist = runner.status if runner.running else ""
    yield Row("Status", runner.status, ("status",), tone=tone, loose_end=runner.running, gist=gist)
    if runner.running:
        program = runner.own_program(state)
        yield Row("Inside", program.name, ("status",), (program.id,), gist=f"inside {program.name}")
        yield from _danger_rows(runner, program)
        yield Row("Captured", count(runner.captured, "node"), ("captured",))
        yield from _node_rows(runner, program, state)
    yield Row("Focus", str(runner.focus), ("focus",))
    yield Row("Credits", str(runner.credits), ("credits",))


def _danger_rows(runner: Runner, program: Program) -> Iterator[Row]:
    if runner.status == "hidden":
        spare = runner.alert - runner.suspicion
        yield Row(
            "Suspicion",
            f"{runner.suspicion}, detected at {runner.alert}",
            ("suspicion", "alert", "status"),
            gauge=(runner.suspicion, max(runner.alert, 1)),
            tone="warning" if spare <= 2 else "good",
            watch=spare <= 2 and runner.suspicion > 0,
        )
        if runner.interception:
            yield Row("Interception", f"{runner.interception:+} in this run", ("interception",))
        return
    yield Row("Alert", str(runner.alert), ("alert", "status"), tone="danger")
    if interception := runner.interception_of(program):
        left = count(max(-(-runner.alert // interception), 1), "attempt")
        text = f"Alert -{interception} each attempt, so {left} left"
        fields = ("alert", "status", "interception")
        reads = [(program.id, "interception")]
        yield Row(
            "Interception", text, fields, (program.id,), reads=reads, tone="danger", watch=True
        )


def _node_rows(runner: Runner, program: Program, state: State) -> Iterator[Row]:
    def row(label: str, text: str, node: int, *fields: str, watch: bool = False) -> Row:
        secret = (_SECRET,) if program.nodes[node].is_secret(state) else ()
        return Row(label, text, (*fields, "status", *secret), (program.id,), watch=watch)

    if choice := runner.choice:
        yield row("Choose", effects.numbered(choice.effect), choice.node, "choosing", watch=True)
    for node in runner.open_nodes(state):
        critical = ", critical" if node.critical else ""
        profile = f"Vigilance {runner.vigilance_of(node)}, Threat {node.threat}{critical}"
        yield row("Open", f"{node.name} ({profile})", node.id, "captured", "vigilance")
    for place, saved in enumerate(runner.saved):
        yield row(
            "Saved",
            saved.changes,
            saved.node,
            "saved",
            watch=not place and runner.status == "hunted",
        )


def _adjust_status(runner: Runner, to: rules.Status, decision: Decision) -> Iterator[Event]:
    if to == runner.status:
        return
    if to not in rules.RUNNING:
        yield consequences.end_run(runner, to)
        return
    if runner.program is None:
        raise Refused(f"{runner.name} has never been inside a program.\nStart with `nodes begin`.")
    program = decision.find(runner.own_program(decision.state).name, Program)
    if to == "hunted":
        yield from consequences.hunt(runner, decision.state)
    else:
        yield StatusChanged(thing=runner.id, program=program.id, status="hidden")


_BEGIN_AT_THE_PROGRAMS = ("suspicion", "alert")


def _counter(name: str, least: int = 0, charted: bool = False) -> Field:
    def adjust(runner: Runner, to: int, decision: Decision) -> Iterator[Event]:
        yield counters.OF[name].on(runner, to, cause="gm")
        if name in ("suspicion", "alert"):
            yield from consequences.check_detection(runner, decision.state)

    def sources(runner: Runner, state: State) -> list[tuple[int, str]]:
        return [(thing, name) for thing in (runner.id, *runner.links())]

    reads = sources if name in _BEGIN_AT_THE_PROGRAMS else None
    return Field(name, adjust, least=least, charted=charted, reads=reads)


RUNNER = Kind(
    Runner,
    (
        Field("status", _adjust_status, get_args(rules.Status)),
        _counter("suspicion", charted=True),
        _counter("alert", least=-limits.NUMBER),
        _counter("captured"),
        _counter("vigilance", least=-limits.NUMBER),
        _counter("interception", least=-limits.NUMBER),
        _counter("focus"),
        _counter("credits"),
        Field("choosing", read=lambda runner, _: yes_no(runner.choice)),
        Field("saved", read=lambda runner, _: len(runner.saved)),
        Field(
            _SECRET,
            read=lambda runner, state: len(_secret(runner.open_nodes(state), state)),
            follows=("captured", "status"),
            follows_participants=("nodes",),
            gm_only=True,
        ),
    ),
    _describe_runner,
    _runner_rows,
    minor=("captured", "choosing", "saved", _SECRET),
    settings=("capture", "alert-bonus"),
)


def _describe_program(program: Program, say: Wording) -> str:
    suspicion = f", Suspicion {program.suspicion}" if program.suspicion else ""
    return f"Alert {program.alert}, Interception {program.interception}{suspicion}"


def _public_count(program: Program, state: State) -> int:
    return len(program.nodes) - len(_secret(program.nodes.values(), state))


def _program_rows(program: Program, state: State) -> Iterator[Row]:
    nodes = program.nodes.values()
    yield Row("Nodes", str(_public_count(program, state)), ("nodes",))
    if secret := _secret(nodes, state):
        yield Row("Secret", ", ".join(node.name for node in secret), (_SECRET,))
    if not any(node.critical for node in nodes):
        yield Row("Critical", "none yet, so it cannot be won", (_SECRET,), tone="warning")


PROGRAM = Kind(
    Program,
    (
        Field("nodes", read=_public_count),
        Field(
            _SECRET,
            read=lambda program, state: len(_secret(program.nodes.values(), state)),
            follows=("nodes",),
            gm_only=True,
        ),
    ),
    _describe_program,
    _program_rows,
    minor=("nodes", _SECRET),
    settings=("alert", "interception", "suspicion"),
)
