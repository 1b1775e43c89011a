"""Node hacking: programs as graphs, Suspicion, Alert and Interception."""

from ledger.games.nodes.things import Program, Runner
from ledger.kit.game import Game, HouseRule

GAME = Game(
    title="Node hacking",
    package=__name__,
    verbs=("nodes",),
    optional=True,
    things=(Runner, Program),
    house_rules=(
        HouseRule(
            "nodes.alert-bonus",
            ("start", "when-hunted"),
            "Whether a runner's Alert bonus counts from the start, or once they are hunted.",
        ),
        HouseRule(
            "nodes.critical",
            ("any-roll", "needs-success"),
            "Whether a hidden runner's low roll captures the critical node too.",
        ),
    ),
)
