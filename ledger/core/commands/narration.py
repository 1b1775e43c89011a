"""Notes and scenes."""

from collections.abc import Iterator
from typing import Annotated, Self

from ledger.core import events
from ledger.kit.commands import Command
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg, Opt, Spelling
from ledger.kit.rights import Rights, not_allowed
from ledger.kit.seats import seats_called, seats_or_gm
from ledger.kit.things import GM, Thing
from ledger.kit.values import Name, Ref, Text
from ledger.kit.wording import fold


class Note(Command):
    """Record narration.

    A note about a hidden or backstage thing is kept from the players, as the rest of its past is.
    """

    words = "note"
    rights = Rights(gives="text about to")
    example = 'note "The crew meets at the noodle bar."'

    text: Annotated[Text, Arg("What happened.")]
    about: Annotated[
        tuple[Ref, ...], Opt("A thing whose history it joins.", many=True, names=Thing)
    ] = ()
    to: Annotated[
        tuple[Ref, ...],
        Opt(
            "Only this seat and the GM read it. A player gives gm.",
            "SEAT",
            many=True,
            suggest=seats_or_gm,
        ),
    ] = ()

    def sent_by(self, seat: str) -> Self:
        if any(fold(name) != GM for name in self.to):
            raise not_allowed("A player's note goes to all, or to the GM.", "Use --to gm.", "to")
        return self.model_copy(update={"to": (GM, seat)}) if self.to else self

    def decide(self, decision: Decision) -> Iterator[Event]:
        for name in self.about:
            decision.find(name, Thing, retired_too=True)
        if not self.to:
            yield events.Noted(text=self.text)
            return
        seats, decision.secret = seats_called(self.to, decision.state), True
        names = " and ".join(filter(None, [", ".join(seat.name for seat in seats), "the GM"]))
        yield events.NoteSent(text=self.text, seats=tuple(s.id for s in seats), names=names)


class Scene(Command):
    """Begin a scene. Its title heads what follows."""

    words = "scene"
    example = 'scene "The noodle bar"'

    title: Annotated[Name, Spelling("TITLE", prose=True), Arg("What to call it.")]

    def decide(self, decision: Decision) -> Iterator[Event]:
        yield events.SceneStarted(title=self.title)
