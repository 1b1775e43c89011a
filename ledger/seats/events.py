from collections.abc import Sequence

from ledger.kit.events import Event
from ledger.kit.state import State
from ledger.kit.things import Seat
from ledger.kit.wording import Wording


class SeatSet(Event, tag="seat.set"):
    seat: Seat
    was: str | None = None  # its name before

    shows = ()
    in_story = "setup"
    unlisted = ("thing", "seat")

    def apply(self, state: State) -> None:
        seats = {seat.id: seat for seat in (*state.campaign.seats, self.seat)}
        state.campaign.seats = [*seats.values()]

    def tell(self, say: Wording) -> str:
        name, role = self.seat.name, "GM" if self.seat.gm else "player"
        renamed = f"{self.was} is now called {name}. " if self.was not in (None, name) else ""
        return f"{renamed}{name} has a {role}'s seat."


class Played(Event, tag="seat.plays"):
    """It only tells what `SeatSet` has stored, so that each thing is as secret as it is."""

    name: str

    shows = ()
    in_story = "setup"
    joins = True
    tells_settings = False

    def tell(self, say: Wording) -> str:
        return f"{self.name} plays {say.name(self.thing)}."


class SeatRemoved(Event, tag="seat.removed"):
    seat: int
    name: str

    shows = ()
    in_story = "setup"
    unlisted = ("thing", "seat")

    def apply(self, state: State) -> None:
        state.campaign.seats = [seat for seat in state.campaign.seats if seat.id != self.seat]

    def tell(self, say: Wording) -> str:
        return f"{self.name} leaves the table."


class CallEvent(Event):
    """It passes between the GM and one seat."""

    seat: int
    name: str  # the seat's

    shows = ()
    in_story = "setup"
    unlisted = ("thing", "seat", "line", "things", "call")

    def readers(self) -> Sequence[int]:
        return (self.seat,)


class Called(CallEvent, tag="call.made"):
    to_gm: bool  # the seat asks, and the GM answers
    words: str
    line: str
    things: dict[str, int]  # those in the line, by the names that they have there

    def tell(self, say: Wording) -> str:
        who = f"{self.name} asks the GM" if self.to_gm else f"The GM calls on {self.name}"
        return f"{who} for `{self.words}`."

    def mark(self) -> str:
        return "call made"


class Declined(CallEvent, tag="call.declined"):
    call: int

    def tell(self, say: Wording) -> str:
        return f"The call {say.entry(self.call)} is closed with no roll."

    def mark(self) -> str:
        return f"closed {self.call}"
