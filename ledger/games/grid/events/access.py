"""Keys, Heat and the Watch."""

from collections.abc import Collection
from typing import Literal

from ledger.games.grid.rules import KEY_NAMES
from ledger.games.grid.things import Runner
from ledger.kit.events import Changed, Event, Id
from ledger.kit.state import State
from ledger.kit.wording import Wording, count

HeatCause = Literal["aggression", "complication", "script"]


class KeysEvent(Event):
    device: Id
    keys: int  # those that count afterwards

    shows = ("keys",)

    def _holding(self, say: Wording) -> str:
        rank = f" ({KEY_NAMES[self.keys]})" if self.keys else ""
        return f"{count(self.keys, 'Key')} on {say.name(self.device)}{rank}"


class KeysGained(KeysEvent, tag="grid.keys_gained"):
    by: int
    hacked: int

    rule = "Each Net Hit of an intrusion is a Key, up to 4 by hacking."
    house_rule = "grid.keys"
    joins = True
    in_story = "clause"

    def apply(self, state: State) -> None:
        runner: Runner = state.things[self.thing]
        runner.hacked[self.device] = self.hacked
        if self.by == self.hacked:  # the first ones there
            state.add_references(runner)

    def tell(self, say: Wording) -> str:
        return f"{self._holding(say)}."

    def gist(self, say: Wording) -> str:
        return f", gaining {KEY_NAMES[self.keys]} access"


class KeysCapped(KeysEvent, tag="grid.keys_capped"):
    joins = True
    in_story = "clause"

    def tell(self, say: Wording) -> str:
        return f"Still {self._holding(say)}: hacking gives no more."

    def gist(self, say: Wording) -> str:
        return ", but gains no more access"


class KeysSet(KeysEvent, tag="grid.keys_set"):
    legitimate: int
    hacked: int

    rule = "Legitimate Keys come from credentials or ownership, and outlast a reboot."
    house_rule = "grid.keys"

    def apply(self, state: State) -> None:
        runner: Runner = state.things[self.thing]
        for held, keys in ((runner.legitimate, self.legitimate), (runner.hacked, self.hacked)):
            if keys:
                held[self.device] = keys
            else:
                held.pop(self.device, None)
        state.add_references(runner)

    def tell(self, say: Wording) -> str:
        source = f", {self.legitimate} of them legitimate" if self.legitimate else ", by hacking"
        if self.keys == self.legitimate:
            source = ", legitimately" if self.keys else ""
        return f"{say.name(self.thing)} has {self._holding(say)}{source}."

    def starts_afresh(self) -> Collection[str]:
        return () if self.hacked else self.shows


class KeysLost(KeysEvent, tag="grid.keys_lost"):
    lost: int

    rule = "Hacked Keys are lost when the runner or the device reboots."

    def apply(self, state: State) -> None:
        state.things[self.thing].hacked.pop(self.device, None)

    def tell(self, say: Wording) -> str:
        left = f", and keeps {self.keys}" if self.keys else ""
        lost = count(self.lost, "hacked Key")
        return f"{say.name(self.thing)} loses {lost} on {say.name(self.device)}{left}."

    def starts_afresh(self) -> Collection[str]:
        return () if self.keys else self.shows


class HeatRaised(Event, tag="grid.heat_raised"):
    cause: HeatCause
    by: int
    to: int
    of: int
    intrusion: int  # the part of `to` that this intrusion gave

    shows = ("heat",)
    rule = "The Aggression die's Hits are Heat, even on a failure. A Complication adds 1."
    joins = True

    def apply(self, state: State) -> None:
        runner: Runner = state.things[self.thing]
        runner.heat, runner.intrusion_heat = self.to, self.intrusion

    def tell(self, say: Wording) -> str:
        cause = "" if self.cause == "aggression" else f"{self.cause.title()}: "
        return f"{cause}Heat {self.to - self.by} → {self.to} of {self.of}."


class HeatSet(Changed, tag="grid.heat_set"):
    was: int
    to: int
    intrusion: int

    shows = resets = ("heat",)
    rule = "The GM's word."

    def apply(self, state: State) -> None:
        runner: Runner = state.things[self.thing]
        runner.heat, runner.intrusion_heat = self.to, self.intrusion


class Detected(Event, tag="grid.detected"):
    heat: int
    threshold: int
    detections: int

    shows = ("detections", "heat")
    rule = "An action that leaves Heat past the threshold is detected, once in each intrusion."

    def apply(self, state: State) -> None:
        runner: Runner = state.things[self.thing]
        runner.detections, runner.detected = self.detections, True

    def tell(self, say: Wording) -> str:
        name = say.name(self.thing)
        return f"The Watch detects {name}: Heat {self.heat} is past {self.threshold}."

    def gist(self, say: Wording) -> str:
        return f"The Watch detects {say.name(self.thing)}, at Heat {self.heat}."

    def turning_point(self) -> bool:
        return True


class DetectionsSet(Event, tag="grid.detections_set"):
    to: int

    shows = resets = ("detections",)
    rule = "The GM's word."

    def apply(self, state: State) -> None:
        state.things[self.thing].detections = self.to

    def tell(self, say: Wording) -> str:
        return f"{say.name(self.thing)} has been detected {count(self.to, 'time')}."


class WatchResponded(Event, tag="grid.watch_responded"):
    text: str

    shows = ()

    def tell(self, say: Wording) -> str:
        return f"The Watch responds to {say.name(self.thing)}: {self.text}"
