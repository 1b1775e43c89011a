"""Naming seats in a command."""

from collections.abc import Iterable, Mapping
from typing import Any

from ledger.kit.state import State
from ledger.kit.things import GM, Seat
from ledger.kit.wording import fold


def seat_names(state: State, given: Mapping[str, Any]) -> list[str]:
    return [seat.name for seat in state.campaign.seats]


def seats_or_gm(state: State, given: Mapping[str, Any]) -> list[str]:
    return [*seat_names(state, given), GM]


def seats_called(names: Iterable[str], state: State) -> list[Seat]:
    """Each once, and without `gm`."""
    return [*dict.fromkeys(state.seat(name) for name in names if fold(name) != GM)]
