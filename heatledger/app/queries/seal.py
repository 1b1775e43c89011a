from heatledger.app.context import Context
from ledger.kit.queries import At, Query
from ledger.kit.rights import Rights
from projections.values import WORDS, Span


class Seal(Query[str]):
    """Print one token that stands for all history so far, for players to keep."""

    words = "seal"
    rights = Rights(gives="at")
    example = "seal"

    at: At = None

    def answer(self, context: Context) -> str:
        view = context.view(self.at)
        if view.players:  # or it would change with each secret entry
            return next(e for e in view.log(Span(backwards=True), WORDS) if not e.inserted).seal
        return view.seal(view.last)

    def tell(self, answer: str) -> str:
        return answer
