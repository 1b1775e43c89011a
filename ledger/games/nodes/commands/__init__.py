"""The commands of node hacking."""

from ledger.games.nodes.commands.attempts import Capture, Choose, Redeem
from ledger.games.nodes.commands.maps import ShowMap
from ledger.games.nodes.commands.runs import Begin, Disconnect
from ledger.games.nodes.commands.setup import AddNode, AddProgram, AddRunner

__all__ = [
    "AddNode",
    "AddProgram",
    "AddRunner",
    "Begin",
    "Capture",
    "Choose",
    "Disconnect",
    "Redeem",
    "ShowMap",
]
