from collections.abc import Iterable, Iterator
from typing import Annotated, ClassVar

from heatledger.app.context import Context
from heatledger.app.screens import log_screen
from heatledger.app.session_option import SessionOption, chosen
from ledger.errors import Refused
from ledger.kit.params import Opt
from ledger.kit.queries import Piece, ViewQuery
from ledger.kit.rights import Rights
from ledger.kit.values import EntryRef
from projections.values import LogEntry, Span


class Replay(ViewQuery[list[LogEntry]]):
    """Go through entries with the state before and after each. A terminal steps on a key press.

    Without a session or a range, it replays the whole campaign.
    """

    words = "replay"
    rights = Rights(gives="session from_ to at players")
    example = "replay --session 2"
    streams: ClassVar[bool] = True
    stepwise = True

    session: SessionOption = None
    from_: Annotated[EntryRef | None, Opt("The first entry.")] = None
    to: Annotated[EntryRef | None, Opt("The last entry.")] = None

    def answer(self, context: Context) -> Iterator[LogEntry]:
        view = context.view(self.at, self.players)
        first = 1 if self.from_ is None else view.resolve(self.from_)
        last = view.last if self.to is None else view.resolve(self.to)
        if first > last:
            raise Refused(f"{self.from_} comes after {self.to}.\nSwap --from and --to.")
        return view.log(Span(first=first, last=last, session=chosen(view, self.session)))

    def styled(self, answer: Iterable[LogEntry]) -> Iterator[Piece]:
        return log_screen(answer, in_full=True)
