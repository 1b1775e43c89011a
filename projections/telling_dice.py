"""Dice in words, with who rolled them."""

from collections.abc import Iterable, Mapping
from typing import Any


def tell_dice(dice: Iterable[Mapping[str, Any]]) -> str:
    return ", ".join(f"{d['name']} d{d['sides']} = {d['face']} ({_roller(d)})" for d in dice)


def _roller(die: Mapping[str, Any]) -> str:
    if die["by"] == "table":
        return "table"
    return f"ledger, draw {die['draw']}" if die.get("draw") else "ledger, not provable"
