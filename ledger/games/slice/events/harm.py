"""What a run leaves a slicer with."""

from collections.abc import Collection
from typing import Literal

from ledger.kit.events import Changed, Event
from ledger.kit.state import State
from ledger.kit.wording import Wording


class TrackChanged(Changed):
    was: int
    to: int

    def tell(self, say: Wording) -> str:
        return f"{say.name(self.thing)}'s {super().tell(say)}"

    def starts_afresh(self) -> Collection[str]:
        return () if self.to else self.shows


class FatigueChanged(TrackChanged, tag="slice.fatigue_changed"):
    shows = ("fatigue",)
    rule = (
        "A failed Vigor roll to back out, or being kicked off while staying in, is a level of "
        "Fatigue. An hour's rest heals one."
    )


class SlicingFatigueChanged(TrackChanged, tag="slice.slicing_fatigue_changed"):
    shows = ("slicing-fatigue",)
    rule = "Complications at steps 2 to 4 cause Slicing Fatigue. It clears with the connection."


class WoundsChanged(TrackChanged, tag="slice.wounds_changed"):
    cause: Literal["droid", "feedback"] | None = None

    shows = ("wounds",)
    rule = "A droid host deals d4 Wounds at step 4. Slicing Fatigue that fills the track deals 1."
    house_rule = "slice.droid"

    def tell(self, say: Wording) -> str:
        causes = {"droid": "Droid countermeasures: ", "feedback": "Feedback shock: ", None: ""}
        return causes[self.cause] + super().tell(say)

    def gist(self, say: Wording) -> str:
        cause = {"droid": "Droid countermeasures wound", "feedback": "Feedback shock wounds"}
        if not self.cause:
            return self.tell(say)
        return f"{cause[self.cause]} {say.name(self.thing)} (Wounds {self.was} → {self.to})."

    def turning_point(self) -> bool:
        return self.cause is not None


class RepairCostChanged(TrackChanged, tag="slice.repair_cost_changed"):
    shows = ("repair-cost",)
    rule = "A Critical Failure on a Club at step 5 fries the computer: d6 × 100 credits to repair."

    def tell(self, say: Wording) -> str:
        computer = f"{say.name(self.thing)}'s computer"
        if self.to:
            return f"{computer} is fried: -2 until it is repaired, for {self.to} credits."
        return f"{computer} works again, after repairs worth {self.was} credits."

    def starts_afresh(self) -> Collection[str]:
        return self.shows

    def turning_point(self) -> bool:
        return bool(self.to)


class TraceChanged(Event, tag="slice.trace_changed"):
    traced: bool

    shows = resets = ("traced",)
    rule = "Failing step 5 on a Club lets the trace find the slicer."

    def apply(self, state: State) -> None:
        state.things[self.thing].traced = self.traced

    def tell(self, say: Wording) -> str:
        name = say.name(self.thing)
        return (
            f"{name} is traced: security has their location."
            if self.traced
            else f"{name} is untraced."
        )

    def turning_point(self) -> bool:
        return self.traced
