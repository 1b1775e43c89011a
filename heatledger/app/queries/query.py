from typing import Annotated, Any

from pydantic import Field

from heatledger.app.context import Context
from ledger.errors import Refused
from ledger.history.history import History
from ledger.kit.params import Arg, Opt
from ledger.kit.queries import ViewQuery
from ledger.kit.values import Text
from projections.sql.query import Rows, query
from projections.sql.schema import TABLES, columns


class RunQuery(ViewQuery[Rows]):
    """Ask the campaign's tables a question in SQL. It can only read.

    The tables are those of `export sqlite`. Without SQL, it lists them with their columns.
    """

    words = "query"
    example = 'query "SELECT sides, count(*), avg(face) FROM dice GROUP BY sides"'

    sql: Annotated[Text | None, Arg("One SELECT, in SQLite's dialect.")] = None
    limit: Annotated[int, Field(ge=1, le=1_000_000), Opt("The most rows to show.", short="n")] = (
        10_000
    )
    seconds: Annotated[int, Field(ge=1, le=300), Opt("How long it may run.")] = 10

    def answer(self, context: Context) -> Rows:
        view = context.view(self.at, self.players)
        _refuse_while_a_seed_is_at_stake(context.campaign.history)
        if self.sql is not None:
            return query(view, self.sql, self.limit, self.seconds)
        return Rows(
            ["table", "columns"],
            [[table, ", ".join(columns(table, self.players))] for table in TABLES],
            more=False,
        )

    def tell(self, answer: Rows) -> str:
        from heatledger.app.columns import in_columns

        if not answer.rows:
            return "No rows."
        more = f"\nThese are the first {self.limit:,} rows. Raise the limit for more."
        return in_columns(answer.columns, answer.rows) + (more if answer.more else "")

    def data(self, answer: Rows) -> Any:
        return {"columns": answer.columns, "rows": answer.rows, "more": answer.more}


def _refuse_while_a_seed_is_at_stake(history: History) -> None:
    """SQL can fail on what it reads, and a play file that fails leaves its session open."""
    position, stored = history.state.position, history.store.count()
    if position.entries > stored and history.state_at(stored).position.seed not in (
        None,
        position.seed,
    ):
        raise Refused(
            "query cannot follow the end of a session that was open before this play file.\n"
            "Run it after the file."
        )
