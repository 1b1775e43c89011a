"""Trackers: counters with bounds, named states and decay, for any game."""

from ledger.games.trackers.fields import TRACKER
from ledger.kit.game import Game, register

register(Game(title="Trackers", package=__name__, verbs=("track",), kinds=(TRACKER,)))
