"""Entries that a campaign goes on without, as commands to play into it.

Unlike `export play`, it needs no history: the entries before these may be damaged or gone.
"""

from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ledger.corrections.commands.reroll import Reroll
from ledger.corrections.commands.retcon import Retcon
from ledger.corrections.faces import faces_of
from ledger.drafts import make_as_private
from ledger.entries.entry import UNDO_AND_REDO, Entry, Step
from ledger.entries.rows import decode
from ledger.errors import HeatledgerError
from ledger.history.history import History
from ledger.kit.commands import Command, Create
from ledger.kit.common_events import Extended
from ledger.kit.params import params_of
from ledger.kit.registry import Registry
from ledger.kit.state import State
from ledger.recovery.watch import span
from ledger.storage.recorders import NumberedRow
from ledger.storage.sqlite.errors import explaining
from ledger.storage.sqlite.new_files import draft_for, unused
from ledger.storage.store import Location, Store
from ledger.syntax.render import option_words, render
from ledger.writing.deciding import command_of

_HEADING = """\
# What followed entry {after} in a copy of a Heatledger campaign: secrets included, dice typed in.
# Delete the lines that you do not want, and then run: heatledger play FILE
"""


def games_at(location: Location, registry: Registry) -> Registry:
    """Those of the campaign that the file is to be played into."""
    with closing(History(Store.open(location), registry)) as history:
        history.refresh()
        return history.state.registry


def save_play_file(
    rows: list[NumberedRow],
    after: int,
    registry: Registry,
    beside: Path | None,
    as_private_as: Path | None,
    renewing: bool = False,
) -> Path:
    """The campaign that it is for shares the entries up to `after`."""
    beside = beside or Path("campaign")
    path = unused(beside.with_name(f"{beside.stem}-entries-{rows[0][0]}-to-{rows[-1][0]}.play"))
    lines = [_HEADING.format(after=after)]
    if renewing:
        lines.append("session renew  # so that an open session does not repeat the original's dice")
    lines += _Script(rows, after, registry).lines()
    with draft_for(str(path)) as draft, explaining(f"Cannot write {path}"):
        if as_private_as:
            make_as_private(draft, as_private_as)
        draft.write_text("\n".join([*lines, ""]), "utf-8", newline="")
    return path


class _Script:
    """The entries will get other numbers, so they name each other by label."""

    def __init__(self, rows: Iterable[NumberedRow], after: int, registry: Registry) -> None:
        self._after, self._registry = after, registry
        self._entries: dict[int, Entry] = {}
        for number, row in rows:
            with suppress(HeatledgerError):
                self._entries[number] = decode([row], number, registry)[0]
        self._named = {number for entry in self._entries.values() for number in _named_by(entry)}

    def lines(self) -> Iterator[str]:
        expected = self._after + 1
        for number, entry in self._entries.items():
            if number > expected:
                yield f"# Damaged, and left out: {span(expected, number - 1)}."
            expected = number + 1
            self._follow_games(entry)
            try:
                yield self._line(entry)
            except (HeatledgerError, ValueError):
                yield f"# Entry {number} has no spelling today: {entry.command!r} {entry.arguments}"

    def _follow_games(self, entry: Entry) -> None:
        for event in entry.events[:1]:
            if isinstance(event, Extended):
                event.apply(alone := State(self._registry))
                self._registry = self._registry.extended(*alone.registry.brought)

    def _line(self, entry: Entry) -> str:
        command, changes = self._with_dice(entry), self._corrected(entry)
        if entry.number in self._named:
            changes["label"] = self._ref(entry.number)
        if entry.inherited and not isinstance(command, Create):  # there, --secret hides the thing
            changes["secret"] = True
        if target := _target_of(entry):
            takes_back = entry.command in UNDO_AND_REDO
            if target not in self._entries and (takes_back or target > self._after):
                return f"# Left out: {entry.command} of entry {target}, which is not in this file."
            fields = {"ref", "entry"} & type(command).model_fields.keys()
            changes |= dict.fromkeys(fields, None if takes_back else self._ref(target))
        return render(command.model_copy(update=changes))

    def _with_dice(self, step: Step) -> Command:
        return command_of(step, self._registry).with_faces(faces_of(step.dice))

    def _corrected(self, entry: Entry) -> dict[str, Any]:
        """The dice of a retcon or reroll are those of the step that it made."""
        match command_of(entry, self._registry):
            case Reroll():
                second = self._with_dice(entry.revisions[0])
                rolled = faces_of(entry.revisions[0].dice)
                options = (
                    param
                    for param in params_of(type(second))
                    if (param.declared.faces and param.name in rolled)
                    or param.field in second.reroll_options
                )
                words = (option_words(second, replace(p, positional=False)) for p in options)
                return {"faces_given": tuple(word for each in words for word in each)}
            case Retcon() as retcon:
                made = render(self._with_dice(entry.revisions[0]))
                return {
                    "with_": made if retcon.with_ or retcon.options else None,
                    "options": (),
                    "insert_before": retcon.insert_before and made,
                    "also_drop": tuple(map(self._typed_ref, retcon.also_drop)),
                    "supply": tuple((self._typed_ref(ref), faces) for ref, faces in retcon.supply),
                }
        return {}

    def _ref(self, number: int) -> str:
        entry = self._entries.get(number)
        return (entry.label or entry.id) if entry else str(number)

    def _typed_ref(self, ref: str | int) -> str:
        digits = str(ref).strip("#: ")
        return self._ref(int(digits)) if digits.isdecimal() else str(ref)


def _target_of(entry: Entry) -> int:
    return getattr(entry.events[0], "entry", 0) if entry.events else 0


def _named_by(entry: Entry) -> list[int]:
    if entry.command in UNDO_AND_REDO:
        return []
    return [_target_of(entry), *(each.number for each in entry.revisions), *entry.redecided]
