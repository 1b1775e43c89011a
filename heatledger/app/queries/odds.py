from typing import Annotated, Any

from pydantic import Field

from heatledger.app.catalog import catalog_of
from heatledger.app.context import Context
from ledger.errors import BadUsage, Refused
from ledger.kit.commands import Command
from ledger.kit.odds import Odds
from ledger.kit.params import Arg
from ledger.kit.queries import At, Query
from ledger.kit.rights import Rights
from ledger.syntax.parse import read_values
from ledger.syntax.words import split
from ledger.writing.dry_run import check, decision_for_reading
from projections.reports.odds import odds_table


class ShowOdds(Query[Odds]):
    """Show the exact chances of an action's outcomes. Nothing is rolled or written.

    Type the action as you would to do it. Faces that you give count as rolled already.
    """

    words = "odds"
    rights = Rights(gives="command at")
    example = "odds grid intrude Nyx Turret --hardline"

    command: Annotated[tuple[str, ...], Field(min_length=1), Arg("The action.", rest=True)]
    at: At = None

    def answer(self, context: Context) -> Odds:
        past = context.view(self.at).known()
        catalog = catalog_of(registry := past.state().registry)
        # The action may come in quotes, as it does for `retcon`.
        typed = split(self.command[0]) if len(self.command) == 1 else self.command
        if typed and not typed[0].isalpha() and typed[0].lower() not in catalog.verbs:
            dice = " ".join(typed)[:60]
            raise BadUsage(f"odds needs a command.\nFor dice alone: odds roll {dice}")
        model, words = catalog.choose(typed)
        if not issubclass(model, Command):
            raise BadUsage(f"{model.words} is no action.", example=self.example)
        game = registry.part(registry.verbs[model.words.split()[0]], "odds")
        if game is None:
            raise Refused(f"{model.words} has no odds.\nName an action that rolls: {self.example}")
        values, _ = read_values(model, words)
        if hasattr(game, "fill_in"):
            values = game.fill_in(model, values)
        command = model.model_validate(values)
        check(command, past)
        with past.asking():
            odds: Odds = game.odds(command, decision_for_reading(command, past))
        return odds

    def tell(self, answer: Odds) -> str:
        return odds_table(answer)

    def data(self, answer: Odds) -> Any:
        rows = [
            {
                "label": row.label,
                "is_mean": row.is_mean,
                "values": [float(value) for value in row.values],
                "exact": None if answer.samples else [str(value) for value in row.values],
            }
            for row in answer.rows
        ]
        return vars(answer) | {"rows": rows}
