"""The course of a run."""

from typing import Literal

from ledger.games.nodes import effects, rules
from ledger.games.nodes.things import Choice, Runner, Saved
from ledger.kit.events import Event, Id
from ledger.kit.state import State
from ledger.kit.wording import Wording, show_faces


class RunBegan(Event, tag="nodes.run_began"):
    program: Id
    suspicion: int
    alert: int
    bonus_due: int = 0

    shows = resets = (
        *("status", "suspicion", "alert", "interception"),
        *("captured", "vigilance", "saved", "choosing"),
    )
    rule = "A run starts hidden, at the program's Suspicion, and its Alert plus the runner's bonus."
    house_rule = "nodes.alert-bonus"
    opens_run = True

    def apply(self, state: State) -> None:
        runner: Runner = state.things[self.thing]
        runner.program, runner.status = self.program, "hidden"
        runner.suspicion, runner.alert = self.suspicion, self.alert
        runner.bonus_due, runner.captured, runner.vigilance = self.bonus_due, 0, 0
        runner.taken, runner.spared, runner.saved = [], {}, []
        runner.interception = 0

    def tell(self, say: Wording) -> str:
        entered = f"{say.name(self.thing)} enters {say.name(self.program)}"
        return f"{entered}: Suspicion {self.suspicion}, Alert {self.alert}."

    def gist(self, say: Wording) -> str:
        return f"{say.name(self.thing)} enters {say.name(self.program)}."


class CaptureRolled(Event, tag="nodes.capture_rolled"):
    program: Id
    name: str
    faces: tuple[int, ...]
    capture: int
    vigilance: int
    met: bool

    shows = ("vigilance",)
    rule = "2d6 plus Capture must meet the node's Vigilance."

    def is_known(self, today: State) -> bool:
        program = today.things.get(self.program)
        return not (program and program.was_hidden_later(self.name, today))

    def tell(self, say: Wording) -> str:
        bonus = f" {self.capture:+}" if self.capture else ""
        sums = f"{show_faces(self.faces)}{bonus} = {sum(self.faces) + self.capture}"
        result = f"{'meets' if self.met else 'misses'} Vigilance {self.vigilance}"
        return f"{say.name(self.thing)} tries {self.name}: {sums} {result}."

    def gist(self, say: Wording) -> str:
        return f"{say.name(self.thing)} {'cracks' if self.met else 'fumbles at'} {self.name}."

    def succeeded(self) -> bool:
        return self.met


class NodeCaptured(Event, tag="nodes.node_captured"):
    program: Id
    node: int
    name: str
    captured: int

    shows = ("captured",)
    rule = "A hidden runner captures a node on any roll. A hunted one must meet its Vigilance."
    house_rule = "nodes.critical"
    joins = True
    in_story = "clause"

    def apply(self, state: State) -> None:
        runner: Runner = state.things[self.thing]
        runner.captured = self.captured
        runner.taken.append(self.node)

    def tell(self, say: Wording) -> str:
        return f"{self.name} is captured."

    def gist(self, say: Wording) -> str:
        return " and captures it"


class EffectMet(Event, tag="nodes.effect_met"):
    """`open` leaves the choice, and the rest of the attempt, to `nodes choose`."""

    program: Id
    node: int
    when: rules.When
    effect: str
    was_hunted: bool
    open: bool

    shows = ("status", "choosing")
    rule = "A node's effect follows the roll's Suspicion and detection."

    def apply(self, state: State) -> None:
        if self.open:
            state.things[self.thing].choice = Choice(self.node, self.effect, self.was_hunted)

    def tell(self, say: Wording) -> str:
        effect = effects.numbered(self.effect) if "|" in self.effect else self.effect
        return f"Its {self.when} effect: {effect}."


class OptionChosen(Event, tag="nodes.option_chosen"):
    program: Id
    number: int
    option: str

    shows = ("choosing",)
    rule = "The player chooses among the options that they can afford."

    def apply(self, state: State) -> None:
        state.things[self.thing].choice = None

    def tell(self, say: Wording) -> str:
        return f"{say.name(self.thing)} chooses ({self.number}) {self.option}."


class EffectSaved(Event, tag="nodes.effect_saved"):
    program: Id
    node: int
    changes: str

    shows = ("saved",)
    rule = "A later: effect is saved for the rest of the run."
    joins = True

    def apply(self, state: State) -> None:
        state.things[self.thing].saved.append(Saved(self.node, self.changes))

    def tell(self, say: Wording) -> str:
        return "It is saved, to redeem while hunted."


class EffectRedeemed(Event, tag="nodes.effect_redeemed"):
    program: Id
    changes: str

    shows = ("status", "saved")
    rule = "A hunted runner may take their oldest saved effect, if they can afford it."

    def apply(self, state: State) -> None:
        del state.things[self.thing].saved[:1]

    def tell(self, say: Wording) -> str:
        return f"{say.name(self.thing)} redeems a saved effect: {self.changes}."


class StatusChanged(Event, tag="nodes.status_changed"):
    program: Id
    status: Literal["hidden", "hunted"]

    shows = ("status",)
    rule = "Suspicion that reaches Alert gets a hidden runner detected, and then hunted."
    own = True

    def apply(self, state: State) -> None:
        runner: Runner = state.things[self.thing]
        runner.status = self.status
        if self.status == "hunted":
            runner.bonus_due = 0

    def tell(self, say: Wording) -> str:
        name, program = say.name(self.thing), say.name(self.program)
        if self.status == "hunted":
            return f"{name} is detected, and hunted through {program}."
        return f"{name} is hidden in {program}."

    def turning_point(self) -> bool:
        return self.status == "hunted"


class RunEnded(Event, tag="nodes.run_ended"):
    program: Id | None = None
    status: rules.Status

    shows = ("status", "choosing")
    rule = (
        "Capturing the critical node wins. Otherwise Interception that leaves Alert at 0 or less "
        "ejects a hunted runner, who may disconnect before that."
    )
    closes_run = True
    own = True

    def apply(self, state: State) -> None:
        runner: Runner = state.things[self.thing]
        runner.status, runner.choice = self.status, None

    def tell(self, say: Wording) -> str:
        verbs = {"won": "takes over", "ejected": "is ejected from", "left": "disconnects from"}
        if self.status not in verbs:
            return f"{say.name(self.thing)} is idle."
        program = "a program" if self.program is None else say.name(self.program)
        return f"{say.name(self.thing)} {verbs[self.status]} {program}."

    def turning_point(self) -> bool:
        return self.status in ("won", "ejected")
