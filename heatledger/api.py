"""Everything that `from heatledger import ...` offers."""

from heatledger.campaign import Campaign
from heatledger.receipt import Receipt
from heatledger.verbs.dispute import ShowDispute
from heatledger.verbs.get import Get
from heatledger.verbs.log import Log
from heatledger.verbs.rebuild import Rebuild
from heatledger.verbs.replay import Replay
from heatledger.verbs.seal import Seal
from heatledger.verbs.status import ShowStatus
from heatledger.verbs.verify import Verify
from heatledger.verbs.why import Why
from ledger.corrections.disputes import OpenDispute, SettleDispute
from ledger.corrections.reroll import Reroll
from ledger.corrections.retcon import Retcon
from ledger.corrections.undo import Redo, Undo
from ledger.errors import BadUsage, HeatledgerError, Refused, StorageError
from ledger.games.grid import commands as grid
from ledger.games.table import commands as table
from ledger.kit.commands import Command
from ledger.kit.dice import Die
from ledger.kit.events import Event
from projections.status import Card, Status
from projections.story import Change, Passage

__all__ = [
    "BadUsage",
    "Campaign",
    "Card",
    "Change",
    "Command",
    "Die",
    "Event",
    "Get",
    "HeatledgerError",
    "Log",
    "OpenDispute",
    "Passage",
    "Rebuild",
    "Receipt",
    "Redo",
    "Refused",
    "Replay",
    "Reroll",
    "Retcon",
    "Seal",
    "SettleDispute",
    "ShowDispute",
    "ShowStatus",
    "Status",
    "StorageError",
    "Undo",
    "Verify",
    "Why",
    "grid",
    "table",
]
