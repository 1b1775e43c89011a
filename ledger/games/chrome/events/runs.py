"""A run: its start and end, its checks, and what the hacker does inside."""

from collections.abc import Container
from typing import Literal

from ledger.games.chrome import rules
from ledger.games.chrome.things import Hacker
from ledger.kit.events import Event, Id
from ledger.kit.state import State
from ledger.kit.wording import Wording, count

Ending = Literal["left", "ejected", "locked-out", "displaced", "gm"]
Deed = Literal[
    "outer", "inner", "core", "shutdown", "control", "implant-shutdown", "disorient", "read"
]

_RUN = ("in", "layer", "due", "lockout")
_ENDINGS: dict[Ending, str] = {
    "left": "{hacker} leaves {system}.",
    "ejected": "{system} cuts the link, and {hacker} is out.",
    "locked-out": "{system} locks down and throws {hacker} out.",
    "displaced": "{hacker} is thrown out of {system}.",
    "gm": "{hacker} is out of {system}.",
}
_GUARDS = {"hacker": " Guards are on their way.", "mask": " Guards go where the Mask pointed."}
_DEEDS: dict[Deed, str] = {
    "outer": "uses {system}'s Outer layer",
    "inner": "uses {system}'s Inner layer",
    "core": "uses {system}'s Core",
    "shutdown": "shuts {system} down for {rounds}",
    "control": "takes control of {system} for {rounds}",
    "implant-shutdown": "shuts down an implant of {system} until its wearer's next turn ends",
    "disorient": "leaves the wearer of {system} Disoriented for a round",
    "read": "reads an implant of {system}",
}


class RunBegan(Event, tag="chrome.run_began"):
    system: Id
    route: str
    structured: bool
    layer: int

    shows = (*_RUN, "trace", "located")
    resets = (*shows, "trial", "boon", "bane")
    rule = "A run starts untraced, outside the first layer unless a Worm was left."
    opens_run = True

    def apply(self, state: State) -> None:
        hacker: Hacker = state.things[self.thing]
        hacker.system, hacker.route, hacker.structured = self.system, self.route, self.structured
        hacker.layer, hacker.trace = self.layer, 0

    def tell(self, say: Wording) -> str:
        route = "" if self.route == rules.DEFAULT_ROUTE else f" by the route {self.route}"
        pace = ", in structured play" if self.structured else ""
        worm = f" A Worm opens the way to layer {self.layer}." if self.layer else ""
        return f"{say.name(self.thing)} starts a run on {say.name(self.system)}{route}{pace}.{worm}"


class RunEnded(Event, tag="chrome.run_ended"):
    system: Id
    how: Ending
    guards: Literal["hacker", "mask"] | None = None  # what the Tracer had found

    shows = resets = _RUN
    rule = "A run ends when the hacker leaves, is cut off or locked out, or Alert rises to 3."
    closes_run = True
    own = True

    def apply(self, state: State) -> None:
        hacker: Hacker = state.things[self.thing]
        hacker.system, hacker.layer, hacker.due, hacker.spent = None, 0, False, []
        hacker.faced, hacker.faced_at, hacker.lockout = False, 0, False

    def tell(self, say: Wording) -> str:
        end = _ENDINGS[self.how].format(hacker=say.name(self.thing), system=say.name(self.system))
        return end + _GUARDS.get(self.guards or "", "")

    def turning_point(self) -> bool:
        return self.how in ("locked-out", "displaced")


class LockoutSet(Event, tag="chrome.lockout_set"):
    system: Id
    lockout: bool

    shows = resets = ("lockout",)
    rule = "A hacker in the Core can lock everyone else out, for the rest of the run."
    in_story = "sentence"

    def apply(self, state: State) -> None:
        state.things[self.thing].lockout = self.lockout

    def tell(self, say: Wording) -> str:
        deed = "locks everyone else out of" if self.lockout else "lets others back into"
        return f"{say.name(self.thing)} {deed} {say.name(self.system)}."


class Checked(Event, tag="chrome.checked"):
    """The dice that the table picked up, and what it read from them."""

    system: Id
    ranks: int
    boon: int
    trial: int
    bane: int
    result: rules.Result
    successes: int | None = None
    boons: int | None = None
    banes: int | None = None
    learned: Literal[True] | None = None
    calamity: rules.Countermeasure | None = None
    harmless: Literal[True] | None = None  # the Calamity's countermeasure could do nothing

    shows = ("trial", "boon", "bane")
    rule = (
        "A check is Hacking and the deck's Boon Dice against Security in Trial Dice. A Wall adds "
        "a Trial Die, and any Alert a Bane Die."
    )

    def tell(self, say: Wording) -> str:
        hacker = say.name(self.thing)
        pool = rules.show_pool(self.ranks, self.boon, self.trial, self.bane)
        symbols = (
            (self.successes, "Success", "Successes"),
            (self.boons, "Boon", "Boons"),
            (self.banes, "Bane", "Banes"),
        )
        counts = "".join(f", {count(number, *nouns)}" for number, *nouns in symbols if number)
        words = f"{hacker} hacks {say.name(self.system)}, {pool}: a {self.result}{counts}."
        if self.learned:
            words += f" {hacker} learns about the next layer or the countermeasures."
        if self.calamity:
            outcome = f"can do nothing to {hacker}" if self.harmless else "acts at once"
            words += f" Calamity: {self.calamity.title()} {outcome}."
        return words

    def gist(self, say: Wording) -> str:
        hacker, system = say.name(self.thing), say.name(self.system)
        verb = {"failure": "fails to hack", "success": "hacks", "breakthrough": "breaks through"}
        calamity = ", with a Calamity" if self.calamity else ""
        return f"{hacker} {verb[self.result]} {system}{calamity}."

    def succeeded(self) -> bool:
        return self.result != "failure"


class LayerReached(Event, tag="chrome.layer_reached"):
    system: Id
    layer: int
    of: int

    shows = ("layer",)
    rule = "A success passes one layer and a Breakthrough two, as far as the centre."
    in_story = "clause"

    def apply(self, state: State) -> None:
        state.things[self.thing].layer = self.layer

    def tell(self, say: Wording) -> str:
        if not self.layer:
            return f"{say.name(self.thing)} is outside the first layer."
        name = rules.layer_name(self.layer, self.of)
        return f"{say.name(self.thing)} is in layer {self.layer} of {self.of} ({name})."

    def gist(self, say: Wording) -> str:
        return f", reaching layer {self.layer} of {self.of}" if self.layer else ""


class Acted(Event, tag="chrome.acted"):
    system: Id
    deed: Deed
    text: str | None = None
    successes: int | None = None
    opposed: Literal["won", "lost"] | None = None

    shows = ()
    rule = "What a reached layer holds takes an action to use, and no check unless opposed."

    def tell(self, say: Wording) -> str:
        rounds = rules.show_rounds(self.successes)
        deed = _DEEDS[self.deed].format(system=say.name(self.system), rounds=rounds)
        if self.opposed == "won":
            deed = f"beats a defender and {deed}"
        elif self.opposed == "lost":
            deed = f"tries to {deed.replace('uses', 'use', 1)}, and a defender prevents it"
        return f"{say.name(self.thing)} {deed}" + (f": {self.text}" if self.text else ".")

    def succeeded(self) -> bool | None:
        return None if self.opposed is None else self.opposed == "won"

    def is_own(self, public: Container[int]) -> bool:
        return self.text is None
