"""The nodes of a program."""

from ledger.games.nodes import rules
from ledger.games.nodes.things import Node, Program
from ledger.kit.events import Event
from ledger.kit.state import State
from ledger.kit.wording import Wording, fold, listing


class NodeDefined(Event, tag="nodes.node_defined"):
    node: int
    name: str
    vigilance: int
    threat: int
    after: tuple[int, ...]
    after_names: tuple[str, ...]  # of those that are not secret
    critical: bool
    effects: dict[rules.When, str]
    entry: int
    marked: bool
    replaced: bool = False

    shows = ("nodes",)
    rule = "A program is a graph of nodes. A node that follows no other is an entrance."
    in_story = "setup"

    def apply(self, state: State) -> None:
        program: Program = state.things[self.thing]
        program.nodes[self.node] = Node(
            id=self.node,
            name=self.name,
            vigilance=self.vigilance,
            threat=self.threat,
            after=list(self.after),
            critical=self.critical,
            effects=dict(self.effects),
            entry=self.entry,
            marked=self.marked,
        )

    def is_known(self, today: State) -> bool:
        program = today.things.get(self.thing)
        node = program.nodes.get(self.node) if program else None
        if not (program and node) or fold(node.name) != fold(self.name):
            return False
        if any(program.was_hidden_later(name, today) for name in (self.name, *self.after_names)):
            return False
        return node.entry != self.entry or not node.is_secret(today)

    def tell(self, say: Wording) -> str:
        profile = listing(
            f"Vigilance {self.vigilance}, Threat {self.threat}",
            self.critical and "critical",
            self.after_names and f"after {' or '.join(self.after_names)}",
            not self.after and "an entrance",
        )
        effects = "".join(f" When {when}: {effect}." for when, effect in self.effects.items())
        node = f"{self.name} in {say.name(self.thing)}"
        lead = f"The node {node} is now" if self.replaced else f"New node {node}"
        return f"{lead}: {profile}.{effects}"
