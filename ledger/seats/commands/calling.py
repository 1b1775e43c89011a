"""The GM calls for a roll, and a player asks for a reroll."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from ledger.errors import BadUsage, Refused
from ledger.kit.commands import Command
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg, Opt, params_of
from ledger.kit.rights import Rights, not_allowed, rights_of
from ledger.kit.seats import seat_names, seats_or_gm
from ledger.kit.things import GM, Thing
from ledger.kit.values import EntryRef, Ref, Text
from ledger.kit.wording import fold
from ledger.seats.calls import listed, open_call, read_line
from ledger.seats.events import Called, Declined
from ledger.syntax.parse import read_values
from ledger.syntax.words import split


class Call(Command):
    """Prepare an action for a player to roll with `answer`, now or days later.

    They see its names and modifiers, but nothing hidden and no option that is the GM's. The
    Aggression or a result that you leave out is theirs to give. A player asks for a reroll with
    `call gm "reroll REF"`.
    """

    words = "call"
    rights = Rights(gives="seat line")
    example = 'call Ana "grid intrude Nyx Door --mod -10 --defender Ghost"'

    seat: Annotated[Ref, Arg("Who is to roll, or gm.", "SEAT", suggest=seats_or_gm)]
    line: Annotated[Text, Arg("The action, in double quotes.", "COMMAND")]
    by: Annotated[Ref | None, Opt("With gm: the seat that asks.", "SEAT", suggest=seat_names)] = (
        None
    )

    def sent_by(self, seat: str) -> Self:
        if fold(self.seat) != GM:
            raise not_allowed(
                "Only the GM calls for a roll.", 'Ask for a reroll: call gm "reroll".'
            )
        return self.model_copy(update={"by": seat})

    def decide(self, decision: Decision) -> Iterator[Event]:
        state, to_gm = decision.state, fold(self.seat) == GM
        if to_gm != (self.by is not None):
            raise BadUsage("`call gm` and --by go together.\nName the seat.", fields=["by"])
        seat = state.seat(self.by or self.seat)
        model, values = read_line(self.line, state.registry)
        if to_gm and model.words != "reroll" and not rights_of(model):
            raise Refused(f"No player may ask for {model.words}.\n`note --to gm` asks anything.")
        if not (to_gm or model.is_action):
            raise Refused(f"{model.words} is no action.\nName one that rolls.")
        _refuse_bad_values(model, values)
        things = dict[str, int]()
        for param in params_of(model):
            for name in listed(values.get(param.field, [])) if param.declared.names else ():
                if state.named(name) or not values.get("guest"):
                    things[str(name)] = state.find(name, param.declared.names or Thing).id
        decision.secret = True
        yield Called(
            seat=seat.id,
            name=seat.name,
            to_gm=to_gm,
            words=model.words,
            line=self.line,
            things=things,
        )


def _refuse_bad_values(model: type[Command], values: dict[str, Any]) -> None:
    """The example stands in for a result that the player is to give."""
    example = read_values(model, split(model.example)[len(model.words.split()) :])[0]
    theirs = rights.rolls if (rights := rights_of(model)) else frozenset()
    needed = [param.field for param in params_of(model) if param.required and param.field in theirs]
    model.model_validate({field: example[field] for field in needed} | values)


class Answer(Command):
    """Roll what the GM has called for. As the GM: grant a reroll that a player has asked for.

    The entry is that of the action itself.
    """

    words = "answer"
    rights = Rights(gives="ref options")
    example = "answer --aggression 3"

    ref: Annotated[EntryRef | None, Arg("The call. Default: the only one that waits.")] = None
    options: Annotated[
        tuple[Text, ...],
        Arg(
            "What the call leaves open, such as --roll 34 or --result success.",
            "OPTIONS",
            rest=True,
        ),
    ] = ()

    def decide(self, decision: Decision) -> Iterator[Event]:
        raise Refused("An answer stands for its call's command.\nGive that command here.")


class Decline(Command):
    """Close a call with no roll: take it back, turn it down, or refuse a reroll."""

    words = "decline"
    rights = Rights(gives="ref")
    example = "decline 12"

    ref: Annotated[EntryRef, Arg("The call.")]

    def decide(self, decision: Decision) -> Iterator[Event]:
        call = open_call(decision.past, decision.past.resolve(self.ref))
        decision.secret = True
        yield Declined(seat=call.event.seat, name=call.event.name, call=call.number)
