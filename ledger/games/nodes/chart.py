"""A program's graph as someone sees it, and its drawing in text."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ledger.errors import Refused
from ledger.games.nodes import rules
from ledger.games.nodes.things import Node, Program, Runner
from ledger.kit.queries import Sight
from ledger.kit.wording import listing


@dataclass(frozen=True)
class MapNode:
    name: str
    vigilance: int
    threat: int
    critical: bool
    secret: bool
    entrance: bool
    after: list[str]
    depth: int
    """0 for a node that follows none on the map, else 1 more than the deepest that it follows."""
    effects: dict[rules.When, str]
    captured_by: list[str]
    open_to: dict[str, int]
    """The runners who can try it now, each with the Vigilance that they must meet."""


@dataclass(frozen=True)
class NodeMap:
    program: str
    alert: int | None
    interception: int | None
    """Each is None if it is hidden."""
    runners: dict[str, rules.Status]
    """Those whose present or last run is marked."""
    nodes: list[MapNode]
    """Each comes after those that it follows."""


def chart(program: Program, runners: list[Runner], sight: Sight, players: bool) -> NodeMap:
    if not sight.sees(program.id, "nodes"):
        raise Refused(
            f"{program.name}'s nodes are not for the players to see.\nThe GM can `reveal` them."
        )
    state = sight.state
    runners = [
        runner
        for runner in runners
        if all(sight.sees(runner.id, field) for field in ("status", "captured"))
    ]
    open_nodes = [(runner, {node.id for node in runner.open_nodes(state)}) for runner in runners]

    def vigilance(runner: Runner, node: Node) -> int:
        return runner.vigilance_of(node) if sight.sees(runner.id, "vigilance") else node.vigilance

    shown: dict[int, MapNode] = {}
    for node in program.nodes.values():
        secret = sight.keeps_secret(node.entry, node.marked)
        if players and secret:
            continue
        after = [shown[earlier] for earlier in node.after if earlier in shown]
        shown[node.id] = MapNode(
            name=node.name,
            vigilance=node.vigilance,
            threat=node.threat,
            critical=node.critical,
            secret=secret,
            entrance=not node.after,
            after=[earlier.name for earlier in after],
            depth=max((earlier.depth + 1 for earlier in after), default=0),
            effects=dict(node.effects),
            captured_by=[runner.name for runner in runners if node.id in runner.taken],
            open_to={r.name: vigilance(r, node) for r, ids in open_nodes if node.id in ids},
        )
    statuses = {runner.name: runner.status for runner in runners}
    alert = program.alert if sight.sees(program.id, "alert") else None
    interception = program.interception if sight.sees(program.id, "interception") else None
    return NodeMap(program.name, alert, interception, statuses, [*shown.values()])


def draw(graph: NodeMap) -> str:
    """A tree. A node hangs under the first that it follows, and names the others."""
    numbers = listing(
        graph.alert is not None and f"Alert {graph.alert}",
        graph.interception is not None and f"Interception {graph.interception}",
    )
    head = f"{graph.program}: {numbers}" if numbers else graph.program
    if not graph.nodes:
        return f"{head}\nNo nodes."
    children: defaultdict[str | None, list[MapNode]] = defaultdict(list)
    for node in graph.nodes:
        children[node.after[0] if node.after else None].append(node)

    def branches(parent: str | None, margin: str) -> Iterator[str]:
        for node in children[parent]:
            last = node is children[parent][-1]
            inner = margin + ("   " if last else "│  ")
            yield f"{margin}{'└─' if last else '├─'} {_label(node, len(graph.runners) > 1)}"
            stem = "│" if children[node.name] else " "
            yield from (f"{inner}{stem}   {when}: {text}" for when, text in node.effects.items())
            yield from branches(node.name, inner)

    runs = ", ".join(f"{name}: {status}" for name, status in graph.runners.items())
    key = [f"● captured, ○ open, · out of reach. {runs}."] if runs else []
    return "\n".join([head, *branches(None, ""), *key])


def _label(node: MapNode, name_runners: bool) -> str:
    changed = {name: now for name, now in node.open_to.items() if now != node.vigilance}
    profile = listing(
        f"Vigilance {node.vigilance}"
        + "".join(f" ({now} for {name})" for name, now in changed.items()),
        f"Threat {node.threat}",
        node.critical and "critical",
        node.secret and "secret",
        node.after[1:] and f"also after {' or '.join(node.after[1:])}",
        name_runners and node.captured_by and f"captured by {' and '.join(node.captured_by)}",
    )
    mark = "●" if node.captured_by else "○" if node.open_to else "·"
    return f"{mark} {node.name}  {profile}"
