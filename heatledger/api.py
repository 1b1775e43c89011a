"""Everything that `from heatledger import ...` offers."""

from heatledger.app.campaign import Campaign
from heatledger.app.client import SeatClient
from heatledger.app.files.archive import import_archive
from heatledger.app.jobs.backup import Backup, Copied
from heatledger.app.jobs.export import Export
from heatledger.app.jobs.play import Play
from heatledger.app.jobs.post import Post
from heatledger.app.jobs.rebuild import Rebuild
from heatledger.app.jobs.recover import Recover
from heatledger.app.jobs.seat import LinkSeat, ListSeats
from heatledger.app.jobs.verify import Verify
from heatledger.app.queries.actions import ListActions
from heatledger.app.queries.calls import ListCalls
from heatledger.app.queries.dispute import ShowDispute
from heatledger.app.queries.expect import Expect
from heatledger.app.queries.get import Get
from heatledger.app.queries.log import Log
from heatledger.app.queries.odds import ShowOdds
from heatledger.app.queries.pack import CheckPack, ListPacks, ShowPack, ShowPackSchema
from heatledger.app.queries.query import RunQuery
from heatledger.app.queries.recap import Recap
from heatledger.app.queries.refuse import Refuse
from heatledger.app.queries.replay import Replay
from heatledger.app.queries.seal import Seal
from heatledger.app.queries.search import Search
from heatledger.app.queries.session import ListSessions
from heatledger.app.queries.stats import Stats
from heatledger.app.queries.status import ShowStatus
from heatledger.app.queries.why import Why
from heatledger.app.receipt import Receipt, Reply
from ledger.core import commands as table
from ledger.corrections.commands.disputes import OpenDispute, SettleDispute
from ledger.corrections.commands.reroll import Reroll
from ledger.corrections.commands.retcon import Retcon
from ledger.corrections.commands.undo import Redo, Undo
from ledger.errors import BadUsage, HeatledgerError, Refused, StorageError
from ledger.games.characters import commands as characters
from ledger.games.chrome import commands as chrome
from ledger.games.dice import commands as dice
from ledger.games.grid import commands as grid
from ledger.games.nodes import commands as nodes
from ledger.games.nodes.chart import MapNode, NodeMap
from ledger.games.packs import commands as packs
from ledger.games.slice import commands as slicing
from ledger.games.threads import commands as threads
from ledger.games.timers import commands as timers
from ledger.games.trackers import commands as trackers
from ledger.kit.commands import Command
from ledger.kit.dice import Die
from ledger.kit.events import Event
from ledger.kit.odds import Chance, Odds
from ledger.seats import commands as seats
from projections.values import Card, FieldChange, LogEntry, Status

__all__ = [
    "Backup",
    "BadUsage",
    "Campaign",
    "Card",
    "Chance",
    "CheckPack",
    "Command",
    "Copied",
    "Die",
    "Event",
    "Expect",
    "Export",
    "FieldChange",
    "Get",
    "HeatledgerError",
    "LinkSeat",
    "ListActions",
    "ListCalls",
    "ListPacks",
    "ListSeats",
    "ListSessions",
    "Log",
    "LogEntry",
    "MapNode",
    "NodeMap",
    "Odds",
    "OpenDispute",
    "Play",
    "Post",
    "Rebuild",
    "Recap",
    "Receipt",
    "Recover",
    "Redo",
    "Refuse",
    "Refused",
    "Replay",
    "Reply",
    "Reroll",
    "Retcon",
    "RunQuery",
    "Seal",
    "Search",
    "SeatClient",
    "SettleDispute",
    "ShowDispute",
    "ShowOdds",
    "ShowPack",
    "ShowPackSchema",
    "ShowStatus",
    "Stats",
    "Status",
    "StorageError",
    "Undo",
    "Verify",
    "Why",
    "characters",
    "chrome",
    "dice",
    "grid",
    "import_archive",
    "nodes",
    "packs",
    "seats",
    "slicing",
    "table",
    "threads",
    "timers",
    "trackers",
]
