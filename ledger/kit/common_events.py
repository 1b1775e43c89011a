"""Events that the things of every game share."""

from typing import Any, ClassVar

from ledger.kit.clock.gametime import show_duration, spell_duration
from ledger.kit.events import Event
from ledger.kit.game import EVERY_FIELD, InStory
from ledger.kit.state import State
from ledger.kit.things import Thing
from ledger.kit.wording import Wording, sentence


class Defined(Event):
    kind: str
    attributes: dict[str, Any]

    in_story: ClassVar[InStory] = "setup"

    def _description(self, say: Wording) -> str:
        kind = say.registry.kind(self.kind)
        return kind.describe(kind.build({"id": self.thing, "name": "", **self.attributes}), say)


class Added(Defined, tag="thing.added"):
    name: str
    hidden: bool = False
    backstage: bool = False

    resets = EVERY_FIELD

    def apply(self, state: State) -> None:
        state.put(self.built(state))

    def built(self, state: State) -> Thing:
        identity = {"id": self.thing, "name": self.name, "hidden": self.hidden}
        thing = state.base.kind(self.kind).build(identity | self.attributes)
        thing.backstage = self.backstage
        return thing

    def tell(self, say: Wording) -> str:
        noun, description = say.registry.kind(self.kind).thing.noun, self._description(say)
        name = f"New {noun} {say.name(self.thing)}"
        return sentence(f"{name}: {description}") if description else f"{name}."


class Edited(Defined, tag="thing.edited"):
    def apply(self, state: State) -> None:
        kind = state.base.kind(self.kind)
        old: Thing = state.things[self.thing]
        state.put(kind.build(kind.dump(old) | self.attributes))

    def tell(self, say: Wording) -> str:
        name, description = say.name(self.thing), self._description(say)
        return sentence(f"{name} is now: {description}") if description else f"{name} is edited."


class CameOn(Event, tag="thing.came_on"):
    """Players know of the thing from the beginning of this step. The step's own words name it."""

    shows = ()
    in_story = "detail"
    tells_settings = False

    def apply(self, state: State) -> None:
        thing: Thing = state.things[self.thing]
        thing.backstage, thing.unseen_past = False, True

    def tell(self, say: Wording) -> str:
        return ""


class Extended(Event):
    """It puts an `Extension` into the state, and so may change what any field reads."""


class ClockMoved(Event, tag="clock.moved"):
    by: int
    to: int

    shows = ("elapsed",)
    rule = "Game time passes only by `wait` and by actions that take time."

    def apply(self, state: State) -> None:
        state.campaign.elapsed = self.to

    def tell(self, say: Wording) -> str:
        return f"{show_duration(self.by)} later: {say.clock(self.to)}."

    def gist(self, say: Wording) -> str:
        return f"{spell_duration(self.by)} later."
