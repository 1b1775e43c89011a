from collections.abc import Iterable, Iterator
from typing import Annotated, ClassVar

from heatledger.app.context import Context
from heatledger.app.screens import log_screen
from heatledger.app.session_option import SessionOption, chosen
from ledger.kit.params import Opt
from ledger.kit.queries import Piece, ViewQuery
from ledger.kit.rights import Rights
from ledger.kit.things import Thing
from ledger.kit.values import Positive, Ref
from projections.values import EVERYTHING, NO_CHANGES, LogEntry, Span


class Log(ViewQuery[list[LogEntry]]):
    """List entries, oldest first."""

    words = "log"
    rights = Rights(gives="session about last at players")
    example = "log --about Nyx --last 20"
    streams: ClassVar[bool] = True

    session: SessionOption = None
    about: Annotated[Ref | None, Opt("Only entries that involve this thing.", names=Thing)] = None
    last: Annotated[Positive | None, Opt("Only the latest N.", short="n")] = None

    def answer(self, context: Context) -> Iterator[LogEntry]:
        view = context.view(self.at, self.players)
        detail = EVERYTHING if context.caller.out is None else NO_CHANGES
        return view.log(
            Span(session=chosen(view, self.session), about=self.about, latest=self.last), detail
        )

    def styled(self, answer: Iterable[LogEntry]) -> Iterator[Piece]:
        return log_screen(answer)
