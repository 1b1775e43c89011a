"""The history that stands, as commands with all their dice typed in."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TextIO

from msgspec.structs import replace

from exports import Format
from exports.shared.overwriting import stamped
from ledger import limits
from ledger.core.commands import Hide, Note, Reveal
from ledger.core.events import (
    CampaignBegan,
    EntryHidden,
    EntryRevealed,
    Renamed,
    SessionStarted,
    VisibilitySet,
)
from ledger.corrections.commands.disputes import dispute_events
from ledger.corrections.events import DisputeOpened
from ledger.corrections.restating import Restatement, Restater, secrecy_shows_in
from ledger.entries.entry import Entry, Revision, Step
from ledger.history.revisions import Version
from ledger.history.timeline import Timeline
from ledger.kit.clock.gametime import show_moment
from ledger.kit.commands import Command, Create
from ledger.kit.common_events import Added
from ledger.progress import report
from ledger.seats.calls import open_calls
from ledger.seats.events import CallEvent
from ledger.syntax.render import render
from ledger.syntax.words import quote
from ledger.writing.deciding import line_of
from projections.values import NO_CHANGES, Audience, LogEntry, Scope, Span
from projections.view import View
from projections.visibility.secret_steps import SecretSteps

_HEADING = """\
# A Heatledger campaign, secrets included, with every correction worked in.
# Play it into a new one: heatledger new COPY.campaign; heatledger -c COPY.campaign play FILE
"""


def write(view: View, scope: Scope, out: TextIO) -> None:
    out.write(_HEADING)
    script = _Script(view.timeline)
    for done, step in enumerate(view.timeline.standing()):
        for line in script.lines(step):
            out.write(f"{line}\n")
        if not done % 1024:
            report("Exporting", step.number, view.timeline.last)
    for line in script.ending():
        out.write(f"{line}\n")


@dataclass
class _Line:
    """A written line that another one names."""

    label: str
    secret: bool
    ends_secret: bool
    is_dispute: bool
    """Which `reveal` accepts once without its being secret."""
    is_private: bool
    """Which `hide` accepts once though it is secret, since a seat reads it."""


class _Script:
    """Numbers and ids do not survive in a new campaign, so lines name each other by label."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline, self._state = timeline, timeline.state()
        self._restater, self._revisions = Restater(timeline), timeline.revised()
        self._secrets = SecretSteps(timeline.history)
        self._gm, self._players = View(timeline, Audience.GM), View(timeline, Audience.TABLE)
        campaign = self._state.campaign
        disputed = (
            event.entry
            for dispute in range(1, campaign.disputes + 1)
            for _, event in dispute_events(timeline, dispute)
        )
        self._named = {*campaign.revealed_entries, *campaign.hidden_entries, *disputed}
        # A call that is closed, or that names an entry, would mean something else in the copy.
        self._calls = {call.number for call in open_calls(timeline) if not call.event.to_gm}
        self._names: dict[int, str] = {}
        self._written: dict[int, _Line] = {}
        # A retcon can put a `hide` or `reveal` ahead of its entry, or take the entry away.
        self._waiting: defaultdict[int, list[tuple[Step, Restatement]]] = defaultdict(list)

    def lines(self, step: Step, restated: Restatement | None = None) -> Iterator[str]:
        restated = restated or self._restater.restate(step)
        changes: dict[str, Any] = {}
        remark = ""
        self._names |= {e.thing: e.name for e in step.events if isinstance(e, Added | Renamed)}
        match step.events[0] if step.events else None:
            case CampaignBegan() as began:
                yield _beginning(began)
                return
            case CallEvent() if step.number not in self._calls:
                return
            case SessionStarted():
                yield ""
            case EntryRevealed(entry=entry) | EntryHidden(entry=entry) as event:
                target, hiding = self._written.get(entry), isinstance(event, EntryHidden)
                if target is None:
                    yield from self._fields_hidden_by(step)
                    step = replace(step, events=[event])
                    self._waiting[entry].append((step, restated))
                    return
                if target.secret == hiding and not (
                    target.is_private if hiding else target.is_dispute
                ):
                    return
                target.secret, target.is_dispute, target.is_private = hiding, False, False
                changes["entry"] = target.label
            case DisputeOpened(entry=entry) if entry in self._written:
                changes["ref"] = self._written[entry].label
            case DisputeOpened(entry=entry) if entry != 1:
                # It may be about a secret, which entry 1 is not.
                changes = {"ref": "1", "secret": step.secret or not self._read(step, self._players)}
                remark = "  # the disputed entry is not in this file"
            case DisputeOpened():
                changes["ref"] = "1"
        if restated.adjustments is not None:
            was = " ".join(line_of(step, self._timeline.registry).split())
            yield f"# Today's rules do not give what this gave: {was}"
        entry_of_step = step if isinstance(step, Entry) else self._timeline.entry(step.number)
        if seat := entry_of_step.seat:
            remark += f"  # by {seat}"
        first, *rest = self._commands(step, restated, changes)
        yield self._labelled(step, first, self._ends_secret(step, first, restated)) + remark
        yield from map(render, rest)
        if isinstance(step, Revision) and isinstance(first, Create):
            yield from self._fields_hidden_by(step)
        for waiting in self._waiting.pop(step.number, ()):
            yield from self.lines(*waiting)

    def _fields_hidden_by(self, step: Step) -> Iterator[str]:
        """They hold the words of a secret retcon, and the copy has none."""
        for event in step.events[1:]:
            if isinstance(event, VisibilitySet):
                yield render(Hide(name=self._names[event.thing], field=event.field))

    def ending(self) -> Iterator[str]:
        for line in self._written.values():
            if line.secret != line.ends_secret:
                yield render((Hide if line.ends_secret else Reveal)(entry=line.label))
        if lost := "; ".join(self._restater.differences()):
            warning = f"No command of today's rules sets all that older ones left: {lost}."
            logging.getLogger("heatledger").warning(warning)
            yield f"# {warning}"

    def _commands(
        self, step: Step, restated: Restatement, changes: dict[str, Any]
    ) -> Iterator[Command]:
        """The first stands for the step."""
        command, adjustments = restated
        notes = [] if adjustments is None else self._as_notes(step)
        if command is None:
            command, changes = notes.pop(0), {"label": step.label, "note": step.note}
        unseen = {} if command.secret else self._unseen(step, command, restated)
        changes = changes | dict.fromkeys(unseen)
        yield command.model_copy(update=changes) if changes else command
        if unseen:
            text = unseen.get("note") or "The label of the entry before."
            yield Note(text=text, label=unseen.get("label"), secret=True)
        yield from notes
        for each in adjustments or ():
            yield each.model_copy(update={"secret": any(c.secret for c in (command, *notes))})

    def _as_notes(self, step: Step) -> list[Note]:
        """What the players read of it, and in secret the whole if that is more."""
        seen, whole = (
            " ".join(entry.lines if entry else ())[: limits.TEXT_LENGTH]
            for entry in (self._read(step, self._players), self._read(step, self._gm))
        )
        secret = Note(text=whole or step.command, secret=True)
        if self._is_secret(step) or not seen:
            return [secret]
        return [Note(text=seen)] if seen == whole else [Note(text=seen), secret]

    def _unseen(self, step: Step, command: Command, restated: Restatement) -> dict[str, str]:
        """The label and note, if the players would read in the copy what they cannot here."""
        if not (step.label or step.note) or (restated.command and not isinstance(step, Revision)):
            return {}
        said = {key: text for key, text in (("label", step.label), ("note", step.note)) if text}
        seen = self._read(step, self._players)
        if restated.command and not (seen and seen.command):
            stays_closed = self._is_secret(step) == self._ends_secret(step, command, restated)
            return {} if stays_closed else said
        return {key: text for key, text in said.items() if getattr(seen, key, None) != text}

    def _read(self, step: Step, view: View) -> LogEntry | None:
        place, id = self._timeline.place_of(step.number), view.id_of(step.number)
        entries = list(view.log(Span(first=place, last=place), NO_CHANGES))
        return next((entry for entry in entries if entry.id == id), None)

    def _is_secret(self, step: Step) -> bool:
        is_revised = isinstance(step, Revision)
        version = self._revisions.versions(step.number)[-1] if is_revised else Version(step)
        return version in self._secrets

    def _ends_secret(self, step: Step, command: Command, restated: Restatement) -> bool:
        """A revision can owe its secrecy to its correction, and the copy has none."""
        if restated.command is None:
            return command.secret
        by_itself = self._state.campaign.keeps_secret(step.number, command.secret)
        if not isinstance(step, Revision) or self._is_secret(step) == by_itself:
            return by_itself
        return by_itself if secrecy_shows_in(step, self._state) else not by_itself

    def _labelled(self, step: Step, command: Command, ends_secret: bool) -> str:
        """Its line, with a label if another line will name it."""
        if step.number in self._named or ends_secret != command.secret:
            label = command.label or self._new_label(step)
            is_dispute = step.command.startswith("dispute")
            is_private = any(event.readers() for event in step.events[:1])
            line = _Line(label, command.secret, ends_secret, is_dispute, is_private)
            self._written[step.number] = line
            command = command.model_copy(update={"label": label})
        return render(command)

    def _new_label(self, step: Step) -> str:
        label = f"entry-{step.number}"
        while self._timeline.marked(f"label {label}"):
            label += "x"
        return label


def _beginning(began: CampaignBegan) -> str:
    # `edit` parses its options a second time, when their quotes are gone.
    glue = "=" if began.title.startswith("--") else " "
    start = quote(show_moment(began.start)) if began.start else "none"
    return f"edit campaign --title{glue}{quote(began.title)} --start {start}"


FORMAT = Format(
    "The history that stands, as a play file to edit.", ".play", stamped(write), gm_only=True
)
