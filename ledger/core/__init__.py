"""What every table needs, whatever its game: the clock, sessions, notes, names and secrets."""

from ledger.kit.game import Game
from ledger.kit.things import CampaignState

GAME = Game(
    title="Any game",
    package=__name__,
    verbs=(
        *("session", "wait", "note", "scene", "rule", "game", "adjust"),
        *("rename", "edit", "retire", "restore", "hide", "reveal"),
    ),
    things=(CampaignState,),
)
