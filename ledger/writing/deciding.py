"""Running a command's rule against a state."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol, TypeVar

from ledger.entries.entry import Step
from ledger.entries.rows import NewerFormat
from ledger.entries.upcasting import REMOVED
from ledger.errors import HeatledgerError, Refused
from ledger.kit.commands import Command
from ledger.kit.common_events import CameOn
from ledger.kit.decision import Decision
from ledger.kit.dice import Dice, Source
from ledger.kit.events import Event, things_in
from ledger.kit.params import params_of
from ledger.kit.registry import Registry
from ledger.syntax.render import render
from ledger.syntax.words import quote

S = TypeVar("S", bound=Step)
Watch = Callable[[Iterable[Event]], Iterable[Event]]
"""Sees each event before it is applied."""


def decide(command: Command, decision: Decision, source: Source, watch: Watch = iter) -> None:
    """Fill the decision with dice and events. After a refusal, its events are still applied."""
    decision.dice = Dice(faces := command.faces(), source)
    decision.is_action = command.is_action
    happen(watch(command.decide(decision)), decision)
    if decision.coming_on:
        happen(watch(CameOn(thing=thing) for thing in sorted(decision.coming_on)), decision)
    if faces:
        decision.dice.refuse_spare_faces()


def happen(events: Iterable[Event], decision: Decision) -> None:
    state, about, happened = decision.state, decision.about, decision.events
    for event in events:
        happened.append(event)
        event.apply(state)
        state.unscheduled.add(event.thing)
        about.update(things_in(event))


def as_step(shape: type[S], id: str, command: Command, decision: Decision, **more: Any) -> S:
    """What is kept of a decision."""
    return shape(
        decision.number,
        id,
        command.words,
        command.arguments(),
        decision.dice.rolled,
        decision.events,
        sorted(decision.about),
        decision.session,
        command.label,
        command.note,
        decision.secret,
        decision.secret and not command.secret,
        **more,
    )


class Stored(Protocol):
    number: int
    command: str
    arguments: dict[str, Any]
    label: str | None
    note: str | None
    secret: bool
    inherited: bool


def model_of(words: str, registry: Registry) -> type[Command] | None:
    verb = "session" if words == "campaign" else words.partition(" ")[0]
    model = registry.requests(verb).get(words)
    return model if model and issubclass(model, Command) else None


def version_of(words: str, registry: Registry) -> int:
    """The rules version in which a command last changed, or a base class that it shares."""
    if model := model_of(words, registry):
        return max(getattr(base, "version", 1) for base in model.__mro__)
    return REMOVED.get(words, 1)


def command_of(step: Stored, registry: Registry) -> Command:
    """The command that a step stores. Today's rules may refuse that of an older one."""
    model = model_of(step.command, registry)
    if model is None and step.command in REMOVED:
        raise Refused(f"There is no longer a command {step.command!r}.\nSee the changelog.")
    if model is None:
        raise NewerFormat(f"Entry {step.number} holds the command {step.command!r}")
    if step.label or step.note or step.secret:
        secret = step.secret and not step.inherited
        envelope = {"label": step.label, "note": step.note, "secret": secret}
        return model.model_validate(step.arguments | envelope)
    return model.model_validate(step.arguments)


def command_if_valid(step: Stored, registry: Registry) -> Command | None:
    """For reading, which must not depend on today's commands."""
    try:
        return command_of(step, registry)
    except HeatledgerError:
        return None


def line_of(step: Stored, registry: Registry) -> str:
    """The command as it could be typed. If today it could not, each stored value is an option."""
    if command := command_if_valid(step, registry):  # a whole file would drown the line
        files = [param.field for param in params_of(type(command)) if param.declared.upload]
        command = command.model_copy(update=dict.fromkeys(files)) if files else command
    line = render(command) if command else " ".join([step.command, *_stored_options(step)])
    return line.replace("campaign", "new", 1) if step.command == "campaign" else line


def _stored_options(step: Stored) -> Iterator[str]:
    secret = step.secret and not step.inherited
    envelope = {"label": step.label, "note": step.note, "secret": secret or None}
    for field, value in (step.arguments | envelope).items():
        if value is not None:
            yield f"--{'no-' if value is False else ''}{field.rstrip('_').replace('_', '-')}"
        if not isinstance(value, bool | None):
            yield quote(",".join(map(str, value)) if isinstance(value, list) else str(value))
