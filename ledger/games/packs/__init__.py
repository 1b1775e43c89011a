"""Rules packs: games that a TOML file brings into a campaign."""

from ledger.games.packs.things import Pack, thing_of
from ledger.kit.game import Game

GAME = Game("Rules packs", __name__, verbs=("pack",), things=(Pack,), thing_of=thing_of)
