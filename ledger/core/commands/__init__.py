"""Commands for any game."""

from ledger.core.commands.adjusting import Adjust
from ledger.core.commands.editing import Edit
from ledger.core.commands.games import SetGames
from ledger.core.commands.house_rules import ListRules, SetRule
from ledger.core.commands.narration import Note, Scene
from ledger.core.commands.secrets import Hide, Reveal
from ledger.core.commands.sessions import EndSession, Renew, Salt, StartSession, Wait
from ledger.core.commands.things import Rename, Restore, Retire

__all__ = [
    "Adjust",
    "Edit",
    "EndSession",
    "Hide",
    "ListRules",
    "Note",
    "Rename",
    "Renew",
    "Restore",
    "Retire",
    "Reveal",
    "Salt",
    "Scene",
    "SetGames",
    "SetRule",
    "StartSession",
    "Wait",
]
