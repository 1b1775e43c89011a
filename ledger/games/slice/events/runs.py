"""The course of a run."""

from collections.abc import Collection
from typing import Literal

from ledger.games.slice import rules
from ledger.games.slice.events.rolls import show_step
from ledger.games.slice.things import Slicer
from ledger.kit.events import Changed, Event, Id
from ledger.kit.state import State
from ledger.kit.wording import Wording, count


class RunBegan(Event, tag="slice.run_began"):
    host: Id
    passcode: rules.Passcode | None = None
    goal: str | None = None
    secret: Literal[True] | None = None  # keeps the goal off `status`

    shows = resets = ("connected", "step", "card", "tokens", "outcome", "traced")
    rule = "A run starts at step 1, with no tokens and no trace."
    opens_run = True

    def apply(self, state: State) -> None:
        slicer: Slicer = state.things[self.thing]
        slicer.host, slicer.passcode = self.host, self.passcode
        slicer.goal = None if self.secret else self.goal
        slicer.connected, slicer.outcome, slicer.step, slicer.tokens = True, "running", 1, 0
        slicer.drew_club = slicer.wiped = slicer.traced = False

    def tell(self, say: Wording) -> str:
        passcode = f" with a {self.passcode} passcode" if self.passcode else ""
        began = f"{say.name(self.thing)} begins a run on {say.name(self.host)}{passcode}"
        return f"{began}: {self.goal}" if self.goal else f"{began}."


class TokensChanged(Changed, tag="slice.tokens_changed"):
    was: int
    to: int

    shows = ("tokens",)
    rule = "A success and each raise earn a token. A Critical Failure loses one, not below 0."
    joins = True


class StepReached(Event, tag="slice.step_reached"):
    step: int
    again: Literal[True] | None = None

    shows = ("step", "card", "outcome")
    rule = "Every roll moves the run on, but a Critical Failure on a Club repeats step 2."
    joins = True

    def apply(self, state: State) -> None:
        slicer: Slicer = state.things[self.thing]
        slicer.step, slicer.card, slicer.outcome = self.step, None, "running"

    def tell(self, say: Wording) -> str:
        return f"{'Back' if self.again else 'On'} to {show_step(self.step)}."


class RunEnded(Event, tag="slice.run_ended"):
    outcome: rules.Outcome
    tokens: int
    wiped: Literal[True] | None = None

    shows = ("outcome", "step", "card", "tokens")
    rule = (
        "After step 5, 5 tokens are a success, more are flawless, and fewer or a wiped datastore "
        "a failure. Leaving earlier aborts the run, and being incapacitated ejects."
    )
    house_rule = "slice.wipe"
    closes_run = True

    def apply(self, state: State) -> None:
        slicer: Slicer = state.things[self.thing]
        slicer.outcome, slicer.step, slicer.card = self.outcome, 0, None

    def tell(self, say: Wording) -> str:
        name = say.name(self.thing)
        if self.outcome == "none":
            return f"{name} has no run."
        ending = {
            "ejected": f"{name} is ejected",
            "success": f"{name}'s run succeeds",
            "failure": f"{name}'s run fails",
        }.get(self.outcome, f"{name}'s run is {self.outcome}")
        wiped = " and the datastore wiped" if self.wiped else ""
        return f"{ending}, with {count(self.tokens, 'token')}{wiped}."

    def turning_point(self) -> bool:
        return self.outcome != "none"


class ConnectionChanged(Event, tag="slice.connection_changed"):
    host: Id
    change: Literal["left", "thrown", "back"]

    shows = ("connected",)
    rule = "A slicer is connected until they disconnect, are kicked off or are incapacitated."
    own = True
    in_story = "sentence"

    def apply(self, state: State) -> None:
        state.things[self.thing].connected = self.change == "back"

    def tell(self, say: Wording) -> str:
        verb = {"left": "disconnects from", "thrown": "is kicked off", "back": "is back in"}
        return f"{say.name(self.thing)} {verb[self.change]} {say.name(self.host)}."


class AlertChanged(Changed, tag="slice.alert_changed"):
    was: rules.Alert
    to: rules.Alert

    shows = ("alert",)
    rule = (
        "Failing steps 1 to 4 on a Club, or a change while staying in, raises the alert. It lasts "
        "until the GM resets it."
    )
    in_story = "sentence"

    def tell(self, say: Wording) -> str:
        if self.to == "none":
            return f"{say.name(self.thing)} stands down."
        verb = "stays" if self.was == self.to else "goes"
        return f"{say.name(self.thing)} {verb} on {rules.ALERT_NAMES[self.to]}."

    def starts_afresh(self) -> Collection[str]:
        return self.shows if self.to == "none" else ()

    def turning_point(self) -> bool:
        return self.to == "high" != self.was


class DatastoreWiped(Event, tag="slice.datastore_wiped"):
    host: Id

    shows = ("outcome",)
    rule = "Failing step 4 on a Club wipes the datastore and locks the security panels."
    house_rule = "slice.wipe"
    own = True

    def apply(self, state: State) -> None:
        state.things[self.thing].wiped = True

    def tell(self, say: Wording) -> str:
        return f"{say.name(self.host)} wipes its datastore and locks its panels."

    def turning_point(self) -> bool:
        return True
