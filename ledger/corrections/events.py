"""Events about other entries. A correction carries the state it leads to, so replay never
has to go back."""

from collections.abc import Sequence
from typing import Any, Literal

from ledger.kit.events import Event
from ledger.kit.readings import FieldDiff
from ledger.kit.state import State
from ledger.kit.things import Extension
from ledger.kit.wording import Wording, said, tell_moves


class Undone(Event, tag="entry.undone"):
    entry: int
    top: int
    redo: int

    shows = ()

    def apply(self, state: State) -> None:
        state.position.top, state.position.redo = self.top, self.redo

    def tell(self, say: Wording) -> str:
        return f"Entry {say.entry(self.entry)} is undone."

    def mark(self) -> str:
        return f"undo {self.entry}"


class Redone(Event, tag="entry.redone"):
    entry: int
    redo: int

    shows = ()

    def apply(self, state: State) -> None:
        state.position.top, state.position.redo = self.entry, self.redo

    def tell(self, say: Wording) -> str:
        return f"Entry {say.entry(self.entry)} stands again."

    def mark(self) -> str:
        return f"redo {self.entry}"


class Rewritten(Event):
    entry: int
    start: int
    """The stored entry at whose place in history the change begins."""

    shows = ()

    def mark(self) -> str:
        return f"rewrite {self.start}"


class Retconned(Rewritten, tag="entry.retconned"):
    change: Literal["replaced", "inserted", "dropped"]
    reason: str

    def tell(self, say: Wording) -> str:
        entry = say.entry(self.entry)
        what = (
            f"An entry is inserted before entry {entry}"
            if self.change == "inserted"
            else f"Entry {entry} is {self.change}"
        )
        return f"{what}: {self.reason}"

    def gist(self, say: Wording) -> str:
        verb = {"replaced": "Corrected", "inserted": "Added before it", "dropped": "Dropped"}
        return f"{verb[self.change]}: {self.reason}"


class Rerolled(Rewritten, tag="entry.rerolled"):
    first_stands: bool = False

    def tell(self, say: Wording) -> str:
        outcome = (
            "the new try is no better, so the first stands"
            if self.first_stands
            else "the new try stands"
        )
        return f"Entry {say.entry(self.entry)} is rerolled: {outcome}."

    def gist(self, say: Wording) -> str:
        return "Rerolled, but the first try stands." if self.first_stands else "Rerolled."


class Corrected(Event, tag="thing.corrected"):
    """A thing as a correction leaves it."""

    kind: str
    attributes: dict[str, Any]
    shifts: tuple[FieldDiff, ...]

    rule = "A correction sets each value to what the entries that stand lead to."

    def apply(self, state: State) -> None:
        state.put(state.base.kind(self.kind).build(self.attributes))

    def tell(self, say: Wording) -> str:
        name = say.name(self.thing)
        if issubclass(say.registry.kind(self.kind).thing, Extension):
            return "The campaign's games are as the entries that stand have them."
        if self.attributes["void"]:
            return f"{name} is gone."
        if any(shift.before is None for shift in self.shifts):
            return f"{name} is in play."
        moves = [
            (field, say.name(on) if on else None, said(was, say), said(now, say))
            for field, on, was, now in self.shifts
        ]
        return tell_moves(name, moves)

    def gives_away(self) -> Sequence[str]:
        return [diff.field for diff in self.shifts]


class DisputeEvent(Event):
    dispute: int
    entry: int

    shows = ()

    def mark(self) -> str:
        return f"dispute {self.dispute}"


class DisputeOpened(DisputeEvent, tag="dispute.opened"):
    text: str

    def apply(self, state: State) -> None:
        state.campaign.disputes = self.dispute
        state.campaign.open_disputes.append(self.dispute)

    def tell(self, say: Wording) -> str:
        return f"Entry {say.entry(self.entry)} is disputed: {self.text}"

    def gist(self, say: Wording) -> str:
        return f"Disputed: {self.text}"


class DisputeSettled(DisputeEvent, tag="dispute.settled"):
    ruling: str

    def apply(self, state: State) -> None:
        campaign = state.campaign
        campaign.open_disputes = [each for each in campaign.open_disputes if each != self.dispute]

    def tell(self, say: Wording) -> str:
        return f"Ruling on entry {say.entry(self.entry)}: {self.ruling}"

    def gist(self, say: Wording) -> str:
        return f"Ruling: {self.ruling}"
