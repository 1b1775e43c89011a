"""Adding, changing and removing seats."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Self

from msgspec.structs import replace

from ledger.errors import BadUsage, Refused
from ledger.kit.commands import Command, Surroundings
from ledger.kit.common_events import CameOn
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg, Opt
from ledger.kit.seats import seat_names
from ledger.kit.state import State
from ledger.kit.things import CAMPAIGN, GM, Seat, Thing
from ledger.kit.values import Name, Ref
from ledger.kit.wording import fold
from ledger.seats.events import Played, SeatRemoved, SeatSet

SeatName = Annotated[Ref, Arg("The seat.", "SEAT", suggest=seat_names)]


class SeatCommand(Command):
    def prepared(self, surroundings: Surroundings) -> Self:
        if self.secret:
            raise Refused(
                "Players see every seat, and the known things that it plays.\nLeave out --secret.",
                fields=["secret"],
            )
        return self


class AddSeat(SeatCommand):
    """Give someone a seat, from which they act for themselves. What it plays leaves backstage."""

    words = "seat add"
    example = "seat add Ana --plays Nyx"

    name: Annotated[Name, Arg("Whose it is.")]
    plays: Annotated[
        tuple[Ref, ...], Opt("A thing that they act for.", "THING", many=True, names=Thing)
    ] = ()
    gm: Annotated[bool, Opt("They may do and see all that the GM does.")] = False

    def decide(self, decision: Decision) -> Iterator[Event]:
        return _seated(Seat(decision.number, self.name, self.gm), None, self.plays, decision)


class EditSeat(SeatCommand):
    """Change a seat. What is left out stays as it is."""

    words = "seat edit"
    example = "seat edit Ana --plays Nyx --plays Rations"

    seat: SeatName
    name: Annotated[Name | None, Opt("Its new name.")] = None
    plays: Annotated[
        tuple[Ref, ...],
        Opt("All that they act for from now on, or none.", "THING", many=True, names=Thing),
    ] = ()
    gm: Annotated[bool | None, Opt("Make it a GM's. --no-gm makes it a player's.")] = None

    @classmethod
    def replaces(cls, state: State, given: Mapping[str, Any]) -> dict[str, Any]:
        seats = (s for s in state.campaign.seats if fold(s.name) == fold(given.get("seat", "")))
        return next(({"plays": [*map(state.name, seat.plays)]} for seat in seats), {})

    def decide(self, decision: Decision) -> Iterator[Event]:
        old = seat = decision.state.seat(self.seat)
        if self.name is None and self.gm is None and not self.plays:
            raise BadUsage("seat edit needs an option to change.", example=self.example)
        seat = replace(seat, name=self.name or old.name, gm=old.gm if self.gm is None else self.gm)
        if [*map(fold, self.plays)] == ["none"]:
            return _seated(replace(seat, plays=()), old.name, (), decision)
        return _seated(seat, old.name, self.plays, decision)


class RemoveSeat(SeatCommand):
    """Take a seat away. Its link stops working, and its entries keep its name."""

    words = "seat remove"
    example = "seat remove Ana"

    seat: SeatName

    def decide(self, decision: Decision) -> Iterator[Event]:
        seat = decision.state.seat(self.seat)
        yield SeatRemoved(seat=seat.id, name=seat.name)


def _seated(
    seat: Seat, was: str | None, plays: Sequence[str], decision: Decision
) -> Iterator[Event]:
    state, name = decision.state, fold(seat.name)
    if name == GM:
        raise Refused("The name gm stands for the GM in `--to` and `call`.\nUse their own name.")
    if any(other.id != seat.id and fold(other.name) == name for other in state.campaign.seats):
        raise Refused(f"{seat.name} has a seat already.\n`seat edit` changes it.")
    things = [*dict.fromkeys(decision.find(each, Thing, retired_too=True).id for each in plays)]
    if CAMPAIGN in things:
        raise Refused("Nobody plays the campaign.\n--gm makes a GM's seat.", fields=["plays"])
    yield SeatSet(seat=replace(seat, plays=tuple(things)) if things else seat, was=was)
    yield from (Played(thing=thing, name=seat.name) for thing in things)
    if not (seat.gm or decision.secret):
        shown = [state.things[id] for id in things if not state.things[id].hidden]
        for id in sorted({id for thing in shown for id in (thing.id, *thing.belongings())}):
            if state.things[id].backstage and not state.things[id].hidden:
                yield CameOn(thing=id)
