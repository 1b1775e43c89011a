"""The Grid's commands."""

from ledger.games.grid.commands.attacks import Find, Intrude, Use
from ledger.games.grid.commands.scripts import Load, Start, Stop, Unload
from ledger.games.grid.commands.setup import AddDevice, AddRunner, AddScript, Equip, Grant
from ledger.games.grid.commands.upkeep import Connect, Damage, Purge, Reboot, Repair, Watch

__all__ = [
    "AddDevice",
    "AddRunner",
    "AddScript",
    "Connect",
    "Damage",
    "Equip",
    "Find",
    "Grant",
    "Intrude",
    "Load",
    "Purge",
    "Reboot",
    "Repair",
    "Start",
    "Stop",
    "Unload",
    "Use",
    "Watch",
]
