"""Turning commands into entries, and committing them all or not at all."""

import os
import time
from collections.abc import Callable
from datetime import datetime
from random import random
from typing import TypeVar

from ledger.deciding import decide, happen
from ledger.errors import HeatledgerError, StorageError
from ledger.fair_dice import DrawsSkipped, LedgerDice, keep_seed
from ledger.kit.commands import Command
from ledger.kit.turn import Turn
from ledger.storage.entry import FORMAT, RULES, Entry
from ledger.storage.history import History
from ledger.storage.store import Conflict
from ledger.timeline import Timeline

R = TypeVar("R")

_PATIENCE = 60.0
# No look-alikes. A short id starts with a letter, so it is never an entry number.
_LETTERS = b"bcdfghjkmnpqrstv" * 16
_SYMBOLS = b"bcdfghjkmnpqrstvwxyz23456789aeiu" * 8


class Scribe:
    """Stages the entries of one transaction."""

    def __init__(self, history: History, skip_draws: int = 0) -> None:
        self.history = history
        self._time = datetime.now().astimezone().isoformat(timespec="seconds")
        self._standing_seed = history.state.book.seed
        self._blind = bool(skip_draws)
        self._skip = skip_draws
        self.draws_at_stake = 0
        """Draws from a seed that would outlive this transaction's failure."""

    def record(self, command: Command) -> Entry:
        history = self.history
        state = history.state
        number = state.book.entries + 1
        turn = Turn(state, number, Timeline(history, number - 1), command.secret)
        at_stake = state.book.seed == self._standing_seed
        dice = LedgerDice(turn, False if self._blind and at_stake else None)
        session = state.world.session if state.world.in_session else 0
        seed = None
        try:
            if command.label:
                turn.past.refuse_taken_label(command.label)
            decide(command, turn, dice)
        except BaseException:
            if turn.events:
                history.unapply()
            raise
        finally:
            self.draws_at_stake += dice.draws if at_stake else 0
        if self._skip and at_stake and not turn.secret:
            dice.draws, self._skip = self._skip, 0
            spent = state.book.draws
            happen([DrawsSkipped(first=spent + 1, last=spent + dice.draws)], turn)
        if state.world.in_session != bool(state.book.seed):
            seed = os.urandom(32).hex() if state.world.in_session else None
            happen(keep_seed(state, seed or ""), turn)
        chance = os.urandom(24)
        entry = Entry(
            number=number,
            id=(chance[:1].translate(_LETTERS) + chance[1:8].translate(_SYMBOLS)).decode(),
            command=command.words,
            arguments=command.arguments(),
            dice=turn.dice.rolled,
            events=turn.events,
            about=sorted(turn.about),
            elapsed=state.world.elapsed,
            session=state.world.session if state.world.in_session else session,
            label=command.label,
            note=command.note,
            secret=turn.secret,
            format=FORMAT,
            rules=RULES,
            time=self._time,
            nonce=chance[8:].hex(),
            draws=dice.draws,
            seed=seed,
            revisions=turn.revisions,
        )
        history.stage(entry)
        return entry


def transact(history: History, work: Callable[[Scribe], R], several: bool = False) -> R:
    """Commit what `work` records. If another writer gets in first, `work` runs again."""
    deadline = time.monotonic() + _PATIENCE
    pause = 0.001
    while True:
        history.refresh()
        try:
            result = _without_peeking(history, work) if several else work(Scribe(history))
            history.commit()
        except Conflict:
            history.forget()
            if time.monotonic() > deadline:
                raise StorageError(
                    "Other writers kept getting in first.\nNothing was written; try again."
                ) from None
            time.sleep(pause * random())
            pause = min(pause * 2, 0.05)
        except HeatledgerError:
            history.set_aside()
            raise
        except BaseException:
            history.forget()
            raise
        else:
            return result


def _without_peeking(history: History, work: Callable[[Scribe], R]) -> R:
    """Run several commands so that their failure says nothing about the coming draws.

    A later line can fail because of an earlier line's roll. So a second run, with unprovable
    dice, alone decides whether the work fails. If only the provable run fails, the second
    stands in for it and those draws are skipped for good.
    """
    scribe = Scribe(history)
    before = history.state.book.entries
    try:
        result = work(scribe)
    except HeatledgerError:
        if not scribe.draws_at_stake:
            raise
        _start_again(history, before)
        return work(Scribe(history, scribe.draws_at_stake))
    if scribe.draws_at_stake:
        provable = _start_again(history, before)
        work(Scribe(history, scribe.draws_at_stake))
        _start_again(history, before)
        history.take_up(provable)
    return result


def _start_again(history: History, entries: int) -> list[bytes]:
    staged = history.set_aside()
    history.refresh()
    if history.state.book.entries != entries:
        raise Conflict
    return staged
