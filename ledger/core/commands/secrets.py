"""What the players may see."""

from collections.abc import Iterator
from typing import Annotated

from ledger.core.events import EntryHidden, EntryRevealed, ShownTo, VisibilitySet
from ledger.entries.entry import Entry, Step
from ledger.errors import BadUsage, Refused
from ledger.kit.commands import Command
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg, Opt
from ledger.kit.seats import seat_names
from ledger.kit.state import State
from ledger.kit.things import CAMPAIGN, Thing
from ledger.kit.values import EntryRef, Ref


class SecrecyCommand(Command):
    name: Annotated[Ref | None, Arg("The thing.", names=Thing)] = None
    field: Annotated[Ref | None, Arg("Only this field, or this option of its creation.")] = None
    other: Annotated[
        Ref | None, Arg("Accepted for a relation; all its values go together.", names=Thing)
    ] = None

    def _step(self, entry: str | int | None, decision: Decision) -> Step | None:
        """None if it names a thing instead."""
        if (self.name is None) == (entry is None):
            raise BadUsage(f"{self.words} takes either a name or --entry.", example=self.example)
        return None if entry is None else decision.past.step(decision.past.resolve(entry))

    def _target(self, decision: Decision) -> tuple[Thing, str | None]:
        thing, field = decision.find(self.name or "", Thing, retired_too=True), self.field
        if thing.id == CAMPAIGN:
            raise Refused(
                "The campaign's clock and sessions are always public.\n"
                "Name a thing, or use --entry."
            )
        return thing, field and decision.state.kind(thing).field_or_setting(field)


def _called(thing: Thing, field: str | None) -> str:
    return f"{thing.name}'s {field}" if field else thing.name


class Hide(SecrecyCommand):
    """Keep a thing, one of its fields, or an entry from the players, in the past too."""

    words = "hide"
    example = "hide Tower alert"

    entry: Annotated[EntryRef | None, Opt("An entry that should have been --secret.")] = None

    def decide(self, decision: Decision) -> Iterator[Event]:
        if (step := self._step(self.entry, decision)) is None:
            thing, field = self._target(decision)
            is_shown = any(shown == (field or "") for _, shown in thing.shown_to)
            if (field in thing.hidden_fields if field else thing.hidden) and not is_shown:
                raise Refused(
                    f"{_called(thing, field)} is already hidden.\n`reveal` shows it to the players."
                )
            yield VisibilitySet(thing=thing.id, field=field, hidden=True)
            return
        if step.number == 1:
            raise Refused("That entry began the campaign.\n`edit campaign` changes its title.")
        marked = step.secret and not any(event.readers() for event in step.events[:1])
        if decision.state.campaign.keeps_secret(step.number, marked):
            raise Refused(f"Entry {step.number} is secret already.\n`reveal --entry` shows it.")
        yield EntryHidden(entry=step.number)
        if not decision.past.voided_by(step.number):
            for version in decision.past.versions(step.number):
                yield from _hide_words_of(decision.past.entry(version.by or step.number), decision)


def _hide_words_of(entry: Entry, decision: Decision) -> Iterator[Event]:
    """As if that edit or retcon had been secret."""
    step = next(iter(entry.revisions), entry)
    for thing in step.about if step.command == "edit" else {step.number} & {*step.about}:
        old, new = (
            decision.past.history.state_at(number).things.get(thing)
            for number in (entry.number - 1, entry.number)
        )
        now = decision.state.things.get(thing)
        if old and new and now and not (now.hidden or now.void):
            yield from hide_what_is_new(old, new, decision.state)


def hide_what_is_new(old: Thing, new: Thing, state: State) -> Iterator[Event]:
    """A public thing's card would show the words and the fields that a secret entry gives it."""
    known = {field.name for field in state.kind(old).fields}
    for field in state.kind(new).fields:
        is_reworded = field.prose and field.read(new, state) != field.read(old, state)
        is_hidden = field.name in state.things[new.id].hidden_fields
        if (is_reworded or field.name not in known) and not is_hidden:
            yield VisibilitySet(thing=new.id, field=field.name, hidden=True)


class Reveal(SecrecyCommand):
    """Show the players a hidden or backstage thing, a hidden field, or a secret entry.

    A thing is shown from now on, along with whatever was public before it was hidden.
    """

    words = "reveal"
    example = "reveal Tower alert"

    entry: Annotated[EntryRef | None, Opt("A secret entry, or a dispute about one.")] = None
    past: Annotated[bool, Opt("Also all that the thing did while hidden or backstage.")] = False
    to: Annotated[
        tuple[Ref, ...], Opt("To this seat alone.", "SEAT", many=True, suggest=seat_names)
    ] = ()

    def decide(self, decision: Decision) -> Iterator[Event]:
        if self.past and (self.field or self.entry):
            raise BadUsage(
                "--past is for a whole thing.\nA field or an entry is revealed in the past anyway.",
                fields=["past"],
            )
        if (step := self._step(self.entry, decision)) is None:
            revealed = self._reveal(*self._target(decision))
            yield from self._shown_to_seats(revealed, decision.state) if self.to else [revealed]
            return
        if self.to:
            raise BadUsage("--to is for a thing or a field.\nUse `note --to`.", fields=["to"])
        # A dispute about a secret is kept from the players without being marked.
        marked = step.secret or step.command.startswith("dispute")
        if not decision.state.campaign.keeps_secret(step.number, marked):
            raise Refused(
                f"Entry {step.number} is not secret.\n"
                "If it involves a hidden thing, `reveal` that thing with --past."
            )
        decision.about.update(step.about)
        yield EntryRevealed(entry=step.number)

    def _shown_to_seats(self, revealed: VisibilitySet, state: State) -> Iterator[Event]:
        thing, field = state.things[revealed.thing], revealed.field or ""
        seats = [*dict.fromkeys(map(state.seat, self.to))]
        for seat in seats:
            if (seat.id, field) in thing.shown_to and not self.past:
                raise Refused(
                    f"{seat.name} sees {_called(thing, field)} already.\n`hide` ends that."
                )
        for seat in seats:
            yield ShownTo(thing=thing.id, field=field, seat=seat.id, name=seat.name, past=self.past)

    def _reveal(self, thing: Thing, field: str | None) -> VisibilitySet:
        is_kept = field in thing.hidden_fields if field else thing.is_unknown
        if not (is_kept or (self.past and thing.unseen_past)):
            way_out = "`status --players` shows what they see."
            if thing.unseen_past and not field:
                way_out = "--past shows what it did before the players knew of it."
            raise Refused(f"{_called(thing, field)} is not hidden.\n{way_out}")
        return VisibilitySet(
            thing=thing.id, field=field, hidden=False, past=self.past or bool(field)
        )
