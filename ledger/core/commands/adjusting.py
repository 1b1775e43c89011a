"""`adjust`: the GM's word on any field."""

import re
from collections.abc import Iterator
from typing import Annotated

from ledger import limits
from ledger.core import events
from ledger.core.commands.things import ThingName
from ledger.errors import Refused
from ledger.kit.commands import FiresTriggers
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.game import Field, Value
from ledger.kit.params import Arg, Opt
from ledger.kit.readings import field_of, read
from ledger.kit.things import Thing
from ledger.kit.values import Ref, Text


class Adjust(FiresTriggers):
    """Set a field on the GM's word. Also sets opening values for a campaign under way."""

    words = "adjust"
    example = 'adjust Nyx heat 14 --reason "carried over from the paper sheet"'

    name: ThingName
    field: Annotated[Ref, Arg("Its field.")]
    other: Annotated[Ref | None, Arg("The other thing of a relation.", names=Thing)] = None
    value: Annotated[int | Ref, Arg("The new value.")]
    reason: Annotated[Text, Opt("Why.")]

    def decide(self, decision: Decision) -> Iterator[Event]:
        thing = decision.find(self.name, Thing)
        field = field_of(decision.state.kind(thing), self.field, self.other)
        others = [decision.find(self.other, field.other)] if field.other and self.other else []
        if field.adjust is None:
            source = " or ".join(field.follows) or "what it follows from"
            raise Refused(f"{field.name} is worked out, not set.\nChange {source} instead.")
        typed = str(self.value).strip()
        value = field.parse(typed, decision) if field.parse else _checked(field, typed.lower())
        other = others[0].id if others else None
        was = read(field, thing, decision.state, other)
        yield events.Adjusted(
            thing=thing.id, field=field.name, other=other, was=was, to=value, reason=self.reason
        )
        yield from field.adjust(thing, value, decision, *others)


def _checked(field: Field, word: str) -> Value:
    most = limits.NUMBER if field.most is None else field.most
    if word in field.words:
        return word
    if (
        not field.words
        and re.fullmatch(r"[+-]?\d{1,12}", word)
        and field.least <= int(word) <= most
    ):
        return int(word)
    allowed = ", ".join(field.words) or f"a whole number from {field.least:,} to {most:,}"
    raise Refused(f"{field.name} cannot be {word!r}.\nUse {allowed}.")
