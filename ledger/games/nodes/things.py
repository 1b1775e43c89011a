from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ledger.errors import Refused, did_you_mean
from ledger.games.nodes import rules
from ledger.kit.state import State
from ledger.kit.things import Knows, Thing
from ledger.kit.wording import fold


@dataclass(slots=True, kw_only=True)
class Node:
    id: int  # the number of the entry that added it
    name: str
    vigilance: int
    threat: int
    after: list[int]
    critical: bool
    effects: dict[rules.When, str]
    # A node is as secret as this entry is, which was or was not written as a secret.
    entry: int
    marked: bool

    def is_secret(self, state: State) -> bool:
        return state.campaign.keeps_secret(self.entry, self.marked)


class Choice(NamedTuple):
    """An attempt that waits for the player."""

    node: int
    effect: str
    was_hunted: bool


class Saved(NamedTuple):
    node: int
    changes: str


class Program(Thing, kind="nodes.program", noun="node program"):
    alert: int
    interception: int
    suspicion: int
    nodes: dict[int, Node] = {}  # each comes after those it follows

    separable = ("alert", "interception", "suspicion")

    def forget_others(self, knows: Knows, state: State) -> None:
        self.nodes = {id: node for id, node in self.nodes.items() if not node.is_secret(state)}

    def node_named(self, name: str) -> Node | None:
        wanted = fold(name)
        for node in self.nodes.values():
            if fold(node.name) == wanted:
                return node
        return None

    def was_hidden_later(self, name: str, state: State) -> bool:
        """By `hide --entry`, so entries that were written as public may name it."""
        node = self.node_named(name)
        return node is not None and node.entry in state.campaign.hidden_entries

    def find_node(self, name: str) -> Node:
        if node := self.node_named(name):
            return node
        hint = did_you_mean(name, (node.name for node in self.nodes.values())).strip()
        raise Refused(
            f"{self.name} has no node {name!r}.\n{hint or '`nodes map` shows them.'}", name
        )

    def in_use(self, state: State) -> str | None:
        for runner in state.all(Runner):
            if runner.running and runner.program == self.id:
                return runner.in_use(state)
        return None


class Runner(Thing, kind="nodes.runner", noun="node runner"):
    capture: int
    alert_bonus: int
    focus: int
    credits: int
    # The present run, or the last one.
    program: int | None = None
    status: rules.Status = "idle"
    suspicion: int = 0
    alert: int = 0
    bonus_due: int = 0  # added to Alert on being detected
    captured: int = 0
    taken: list[int] = []
    vigilance: int = 0  # added to every node's
    interception: int = 0  # added to the program's
    spared: dict[int, int] = {}  # the part that a node itself caused
    saved: list[Saved] = []
    choice: Choice | None = None

    is_character = True
    separable = ("capture", "alert_bonus", "suspicion", "alert", "focus", "credits")

    def forget_others(self, knows: Knows, state: State) -> None:
        nodes = state.things[self.program].nodes if self.program else {}
        waiting = [each.node for each in (self.choice, *self.saved) if each]
        is_known = self.program and knows(self.program, "nodes")
        if waiting and not (is_known and not any(nodes[n].is_secret(state) for n in waiting)):
            del self.choice, self.saved

    @property
    def running(self) -> bool:
        return self.status in rules.RUNNING

    @property
    def purse(self) -> dict[str, int]:
        return {"focus": self.focus, "credits": self.credits}

    def own_program(self, state: State) -> Program:
        """Only for a runner who has begun a run."""
        assert self.program is not None
        program: Program = state.things[self.program]
        return program

    def vigilance_of(self, node: Node) -> int:
        return node.vigilance + self.vigilance - self.spared.get(node.id, 0)

    def interception_of(self, program: Program) -> int:
        return max(program.interception + self.interception, 0)

    def reaches(self, node: Node) -> bool:
        return not node.after or not set(node.after).isdisjoint(self.taken)

    def open_nodes(self, state: State) -> list[Node]:
        nodes = self.own_program(state).nodes.values() if self.running else ()
        return [node for node in nodes if node.id not in self.taken and self.reaches(node)]

    def is_on_a_run(self) -> bool:
        return self.running

    def participants(self) -> Iterable[int]:
        return (self.program,) if self.running and self.program is not None else ()

    def links(self) -> Iterable[int]:
        return () if self.program is None else (self.program,)

    def in_use(self, state: State) -> str | None:
        if not self.running:
            return None
        program = self.own_program(state).name
        return f"{self.name} is still inside {program}.\nUse `nodes disconnect` first."
