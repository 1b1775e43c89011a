"""`retcon`."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from msgspec.structs import replace

from ledger.corrections.amending import amended
from ledger.corrections.commands.undo import share_secrecy
from ledger.corrections.events import Retconned
from ledger.corrections.faces import KeptDice
from ledger.corrections.rewind import corrections
from ledger.corrections.rewriting import Rewrite, standing_step
from ledger.errors import BadUsage, Refused, UnknownCommand, did_you_mean
from ledger.history.timeline import CORRECTIONS
from ledger.kit.commands import Command, Create, Surroundings
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg, Opt
from ledger.kit.state import State
from ledger.kit.values import EntryRef, Text
from ledger.syntax.parse import as_options, grammar_of, option_in, parse_command
from ledger.syntax.render import render
from ledger.syntax.words import split
from ledger.writing.deciding import command_of


class Retcon(Command):
    """Replace, insert or drop an old entry, and decide each later one again with its dice.

    Options of the entry's own command, such as --die 7, change just those and keep the rest.
    Without --apply it only shows what would change. A replacement keeps the old entry's label,
    note and secrecy, and any of its dice that the new line gives no face for.
    """

    words = "retcon"
    version = 2
    example = 'retcon push --die 7 --reason "misread die" --apply'

    ref: Annotated[EntryRef, Arg("The entry.")]
    with_: Annotated[Text | None, Opt("Replace it with this command.", "COMMAND")] = None
    insert_before: Annotated[Text | None, Opt("Put this command before it.", "COMMAND")] = None
    drop: Annotated[bool, Opt("Drop it.")] = False
    reason: Annotated[Text, Opt("Why.")]
    apply: Annotated[bool, Opt("Record the change.")] = False
    also_drop: Annotated[
        tuple[EntryRef, ...], Opt("Drop a later entry that became impossible.", many=True)
    ] = ()
    supply: Annotated[
        tuple[tuple[EntryRef, Text], ...],
        Opt('Give a later entry a face: 12 "--firewall 3".', "REF FACES", many=True, width=2),
    ] = ()
    options: Annotated[
        tuple[Text, ...], Arg("Options of the entry's command, to change.", "OPTION", rest=True)
    ] = ()

    def records(self) -> bool:
        return self.apply

    def prepared(self, surroundings: Surroundings) -> Self:
        field = "with_" if self.with_ else "insert_before"
        try:
            command = parse_command(getattr(self, field) or "", surroundings.registry)
        except BadUsage:  # it may have been a command then, and deciding says if not
            return self
        ready = command.prepared(surroundings)
        return (
            self if ready is command else self.model_validate(dict(self) | {field: render(ready)})
        )

    def decide(self, decision: Decision) -> Iterator[Event]:
        rewrite, outcome = self.work_out(decision)
        decision.rewrite = rewrite
        yield Retconned(
            entry=rewrite.target.number,
            start=rewrite.start,
            change=self._change,
            reason=self.reason,
        )
        yield from corrections(decision.state, outcome)

    @property
    def _change(self) -> Literal["replaced", "inserted", "dropped"]:
        ways = sum(map(bool, (self.with_, self.insert_before, self.drop)))
        if ways + bool(self.options) != 1:
            raise BadUsage(
                "retcon takes one of --with, --insert-before, --drop, and options to change.",
                example=self.example,
            )
        return "dropped" if self.drop else "inserted" if self.insert_before else "replaced"

    def _refuse_slips(self, model: type[Command]) -> None:
        """Words that retcon did not claim may be meant for it, and not for the entry's command."""
        if not option_in(self.options[0]):
            raise BadUsage(
                f"retcon has no place for {self.options[0][:80]!r}.\n"
                "Put words that belong together in double quotes."
            )
        known = [*grammar_of(Retcon).options, *as_options(model).options]
        for key, _ in filter(None, map(option_in, self.options)):
            if key not in known and not grammar_of(model).rest:  # an `edit` checks its own
                close = did_you_mean(key, (name for name in known if not name.startswith("--no-")))
                way_out = close.strip() or f"See `heatledger {model.words} --help`."
                raise UnknownCommand(
                    f"Neither retcon nor {model.words} has an option {key[:80]}.\n{way_out}"
                )

    def work_out(self, decision: Decision) -> tuple[Rewrite, State]:
        """The revisions, and the state they lead to. The live state is left as it is."""
        past = decision.past
        # A preview or a refusal would give provable dice away.
        decision.provable = False
        target = standing_step(past, self.ref)
        rewrite = Rewrite(decision, target)
        if self.options:
            self._refuse_slips(type(command_of(target, rewrite.state.registry)))
        change = self._change
        supplies = {past.resolve(ref): split(faces) for ref, faces in self.supply}
        drops = {past.resolve(ref) for ref in self.also_drop}
        if change == "dropped":
            rewrite.drop(target)
        elif change == "replaced":
            self._replace(rewrite, decision)
        else:
            place = replace(target, number=decision.number, id="")
            command = self._new_command(rewrite, decision)
            revision = rewrite.attempt(command, place, rewrite.fresh_die, "inserted")
            revision.before = target.number
            rewrite.record(revision, target)
        share_secrecy(target, decision)
        share_secrecy(rewrite.revisions[0], decision)
        return rewrite, rewrite.decide_the_rest(change == "inserted", supplies, drops)

    def _replace(self, rewrite: Rewrite, decision: Decision) -> None:
        old = rewrite.target
        new = self._new_command(rewrite, decision)
        envelope = {
            "label": new.label or old.label,
            "note": new.note or old.note,
            "secret": new.secret or (old.secret and not old.inherited),
        }
        if self.with_ and isinstance(new, Create) and old.arguments.get("public"):
            envelope["public"] = not new.secret
        given = {name for name, faces in new.faces().items() if None not in faces}
        reusable = [die for die in old.dice if new.words == old.command and die.name not in given]
        dice = KeptDice(reusable, rewrite.fresh_die, same_sides=True)
        revision = rewrite.attempt(new.model_copy(update=envelope), old, dice, "replaced")
        was, now = (state.things.get(old.number) for state in (decision.state, rewrite.state))
        if was and now and was.kind != now.kind:
            raise Refused(
                f"Entry {old.number} added a {was.noun}, which cannot become a {now.noun}.\n"
                "Take it away with --drop, and add the other."
            )
        rewrite.record(revision, old, dice.unused if new.words == old.command else old.dice)

    def _new_command(self, rewrite: Rewrite, decision: Decision) -> Command:
        if line := self.with_ or self.insert_before:
            command = parse_command(line, rewrite.state.registry)
        else:
            command = amended(command_of(rewrite.target, rewrite.state.registry), self.options)
        if command.words in CORRECTIONS or command.words.startswith("dispute"):
            raise Refused(f"A retcon cannot hold {command.words}.\nGive a command of play.")
        is_new = self.insert_before or command.words != rewrite.target.command
        if command.words in ("call", "decline") and is_new:
            raise Refused(f"A retcon cannot add a {command.words}.\nGive that command now.")
        if command.label:
            decision.past.refuse_taken_label(
                command.label, 0 if self.insert_before else rewrite.target.number
            )

        def name_then(name: str) -> str:
            """The line may use the names of today."""
            today = None if rewrite.state.named(name) else decision.state.named(name)
            then = rewrite.state.things.get(today.id) if today else None
            return then.name if then else name

        return command.with_names(name_then, rewrite.state.registry)
