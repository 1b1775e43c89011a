"""Log entries as messages."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any

from msgspec.structs import asdict, replace

from exports.shared.chat import Discord, messages
from exports.shared.document import Block, Heading, Item, Items, Text
from exports.shared.entries import full_item, story_amendment, story_item
from exports.shared.layout import entry_blocks, scene_blocks
from projections.reports.chronicle import Amendment, without_frame
from projections.reports.story import belongs_in_story
from projections.values import STORY, LogEntry
from projections.view import View

SentUpTo = tuple[str, int]
"""An entry's id, and how many of its lines are sent. 0: all of them."""
MessageParts = list[tuple[str, SentUpTo]]
"""The text of each entry in it, with how far that goes."""
Teller = Callable[[LogEntry], Iterable[Block]]
_UNDO_AND_REDO = ("entry.undone", "entry.redone")


def news(
    entries: Iterable[LogEntry], tell: Teller, begun: SentUpTo = ("", 0)
) -> Iterator[MessageParts]:
    discord = Discord()
    after_line: deque[SentUpTo] = deque()

    def lines() -> Iterator[str]:
        for entry in entries:
            told = [line for line in discord.lines(_framed(entry, tell)) if line]
            sent = begun[1] if entry.id == begun[0] else 0
            for count, line in enumerate(told[sent:], sent + 1):
                after_line.append((entry.id, count % len(told)))
                yield line

    for message in messages(lines()):
        told = [(line, after_line.popleft()) for line in message]
        by_entry = ([*same] for _, same in groupby(told, key=lambda line: line[1][0]))
        yield [joined(part) for part in by_entry]


def joined(parts: MessageParts) -> tuple[str, SentUpTo]:
    return "\n".join(text for text, _ in parts), parts[-1][1]


def _framed(entry: LogEntry, tell: Teller) -> Iterator[Block]:
    events = entry.first_told.events
    yield from (Heading(2, each.text) for each in events if each.type == "session.started")
    yield from tell(without_frame(entry))
    record = [[Text(e.text)] for e in events if e.is_proof or e.type == "session.ended"]
    if any(event.type == "session.ended" for event in events):
        record.append([Text("Seal: "), Text(entry.seal, "code")])
    if record:
        yield Items([Item(record)])


def in_full(entry: LogEntry) -> Iterator[Block]:
    """As it was said at the time: a correction follows as news of its own."""
    as_said: dict[str, Any] = asdict(entry.first_told) | {"overruled": None, "mark": ""}
    entry = replace(entry, **as_said)
    if entry.scene and not entry.void:
        yield from scene_blocks(entry, 3)
    elif entry.lines or entry.note:
        yield from entry_blocks([entry], lambda _: [full_item(entry, cited=True)])


class AsStory:
    """Tells each entry as it stands. So a correction is news only if its entry went out before."""

    def __init__(self, view: Callable[[], View]) -> None:
        self._view = view
        self._void: dict[str, bool] = {}
        """For each entry in this batch, whether it was told as void."""
        self._last_subject: str | None = None

    def __call__(self, entry: LogEntry) -> Iterator[Block]:
        kind = entry.events[0].type if entry.events else ""
        if kind in _UNDO_AND_REDO:
            yield from self._undo_or_redo(entry, was_void=kind == "entry.redone")
        elif entry.subject is not None:
            yield from self._amendment(entry, kind)
        elif kind == "campaign.began":
            yield from in_full(entry)
        elif entry.scene and not entry.void:
            yield from scene_blocks(entry, 3)
        elif belongs_in_story(entry):
            yield from entry_blocks([entry], lambda _: [story_item(entry, cited=True)])
        self._void[entry.ref], self._last_subject = entry.void, entry.subject

    def _undo_or_redo(self, entry: LogEntry, was_void: bool) -> Iterator[Block]:
        view = self._view()
        subject = view.entry(view.resolve(entry.subject or ""), STORY)
        if subject is None:
            return
        was_void, self._void[subject.ref] = self._void.get(subject.ref, was_void), subject.void
        if was_void == subject.void:
            return
        subject = without_frame(subject)
        if subject.subject is not None:
            effects = [[Text(line)] for line in entry.lines[1:]]
            yield Items([Item([*story_amendment(Amendment(subject, None)).lines, *effects])])
        elif not subject.lines:  # a session's start or end
            yield Items([Item([[Text(line)] for line in entry.lines])])
        elif subject.bare or belongs_in_story(replace(subject, void=False)):
            yield Items([story_item(subject, cited=True)])

    def _amendment(self, entry: LogEntry, kind: str) -> Iterator[Block]:
        if entry.void and not entry.ledger_dice:
            return
        view = self._view()
        added = view.target(view.resolve(entry.ref), STORY) if entry.quoted else None
        subject = added or view.target(view.resolve(entry.subject or ""), STORY)
        subject = subject and without_frame(subject)
        is_correction = not (entry.void or kind.startswith("dispute") or entry.mark == "outdone")
        if is_correction and subject and (added or subject.ref not in self._void):
            reason = [[Text(entry.events[0].gist)]] if kind == "entry.retconned" else []
            effects = [[Text(line)] for line in entry.lines[1:]]
            yield Items([Item([*story_item(subject, cited=True).lines, *reason, *effects])])
        elif not is_correction or kind == "entry.retconned":
            quoted = None if entry.subject == self._last_subject else subject
            yield Items([story_amendment(Amendment(entry, quoted))])
