"""What a system does to a hacker."""

from collections.abc import Collection
from typing import Literal

from ledger.games.chrome import rules
from ledger.games.chrome.things import Hacker
from ledger.kit.events import Changed, Event, Id
from ledger.kit.state import State
from ledger.kit.wording import Wording


class DueSet(Event, tag="chrome.due_set"):
    system: Id
    due: bool

    shows = resets = ("due",)
    rule = "From Alert 2 up, the countermeasures act after each of the hacker's actions."
    in_story = "detail"

    def apply(self, state: State) -> None:
        hacker: Hacker = state.things[self.thing]
        hacker.due, hacker.faced_at = self.due, state.campaign.elapsed
        if self.due:
            hacker.faced = True

    def tell(self, say: Wording) -> str:
        if self.due:
            return f"{say.name(self.system)}'s countermeasures are due."
        return f"{say.name(self.thing)} may act again."


class RoundPassed(Event, tag="chrome.round_passed"):
    """What falls due here belongs to the round that ends, so the next one starts unfaced."""

    system: Id
    due: bool

    shows = ("due",)
    rule = "From Alert 2 up, the countermeasures act in every round, even if the hacker does not."
    falls_due = True

    def apply(self, state: State) -> None:
        hacker: Hacker = state.things[self.thing]
        hacker.due, hacker.faced, hacker.faced_at = self.due, False, state.campaign.elapsed

    def tell(self, say: Wording) -> str:
        due = f"{say.name(self.system)}'s countermeasures are due against {say.name(self.thing)}."
        return due if self.due else ""


class Traced(Event, tag="chrome.traced"):
    """With no `hit`, the GM set the count."""

    hit: bool | None = None
    trace: int
    masked: Literal[True] | None = None

    shows = ("trace", "located")
    rule = "Two hits of the Tracer locate the hacker. A Mask takes the first two."
    in_story = "sentence"

    def apply(self, state: State) -> None:
        state.things[self.thing].trace = self.trace

    def tell(self, say: Wording) -> str:
        hacker = say.name(self.thing)
        if self.masked:
            return f"Tracer hits {hacker} again, but the trail is false: its count starts over."
        verb = {True: "hits", False: "misses", None: "is on"}[self.hit]
        located = f" {hacker} is located." if self.turning_point() else ""
        return f"Tracer {verb} {hacker}: trace {self.trace} of {rules.TRACE_TO_LOCATE}.{located}"

    def gist(self, say: Wording) -> str:
        if self.masked or self.hit is None:
            return self.tell(say)
        verb = "locates" if self.turning_point() else "hits" if self.hit else "misses"
        return f"Tracer {verb} {say.name(self.thing)}."

    def turning_point(self) -> bool:
        return self.trace == rules.TRACE_TO_LOCATE

    def starts_afresh(self) -> Collection[str]:
        return self.shows if self.hit is None else ()


class Harmed(Changed):
    """With no `source`, the GM set the value."""

    source: rules.Countermeasure | None = None
    shielded: Literal[True] | None = None
    was: int
    to: int

    in_story = "sentence"

    def tell(self, say: Wording) -> str:
        still = f"{self.attribute.title()} still {self.to}."
        shift = still if self.was == self.to else super().tell(say)
        if self.source is None:
            return shift
        shield = " through the Shield" if self.shielded else ""
        return f"{self.source.title()} strikes {say.name(self.thing)}{shield}: {shift}"

    def gist(self, say: Wording) -> str:
        return f"{self.source.title()} strikes {say.name(self.thing)}." if self.source else ""

    def starts_afresh(self) -> Collection[str]:
        return () if self.source else self.shows


class Strained(Harmed, tag="chrome.strained"):
    shows = ("strain",)
    rule = "Biter deals 4 Strain through any link, Black 3 through a Neural Link. Shield stops 3."


class Wounded(Harmed, tag="chrome.wounded"):
    shows = ("wounds",)
    rule = "Black deals 3 Wounds through a Neural Link, whatever the Resistance. Shield stops 3."
