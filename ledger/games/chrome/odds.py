"""The Chrome Market's symbol dice have no published faces, so it has no odds."""

from ledger.errors import Refused
from ledger.kit.commands import Command
from ledger.kit.odds import Odds
from ledger.kit.turn import Turn


def odds(command: Command, turn: Turn) -> Odds:
    raise Refused(
        "The Chrome Market's dice have no known faces, so there are no odds to work out.\n"
        "`status` says which dice the next check needs."
    )
