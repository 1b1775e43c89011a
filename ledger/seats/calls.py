"""Which calls are open, and the command that each holds. The index knows, so the state need not."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ledger.entries.entry import Step
from ledger.errors import Refused
from ledger.history.timeline import Timeline
from ledger.kit.commands import Command
from ledger.kit.params import params_of
from ledger.kit.registry import Registry
from ledger.kit.state import State
from ledger.seats.events import Called
from ledger.syntax.parse import choose_request, read_values
from ledger.syntax.words import split


class OpenCall(NamedTuple):
    step: Step
    event: Called

    @property
    def number(self) -> int:
        return self.step.number

    def read(self, state: State) -> tuple[type[Command], dict[str, Any]]:
        """Its command and the values so far, with the names that its things have now."""
        model, values = read_line(self.event.line, state.registry)
        names = {typed: state.name(id) for typed, id in self.event.things.items()}
        for param in params_of(model):
            if param.declared.names and (typed := values.get(param.field)):
                now = [names.get(each, each) for each in listed(typed)]
                values[param.field] = now if param.declared.many else now[0]
        return model, values


def read_line(line: str, registry: Registry) -> tuple[type[Command], dict[str, Any]]:
    model, rest = choose_request(split(line), registry.requests, registry.verbs)
    if not issubclass(model, Command):
        raise Refused(f"{model.words} is no action.\nName one that rolls.")
    return model, read_values(model, rest)[0]


def listed(value: Any) -> list[Any]:
    return [*value] if isinstance(value, list | tuple) else [value]


def open_calls(timeline: Timeline) -> Iterator[OpenCall]:
    """Oldest first. Undoing an answer opens its call again."""
    if not (made := timeline.marked("call made")):
        return
    index = timeline.history.index
    closed, undone = index.marks("closed"), index.marks("undo")
    seats = {seat.id for seat in timeline.state().campaign.seats}

    def stands(number: int) -> bool:
        return number <= timeline.last and not (
            str(number) in undone and timeline.voided_by(number)
        )

    for number in made:
        if stands(number) and not any(map(stands, closed.get(str(number), ()))):
            step = timeline.step(number)
            for event in step.events[:1]:
                if isinstance(event, Called) and event.seat in seats:
                    yield OpenCall(step, event)


def open_call(timeline: Timeline, number: int) -> OpenCall:
    for call in open_calls(timeline):
        if call.number == number:
            return call
    raise no_such_call()


def no_such_call() -> Refused:
    return Refused("That is no open call.\n`calls` lists those that wait.", code="no-such-call")
