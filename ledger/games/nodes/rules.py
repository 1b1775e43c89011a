"""The arithmetic of node hacking. Deciding and `odds` both use these functions."""

from typing import Literal

Status = Literal["idle", "hidden", "hunted", "won", "ejected", "left"]
When = Literal["stealthy", "noticed", "hunted", "missed"]

RUNNING = ("hidden", "hunted")
DICE = 2
SIDES = 6
MOST_NODES = 200


def meets(dice: int, capture: int, vigilance: int) -> bool:
    return dice + capture >= vigilance


def captures(met: bool, hunted: bool, critical: bool, house_rule: str) -> bool:
    return met or not (hunted or (critical and house_rule == "needs-success"))


def is_detected(suspicion: int, alert: int) -> bool:
    return suspicion >= alert


def is_ejected(alert: int) -> bool:
    return alert <= 0


def trigger(met: bool, captured: bool, hunted: bool) -> When:
    """`hunted` is how the runner stands once the roll's Suspicion has been counted."""
    if hunted:
        return "hunted" if captured else "missed"
    return "stealthy" if met else "noticed"
