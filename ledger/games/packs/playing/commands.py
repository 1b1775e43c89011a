"""What the commands of every pack do. `models` gives each its own options."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Annotated, Any, ClassVar

from ledger.errors import Refused
from ledger.games.packs.events import Amended, Parts
from ledger.games.packs.format.definition import TakeDefinition, dashed
from ledger.games.packs.playing import giving
from ledger.games.packs.playing.rulebook import KindRules, Rulebook
from ledger.games.packs.playing.runs import Run
from ledger.games.packs.things import PackThing
from ledger.kit.commands import Command, Create, FiresTriggers
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.game import Link, Reading
from ledger.kit.params import Opt
from ledger.kit.state import State
from ledger.kit.things import Thing
from ledger.kit.values import ANY_FACES, AnyFaces
from ledger.kit.wording import said


class Deed(Command):
    """A pack's command that has odds. A pack's name is a field with `_` after it."""

    book: ClassVar[Rulebook]

    faces_: Annotated[
        AnyFaces,
        Opt("The table's faces, in the order in which the dice are rolled.", faces=ANY_FACES),
    ] = ()

    def perform(self, run: Run) -> None:
        raise NotImplementedError

    def decide(self, decision: Decision) -> Iterator[Event]:
        self.perform(run := Run(decision))
        return run.settled()


class Act(Deed):
    is_action = True
    key: ClassVar[str]
    takes: ClassVar[Sequence[tuple[str, str]]]  # each name in its steps, and its field
    things: ClassVar[Sequence[tuple[str, type[PackThing]]]]
    untold: ClassVar[Collection[str]]  # takes that only the changes tell, if they are public

    def perform(self, run: Run) -> None:
        given, values = self.book.definition.actions[self.key], vars(self)
        names = {name: values[field] for name, field in self.takes}
        for name, kind in self.things:
            if isinstance(typed := names[name], str):
                names[name] = run.decision.find(typed, kind)
            elif typed is not None:
                names[name] = tuple(run.decision.find(each, kind) for each in typed)
        for name, many in names.items():
            if type(many) is tuple:
                if len({getattr(each, "id", each) for each in many}) < len(many):
                    raise Refused(f"{dashed(name)} has the same one twice.\nName each once.")
                names[name] = list(many)
        run.act(self.book, self.key, names, () if given.tell else self._opening(given.takes, names))

    def _opening(self, takes: Iterable[TakeDefinition], names: dict[str, Any]) -> Parts:
        """Such as "Wren's attempt, skill sneak, push." """
        actor = next((take for take in takes if isinstance(names[take.name], PackThing)), None)
        action = self.key.replace("_", " ")
        parts = [names[actor.name].id, f"'s {action}"] if actor else [action.capitalize()]
        for take in takes:
            value, title = names[take.name], take.name.replace("_", " ").strip()
            if take is actor or value in (take.default, [], "") or take.name in self.untold:
                continue
            if take.sort == "flag":
                parts.append(f", {title}" if value else f", no {title}")
            else:
                for place, each in enumerate(value if take.many else [value]):
                    parts.append(" and " if place else f", {title} ")
                    parts.append(each.id if take.kind else f"“{each}”" if take.text else str(each))
        return (*parts, ".")


class RollOnTable(Deed):
    def perform(self, run: Run) -> None:
        key = next(key for key in self.book.definition.tables if dashed(key) == vars(self)["name"])
        run.frame(self.book, key, {}).perform(self.book.roll_on(key))


class AddThing(Create, FiresTriggers):
    rules: ClassVar[KindRules]

    def decide(self, decision: Decision) -> Iterator[Event]:
        given = self._given(decision, None)
        yield from super().decide(decision)
        run = Run(decision)
        for name, value in given.items():
            run.give(decision.state.things[decision.number], name, value, is_first=True)
        yield from run.settled()

    def attributes(self, decision: Decision, old: None) -> dict[str, Any]:
        """Each field at its start. What is typed follows as events, as secret as their fields."""
        given = self._given(decision, None)
        starts = self._draft(decision, given).values
        starts |= {name: self.rules.by_spelling[name].start for name in given}
        return {
            "values": {name: [0] if isinstance(v, Link) else v for name, v in starts.items()},
            "added": decision.now,
            "hidden_fields": [
                rule.name for rule in self.rules.fields.values() if rule.given.hidden
            ],
        }

    @classmethod
    def options_of(cls, thing: PackThing, state: State) -> dict[str, Any]:
        values = ((rule.key, thing.values[rule.name]) for rule in cls.rules.stored)
        given = {
            f"{key}_": said(value, state)
            for key, value in values
            if value != Link() and str(value).strip()
        }
        return {"name": thing.name, **given}

    def edit(self, old: Thing, decision: Decision) -> Iterator[Event]:
        assert isinstance(old, PackThing)
        given, run = self._given(decision, old), Run(decision)
        run.frame(self.rules.book, "", {"self": old}).emit(Amended, text=(old.id, " is edited."))
        for name, value in given.items():
            run.give(old, name, value)
        return run.settled()

    def _given(self, decision: Decision, old: PackThing | None) -> dict[str, Reading]:
        """For an edit, only what changes. A field that it clears goes back to its start."""
        now, given = self.options_of(old, decision.state) if old else {}, {}
        for rule in self.rules.stored:
            if (typed := vars(self)[option := f"{rule.key}_"]) != now.get(option):
                value = rule.start if typed is None else giving.parse(rule, str(typed), decision)
                if not old or value != old.values[rule.name]:
                    given[rule.name] = value
        thing = old or self._draft(decision, given)
        giving.refuse_past_bounds(thing, given, decision.state)
        return given

    def _draft(self, decision: Decision, given: dict[str, Reading]) -> PackThing:
        thing = self.rules.thing(id=decision.number, name=self.name, values=given, added=0)
        thing.values = giving.pulled_in(thing, decision.state, given)
        return thing
