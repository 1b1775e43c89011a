from collections.abc import Iterator
from typing import Annotated

from heatledger.app.context import Context
from heatledger.app.screens import status_screen
from ledger.kit.params import Arg
from ledger.kit.queries import Piece, ViewQuery
from ledger.kit.rights import Rights
from ledger.kit.things import Thing
from ledger.kit.values import Ref
from projections.values import Status


class ShowStatus(ViewQuery[Status]):
    """Show the state of everything, or of one thing, with what comes next."""

    words = "status"
    rights = Rights(gives="name at players")
    example = "status Nyx"

    name: Annotated[Ref | None, Arg("Only this thing.", names=Thing)] = None

    def answer(self, context: Context) -> Status:
        return context.view(self.at, self.players).status(self.name)

    def styled(self, answer: Status) -> Iterator[Piece]:
        return status_screen(answer)
