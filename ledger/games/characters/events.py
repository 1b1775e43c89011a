from collections.abc import Sequence

from ledger.kit.events import Event
from ledger.kit.state import State
from ledger.kit.wording import Wording


class StatSet(Event, tag="stat.set"):
    stat: str
    was: int
    to: int

    rule = "A stat changes only on the GM's word."

    def apply(self, state: State) -> None:
        state.things[self.thing].stats[self.stat] = self.to

    def tell(self, say: Wording) -> str:
        return f"{say.name(self.thing)}: {self.stat} {self.was} → {self.to}."

    def gives_away(self) -> Sequence[str]:
        return (self.stat,)
