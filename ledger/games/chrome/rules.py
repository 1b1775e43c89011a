"""The Chrome Market's figures and arithmetic."""

from typing import Literal

from ledger.kit.clock.gametime import DAY, MINUTE
from ledger.kit.wording import count
from ledger.limits import within

Deck = Literal["handset", "field", "combat", "black"]
Link = Literal["none", "datajack", "neural"]
Program = Literal[
    "breaker",
    "ghost",
    "mask",
    "shield",
    "sniffer",
    "scrubber",
    "worm",
    "hijack",
    "crasher",
    "scalpel",
]
SystemType = Literal["network", "drone", "vehicle", "weapon", "cyberware"]
Countermeasure = Literal["tracer", "biter", "black"]
Depth = Literal["outer", "inner", "core"]
Effect = Literal["shutdown", "control", "crash"]
Result = Literal["success", "breakthrough", "failure"]
Spend = Literal["learn", "lower", "raise"]

ALERT_STATES = ("quiet", "flagged", "hunting", "locked")
FLAGGED, HUNTING, LOCKED = 1, 2, 3
MOST_SECURITY = 5
MOST_LAYERS = 4
CHECK_TIME = MINUTE
ROUNDS_OVER = MINUTE  # so much game time ends a round, and whatever is counted in rounds
LOAD_TIME = 10 * MINUTE
LOCKOUT_TIME = DAY
DEFAULT_ROUTE = "main"

LAYERS_PASSED: dict[Result, int] = {"failure": 0, "success": 1, "breakthrough": 2}
BOON_COST: dict[Spend, int] = {"learn": 2, "lower": 3}
BANE_COST: dict[Spend, int] = {"raise": 2}

DECK_BOON: dict[Deck, int] = {"handset": 0, "field": 1, "combat": 2, "black": 2}
HANDSET_SECURITY = 2
SPECIALIST_BOON = 2
SPECIALIST: dict[SystemType, Program] = {
    "drone": "hijack",
    "vehicle": "hijack",
    "weapon": "hijack",
    "cyberware": "scalpel",
}

TRACER_DICE = 3
TRACE_TO_LOCATE = 2
BITER_STRAIN = 4
BLACK_STRAIN = BLACK_WOUNDS = 3
SHIELD = 3


def layer_holding(depth: Depth, layers: int) -> int:
    """The first layer with that depth's functions."""
    return {"outer": 1, "inner": 2 if layers > 2 else 1, "core": layers}[depth]


def layer_name(layer: int, layers: int) -> str:
    if layer == layers:
        return "the centre" if layers == 1 else "Core"
    if layers == 2:
        return "Outer and Inner"
    return "Outer" if layer == 1 else "Inner"


def alert_after(alert: int, change: int) -> int:
    return within(alert + change, 0, LOCKED)


def locks_out(alert: int, change: int) -> bool:
    return change > 0 and alert + change >= LOCKED


def show_alert(alert: int) -> str:
    return f"{alert} ({ALERT_STATES[alert].title()})"


def show_deck(deck: Deck) -> str:
    return "Handset" if deck == "handset" else f"{deck.title()} Deck"


def show_dice(number: int, sort: str) -> str:
    return count(number, f"{sort} Die", f"{sort} Dice")


def show_pool(ranks: int, boon: int, trial: int, bane: int) -> str:
    helping = f" + {show_dice(boon, 'Boon')}" if boon else ""
    hindering = f" + {show_dice(bane, 'Bane')}" if bane else ""
    return f"Hacking {ranks}{helping} against {show_dice(trial, 'Trial')}{hindering}"


def show_tracer_pool(ranks: int) -> str:
    return f"{show_dice(TRACER_DICE, 'Ability')} against {show_dice(ranks, 'Trial')}"


def show_rounds(successes: int | None) -> str:
    return "a round per net Success" if successes is None else count(successes, "round")
