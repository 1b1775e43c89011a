"""The events of every pack. They are read and told without it."""

from collections.abc import Collection, Iterable, Sequence
from typing import ClassVar

from ledger.games.packs.things import Pack, PackThing
from ledger.kit.common_events import Extended
from ledger.kit.events import Traced
from ledger.kit.game import EVERY_FIELD, InStory, Reading
from ledger.kit.state import State
from ledger.kit.things import CAMPAIGN
from ledger.kit.wording import Wording, said

Parts = tuple[str | int, ...]
"""A sentence in which each thing is its id, so that it follows a rename."""


class PackAdded(Extended, tag="pack.added"):
    verb: str
    title: str
    definition: str
    entry: int

    shows = ()
    in_story = "setup"
    unlisted = ("thing", "definition", "entry")

    def apply(self, state: State) -> None:
        state.put(Pack(id=self.thing, verb=self.verb, definition=self.definition, entry=self.entry))

    def tell(self, say: Wording) -> str:
        if self.entry == self.thing:
            return f"The campaign takes up the rules of {self.title}."
        return f"The rules of {self.title} are replaced."


class PackEvent(Traced):
    line: int = 0  # in the pack. 0: a user's word
    at: int | None = None  # on the first of a firing that the clock set off

    shows: ClassVar[Sequence[str]] = ()
    unlisted = ("thing", "text", "reads", "opens", "falls_due", "quiet")

    def tell(self, say: Wording) -> str:
        words = self.words(say)
        return f"{say.clock(self.at)}: {words}" if words and self.at is not None else words

    def words(self, say: Wording) -> str:
        return ""


class Said(PackEvent, tag="pack.said"):
    text: Parts

    def words(self, say: Wording) -> str:
        return "".join([each if isinstance(each, str) else say.name(each) for each in self.text])


class Acted(Said, tag="pack.acted"):
    """An action's opening sentence. `thing` is the actor."""


class Amended(Said, tag="pack.edited"):
    """Opens an `edit`. Each change follows."""

    in_story = "setup"


class Announced(Said, tag="pack.announced"):
    def turning_point(self) -> bool:
        return True


class Hinted(Said, tag="pack.hinted"):
    """A reminder of the rules, which is no part of the story."""

    in_story = "detail"


class Rolled(PackEvent, tag="pack.rolled"):
    expression: str
    working: str
    total: int | None = None
    dice: int = 0

    in_story: ClassVar[InStory] = "detail"

    def dice_thrown(self) -> int:
        return self.dice

    def words(self, say: Wording) -> str:
        who = "Rolled" if self.thing == CAMPAIGN else f"{say.name(self.thing)} rolls"
        return f"{who} {self.expression}: {self._result()}."

    def _result(self) -> str:
        if self.total is None:
            return self.working
        is_plain = self.working.strip("[]") in ("", str(self.total))
        return str(self.total) if is_plain else f"{self.working} = {self.total}"


class RowRead(Rolled, tag="pack.row_read"):
    """With no expression, the total was looked up and not rolled."""

    table: str
    text: str

    in_story = "sentence"

    def gist(self, say: Wording) -> str:
        return self.text

    def words(self, say: Wording) -> str:
        roll = f"{self.expression}: " if self.expression else ""
        return f"{self.table.replace('-', ' ').capitalize()} ({roll}{self._result()}): {self.text}"


class Concluded(PackEvent, tag="pack.concluded"):
    outcome: str

    joins = True
    in_story = "clause"

    def gist(self, say: Wording) -> str:
        return f": {self.outcome}"

    def outcome_name(self) -> str:
        return self.outcome

    def words(self, say: Wording) -> str:
        whose = "" if self.thing == CAMPAIGN else f" for {say.name(self.thing)}"
        return f"Outcome{whose}: {self.outcome}."


class FieldSet(PackEvent, tag="pack.field_set"):
    field: str
    was: Reading | None = None  # None: this is its first value
    to: Reading
    quiet: bool = False

    shows = EVERY_FIELD

    @property
    def joins(self) -> bool:  # type: ignore[override]
        return not (self.opens and self.line)

    def apply(self, state: State) -> None:
        state.things[self.thing].values[self.field] = self.to
        state.unsettle(self.thing)

    def gives_away(self) -> Sequence[str]:
        return (self.field,)

    def starts_afresh(self) -> Collection[str]:
        return () if self.line else (self.field,)

    def words(self, say: Wording) -> str:
        if self.quiet:
            return ""
        field, to = self.field.replace("-", " "), said(self.to, say)
        if self.was is None:
            change = f"{field.capitalize()}{'' if isinstance(to, int) else ':'} {to}"
        else:
            was = said(self.was, say)
            change = f"{say.name(self.thing)}: {field} {_or_none(was)} → {_or_none(to)}"
        return change if change.endswith(".") else f"{change}."

    def rules(self, state: State) -> Iterable[str]:
        thing: PackThing = state.things[self.thing]
        return [thing.rules(state).book.quote(self.line)] if self.line else ()


class Latched(PackEvent, tag="pack.latched"):
    """A `when` trigger has fired, or may fire again."""

    trigger: str
    latched: bool

    in_story = "detail"

    def apply(self, state: State) -> None:
        thing: PackThing = state.things[self.thing]
        others = [each for each in thing.latched if each != self.trigger]
        thing.latched = sorted([*others, self.trigger]) if self.latched else others
        state.unsettle(self.thing)


def _or_none(value: int | str) -> int | str:
    return "none" if value == "" else value
