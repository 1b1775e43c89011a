"""Events and commands in words."""

from collections.abc import Iterable, Sequence
from typing import Any

from ledger.deciding import command_of
from ledger.kit.dice import Die
from ledger.kit.events import Event, id_fields
from ledger.kit.wording import Wording, count
from ledger.storage.entry import Revision, Step
from ledger.syntax.render import render


def tell(events: Iterable[Event], say: Wording) -> list[str]:
    """A few lines. Short sentences share one."""
    lines: list[str] = []
    for event in events:
        sentence = event.tell(say)
        if event.joins and lines and sentence:
            lines[-1] += f" {sentence}"
        elif sentence:
            lines.append(sentence)
    return lines


def tell_revisions(revisions: Sequence[Revision], say: Wording) -> list[str]:
    """What a retcon or reroll wrote anew, for the GM."""
    lines = []
    for revision in revisions:
        if revision.change in ("replaced", "inserted", "outdone"):
            lines += [f"  {line}" for line in tell(revision.events, say)]
    if later := sum(revision.change == "redecided" for revision in revisions):
        lines.append(f"{count(later, 'later entry turns', 'later entries turn')} out differently.")
    unused = [f"{show_die(die)} in {say.entry(r.number)}" for r in revisions for die in r.unused]
    return [*lines, f"Left unused: {', '.join(unused)}."] if unused else lines


def show_die(die: Die) -> str:
    return f"{die.name} d{die.sides} = {die.face}"


def line_of(step: Step) -> str:
    """The command as it could be typed."""
    line = render(command_of(step))
    return line.replace("campaign", "new", 1) if step.command == "campaign" else line


def event_data(event: Event, say: Wording, words_only: bool = False) -> dict[str, Any]:
    """Things go by name. Players get the words alone: ids and entry numbers count secrets."""
    data = {} if words_only else event.model_dump(mode="json")
    for name in ("thing", *id_fields(type(event))):
        if (thing := getattr(event, name)) is not None:
            data[name] = say.name(thing)
    return {"type": event.type} | data | {"text": event.tell(say)}
