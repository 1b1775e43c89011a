from dataclasses import dataclass, field
from typing import Annotated

from heatledger.app.context import Context
from ledger.errors import BadUsage
from ledger.kit.params import Opt
from ledger.kit.queries import Query, ViewQuery
from ledger.kit.requests import Need
from ledger.kit.rights import Rights
from ledger.seats.commands.seating import SeatName


@dataclass(frozen=True)
class SeatSummary:
    name: str
    gm: bool
    plays: list[str]


class ListSeats(ViewQuery[list[SeatSummary]]):
    """List the seats, and what each plays."""

    words = "seat list"
    rights = Rights(gives="at players")
    example = "seat list"

    def answer(self, context: Context) -> list[SeatSummary]:
        state = context.view(self.at, self.players).known().state()
        return [
            SeatSummary(seat.name, seat.gm, [*map(state.name, seat.plays)])
            for seat in state.campaign.seats
        ]

    def tell(self, answer: list[SeatSummary]) -> str:
        from heatledger.app.columns import in_columns

        if not answer:
            return "There are no seats. `seat add NAME --plays THING` makes one."
        rows = [(s.name, "GM" if s.gm else "player", ", ".join(s.plays)) for s in answer]
        return in_columns(("Seat", "Role", "Plays"), rows)


@dataclass(frozen=True)
class SeatLink:
    seat: str
    url: str | None = field(repr=False)
    """None: it is withdrawn."""


class LinkSeat(Query[SeatLink]):
    """Print the link to a seat's page. Whoever has it can act as that seat.

    Links are kept on this machine, and never in the campaign.
    """

    words = "seat link"
    example = "seat link Ana --renew"
    needs = Need.FILES

    seat: SeatName
    renew: Annotated[bool, Opt("Withdraw the link, and print a new one.")] = False
    withdraw: Annotated[bool, Opt("Withdraw the link, and make none.")] = False

    def answer(self, context: Context) -> SeatLink:
        from heatledger.app.seats.links import SeatLinks

        if self.renew and self.withdraw:
            raise BadUsage("--renew withdraws the old link too.\nLeave out --withdraw.")
        seat, links = context.known().state().seat(self.seat), SeatLinks(context.campaign)
        if self.withdraw:
            links.withdraw(seat)
        return SeatLink(seat.name, None if self.withdraw else links.url(seat, self.renew))

    def tell(self, answer: SeatLink) -> str:
        return answer.url or f"{answer.seat} has no link now."
