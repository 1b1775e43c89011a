"""Who sends a request, and what a query is given to answer it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, TextIO

from heatledger.app.catalog import catalog_of
from heatledger.app.files.text_files import read_text
from ledger.errors import BadUsage, FailedAfterCommit, HeatledgerError, StorageError
from ledger.history.timeline import Timeline
from ledger.kit.registry import Registry
from ledger.kit.requests import Need, Request
from ledger.kit.rights import not_allowed
from ledger.kit.things import Seat
from projections.values import Audience
from projections.view import View

if TYPE_CHECKING:
    from heatledger.app.campaign import Campaign


@dataclass(frozen=True)
class Caller:
    name: str
    """Its request ids are its own."""
    grants: Need = Need.NOTHING
    advised: bool = True
    """Its receipts say what to keep in mind, which takes time."""
    brief: bool = False
    """A person reads its answers, so one that could go back for years stops early, and says so."""
    streams: bool = False
    """It takes a list as an iterator, and reads that while it holds the campaign still."""
    out: TextIO | None = None
    """Where it prints words, if it wants nothing else. A query may write there as it works."""
    seat: str | int | None = None
    """The name or id of the seat whose rights and view it has. None: the GM's, as the holder of the
    campaign. A front end that keeps a seat keeps its id, which no later seat gets."""

    def seated(self, seat: str | int | None) -> "Caller":
        if seat is None:
            return self
        if self.seat is not None:
            raise not_allowed("A seat cannot act as another.", "Leave out --as.")
        return replace(self, seat=seat)

    def may_send(self, model: type[Request]) -> bool:
        return model.needs is Need.NOTHING or model.needs in self.grants

    def check(self, model: type[Request]) -> None:
        if not self.may_send(model):
            message = f"{model.words} cannot run from here.\nRun it on the command line."
            raise BadUsage(message, code="not-allowed")


@contextmanager
def discreetly(campaign: "Campaign", caller: Caller) -> Iterator[None]:
    """A storage error may hold paths and entry numbers, so a player gets other words."""
    try:
        yield
    except StorageError as error:
        is_for_gm = caller.seat is None or not campaign.is_open
        with suppress(HeatledgerError):
            is_for_gm = is_for_gm or campaign.history.state.seat(caller.seat or "").gm
        if is_for_gm:
            raise
        if isinstance(error, FailedAfterCommit):
            raise FailedAfterCommit("That failed, but may be recorded.\nSee the log.") from error
        raise StorageError("The campaign cannot be read or written now.\nTell the GM.") from error


COMMAND_LINE = Caller("command line", ~Need.NOTHING)


class Context(NamedTuple):
    campaign: "Campaign"
    """For a query that needs more than a view."""
    caller: Caller
    seat: Seat | None = None
    audience: Audience = Audience.GM
    """No view shows more than this one may know."""

    @classmethod
    def of(cls, campaign: "Campaign", caller: Caller) -> "Context":
        """Only inside `reading` or `writing`. The seat is looked up anew for each request."""
        if caller.seat is None:
            return cls(campaign, caller)
        seat = campaign.timeline().state().seat(caller.seat)
        return cls(campaign, caller, seat, Audience.GM if seat.gm else Audience(True, seat.id))

    @property
    def registry(self) -> Registry:
        return self.campaign.catalog.registry

    @property
    def taken_words(self) -> set[str]:
        from heatledger.app.language.help import OWN_COMMANDS

        games = (game.package.rpartition(".")[2] for game in self.campaign.registry.games)
        verbs = catalog_of(self.campaign.registry).verbs
        return {*verbs, *games, *OWN_COMMANDS, "exit", "campaign", "heatledger"}

    def read_text(self, file: str, most: int) -> str:
        if Need.FILES not in self.caller.grants:
            message = f"The file {file[:80]} cannot be read from here.\nGive its text instead."
            raise BadUsage(message, code="not-allowed")
        return read_text(file, most)

    def view(self, at: str | int | None = None, players: bool = False) -> View:
        return self.campaign.view(at, self.audience if self.audience.players else players)

    def known(self) -> Timeline:
        """For forms, completion and dry runs. A player's has a partial state, and no entries."""
        return self.campaign.known(self.audience)
