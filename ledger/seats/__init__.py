"""Seats: who sits at the table, what they play, and the GM's calls for a roll."""

from ledger.kit.game import Game, HouseRule
from ledger.kit.rights import DICE_RULE

GAME = Game(
    title="Seats",
    package=__name__,
    verbs=("seat", "call", "answer", "decline"),
    house_rules=(
        HouseRule(
            DICE_RULE,
            ("ledger", "table"),
            "Who rolls for a player's seat. With table, they may type their own dice and results.",
        ),
    ),
)
