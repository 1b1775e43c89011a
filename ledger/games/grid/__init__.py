"""The Grid: intrusion, Heat, Keys, Scripts and devices."""

from ledger.games.grid.things import Device, Runner, Script
from ledger.kit.game import Game, HouseRule

GAME = Game(
    title="The Grid",
    package=__name__,
    verbs=("grid",),
    optional=True,
    things=(Runner, Device, Script),
    house_rules=(
        HouseRule(
            "grid.purge",
            ("all", "last-intrusion"),
            "Whether a purge clears all Heat, or only that of the last intrusion.",
        ),
        HouseRule(
            "grid.keys",
            ("add", "higher"),
            "Whether hacked Keys add to legitimate ones, or the higher of the two counts.",
        ),
        HouseRule(
            "grid.zero-net-hits",
            ("no-effect", "effect"),
            "Whether an Aggressive Script that succeeds with 0 Net Hits takes effect.",
        ),
    ),
)
