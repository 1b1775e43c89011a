"""Slicing for Savage Worlds: five steps, cards, tokens and alerts."""

from ledger.games.slice.things import Host, Slicer
from ledger.kit.game import Game, HouseRule

GAME = Game(
    title="Savage Worlds slicing",
    package=__name__,
    verbs=("slice",),
    optional=True,
    things=(Slicer, Host),
    house_rules=(
        HouseRule(
            "slice.wipe",
            ("fails", "tokens"),
            "Whether a wiped datastore fails the run, or the tokens still decide it.",
        ),
        HouseRule(
            "slice.droid",
            ("critical", "any-failure"),
            "Whether a droid host wounds on a Critical Failure at step 4, or on any failure.",
        ),
    ),
)
