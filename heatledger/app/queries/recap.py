from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from heatledger.app.context import Context
from heatledger.app.session_option import SessionOption, chosen
from ledger.errors import BadUsage
from ledger.kit.params import Opt
from ledger.kit.queries import Piece, Query
from ledger.kit.rights import Rights
from ledger.kit.wording import count

if TYPE_CHECKING:
    from projections.reports.recap import Previously


class Recap(Query["Previously"]):
    """Tell the last session in a minute, with where everyone stands and what is open.

    It is to read aloud, so it holds only what players may see, unless --gm is given.
    """

    words = "recap"
    rights = Rights(gives="session")
    example = "recap"

    session: SessionOption = None
    gm: Annotated[bool, Opt("Include secrets and hidden things.")] = False

    def answer(self, context: Context) -> "Previously":
        from projections.reports.recap import recap

        view = context.view(players=not self.gm)
        session = chosen(view, self.session)
        if isinstance(session, range):
            raise BadUsage("A recap tells one session.\n`export markdown --session` takes a range.")
        return recap(view, session)

    def styled(self, answer: "Previously") -> Iterator[Piece]:
        yield f"Previously on {answer.campaign}", "bold"
        if answer.session:
            yield (
                f"\nSession {answer.session}" + (f": {answer.title}" if answer.title else ""),
                "dim",
            )
        yield "\nThe GM's copy: it holds secrets." if self.gm else "", "magenta"
        yield "\n" if answer.story else "\n\nThere is nothing to tell yet.", ""
        for moment in answer.story:
            yield (
                f"\n{moment.text}",
                {"scene": "cyan", "turning point": "bold"}.get(moment.kind, ""),
            )
        if answer.left_out:
            yield f"\n({count(answer.left_out, 'more moment')} in the session's log.)", "dim"
        for title, lines in ("Where they stand", answer.characters), ("Still open", answer.open):
            yield f"\n\n{title}" if lines else "", "bold"
            yield "".join(f"\n  {line}" for line in lines), ""
