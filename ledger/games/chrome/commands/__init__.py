"""The Chrome Market's commands."""

from ledger.games.chrome.commands.actions import Act, Implant, RunProgram
from ledger.games.chrome.commands.catalog import ShowCatalog
from ledger.games.chrome.commands.checks import Check
from ledger.games.chrome.commands.counter import Counter
from ledger.games.chrome.commands.runs import Eject, Enter, Leave
from ledger.games.chrome.commands.setup import AddHacker, AddSystem, Load

__all__ = [
    "Act",
    "AddHacker",
    "AddSystem",
    "Check",
    "Counter",
    "Eject",
    "Enter",
    "Implant",
    "Leave",
    "Load",
    "RunProgram",
    "ShowCatalog",
]
