"""Who sends a request, and what a query is given to answer it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TextIO

from heatledger.app.catalog import catalog_of
from heatledger.app.text_files import read_text
from ledger.errors import BadUsage
from ledger.kit.registry import Registry
from ledger.kit.requests import Need, Request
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
    streams: bool = False
    """It takes a list as an iterator, and reads that while it holds the campaign still."""
    out: TextIO | None = None
    """Where it prints words, if it wants nothing else. A query may write there as it works."""

    def may_send(self, model: type[Request]) -> bool:
        return model.needs is Need.NOTHING or model.needs in self.grants

    def check(self, model: type[Request]) -> None:
        if not self.may_send(model):
            message = f"{model.words} cannot run from here.\nRun it on the command line."
            raise BadUsage(message, code="not-allowed")


COMMAND_LINE = Caller("command line", ~Need.NOTHING)


class Context(NamedTuple):
    campaign: "Campaign"
    """For a query that needs more than a view."""
    caller: Caller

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
        return self.campaign.view(at, players)
