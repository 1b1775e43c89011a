from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from heatledger.app.context import Context
from heatledger.app.seats.offering import as_players, params_offered
from ledger.errors import BadUsage, Withheld
from ledger.kit.commands import Command
from ledger.kit.params import Param
from ledger.kit.queries import Query
from ledger.kit.rights import Rights
from ledger.syntax.words import quote

if TYPE_CHECKING:
    from projections.visibility.known import Known


@dataclass(frozen=True)
class SeatAction:
    actor: str
    words: str
    values: dict[str, Any]
    """By field: the actor, and other required values with which the seat's view accepts it."""
    fields: list[str]
    """All that the seat may give."""
    refusal: str | None
    """Why it cannot be done now."""


class ListActions(Query[list[SeatAction]]):
    """List what a player's seat can do now, for each thing that it plays."""

    words = "actions"
    rights = Rights()
    example = "actions"

    def answer(self, context: Context) -> list[SeatAction]:
        if not (known := as_players(context.known())):
            raise BadUsage("actions is for a player's seat.\nPut --as SEAT in front.")
        offered = (
            (model, params_offered(model, context.caller, known))
            for model in context.campaign.catalog.models()
            if issubclass(model, Command)
        )
        found = [a for model, params in offered if params for a in _actions(model, params, known)]
        order = [thing.name for thing in known.played]
        return sorted(found, key=lambda action: order.index(action.actor))

    def tell(self, answer: list[SeatAction]) -> str:
        lines = (f"{a.words} {quote(a.actor)}" for a in answer if not a.refusal)
        return "\n".join(lines) or "There is nothing to do now but `roll` and `note`."


def _actions(model: type[Command], params: list[Param], known: "Known") -> Iterator[SeatAction]:
    from heatledger.app.language.possible import Guesser

    for actor in (p for p in params if p.field in model.rights.plays[-1:] and p.required):
        for thing in known.played:
            if isinstance(thing, actor.declared.names or ()) and not thing.retired:
                given, values, refusal = {actor.field: thing.name}, dict[str, Any](), None
                with suppress(Withheld), known.asking():
                    values, refusal = Guesser(known).guess(model, given)
                cause = None if not refusal or isinstance(refusal, Withheld) else refusal.cause
                fields = [param.field for param in params]
                yield SeatAction(thing.name, model.words, given | values, fields, cause)
