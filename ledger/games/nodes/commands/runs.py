"""Entering and leaving a program."""

from collections.abc import Iterator

from ledger.games.nodes import consequences
from ledger.games.nodes.commands.setup import ProgramName, RunnerName
from ledger.games.nodes.events.runs import RunBegan
from ledger.games.nodes.things import Program, Runner
from ledger.kit.commands import Command
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.rights import Rights


class Begin(Command):
    """Enter a program, hidden and with no node captured."""

    words = "nodes begin"
    rights = Rights(plays="runner", gives="program")
    is_action = True
    example = "nodes begin Kat Relais"

    runner: RunnerName
    program: ProgramName

    def decide(self, decision: Decision) -> Iterator[Event]:
        runner, program = decision.find(self.runner, Runner), decision.find(self.program, Program)
        runner.refuse_if_in_use(decision.state)
        due = runner.alert_bonus if decision.state.rule("nodes.alert-bonus") == "when-hunted" else 0
        yield RunBegan(
            thing=runner.id,
            program=program.id,
            suspicion=program.suspicion,
            alert=program.alert + runner.alert_bonus - due,
            bonus_due=due,
        )
        yield from consequences.check_detection(runner, decision.state)


class Disconnect(Command):
    """Leave the program without winning it."""

    words = "nodes disconnect"
    rights = Rights(plays="runner")
    is_action = True
    example = "nodes disconnect Kat"

    runner: RunnerName

    def decide(self, decision: Decision) -> Iterator[Event]:
        runner = decision.find(self.runner, Runner)
        consequences.refuse_unless_free_to_act(runner)
        yield consequences.end_run(runner, "left")
