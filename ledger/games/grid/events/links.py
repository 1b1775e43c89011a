"""A runner's connection: intrusions, reboots and purges."""

from collections.abc import Collection
from typing import Literal

from ledger.games.grid.things import Runner
from ledger.kit.events import Event, Id, Timed
from ledger.kit.state import State
from ledger.kit.wording import Wording

RebootCause = Literal["choice", "new-deck", "bricked-deck"]

_LINK = ("link", "purge-left")
_REBOOTS: dict[RebootCause, str] = {
    "choice": "reboots",
    "new-deck": "drops off the Grid to change decks",
    "bricked-deck": "is thrown off the Grid",
}


class IntrusionBegan(Event, tag="grid.intrusion_began"):
    shows = ()
    opens_run = True
    in_story = "detail"

    def apply(self, state: State) -> None:
        runner: Runner = state.things[self.thing]
        runner.intruding, runner.intrusion_heat, runner.detected = True, 0, False

    def tell(self, say: Wording) -> str:
        return f"{say.name(self.thing)} begins an intrusion."


class Connected(Event, tag="grid.connected"):
    purge_lost: bool = False

    shows = resets = _LINK
    rule = "Reconnecting gives up a purge."
    in_story = "detail"

    def apply(self, state: State) -> None:
        runner: Runner = state.things[self.thing]
        runner.link, runner.purge_ends = "connected", None

    def tell(self, say: Wording) -> str:
        lost = " The purge is given up." if self.purge_lost else ""
        return f"{say.name(self.thing)} connects to the Grid.{lost}"


class RunnerRebooted(Event, tag="grid.runner_rebooted"):
    cause: RebootCause
    purge_lost: bool = False

    shows = resets = _LINK
    rule = "A reboot ends the intrusion. It clears no Heat."
    closes_run = True

    def apply(self, state: State) -> None:
        runner: Runner = state.things[self.thing]
        runner.link, runner.purge_ends, runner.intruding = "rebooted", None, False

    def tell(self, say: Wording) -> str:
        lost = " The purge is interrupted." if self.purge_lost else ""
        return f"{say.name(self.thing)} {_REBOOTS[self.cause]}.{lost}"


class DeckEquipped(Event, tag="grid.deck_equipped"):
    deck: Id

    shows = ()

    def apply(self, state: State) -> None:
        runner: Runner = state.things[self.thing]
        runner.deck = self.deck
        state.add_references(runner)

    def tell(self, say: Wording) -> str:
        return f"{say.name(self.thing)} takes {say.name(self.deck)} as deck."


class PurgeStarted(Event, tag="grid.purge_started"):
    ends: int

    shows = resets = _LINK
    rule = "A purge takes five unbroken minutes, rebooted and off the Grid."

    def apply(self, state: State) -> None:
        runner: Runner = state.things[self.thing]
        runner.link, runner.purge_ends = "purging", self.ends

    def tell(self, say: Wording) -> str:
        return f"{say.name(self.thing)} is purging until {say.clock(self.ends)}."

    def gist(self, say: Wording) -> str:
        return f"{say.name(self.thing)} starts a purge."


class PurgeFinished(Timed, tag="grid.purge_finished"):
    was: int
    to: int

    shows = ("heat", *_LINK)
    rule = "A finished purge clears Heat. It undoes no detection."
    house_rule = "grid.purge"
    in_story = "sentence"

    def apply(self, state: State) -> None:
        runner: Runner = state.things[self.thing]
        runner.link, runner.purge_ends = "rebooted", None
        runner.heat, runner.intrusion_heat = self.to, 0

    def tell(self, say: Wording) -> str:
        name = say.name(self.thing)
        return f"{say.clock(self.at)}: {name}'s purge finishes. Heat {self.was} → {self.to}."

    def gist(self, say: Wording) -> str:
        return f"{say.name(self.thing)}'s purge finishes (Heat {self.was} → {self.to})."

    def starts_afresh(self) -> Collection[str]:
        return _LINK if self.to else self.shows
