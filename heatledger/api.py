"""Everything that `from heatledger import ...` offers."""

from heatledger.campaign import Campaign
from heatledger.receipt import Receipt, Reply
from heatledger.verbs.dispute import ShowDispute
from heatledger.verbs.expect import Expect
from heatledger.verbs.export import Export
from heatledger.verbs.get import Get
from heatledger.verbs.log import Log
from heatledger.verbs.odds import ShowOdds
from heatledger.verbs.rebuild import Rebuild
from heatledger.verbs.refuse import Refuse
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
from ledger.games.dice import commands as dice
from ledger.games.grid import commands as grid
from ledger.games.table import commands as table
from ledger.games.trackers import commands as trackers
from ledger.kit.commands import Command
from ledger.kit.dice import Die
from ledger.kit.events import Event
from ledger.kit.odds import Chance, Odds
from projections.status import Card, Status
from projections.story import Change, Passage

__all__ = [
    "BadUsage",
    "Campaign",
    "Card",
    "Chance",
    "Change",
    "Command",
    "Die",
    "Event",
    "Expect",
    "Export",
    "Get",
    "HeatledgerError",
    "Log",
    "Odds",
    "OpenDispute",
    "Passage",
    "Rebuild",
    "Receipt",
    "Redo",
    "Refuse",
    "Refused",
    "Replay",
    "Reply",
    "Reroll",
    "Retcon",
    "Seal",
    "SettleDispute",
    "ShowDispute",
    "ShowOdds",
    "ShowStatus",
    "Status",
    "StorageError",
    "Undo",
    "Verify",
    "Why",
    "dice",
    "grid",
    "table",
    "trackers",
]
