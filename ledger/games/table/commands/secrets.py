"""What the players may see."""

from collections.abc import Iterator
from typing import Annotated

from ledger.errors import BadUsage, Refused
from ledger.games.table.events import EntryRevealed, VisibilitySet
from ledger.kit.commands import Command
from ledger.kit.events import Event
from ledger.kit.game import KINDS
from ledger.kit.params import Arg, Opt
from ledger.kit.things import CAMPAIGN, Thing
from ledger.kit.turn import Turn
from ledger.kit.values import EntryRef, Ref

_Field = Annotated[Ref | None, Arg("Only this field of it.")]
_Other = Annotated[
    Ref | None, Arg("Accepted for a relation; all its values go together.", names=Thing)
]


class Hide(Command):
    """Keep a thing, or one of its fields, from the players."""

    words = "hide"
    example = "hide Tower alert"

    name: Annotated[Ref, Arg("The thing.", names=Thing)]
    field: _Field = None
    other: _Other = None

    def decide(self, turn: Turn) -> Iterator[Event]:
        yield _set_visibility(self.name, self.field, turn, hidden=True)


class Reveal(Command):
    """Show the players a hidden thing or field, or a secret entry."""

    words = "reveal"
    example = "reveal Tower alert"

    name: Annotated[Ref | None, Arg("The thing.", names=Thing)] = None
    field: _Field = None
    other: _Other = None
    entry: Annotated[EntryRef | None, Opt("A secret entry.")] = None

    def decide(self, turn: Turn) -> Iterator[Event]:
        if self.name is not None and self.entry is None:
            yield _set_visibility(self.name, self.field, turn, hidden=False)
        elif self.entry is not None and self.name is None:
            step = turn.past.step(turn.past.resolve(self.entry))
            if not step.secret or step.number in turn.state.world.revealed_entries:
                raise Refused(
                    f"Entry {step.number} is not secret.\n"
                    "If it involves a hidden thing, reveal that thing."
                )
            turn.about.update(step.about)
            yield EntryRevealed(entry=step.number)
        else:
            raise BadUsage(f"reveal takes either a name or --entry.\nExample: {self.example}")


def _set_visibility(name: str, field: str | None, turn: Turn, hidden: bool) -> VisibilitySet:
    thing = turn.find(name, Thing, retired_too=True)
    if thing.id == CAMPAIGN:
        raise Refused("The campaign's clock and sessions are always public.")
    if field is not None:
        field = KINDS[thing.kind].field(field).name
    if hidden == (field in thing.hidden_fields if field else thing.hidden):
        what = f"{thing.name}'s {field}" if field else thing.name
        raise Refused(f"{what} is {'already' if hidden else 'not'} hidden.")
    return VisibilitySet(thing=thing.id, field=field, hidden=hidden)
