"""`nodes map`."""

from typing import Annotated

from ledger.errors import Refused
from ledger.games.nodes.chart import NodeMap, chart, draw
from ledger.games.nodes.commands.setup import ProgramName
from ledger.games.nodes.things import Program, Runner
from ledger.kit.params import Opt
from ledger.kit.queries import Sight, ViewContext, ViewQuery
from ledger.kit.rights import Rights
from ledger.kit.values import Ref


class ShowMap(ViewQuery[NodeMap]):
    """Draw a program's graph, with captured nodes marked.

    The marks are those of the runners inside, or else of those whose last run was there.
    """

    words = "nodes map"
    rights = Rights(gives="program runner at players")
    example = "nodes map Relais"

    program: ProgramName
    runner: Annotated[Ref | None, Opt("Mark only this runner's run.", names=Runner)] = None

    def answer(self, context: ViewContext) -> NodeMap:
        return context.view(self.at, self.players).look(self.chart)

    def chart(self, sight: Sight) -> NodeMap:
        program = sight.find(self.program, Program)
        if self.runner is not None:
            runner = sight.find(self.runner, Runner)
            if runner.program != program.id:
                raise Refused(
                    f"{runner.name}'s last run was not in {program.name}.\nLeave out --runner."
                )
            return chart(program, [runner], sight, self.players)
        runners = [
            runner
            for runner in sight.state.all(Runner)
            if runner.program == program.id
            and not runner.retired
            and sight.sees(runner.id, "status")
        ]
        inside = [runner for runner in runners if runner.running]
        return chart(program, inside or runners, sight, self.players)

    def tell(self, answer: NodeMap) -> str:
        return draw(answer)
