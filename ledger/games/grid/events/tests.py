"""Rolls, and what they add up to."""

from collections.abc import Container, Iterable
from typing import Literal

from ledger.kit.events import Event, Id
from ledger.kit.wording import Wording, count, show_modifiers

Action = Literal["intrude", "use", "defend", "investigating", "perception"]
Role = Literal["aggression", "bonus", "hot", "cold", "firewall", "defense"]

OWN_SCRIPT = "Script"
OTHER_SCRIPTS = "running Scripts"
"""Modifiers that come from the Script in use, and from running or lasting ones."""
_PLAIN_VERBS = {"uses": "use", "defends": "defend", "hacks": "hack"}


def option_of(role: Role) -> str:
    return "die" if role == "aggression" else role


class Permitted(Event, tag="grid.permitted"):
    shows = ()
    rule = "An authorized test has no Aggression die, and draws no Heat."
    own = True
    in_story = "detail"

    def tell(self, say: Wording) -> str:
        return f"{say.name(self.thing)} is authorized."


class Tested(Event, tag="grid.tested"):
    """A d100 test. Without `roll`, the table did its own sums. `hits` is None on a failure."""

    action: Action
    device: Id | None = None
    script: Id | None = None
    roll: int | None = None
    target: int | None = None
    modifiers: dict[str, int] | None = None
    hits: int | None = None
    complication: Literal[True] | None = None
    automatic: Literal[True] | None = None  # a Script that needs no test

    shows = ()
    rule = (
        "A test succeeds at or under its target (1-5 always, 96-100 never). Its Hits are the "
        "target's tens less the roll's."
    )

    def tell(self, say: Wording) -> str:
        who = say.name(self.thing)
        if self.automatic:
            return f"{who} {self._attempt(say)}, with no test."
        result = "a failure" if self.hits is None else count(self.hits, "Hit")
        result += ", with a Complication" if self.complication else ""
        if self.roll is None:
            return f"{who} {self._attempt(say)}: {result}."
        parts = f" ({show_modifiers(self.modifiers)})" if self.modifiers else ""
        sums = f"rolls {self.roll} against {self.target}{parts}"
        return f"{who} {self._attempt(say)} and {sums}: {result}."

    def gist(self, say: Wording) -> str:
        attempt = self._attempt(say)
        if self.device is None:
            attempt += ": a failure" if self.hits is None else ": a success"
        elif self.hits is None:
            verb, _, rest = attempt.partition(" ")
            attempt = f"fails to {_PLAIN_VERBS[verb]} {rest}"
        complication = ", with a Complication" if self.complication else ""
        return f"{say.name(self.thing)} {attempt}{complication}."

    def _attempt(self, say: Wording) -> str:
        if self.device is None:
            return f"searches with {self.action.title()}"
        if self.script is not None:
            return f"uses {say.name(self.script)} on {say.name(self.device)}"
        return f"{'defends' if self.action == 'defend' else 'hacks'} {say.name(self.device)}"

    def is_own(self, public: Container[int]) -> bool:
        """Its figures must not rest on a Script that may be hidden."""
        modifiers = self.modifiers or ()
        if self.automatic or OWN_SCRIPT in modifiers:
            return self.script in public and OTHER_SCRIPTS not in modifiers
        return OTHER_SCRIPTS not in modifiers

    def succeeded(self) -> bool:
        return self.hits is not None

    def dice_told(self) -> Iterable[tuple[str, int, int]]:
        option = "defender-roll" if self.action == "defend" else "roll"
        return [(option, 100, self.roll)] if self.roll else ()


class BonusRolled(Event, tag="grid.bonus_rolled"):
    """`thing` is the runner for the attacker's dice, and the device for the defender's."""

    role: Role
    script: Id | None = None
    sides: int
    face: int
    hits: int
    wasted: Literal[True] | None = None  # a Hot die on a failure

    shows = ()
    rule = "A Bonus Die gives (face - 1) // 2 Hits. Hot dice count on a success, Cold dice always."
    joins = True
    in_story = "detail"

    def tell(self, say: Wording) -> str:
        source = self.role.title() if self.script is None else say.name(self.script)
        hits = count(self.hits, "Hit")
        if self.wasted and self.hits:
            hits += ", for Heat only" if self.role == "aggression" else ", lost with the test"
        return f"{source} d{self.sides} shows {self.face}: {hits}."

    def is_own(self, public: Container[int]) -> bool:
        return self.script is None or self.script in public

    def dice_told(self) -> Iterable[tuple[str, int, int]]:
        return [(option_of(self.role), self.sides, self.face)]


class HitsNetted(Event, tag="grid.hits_netted"):
    device: Id
    attack: int
    defense: int
    flat: int | None = None  # the part of `defense` that no die gave
    net: int

    shows = ()
    rule = "Net Hits are the attacker's Hits less the defender's, the Firewall's and the Scripts'."
    in_story = "clause"

    def tell(self, say: Wording) -> str:
        net = count(self.net, "Net Hit") if self.net else "nothing gets through"
        if not self.defense:
            return f"{net}."
        flat = f" ({self.flat} flat, from Scripts)" if self.flat else ""
        return f"Attack {self.attack}, defense {self.defense}{flat}: {net}."

    def gist(self, say: Wording) -> str:
        return "" if self.net else ", but nothing gets through"

    def tell_outcome(self) -> str:
        return "" if self.net else "The defense holds: nothing gets through."
