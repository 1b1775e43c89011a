"""Deciding a campaign's entries again, where they would only have been replayed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import zip_longest

from ledger.entries import rows
from ledger.entries.codec import serialize
from ledger.entries.entry import RULES, Entry, advance, close
from ledger.entries.rows import GENESIS, Damaged, NewerFormat
from ledger.entries.seal import seal_of
from ledger.errors import BadUsage, Refused, StorageError
from ledger.history.blocks import OpenBlock, StaleCache
from ledger.history.history import History
from ledger.history.timeline import Timeline
from ledger.kit.commands import Command
from ledger.kit.common_events import Edited
from ledger.kit.registry import Registry
from ledger.kit.state import State
from ledger.storage.store import Store
from ledger.verify.caches import ComparedCache
from ledger.verify.inputs import EntryInput, RecordedDice, difference, whole
from ledger.verify.older import apply_recorded, check_dice, rules_have_changed
from ledger.verify.verdict import Verdict
from ledger.writing.composing import compose
from ledger.writing.deciding import command_of


class Audit(History):
    def __init__(self, store: Store, registry: Registry, sealed: bytes | None) -> None:
        super().__init__(store, registry)
        self._cache = self._compared = ComparedCache(store, registry)
        self._sealed = sealed
        self.verdict = Verdict()
        # Read before the entries: what other writers cache later may lie past those.
        self._stored_head = self._compared.head()
        self._latest_checkpoint = next(self._compared.ending_in("state", 1, None), None)
        self._start_from(OpenBlock(1), State(registry), GENESIS)

    def check(self) -> None:
        self._catch_up("Verifying")

    def run(self) -> None:
        """`check`, with any fault put in the verdict."""
        try:
            self.check()
        except Damaged as error:
            self.verdict.problem = f"Entry {error.number} {error.fault}."
            self.verdict.entry = error.number

    def conclusion(self) -> Verdict:
        """After a run to the end."""
        verdict, checkpoint = self.verdict, self._latest_checkpoint
        verdict.entries, verdict.seal = self.state.position.entries, seal_of(self.digest)
        if verdict.problem:
            return verdict
        if checkpoint and checkpoint.last >= self.open_block.first:
            self._compared.disbelieve(checkpoint)
        cached = max(cache.last if cache else 1 for cache in (checkpoint, self._stored_head))
        if self._sealed and verdict.sealed_at is None:
            verdict.problem = (
                "No entry has this seal: history was cut short or rewritten, or the seal is "
                "another campaign's."
            )
        elif cached > verdict.entries:
            verdict.entry = verdict.entries + 1
            verdict.problem = f"Entry {verdict.entry} is missing: history was cut short."
        elif self._compared.problem:
            verdict.problem = f"{self._compared.problem} If you trust the entries, run `rebuild`."
        return verdict

    def _replay(self, page: Sequence[bytes]) -> None:
        verdict = self.verdict
        for row, (given, command) in zip(page, self._inputs(page), strict=True):
            entry = self._checked(given, command, row)
            close(self.state, entry)
            self._file(entry, row)
            for _, _, _, by, draw in given.dice:
                if by == "table":
                    verdict.table_dice += 1
                elif draw:
                    verdict.provable_dice += 1
                else:
                    verdict.unprovable_dice += 1
            if self._sealed and self.digest.startswith(self._sealed):
                verdict.sealed_at = entry.number
            if self._stored_head and self._stored_head.last == entry.number:
                self._compared.compare(
                    "head", self._stored_head, self.open_block.as_head(self.state, self.digest)
                )

    def _inputs(self, page: Sequence[bytes]) -> Iterator[tuple[EntryInput, Command | None]]:
        """All are read in one go (see `AHEAD`), but a fault waits for its turn."""
        first, registry = self.state.position.entries + 1, self.state.registry
        inputs, commands = list[EntryInput](), list[Command]()
        with suppress(StorageError):
            inputs.extend(rows.decode_as(EntryInput, page, first, registry))
        with suppress(Exception):
            commands.extend(command_of(given, registry) for given in inputs)
        for given, command in zip_longest(inputs, commands):
            yield given, command if self.state.registry is registry else None
        for given in rows.decode_as(EntryInput, page[len(inputs) :], first + len(inputs), registry):
            yield given, None

    def _checked(self, given: EntryInput, command: Command | None, row: bytes) -> Entry:
        """The entry, with its events applied to the state."""
        position = self.state.position
        if given.rules > RULES:
            raise NewerFormat(f"Entry {given.number} has rules version {given.rules}")
        if given.format < position.format or given.rules < position.rules:
            raise Damaged(given.number, "claims an older version than the entry before it")
        if (given.number == 1) != (given.command == "campaign"):
            raise Damaged(given.number, "is out of place: only the first begins the campaign")
        try:
            datetime.fromisoformat(given.time)
            return self._decide_again(given, command, row)
        except Damaged as error:
            fault = error.fault if error.number == given.number else "names an entry that is none"
        except (StorageError, StaleCache):
            raise
        except Exception as error:  # the entries before it are sound, so the cause is in this one
            fault = f"makes no sense ({error!r})"
        raise rows.fault_in(given.number, rows.body_of(row), self.registry, fault)

    def _decide_again(self, given: EntryInput, command: Command | None, row: bytes) -> Entry:
        dice = RecordedDice(given)
        try:
            command = command or command_of(given, self.state.registry)
            again = compose(self, command, dice, given)
        except (Refused, BadUsage) as error:
            entry = whole(row, given.number, self.registry)
            return self._excused(entry, f"breaks the rules ({error.cause.rstrip('.')})")
        if serialize(again) != rows.body_of(row):
            entry = whole(row, given.number, self.registry)
            if fault := difference(entry, again, self.registry) or self._other_edit(entry):
                self.unapply()
                return self._excused(entry, fault)
        self.verdict.skipped_draws += again.draws - dice.draws
        return again

    def _other_edit(self, entry: Entry) -> str | None:
        """An attribute that an edit leaves out keeps its value, which may not be its default."""
        if not any(isinstance(event, Edited) for event in entry.events):
            return None
        recorded = self.state_at(entry.number - 1)
        advance(recorded, entry)
        return None if recorded.things == self.state.things else "is not the edit that it says"

    def _excused(self, entry: Entry, fault: str) -> Entry:
        """An entry that these rules would decide otherwise stands only if older ones decided it."""
        past = Timeline(self, entry.number - 1)
        if not rules_have_changed(entry, past):
            raise Damaged(entry.number, fault)
        self.verdict.skipped_draws += check_dice(entry, past, self.state.position)
        apply_recorded(entry, past, self.state)
        self.verdict.older_rules.append(entry.number)
        return entry
