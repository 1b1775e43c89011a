"""Commands for seats and calls."""

from ledger.seats.commands.calling import Answer, Call, Decline
from ledger.seats.commands.seating import AddSeat, EditSeat, RemoveSeat

__all__ = ["AddSeat", "Answer", "Call", "Decline", "EditSeat", "RemoveSeat"]
