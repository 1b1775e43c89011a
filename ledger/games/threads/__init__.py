"""Threads: debts, hooks and promises that stay among the loose ends, for any game."""

from ledger.kit.game import Game
from ledger.kit.things import Thing


class Thread(Thing, kind="thread", noun="thread"):
    """One that is closed is retired."""

    text: str

    stays_open = True


GAME = Game(title="Threads", package=__name__, verbs=("thread",), things=(Thread,))
