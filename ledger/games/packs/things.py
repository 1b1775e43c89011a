"""Packs and their things. Replay needs no pack: a kind's class follows from its name alone."""

from collections.abc import Iterable
from functools import cache
from types import new_class
from typing import TYPE_CHECKING

from ledger.kit.game import Game, Link, Reading
from ledger.kit.things import Extension, Occasion, Thing

if TYPE_CHECKING:
    from ledger.games.packs.playing.rulebook import KindRules
    from ledger.kit.decision import Decision
    from ledger.kit.events import Event
    from ledger.kit.state import State


class Pack(Extension, kind="pack", noun="rules pack"):
    verb: str
    definition: str  # as JSON, which is far quicker to read than the text
    entry: int  # the step that holds its text

    def game(self) -> Game:
        from ledger.games.packs.playing.rulebook import rulebook

        return rulebook(self.definition).game


class PackThing(Thing):
    """Its kind is `GAME:KIND`."""

    values: dict[str, Reading]
    added: int  # the game time from which its periods count
    latched: list[str] = []  # the `when` triggers that have fired, and not been found false since

    def rules(self, state: "State") -> "KindRules":
        rules: KindRules = state.registry.game_of[self.kind].parts.kinds[self.kind]  # type: ignore[union-attr]
        return rules

    def forget_fields(self) -> None:
        self.values = {k: v for k, v in self.values.items() if k not in self.hidden_fields}
        if self.hidden_fields:
            del self.latched

    def has_fired(self, latch: str, holds: object) -> bool:
        """A player's copy may lack the latches, which matters only where the condition holds."""
        return latch in (self.latched if holds else getattr(self, "latched", ()))

    def links(self) -> Iterable[int]:
        return [each.thing for each in self.values.values() if type(each) is Link and each.thing]

    def due_at(self, after: int, state: "State") -> int | None:
        periods = () if self.retired else self.rules(state).periods
        return min((after + each - (after - self.added) % each for each in periods), default=None)

    def fall_due(self, at: int, decision: "Decision") -> Iterable["Event"]:
        rules, age = self.rules(decision.state), at - self.added
        due = [each for each in rules.triggers if each.period and not age % each.period]
        return rules.book.run(decision, at).fire_each(self, due)

    def react(self, occasion: Occasion, decision: "Decision") -> Iterable["Event"]:
        rules = self.rules(decision.state)
        due = rules.by_occasion.get(occasion)
        return rules.book.run(decision).fire_each(self, due) if due else ()


@cache
def thing_of(kind: str) -> type[PackThing] | None:
    game, _, name = kind.replace("-", " ").partition(":")
    naming = {"kind": kind, "noun": f"{game.title()} {name}"}
    return new_class(kind, (PackThing,), naming) if name else None
