"""Turning commands into entries, and committing them all or not at all."""

import os
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from datetime import datetime
from struct import iter_unpack
from typing import TypeVar

from msgspec.structs import astuple

from ledger.commits import unwatched
from ledger.entries.entry import RULES, Entry
from ledger.entries.rows import NewerFormat
from ledger.errors import HeatledgerError, Refused, StorageError
from ledger.history.history import History
from ledger.kit.commands import Command
from ledger.storage.store import Conflict
from ledger.writing.composing import EntryMetadata, Origin, compose
from ledger.writing.fair_dice import LedgerDice

R = TypeVar("R")

_ATTEMPTS = 5  # the write lock can be lost with its connection
# No look-alikes. A short id starts with a letter, so it is never an entry number.
_LETTERS = b"bcdfghjkmnpqrstv" * 16
_SYMBOLS = b"bcdfghjkmnpqrstvwxyz23456789aeiu" * 8


NO_SEAT = Origin()


def _ids_and_nonces() -> Iterator[tuple[str, str]]:
    while True:
        for first, rest, nonce in iter_unpack("1s7s16s", os.urandom(24 * 64)):
            yield (first.translate(_LETTERS) + rest.translate(_SYMBOLS)).decode(), nonce.hex()


class Transaction:
    """Stages the entries of one transaction."""

    def __init__(self, history: History, skip_draws: int = 0) -> None:
        self.history = history
        self._time = datetime.now().astimezone().isoformat(timespec="seconds")
        self._ids_and_nonces = _ids_and_nonces()
        self._standing_seed = history.state.position.seed
        self._blind = bool(skip_draws)
        self._skip = skip_draws
        self.draws_at_stake = 0
        """Draws from a seed that would outlive this transaction's failure."""
        self.seat: str | None = None
        """That of the latest command."""

    def record(
        self, command: Command, request: str | None = None, origin: Origin = NO_SEAT
    ) -> Entry:
        position = self.history.state.position
        if position.rules > RULES:  # versions never fall along the chain
            raise NewerFormat(f"Entry {position.entries} has rules version {position.rules}")
        at_stake = position.seed == self._standing_seed
        # Nobody has seen a commitment that is not yet stored, so its dice would prove nothing.
        dice = LedgerDice(provable=None if at_stake and not self._blind else False)
        skip = self._skip if at_stake and not command.secret else 0
        short_id, nonce = next(self._ids_and_nonces)
        metadata = EntryMetadata(*astuple(origin), id=short_id, time=self._time, nonce=nonce)
        metadata.draws, metadata.request, self.seat = skip, request, origin.seat
        try:
            entry = compose(self.history, command, dice, metadata)
        finally:
            self.draws_at_stake += dice.draws if at_stake else 0
        self._skip -= skip
        self.history.stage(entry)
        return entry


def transact(history: History, work: Callable[[Transaction], R], several: bool = False) -> R:
    """Commit what `work` records.

    If another writer gets in first, `work` runs again while the others wait: a long play file
    would otherwise lose to every quick command.
    """
    for attempt in range(_ATTEMPTS):
        try:
            with history.store.write_lock() if attempt else nullcontext():
                history.refresh()
                result = (_without_peeking if several else _spending_draws)(history, work)
                history.commit()
        except Conflict:
            history.forget()
        except HeatledgerError:
            history.set_aside()
            raise
        except BaseException:
            history.forget()
            raise
        else:
            return result
    raise StorageError("Other writers kept getting in first.\nNothing was written; try again.")


def _spending_draws(history: History, work: Callable[[Transaction], R]) -> R:
    """Run one command. A pack's rule can fail after a roll, which says something of that roll.
    Its draws are then skipped for good, or they would come up again for the next command."""
    transaction = Transaction(history)
    try:
        return work(transaction)
    except HeatledgerError as error:
        if not transaction.draws_at_stake or history.has_staged:
            raise
        from ledger.core.commands import Note

        note = Note(text="A command was refused after the ledger had rolled for it.")
        origin = Origin(transaction.seat, bookkeeping=True)
        entry = Transaction(history, transaction.draws_at_stake).record(note, origin=origin)
        with unwatched():
            history.commit()
        spent = f"Its dice are spent, as entry {entry.number} says. Nothing else was recorded."
        message = "\n".join([error.cause, *error.ways_out, spent])
        raise Refused(message, *error.things, fields=error.fields, code=error.code) from None


def _without_peeking(history: History, work: Callable[[Transaction], R]) -> R:
    """Run several commands so that their failure says nothing about the coming draws.

    A later line can fail because of an earlier line's roll. So a second run, with unprovable
    dice, alone decides whether the work fails. If only the provable run fails, the second
    stands in for it and those draws are skipped for good.
    """
    transaction = Transaction(history)
    before = history.state.position.entries
    try:
        result = work(transaction)
    except HeatledgerError:
        if not transaction.draws_at_stake:
            raise
        _start_again(history, before)
        return work(Transaction(history, transaction.draws_at_stake))
    if transaction.draws_at_stake:
        provable = _start_again(history, before)
        work(Transaction(history, transaction.draws_at_stake))
        _start_again(history, before)
        history.take_up(provable)
    return result


def _start_again(history: History, entries: int) -> list[bytes]:
    staged = history.set_aside()
    history.refresh()
    if history.state.position.entries != entries:
        raise Conflict
    return staged
