"""The Chrome Market: runs through a system's layers while its Alert climbs."""

from ledger.games.chrome.things import Hacker, System
from ledger.kit.game import Game, HouseRule

GAME = Game(
    title="The Chrome Market",
    package=__name__,
    verbs=("chrome",),
    optional=True,
    things=(Hacker, System),
    house_rules=(
        HouseRule(
            "chrome.decay",
            ("full-day", "midnight"),
            "Whether Alert falls after each 24 hours without a run, or at each midnight.",
        ),
        HouseRule(
            "chrome.locked",
            ("route", "all-routes"),
            "Whether a lockout bars only the routes that were used, or every route.",
        ),
        HouseRule(
            "chrome.scrubber",
            ("leave", "always"),
            "Whether Scrubber works only on `chrome leave`, or also in a lockout.",
        ),
    ),
)
