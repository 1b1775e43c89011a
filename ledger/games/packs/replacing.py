"""What becomes of a pack's things when the pack is replaced."""

from collections.abc import Iterator

from ledger.core.events import VisibilitySet
from ledger.errors import Refused
from ledger.games.packs.playing.giving import pulled_in
from ledger.games.packs.playing.rulebook import KindRules, Rulebook
from ledger.games.packs.playing.runs import Run
from ledger.games.packs.things import PackThing
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.state import State


def refuse_losses(old: Rulebook, new: Rulebook, state: State) -> None:
    for kind, was in old.kinds.items():
        for thing in state.all(was.thing):
            if loss := _loss(thing, was, new.kinds.get(kind)):
                raise Refused(
                    f"The new pack {loss}.\nKeep that in it: nothing stored is lost.", thing
                )


def _loss(thing: PackThing, was: KindRules, will: KindRules | None) -> str:
    if not will:
        return f"drops the kind {was.key}, and {thing.name} is one"
    for old in was.stored:
        new, value = will.by_spelling.get(old.name), thing.values[old.name]
        if not new or (new.sort, new.kind) != (old.sort, old.kind):
            change = "drops" if not new else "changes the sort of"
            return f"{change} the field {old.name}, which {thing.name} has"
        if new.choices and value not in new.choices:
            return f"drops the choice {value!r}, which is {thing.name}'s {old.name}"
    return ""


def carry_over(old: Rulebook, new: Rulebook, decision: Decision) -> Iterator[Event]:
    """With the new pack in force. No trigger fires until conditions are next looked at."""
    for kind, was in old.kinds.items():
        for thing in decision.state.all(was.thing):
            decision.about.add(thing.id)  # a worked-out field may read otherwise now
            yield from _carried_over(thing, was, new.kinds[kind], decision)


def _carried_over(
    thing: PackThing, was: KindRules, will: KindRules, decision: Decision
) -> Iterator[Event]:
    """A field that is no longer `hidden` stays so until the GM reveals it."""
    for rule in will.fields.values():
        old = was.by_spelling.get(rule.name)
        is_newly_hidden = rule.given.hidden and not (old and old.given.hidden)
        if is_newly_hidden and rule.name not in thing.hidden_fields:
            yield VisibilitySet(thing=thing.id, field=rule.name, hidden=True)
    run = Run(decision)
    for name, value in pulled_in(thing, decision.state).items():
        if value != thing.values.get(name):
            run.give(thing, name, value)
    yield from run.events
