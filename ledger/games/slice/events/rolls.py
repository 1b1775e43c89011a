"""Cards and rolls."""

from typing import Literal

from ledger.games.slice import cards, rules
from ledger.games.slice.things import Slicer
from ledger.kit.events import Event, Id
from ledger.kit.state import State
from ledger.kit.wording import Wording, count, show_faces, show_modifiers

Action = Literal["try", "step", "stay", "vigor"]
_STEP_VERBS = {
    1: ("gets in", "get in"),
    2: ("evades security", "evade security"),
    3: ("locates the data", "locate the data"),
    4: ("accesses the data", "access the data"),
    5: ("covers their tracks", "cover their tracks"),
}


def show_step(step: int) -> str:
    return f"step {step} ({rules.STEPS[step]})"


class CardDrawn(Event, tag="slice.card_drawn"):
    """Without `card`, the GM takes the drawn one back."""

    step: int
    card: str | None = None
    shuffle: int  # the deck's afterwards

    shows = ("card", "step")
    resets = ("card",)
    rule = "Each step has a card. A Club is -2 with a complication. A Joker is +2, and reshuffles."
    in_story = "detail"

    def apply(self, state: State) -> None:
        slicer: Slicer = state.things[self.thing]
        slicer.card, slicer.drew_club = self.card, cards.is_club(self.card or "")
        if slicer.shuffle != self.shuffle:
            slicer.shuffle, slicer.drawn = self.shuffle, []
        if self.card and not cards.is_joker(self.card) and self.card not in slicer.drawn:
            slicer.drawn.append(self.card)

    def tell(self, say: Wording) -> str:
        name, step = say.name(self.thing), show_step(self.step)
        if self.card is None:
            return f"{name} has no card for {step}."
        drawn = f"{name} draws {cards.show(self.card)} for {step}"
        if cards.is_joker(self.card):
            return f"{drawn}: {rules.JOKER:+}, and the deck is reshuffled."
        if cards.is_club(self.card):
            return f"{drawn}: {rules.CLUB:+}, and a failure brings a complication."
        return f"{drawn}."

    def face_word(self, name: str, sides: int, face: int) -> str:
        return cards.show(self.card) if self.card and name == "card" else ""


class HostFaced(Event, tag="slice.host_faced"):
    """The host's side of a roll. A roll's sums give its alert away, and this says so."""

    security: rules.Security
    alert: rules.Alert

    shows = ("alert",)
    rule = "A host's security and its alert count against every Hacking roll on it."
    in_story = "detail"

    def tell(self, say: Wording) -> str:
        return f"{say.name(self.thing)}: {self.security} security, {rules.ALERT_NAMES[self.alert]}."


class Rolled(Event, tag="slice.rolled"):
    action: Action
    host: Id
    step: int | None = None
    text: str | None = None
    sides: int
    trait: tuple[int, ...]
    wild: tuple[int, ...]
    extra: bool = False  # then `wild` is only the d6 that follows a 1
    modifiers: dict[str, int] | None = None
    total: int
    degree: int  # -1 a Critical Failure, 0 a failure, 1 a success, and 1 more for each raise

    shows = ("step", "card", "fatigue", "slicing-fatigue", "wounds", "repair-cost")
    rule = (
        "The higher of the trait die and the Wild Die counts, and both ace. 4 succeeds, and each "
        "4 more is a raise. Two 1s are a Critical Failure. An Extra has no Wild Die, and fails "
        "on a 1: a d6 then tells whether that is critical."
    )

    def tell(self, say: Wording) -> str:
        trait, wild = show_faces(self.trait), show_faces(self.wild)
        modifiers = f" ({show_modifiers(self.modifiers)})" if self.modifiers else ""
        second = wild and f", {'then d6' if self.extra else 'Wild Die'} {wild}"
        sums = f"d{self.sides} {trait}{second}, total {self.total}{modifiers}"
        return f"{say.name(self.thing)} {self._attempt(say)}: {sums}. {self._result()}."

    def gist(self, say: Wording) -> str:
        name = say.name(self.thing)
        if not self.step:
            return f"{name} {self._attempt(say)}: a{self._result()[1:]}."
        does, to_do = _STEP_VERBS[self.step]
        if self.succeeded():
            raises = {1: "", 2: ", with a raise"}.get(
                self.degree, f", with {self.degree - 1} raises"
            )
            return f"{name} {does}{raises}."
        return f"{name} fails {'critically ' if self.turning_point() else ''}to {to_do}."

    def _attempt(self, say: Wording) -> str:
        if self.step:
            return f"rolls {show_step(self.step)}"
        if self.action == "vigor":
            return "rolls Vigor to back out"
        return f"tries “{self.text}”" if self.text else f"slices {say.name(self.host)}"

    def _result(self) -> str:
        if self.degree > 1:
            return f"A success with {count(self.degree - 1, 'raise')}"
        return {rules.CRITICAL: "A Critical Failure", rules.FAILURE: "A failure"}.get(
            self.degree, "A success"
        )

    def succeeded(self) -> bool:
        return self.degree > rules.FAILURE

    def turning_point(self) -> bool:
        return self.degree == rules.CRITICAL
