"""Notes and scenes."""

from collections.abc import Iterator
from typing import Annotated

from ledger.core import events
from ledger.kit.commands import Command
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg, Opt, Spelling
from ledger.kit.things import Thing
from ledger.kit.values import Name, Ref, Text


class Note(Command):
    """Record narration.

    A note about a hidden or backstage thing is kept from the players, as the rest of its past is.
    """

    words = "note"
    example = 'note "The crew meets at the noodle bar."'

    text: Annotated[Text, Arg("What happened.")]
    about: Annotated[
        tuple[Ref, ...], Opt("A thing whose history it joins.", many=True, names=Thing)
    ] = ()

    def decide(self, decision: Decision) -> Iterator[Event]:
        for name in self.about:
            decision.find(name, Thing, retired_too=True)
        yield events.Noted(text=self.text)


class Scene(Command):
    """Begin a scene. Its title heads what follows."""

    words = "scene"
    example = 'scene "The noodle bar"'

    title: Annotated[Name, Spelling("TITLE", prose=True), Arg("What to call it.")]

    def decide(self, decision: Decision) -> Iterator[Event]:
        yield events.SceneStarted(title=self.title)
