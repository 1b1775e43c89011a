"""The bot's messages as plain values, made from log entries, cards and answers."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from exports.shared.chat import MESSAGE_LENGTH, Discord, length
from exports.shared.document import Block, Item, Items, Paragraph, Text
from heatledger.app.screens import bar, log_screen
from ledger.errors import Refused
from projections.values import LogEntry
from projections.view import View

WHY, DISPUTE = "why", "dispute"
ROLL, CALL, CHOOSE, ANSWER, DECLINE = "roll", "call", "choose", "answer", "decline"
_LARGEST_FILE = 10 * 2**20
_MOST_GAUGES = 8
_PREVIEW = 800
"""Escaping at most doubles it."""


class Button(NamedTuple):
    """All that a press needs is in its id, so it still works after a restart."""

    label: str
    action: str
    entry: str

    @property
    def id(self) -> str:
        return f"{self.action}:{self.entry}"


class Message(NamedTuple):
    text: str
    buttons: Sequence[Button] = ()
    file: tuple[str, bytes] | None = None
    pings: int | None = None


def plain(text: str) -> Message:
    return fitting(text, _escaped(text) if len(text) <= MESSAGE_LENGTH else text)


def _escaped(text: str) -> str:
    return "\n".join(Discord().lines([Paragraph([[Text(line)] for line in text.split("\n")])]))


def in_columns(text: str) -> Message:
    """A zero-width space keeps a user's backticks from closing the block."""
    return fitting(text, "```\n" + text.replace("`", "`\u200b") + "\n```")


def fitting(text: str, marked: str) -> Message:
    if length(marked) <= MESSAGE_LENGTH:
        return Message(marked)
    start = _escaped(text[:_PREVIEW].rpartition("\n")[0])
    return with_file(Message(f"{start}\n… The whole answer is in the file."), "answer.txt", text)


def with_file(message: Message, name: str, text: str) -> Message:
    if len(content := text.encode()) > _LARGEST_FILE:
        return Message("That is more than Discord takes in a file. Use `export` at the computer.")
    return message._replace(file=(name, content))


def listed(lines: Iterable[str]) -> Iterator[Block]:
    if rows := [[Text(line)] for line in lines if line.strip()]:
        yield Items([Item(rows)])


def gauges(entry: LogEntry, view: View) -> list[str]:
    """The gauges that an entry moved, as they stood after it. For a correction, its subject's."""
    number, changes = view.resolve(entry.id), entry.changes
    if entry.subject and not entry.command.startswith("dispute"):
        subject = view.until(entry.id).entry(view.resolve(entry.subject))
        changes = subject.changes if subject else []
    moved, found = {(each.thing, each.field, each.other) for each in changes}, []
    for name in dict.fromkeys(each.thing for each in changes):
        with suppress(Refused):
            found += [
                f"{bar(line)}{name}: {line.label} {line.text}"
                for card in view.status(name, after=number).things
                for line in card.lines
                if line.gauge and (name, line.field, line.other) in moved
            ]
    return found[:_MOST_GAUGES]


def why(entry: LogEntry) -> Message:
    rules = dict.fromkeys(f"\nRule: {event.rule}" for event in entry.events if event.rule)
    return plain(told([entry], in_full=True) + "".join(rules))


def told(entries: Iterable[LogEntry], in_full: bool = False) -> str:
    return "".join(text for text, _ in log_screen(entries, in_full)).replace("\n    ", "\n")
