"""`undo` and `redo`."""

from collections.abc import Iterator

from ledger.corrections.events import Redone, Undone
from ledger.corrections.rewind import corrections
from ledger.errors import Refused
from ledger.kit.commands import Command
from ledger.kit.events import Event
from ledger.kit.turn import Turn
from ledger.storage.entry import Step


class Undo(Command):
    """Void the latest entry that stands. It stays in the log, marked."""

    words = "undo"
    example = "undo"

    def decide(self, turn: Turn) -> Iterator[Event]:
        top = turn.state.book.top
        if top <= 1:
            raise Refused("There is nothing to undo.")
        entry = turn.past.entry(top)
        before = turn.past.history.wound_back(top - 1, set(entry.about))
        share_secrecy(entry, turn)
        yield Undone(entry=top, top=before.book.top, redo=turn.number)
        yield from corrections(turn.state, before)


class Redo(Command):
    """Bring back the entry that the last undo voided."""

    words = "redo"
    example = "redo"

    def decide(self, turn: Turn) -> Iterator[Event]:
        undo = turn.state.book.redo
        if not undo:
            raise Refused("There is nothing to redo.\nA redo must come straight after an undo.")
        before = turn.past.history.wound_back(undo - 1, set(turn.past.entry(undo).about))
        share_secrecy(turn.past.entry(before.book.top), turn)
        yield Redone(entry=before.book.top, redo=before.book.redo)
        yield from corrections(turn.state, before)


def share_secrecy(step: Step, turn: Turn) -> None:
    """An entry about another one is as secret as that is."""
    if turn.state.world.keeps_secret(step.number, step.secret):
        turn.secret = True
    turn.about.update(step.about)
