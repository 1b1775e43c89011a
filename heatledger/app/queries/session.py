from heatledger.app.context import Context
from ledger.kit.queries import ViewQuery
from ledger.kit.rights import Rights
from projections.reports.sessions import SessionSummary, session_summaries


class ListSessions(ViewQuery[list[SessionSummary]]):
    """List the game nights, with their dates and titles."""

    words = "session list"
    rights = Rights(gives="at players")
    example = "session list"

    def answer(self, context: Context) -> list[SessionSummary]:
        return list(session_summaries(context.view(self.at, self.players)))

    def tell(self, answer: list[SessionSummary]) -> str:
        from heatledger.app.columns import in_columns

        if not answer:
            return "There has been no session yet. `session start` begins the first."
        rows = [(each.number, each.date, each.clock, each.title) for each in answer]
        table = in_columns(("Session", "Played", "Game time", "Title"), rows)
        last = answer[-1]
        return table + (f"\nSession {last.number} is under way." if last.is_open else "")
