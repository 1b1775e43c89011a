"""The commands of slicing."""

from ledger.games.slice.commands.rolls import Disconnect, Roll, Stay, Try
from ledger.games.slice.commands.runs import Begin, Draw
from ledger.games.slice.commands.setup import AddHost, AddSlicer
from ledger.games.slice.commands.upkeep import Repair, Reset, Rest

__all__ = [
    "AddHost",
    "AddSlicer",
    "Begin",
    "Disconnect",
    "Draw",
    "Repair",
    "Reset",
    "Rest",
    "Roll",
    "Stay",
    "Try",
]
