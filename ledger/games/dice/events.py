from collections.abc import Mapping, Sequence
from functools import lru_cache

from ledger.errors import HeatledgerError
from ledger.kit.dice import SIGNS
from ledger.kit.events import Event
from ledger.kit.things import CAMPAIGN
from ledger.kit.wording import Wording


class Rolled(Event, tag="dice.rolled"):
    """`thing` is who rolled. One who is no thing of the ledger's is named in `guest`."""

    expression: str
    working: str
    total: int
    guest: str | None = None
    fields: Mapping[str, int] = {}
    """Those of the roller that it read, with their values."""

    shows = ()
    tells_settings = False

    def gives_away(self) -> Sequence[str]:
        return [*self.fields]

    def tell(self, say: Wording) -> str:
        who = self.guest if self.thing == CAMPAIGN else say.name(self.thing)
        opening = f"{who} rolls" if who else "Rolled"
        working = "" if self.working == f"[{self.total}]" else f"{self.working} = "
        return f"{opening} {self.expression}: {working}{self.total}."

    def gist(self, say: Wording) -> str:
        who = self.guest if self.thing == CAMPAIGN else say.name(self.thing)
        return f"{f'{who} rolls' if who else 'Rolled'} {self.expression}: {self.total}."

    def explain(self) -> str:
        return _legend(self.expression, *self.fields.items())

    def face_word(self, name: str, sides: int, face: int) -> str:
        """Beside a plain d3 a Fate die cannot be told apart, so both keep their numbers."""
        return SIGNS[face - 1] if sides == 3 and _has_only_fate_d3(self.expression) else ""


class Checked(Rolled, tag="dice.checked"):
    """A roll with `vs` or `under`. A margin of 0 or more is a success."""

    target: int
    margin: int

    outside_runs = True

    def tell(self, say: Wording) -> str:
        outcome = "Success" if self.margin >= 0 else "Failure"
        against = f" against {self.target}" if self.fields else ""
        return f"{super().tell(say)} {outcome} by {abs(self.margin)}{against}."

    def gist(self, say: Wording) -> str:
        return f"{super().gist(say)[:-1]}, a {'success' if self.margin >= 0 else 'failure'}."

    def succeeded(self) -> bool | None:
        return None if self.thing == CAMPAIGN else self.margin >= 0


@lru_cache(maxsize=512)
def _legend(expression: str, *fields: tuple[str, int]) -> str:
    """Imported late, since every command loads the events."""
    from ledger.games.dice.legend import legend
    from ledger.games.dice.parsing import parse

    return legend(parse(expression, *fields).tree)


@lru_cache(maxsize=512)
def _has_only_fate_d3(expression: str) -> bool:
    from ledger.games.dice.parsing import dice_of

    try:
        return all(die.fate for die in dice_of(expression) if die.sides == 3)
    except HeatledgerError:  # an older spelling
        return False
