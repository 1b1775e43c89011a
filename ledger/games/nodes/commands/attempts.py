"""Capturing nodes, and taking their effects."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Self

from pydantic import Field

from ledger.errors import BadUsage, Refused
from ledger.games.nodes import consequences, effects, rules
from ledger.games.nodes.commands.setup import RunnerName
from ledger.games.nodes.events.runs import CaptureRolled, EffectRedeemed
from ledger.games.nodes.things import Node, Runner
from ledger.kit.commands import Command
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import MANY_FACES, Arg, Faces, Opt
from ledger.kit.rights import Rights
from ledger.kit.state import State
from ledger.kit.values import FaceList, Ref

OptionNumber = Annotated[int, Field(ge=1, le=effects.MOST_OPTIONS)]


def _open_nodes(state: State, given: Mapping[str, Any]) -> list[str]:
    runner = state.named(given.get("runner", ""))
    return [node.name for node in runner.open_nodes(state)] if isinstance(runner, Runner) else []


def _share_secrecy(runner: Runner, node: int, decision: Decision) -> None:
    """An entry that tells of a secret node is secret too."""
    if runner.own_program(decision.state).nodes[node].is_secret(decision.state):
        decision.secret = True


def _refuse_unoffered(option: int, node: Node) -> None:
    most = max(map(len, map(effects.parse, node.effects.values())), default=0)
    if max(option, 2) > most:
        what = f"option {option}" if most > 1 else "choice"
        raise Refused(f"{node.name} offers no {what}.\nLeave out --choose.", fields=["choose"])


class Capture(Command):
    """Roll 2d6 to capture a node."""

    words = "nodes capture"
    rights = Rights(plays="runner", gives="node choose choose_later", rolls="dice")
    is_action = True
    example = "nodes capture Kat Un --dice 3,4 --choose 2"

    runner: RunnerName
    node: Annotated[Ref, Arg("An entrance, or a node after a captured one.", suggest=_open_nodes)]
    dice: Annotated[FaceList, Opt("The two d6.", "A,B", faces=MANY_FACES, short="d")] = ()
    choose: Annotated[OptionNumber | None, Opt("The option to take, if there is a choice.")] = None
    choose_later: Annotated[
        bool, Opt("Let the table's dice stand, and leave a choice to `nodes choose`.")
    ] = False

    def with_faces(self, faces: Mapping[str, Faces]) -> Self:
        """A roll that was the ledger's still stands once its faces are typed in."""
        command = super().with_faces(faces)
        if command.dice and "dice" not in self.model_fields_set:
            return command.model_copy(update={"choose_later": True})
        return command

    def for_another_try(self) -> Self:
        """Another roll may bring another effect, which the player has not chosen from."""
        return self.model_copy(update={"choose": None, "choose_later": True})

    def look_up(self, decision: Decision) -> None:
        if (runner := decision.find(self.runner, Runner)).running:
            runner.own_program(decision.state).find_node(self.node)

    def target(self, decision: Decision) -> tuple[Runner, Node]:
        """Refuses whatever the command refuses before its dice."""
        if len(self.dice) not in (0, rules.DICE):
            raise BadUsage(
                "--dice takes the faces of both d6.", fields=["dice"], example="--dice 3,4"
            )
        runner = decision.find(self.runner, Runner)
        consequences.refuse_unless_free_to_act(runner)
        program = runner.own_program(decision.state)
        node = program.find_node(self.node)
        if node.id in runner.taken:
            raise Refused(f"{node.name} is captured already.\n`nodes map` shows what is open.")
        if not runner.reaches(node):
            earlier = " or ".join(program.nodes[earlier].name for earlier in node.after)
            raise Refused(
                f"{node.name} is out of {runner.name}'s reach.\nCapture {earlier} first.", runner
            )
        if self.choose:
            _refuse_unoffered(self.choose, node)
        return runner, node

    def decide(self, decision: Decision) -> Iterator[Event]:
        runner, node = self.target(decision)
        _share_secrecy(runner, node.id, decision)
        faces = tuple(decision.dice.roll("dice", rules.SIDES) for _ in range(rules.DICE))
        vigilance = runner.vigilance_of(node)
        met = rules.meets(sum(faces), runner.capture, vigilance)
        yield CaptureRolled(
            thing=runner.id,
            program=runner.own_program(decision.state).id,
            name=node.name,
            faces=faces,
            capture=runner.capture,
            vigilance=vigilance,
            met=met,
        )
        yield from consequences.after_roll(
            runner, node, met, lambda effect: self._option(runner, effect, decision), decision.state
        )

    def _option(self, runner: Runner, effect: str, decision: Decision) -> int | None:
        """A roll that stands is never refused: its choice is left open."""
        stands = self.choose_later or decision.dice.ledger_rolled
        problem = (
            consequences.objection(runner, effect, self.choose, stands)
            if self.choose
            else "That roll brings a choice."
        )
        if problem and not stands and consequences.is_forced(runner, effect):
            raise Refused(
                f"{problem}\nNo option is affordable: give --choose-later, and then take one as "
                "a forced loss with `nodes choose`.",
                fields=["choose_later"],
            )
        if problem and not stands:
            raise Refused(
                f"{problem}\nGive --choose N for {effects.numbered(effect)}.", fields=["choose"]
            )
        return None if problem else self.choose


class Choose(Command):
    """Make the choice that a capture left open, and finish that attempt."""

    words = "nodes choose"
    rights = Rights(plays="runner", gives="option")
    is_action = True
    example = "nodes choose Kat 2"

    runner: RunnerName
    option: Annotated[OptionNumber, Arg("The option's number.", "N")]

    def decide(self, decision: Decision) -> Iterator[Event]:
        runner = decision.find(self.runner, Runner)
        choice = runner.choice
        if choice is None:
            raise Refused(
                f"{runner.name} has no choice to make.\nA node's effect opens one.", runner
            )
        if problem := consequences.objection(runner, choice.effect, self.option):
            raise Refused(f"{problem}\nThe options: {effects.numbered(choice.effect)}.")
        _share_secrecy(runner, choice.node, decision)
        return consequences.choose(runner, choice, self.option, decision.state)


class Redeem(Command):
    """While hunted, take the oldest saved effect."""

    words = "nodes redeem"
    rights = Rights(plays="runner")
    is_action = True
    example = "nodes redeem Kat"

    runner: RunnerName

    def decide(self, decision: Decision) -> Iterator[Event]:
        runner = decision.find(self.runner, Runner)
        consequences.refuse_unless_free_to_act(runner)
        if not runner.saved:
            raise Refused(
                f"{runner.name} has no saved effect.\nA node's later: effect saves one.", runner
            )
        if runner.status != "hunted":
            raise Refused(
                f"{runner.name} is still hidden.\nA saved effect waits for the hunt.", runner
            )
        node, changes = runner.saved[0]
        (option,) = effects.parse(changes)
        if short := option.shortfall(runner.purse):
            raise Refused(f"{consequences.cannot_afford(runner, option, short)}\nIt stays saved.")
        _share_secrecy(runner, node, decision)
        program = runner.own_program(decision.state).id
        yield EffectRedeemed(thing=runner.id, program=program, changes=changes)
        yield from consequences.take_option(runner, node, option, decision.state)
