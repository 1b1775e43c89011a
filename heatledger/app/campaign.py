"""An open campaign: the Python API, and the state that `execute` works on."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cache, cached_property
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Self, TypeVar, cast

from heatledger.app.catalog import Catalog, catalog_of
from heatledger.app.client import Client, Ref, SeatClient, Words
from heatledger.app.context import Caller
from heatledger.app.execute import execute
from heatledger.app.receipt import Receipt, Reply
from ledger.built_in import BUILT_IN
from ledger.bulk import rare_gc
from ledger.commits import creating
from ledger.entries.rows import Damaged
from ledger.errors import BadUsage, HeatledgerError, StorageError
from ledger.history.history import History
from ledger.history.standing import make_checkpoints
from ledger.history.timeline import Timeline
from ledger.kit.commands import Command
from ledger.kit.registry import Registry
from ledger.kit.requests import Need
from ledger.kit.state import State
from ledger.storage.store import Location, Replaced, Store, default_title
from ledger.syntax.parse import ParsedRequest
from ledger.syntax.words import split
from ledger.writing.transaction import Transaction, transact
from projections.values import Audience
from projections.view import View

if TYPE_CHECKING:
    from ledger.recovery.watch import Watch

R = TypeVar("R")


_BATCH = Caller("python", Need.FILES, advised=False)


class Campaign(Client):
    """Safe to share between threads. Each call sees what other processes have written."""

    _caller = Caller("python", ~Need.TERMINAL)

    def __init__(self, source: Store | Location | None, registry: Registry = BUILT_IN) -> None:
        """A location is opened on first use: some queries need no campaign, or a damaged one."""
        self.source, self.registry = source, registry
        self._lock = RLock()
        self._busy = False
        self._transaction: Transaction | None = None
        self._known: dict[Audience, tuple[State, bytes, Timeline]] = {}

    @cached_property
    def history(self) -> History:
        if not isinstance(self.source, Store):
            self.source = Store.open(self.source or default_location())
        return History(self.source, self.registry)

    @property
    def _campaign(self) -> "Campaign":
        return self

    @property
    def is_writing(self) -> bool:
        with self._lock:
            return self._transaction is not None

    @property
    def is_open(self) -> bool:
        return isinstance(self.source, Store)

    @property
    def location(self) -> Location:
        source = self.source
        return source.location if isinstance(source, Store) else source or default_location()

    @classmethod
    def open(cls, location: Location | None = None) -> Self:
        """Without a location: `HEATLEDGER_CAMPAIGN`, else the only `*.campaign` file here."""
        return cls(Store.open(location or default_location()))

    @classmethod
    def new(
        cls, location: Location, title: str | None = None, start: datetime | str | None = None
    ) -> Self:
        """Create a campaign. Nothing is ever overwritten."""
        with cls.creating(location, title, start):
            pass
        return cls.open(location)

    @classmethod
    @contextmanager
    def creating(
        cls, location: Location, title: str | None = None, start: datetime | str | None = None
    ) -> Iterator[Self]:
        """A new campaign that only appears at `location` if the block succeeds."""
        from ledger.core.commands.sessions import Begin

        title = default_title(location) if title is None else title
        begin = Begin.model_validate({"title": title, "start": start})
        with creating(location) as store:
            campaign = cls(store)
            campaign.do(begin)
            yield campaign

    def close(self) -> None:
        with self._lock:
            if isinstance(self.source, Store):
                self.history.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def batch(self, commands: Iterable[Command | str]) -> list[Receipt]:
        """Record many commands in one commit: all of them, or none."""
        with rare_gc():
            given, read = list(commands), cache(lambda line, _: self._command(line))

            def record(each: Command | str) -> Receipt | Reply:
                """A line is read in its turn, since an earlier one may add its game."""
                games = self.history.state.registry
                command = read(each, games) if isinstance(each, str) else self._command(each)
                return execute(self, command, _BATCH)

            receipts = self.writing(lambda _: [*map(record, given)], several=len(given) > 1)
        return cast(list[Receipt], receipts)

    def play(
        self, file: Location, quiet: bool = False, each: str | None = None
    ) -> list[Receipt | Reply]:
        """Run a play file, or `each` for the rows of a CSV file: all of it, or none."""
        from heatledger.app.jobs.play import Play

        return self.ask(Play(file=os.fspath(file), quiet=quiet, each=each))

    def seat(self, name: str) -> "SeatClient":
        """The campaign with that seat's rights and view. It outlives a change of name."""
        with self.reading():
            return SeatClient(self, self._caller.seated(self.timeline().state().seat(name).id))

    # What follows is for the other ways in, and is no part of the documented API.

    @property
    def catalog(self) -> Catalog:
        """Of the games in force now."""
        with self._lock:
            if not (self._busy and self._fresh):
                with self.reading():
                    self.catch_up()
            return catalog_of(self.history.state.registry)

    def parse(self, line: str | Words) -> ParsedRequest:
        return self.read_line(line, Catalog.parse)

    def read_line(self, line: str | Words, read: Callable[[Catalog, Words], R]) -> R:
        """The campaign is opened only if its own games may matter: `new` has none, and `verify`
        and `recover` must find it as it is."""
        words, built_in = split(line) if isinstance(line, str) else line, catalog_of(self.registry)
        if is_known := bool(words) and words[0] in built_in.verbs:
            with suppress(BadUsage):
                return read(built_in, words)
        try:
            catalog = self.catalog
        except HeatledgerError:
            if self.is_open and not is_known:
                raise
            catalog = built_in
        return read(catalog, words)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Hold the campaign still. The first `view` inside catches up with other writers."""
        with self._lock:
            outermost = not self._busy
            if outermost:
                self._busy, self._fresh = True, False
            try:
                yield
            except Exception as error:
                if outermost and isinstance(self.source, Store) and _is_unforeseen(error):
                    from ledger.verify.blame import blame_entry

                    blame_entry(error, self.source, self.registry)
                raise
            finally:
                self._busy = not outermost

    def timeline(self, at: Ref | None = None) -> Timeline:
        if not self._fresh:
            self.catch_up()
        return Timeline(self.history).until(at)

    def catch_up(self) -> None:
        self.current_store()
        self.history.refresh()
        self._fresh = True

    def current_store(self) -> Store:
        """For reading: it takes up a recovered or newer copy, and leaves refusals to a write."""
        if self.is_open and self.history.store.was_touched():
            with suppress(StorageError):
                self.across_recovery(lambda: self.history.store.check_not_replaced())
        return self.history.store

    def view(self, at: Ref | None = None, players: bool | Audience = False) -> View:
        """Only inside `reading` or `writing`."""
        timeline, audience = (
            self.timeline(),
            Audience(players) if isinstance(players, bool) else players,
        )
        if audience.players and not self._transaction and not self.history.store.is_draft:
            self._watch.check()  # A lost entry may have hidden something.
        return View(timeline, audience).until(at)

    def known(self, audience: Audience) -> Timeline:
        """A player's is kept until the next entry: one request asks for it several times."""
        if not audience.players:
            return self.timeline()
        view, now = self.view(players=audience), (self.history.state, self.history.digest)
        if (kept := self._known.get(audience)) is None or kept[:2] != now:
            kept = self._known[audience] = *now, view.known()
        return kept[2]

    def writing(self, work: Callable[[Transaction], R], several: bool = False) -> R:
        """Run `work` in a transaction: the one that is open, or else a new one."""
        with self._lock:
            if self._transaction:
                return work(self._transaction)
            return self._transact(work, several)

    def _transact(self, work: Callable[[Transaction], R], several: bool) -> R:
        ended_before, is_watched = 0, not self.history.store.is_draft

        def watched(transaction: Transaction) -> R:
            nonlocal ended_before
            if is_watched:
                self._watch.check()
            ended_before = self.history.state.campaign.sessions_ended
            self._transaction, before = transaction, self.history.digest
            try:
                return work(transaction)
            finally:
                self._transaction = None
                if self.history.digest == before:  # a repeat or a refusal: no commit will look
                    self.history.store.check_not_replaced()

        with self.reading():
            self._fresh = True
            result = self.across_recovery(lambda: transact(self.history, watched, several))
            if is_watched:
                self._watch.remember()
            make_checkpoints(self.timeline(), self.timeline().last)
            if self.history.state.campaign.sessions_ended > ended_before:
                self._back_up(result)
            return result

    def check_for_loss(self) -> None:
        """Raise if entries that this machine has seen are gone. Each write does so by itself."""

        def check() -> None:
            self.history.store.check_not_replaced()
            self.history.refresh()
            self._watch.check()
            self._watch.remember()

        with self.reading():
            self.across_recovery(check)
            self._fresh = True

    def across_recovery(self, work: Callable[[], R]) -> R:
        """If the campaign was recovered while it was open, do the work on what it is now."""
        try:
            return work()
        except Replaced as error:
            self._watch = self._watch.follow(error)
            self.history, self.source = self._watch.history, self._watch.history.store
            return work()

    @cached_property
    def _watch(self) -> "Watch":
        from heatledger.app.files.state_folder import state_folder
        from ledger.recovery.watch import Watch

        return Watch(self.history, state_folder())

    def _back_up(self, result: object) -> None:
        import logging

        from heatledger.app.files.state_folder import state_folder
        from ledger.storage.backups.rotation import keep_rotating_backup

        if warning := keep_rotating_backup(self.history.store, state_folder()):
            logging.getLogger("heatledger").warning(warning)
            if isinstance(result, Receipt):
                result.warnings = [warning]


def _is_unforeseen(error: Exception) -> bool:
    """Replay may stumble at an entry because of an earlier one."""
    if isinstance(error, Damaged):
        return error.__cause__ is not None
    return not isinstance(error, HeatledgerError | OSError | EOFError)


def campaigns_here(folder: Path = Path()) -> list[str]:
    return sorted(path.name for path in folder.glob("*.campaign") if path.name[0] != ".")


def default_location() -> str:
    if named := os.environ.get("HEATLEDGER_CAMPAIGN"):
        return named
    found = campaigns_here()
    if len(found) == 1:
        return found[0]
    if found:
        raise BadUsage(f"There are several campaigns here: {', '.join(found)}.\nPick one with -c.")
    raise StorageError(
        "There is no campaign in this folder.\n"
        "Make one with `heatledger serve --open` or `heatledger new FILE.campaign`, or name one "
        "with -c."
    )
