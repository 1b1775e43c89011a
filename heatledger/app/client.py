"""The Python API that a campaign and a seat share."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar, cast

from heatledger.app.catalog import Catalog, seat_in
from heatledger.app.context import Caller, Context, discreetly
from heatledger.app.execute import execute
from heatledger.app.receipt import Receipt, Reply
from ledger.errors import BadUsage
from ledger.kit.commands import Command
from ledger.kit.game import Value
from ledger.kit.queries import Query
from ledger.kit.requests import Request
from ledger.syntax.parse import parse_command
from ledger.syntax.words import split
from projections.values import LogEntry, Status
from projections.view import View

if TYPE_CHECKING:
    from heatledger.app.campaign import Campaign

R = TypeVar("R")
Ref = str | int
Words = Sequence[str]


class Client:
    _caller: Caller

    @property
    def _campaign(self) -> "Campaign":
        raise NotImplementedError

    def do(self, command: Command | str, request_id: str | None = None) -> Receipt:
        """Record one command, given as a model or as a line. A `request_id` is recorded once."""
        return cast(
            Receipt, execute(self._campaign, self._command(command), self._caller, request_id)
        )

    def _command(self, given: Command | str) -> Command:
        if isinstance(given, str):
            with discreetly(self._campaign, self._caller):
                given = self._campaign.read_line(given, _command_in)
        if not given.records():
            raise BadUsage("That records nothing.\nUse `run` or `ask`; a retcon needs --apply.")
        return given

    def run(self, line: str | Request) -> Receipt | Reply:
        """Any line of the play-file language."""
        seat, words = seat_in(split(line)) if isinstance(line, str) else (None, ())
        with discreetly(self._campaign, self._caller):
            request, as_json = (
                self._campaign.parse(words) if isinstance(line, str) else (line, False)
            )
        result = execute(self._campaign, request, self._caller.seated(seat))
        return replace(result, as_json=as_json) if isinstance(result, Reply) else result

    def ask(self, question: Query[R]) -> R:
        """The typed answer to a command that writes no entry."""
        if not isinstance(question, Query):
            raise BadUsage("That is no question.\nGive it to `do`.")
        return cast(R, cast(Reply, execute(self._campaign, question, self._caller)).answer)

    def get(
        self,
        name: str,
        field: str,
        other: str | None = None,
        *,
        at: Ref | None = None,
        players: bool = False,
    ) -> Value:
        from heatledger.app.queries.get import Get

        return self.ask(Get(name=name, field=field, other=other, at=at, players=players))

    def status(
        self, name: str | None = None, *, at: Ref | None = None, players: bool = False
    ) -> Status:
        from heatledger.app.queries.status import ShowStatus

        return self.ask(ShowStatus(name=name, at=at, players=players))

    def log(
        self,
        *,
        session: int | str | None = None,
        about: str | None = None,
        last: int | None = None,
        at: Ref | None = None,
        players: bool = False,
    ) -> list[LogEntry]:
        from heatledger.app.queries.log import Log

        return self.ask(Log(session=session, about=about, last=last, at=at, players=players))

    def follow(
        self, after: Ref | None = None, *, players: bool = False, timeout: float | None = None
    ) -> Iterator[LogEntry]:
        """Each entry as it is committed, by any process.

        It begins after that entry (0: with the first), or else now. It ends once `timeout` seconds
        pass without one.
        """
        from heatledger.app.following import follow

        campaign = self._campaign

        def view() -> View:
            context = Context.of(campaign, self._caller)
            return campaign.view(players=True) if players else context.view()

        def discreet(entries: Iterator[LogEntry]) -> Iterator[LogEntry]:
            with discreetly(campaign, self._caller):
                yield from entries

        with discreetly(campaign, self._caller), campaign.reading():
            now, history = view(), campaign.history
            done = int(now.last if after is None else after and now.resolve(after))
            return discreet(follow(campaign, history, done, history.digest_at(done), view, timeout))


class SeatClient(Client):
    """What `Campaign.seat` gives. Each call has the rights and the view that the seat has then."""

    def __init__(self, campaign: "Campaign", caller: Caller) -> None:
        self._of, self._caller = campaign, caller

    @property
    def _campaign(self) -> "Campaign":
        return self._of


def _command_in(catalog: Catalog, words: Words) -> Command:
    return parse_command(words, catalog.registry)
