"""Adding runners, programs and nodes."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, StringConstraints

from ledger.errors import BadUsage, Refused
from ledger.games.nodes import effects, rules
from ledger.games.nodes.events.programs import NodeDefined
from ledger.games.nodes.things import Node, Program, Runner
from ledger.kit.commands import Command, Create
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg, Opt
from ledger.kit.state import State
from ledger.kit.values import Count, Name, Number, Positive, Ref, printable

RunnerName = Annotated[Ref, Arg("The runner.", names=Runner)]
ProgramName = Annotated[Ref, Arg("The program.", names=Program)]

Effect = Annotated[
    str,
    StringConstraints(max_length=effects.LENGTH),
    AfterValidator(effects.tidy),
    AfterValidator(printable),
]


class AddRunner(Create):
    """Add a runner who hacks node programs."""

    words = "nodes runner"
    example = "nodes runner Kat --capture 1 --alert-bonus 2 --focus 1"
    creates = Runner

    capture: Annotated[Number, Opt("Added to each capture roll.")]
    alert_bonus: Annotated[Number, Opt("Added to a program's Alert, as by an implant.")] = 0
    focus: Annotated[Count, Opt("Focus to spend.")] = 0
    credits: Annotated[Count, Opt("Credits to spend.")] = 0


class AddProgram(Create):
    """Add a program. `nodes node` gives it its nodes."""

    words = "nodes program"
    example = "nodes program Relais --alert 4 --interception 2"
    creates = Program

    alert: Annotated[Positive, Opt("The Suspicion at which it detects a runner.")]
    interception: Annotated[Count, Opt("Taken off Alert by each attempt while hunted.")]
    suspicion: Annotated[Count, Opt("The Suspicion at which a run starts.")] = 0


def _nodes_of_program(state: State, given: Mapping[str, Any]) -> list[str]:
    program = state.named(given.get("program", ""))
    return [node.name for node in program.nodes.values()] if isinstance(program, Program) else []


class AddNode(Command):
    """Add a node to a program.

    WHEN is stealthy, noticed, hunted or missed. EFFECT changes suspicion, alert, interception,
    vigilance, focus or credits, or is free text, such as "go to paragraph 212". Commas join
    changes, | gives the player a choice, and later: saves the changes for `nodes redeem`.
    """

    words = "nodes node"
    example = 'nodes node Relais Un --vigilance 7 --threat 2 --on stealthy "focus -1 | alert -1"'

    program: ProgramName
    node: Annotated[Name, Arg("What to call it, within its program.")]
    vigilance: Annotated[Count, Opt("What a capture roll must meet.")]
    threat: Annotated[Count, Opt("The Suspicion that a missed roll adds.")]
    after: Annotated[
        tuple[Ref, ...],
        Opt("A node that opens it. Default: none.", "NODE", many=True, suggest=_nodes_of_program),
    ] = ()
    critical: Annotated[bool, Opt("Capturing it wins the program.")] = False
    on: Annotated[
        tuple[tuple[rules.When, Effect], ...],
        Opt("An effect, and when it applies.", "WHEN EFFECT", many=True, width=2),
    ] = ()
    replace: Annotated[bool, Opt("Define an existing node anew.")] = False

    @classmethod
    def replaces(cls, state: State, given: Mapping[str, Any]) -> dict[str, Any]:
        program = state.named(given.get("program", ""))
        if not (given.get("replace") and isinstance(program, Program)):
            return {}
        if not (node := program.node_named(given.get("node", ""))):
            return {}
        return {
            "vigilance": node.vigilance,
            "threat": node.threat,
            "after": [program.nodes[each].name for each in node.after],
            "critical": node.critical,
            "on": [*node.effects.items()],
        }

    def decide(self, decision: Decision) -> Iterator[Event]:
        program, state = decision.find(self.program, Program), decision.state
        old = self._replaced(program)
        after = {node.id: node for node in map(program.find_node, self.after)}
        order = list(program.nodes)
        if old and (late := [n for n in after.values() if n.id in order[order.index(old.id) :]]):
            raise Refused(
                f"{old.name} cannot follow {late[0].name}.\n"
                "A node follows only nodes that were added before it."
            )
        if len(dict(self.on)) < len(self.on):
            raise BadUsage(
                "--on names one WHEN twice.\nJoin its changes with commas.", fields=["on"]
            )
        public = [node for node in after.values() if not node.is_secret(state)]
        was_secret = bool(old and old.is_secret(state))
        # A node that only secret nodes lead to would give them away.
        decision.secret = decision.secret or was_secret or bool(after and not public)
        kept = old if old and was_secret == decision.secret else None
        yield NodeDefined(
            thing=program.id,
            node=old.id if old else decision.number,
            name=self.node,
            vigilance=self.vigilance,
            threat=self.threat,
            after=tuple(after),
            after_names=tuple(node.name for node in public),
            critical=self.critical,
            effects=dict(self.on),
            entry=kept.entry if kept else decision.number,
            marked=kept.marked if kept else decision.secret,
            replaced=self.replace,
        )

    def _replaced(self, program: Program) -> Node | None:
        if self.replace:
            return program.find_node(self.node)
        if old := program.node_named(self.node):
            raise Refused(
                f"{program.name} already has a node {old.name}.\n"
                "Choose another name, or add --replace.",
                fields=["replace"],
            )
        if len(program.nodes) >= rules.MOST_NODES:
            raise Refused(f"A program has at most {rules.MOST_NODES} nodes.\nSplit it in two.")
        return None
