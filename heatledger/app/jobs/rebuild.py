from dataclasses import dataclass

from heatledger.app.context import Context
from ledger.bulk import rare_gc
from ledger.kit.queries import Query
from ledger.kit.requests import Need
from ledger.kit.wording import count
from projections.cache.files import drop_caches


@dataclass(frozen=True)
class Rebuilt:
    entries: int
    events: int


class Rebuild(Query[Rebuilt]):
    """Throw away every cache and rebuild the state from entry 1."""

    words = "rebuild"
    example = "rebuild"
    needs = Need.FILES

    def answer(self, context: Context) -> Rebuilt:
        history = context.campaign.history
        with rare_gc():
            history.rebuild()
        drop_caches(context.view())
        position = history.state.position
        return Rebuilt(position.entries, position.events)

    def tell(self, answer: Rebuilt) -> str:
        entries = count(answer.entries, "entry", "entries")
        return f"Rebuilt from {entries} and {count(answer.events, 'event')}."
