from collections.abc import Iterator
from typing import Annotated

from heatledger.app.context import Context
from heatledger.app.queries.get import FieldQuery
from heatledger.app.screens import entry_screen, indented
from ledger.kit.params import Opt
from ledger.kit.queries import Piece
from ledger.kit.rights import Rights
from projections.reports.why import Explanation, why

_LATEST = 20


class Why(FieldQuery[Explanation]):
    """Show each change that led to a value. Each comes with its dice, arithmetic and rule."""

    words = "why"
    rights = Rights(gives="name field other all at players")
    example = "why Nyx heat"

    all: Annotated[bool, Opt("Every change, also those before the value's last reset.")] = False

    def answer(self, context: Context) -> Explanation:
        view = context.view(self.at, self.players)
        latest = _LATEST if context.caller.brief and not self.all else None
        return why(view, self.name, self.field, self.other, self.all, latest)

    def styled(self, answer: Explanation) -> Iterator[Piece]:
        return _screen(answer)


def _screen(answer: Explanation) -> Iterator[Piece]:
    other = f" on {answer.other}" if answer.other else ""
    yield f"{answer.name}'s {answer.field}{other}: {answer.value}", "bold"
    if answer.more:
        yield f"\nThe latest {len(answer.changes)} changes. `--all` shows every one.", "dim"
    said: set[str] = set()
    for cause in answer.changes:
        before = "" if cause.before in (None, cause.after) else f"{cause.before} → "
        number = "" if cause.number is None else f"entry {cause.number} "
        yield f"\n\n{before}{'gone' if cause.after is None else cause.after}", "bold"
        yield f"  {number}{cause.id}  {cause.clock}", "dim"
        yield f"  {cause.byline}" if cause.seat else "", "green"
        yield "  [added later]" if cause.inserted else "", "yellow"
        yield indented("The cause is not shown.") if not cause.lines else "", ""
        yield from entry_screen(cause, in_full=True)
        for rule in cause.rules:
            if rule not in said:
                said.add(rule)
                yield f"\n    Rule: {rule}", "dim"
