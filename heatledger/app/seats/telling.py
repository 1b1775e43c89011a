"""What a player is told of their own command."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from pydantic_core import to_jsonable_python

from heatledger.app.receipt import Receipt
from heatledger.app.seats.admitting import Admitted
from ledger import limits
from ledger.commits import unwatched
from ledger.core.commands import Note
from ledger.errors import RULE_FAILED, BadUsage, HeatledgerError, Refused, Withheld
from ledger.kit.things import GM
from ledger.seats.commands import Call
from ledger.syntax.render import render
from ledger.writing.composing import Origin
from ledger.writing.transaction import Transaction
from projections.values import LogEntry
from projections.view import View

if TYPE_CHECKING:
    from heatledger.app.campaign import Campaign

_QUOTED = 500


class SeatReceipt(Receipt):
    """The entry as its player reads it in the log. It keeps nothing else of the GM's receipt."""

    def __init__(self, whole: Receipt, view: View) -> None:
        self.entry: LogEntry | None = view.entry(whole.number)
        """None if they may know nothing of it, as of a secret roll."""
        self.number, self._id, self._seat = None, whole.id, whole.seat  # type: ignore[assignment]
        self.repeat = whole.repeat
        self.watch = ["Already recorded, and not again."] if whole.repeat else []
        if self.entry and (self.entry.void or self.entry.mark):
            self.watch.append(
                f"It is now marked: {'undone' if self.entry.void else self.entry.mark}."
            )

    @property
    def id(self) -> str:
        return self._id

    @property
    def seat(self) -> str | None:
        return self._seat

    @property
    def dice(self) -> Sequence[Any]:
        return self.entry.dice if self.entry else []

    @property
    def events(self) -> Sequence[Any]:
        return self.entry.events if self.entry else []

    @property
    def seal(self) -> str:
        return self.entry.seal if self.entry else ""

    @property
    def lines(self) -> list[str]:
        return (self.entry and self.entry.lines) or ["Recorded. Only the GM sees what came of it."]

    @property
    def turning_points(self) -> list[str]:
        return self.entry.turning_points if self.entry else []

    @property
    def heading(self) -> str:
        return self.id

    def __repr__(self) -> str:
        return f"<Receipt {self.id}>"

    def data(self) -> dict[str, Any]:
        names = ("number", "id", "seat", "dice", "events", "lines", "watch", "seal")
        told = {name: getattr(self, name) for name in names}
        told["command"] = self.entry.command if self.entry else ""
        data: dict[str, Any] = to_jsonable_python(told, fallback=lambda value: value.as_data())
        return data


def without_its_cause(
    error: HeatledgerError, tried: Admitted, campaign: "Campaign"
) -> HeatledgerError:
    """For a refusal that the player's own view does not explain. A secret note tells the GM.

    If a pack's rule failed, the action is also held for the GM, as a call."""
    if tried.excuse and error.code != RULE_FAILED:
        return tried.excuse
    if isinstance(error, BadUsage) and error.fields and {*error.fields} <= {*tried.open}:
        option = error.fields[0].rstrip("_").replace("_", "-")
        message = f"The call leaves --{option} to you.\nGive it, or check it."
        return BadUsage(message, fields=error.fields)
    text = f"{tried.origin.seat} was refused, and not told why: {render(tried.command)[:_QUOTED]}"
    note = Note(text=f"{text}\n{error.cause}"[: limits.TEXT_LENGTH], secret=True)
    origin = Origin(tried.origin.seat, bookkeeping=True)

    def tell(transaction: Transaction) -> None:
        timeline = campaign.timeline()
        if timeline.entry(timeline.last).arguments != note.arguments():  # not for each retry
            transaction.record(note, origin=origin)

    def hold(transaction: Transaction) -> None:
        transaction.record(Call(seat=GM, line=render(tried.command), by=origin.seat), origin=origin)

    if not campaign.is_writing:  # else it is the GM's own play file, which fails as a whole
        with unwatched():
            campaign.writing(tell)
            if error.code == RULE_FAILED:
                with suppress(Refused, BadUsage):  # the call's own refusal could name a secret
                    campaign.writing(hold)
    return Withheld("That cannot be done now.\nThe GM has been told why.")
