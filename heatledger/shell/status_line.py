"""The values in play, for the foot of the screen."""

from collections.abc import Iterator
from itertools import islice

from heatledger.app.language.memory import Memory
from ledger.kit.game import Tone
from ledger.kit.state import State
from projections.values import labelled
from projections.view import View

_THINGS = 6


def heading(state: State, table_dice: bool) -> str:
    campaign = state.campaign
    session = f"session {campaign.session}" if campaign.in_session else "no session"
    dice = "table dice" if table_dice else "ledger dice"
    return " · ".join([campaign.title, campaign.clock(), session, dice])


def values_in_play(state: State, memory: Memory) -> Iterator[tuple[str, list[tuple[str, Tone]]]]:
    """The things last named, latest first, each with its gauges and what needs watching."""
    recent = list(islice(memory.things(state), _THINGS))
    ids = {thing.id for thing in recent}
    for thing in recent:
        rows = [
            (row.text if row.text.startswith(row.label) else f"{row.label} {row.text}", row.tone)
            for row in state.kind(thing).rows(thing, state)
            if row.gauge or row.watch or row.loose_end or ids.intersection(row.about)
        ]
        if rows:
            yield thing.name, rows


def values_shown(
    view: View, state: State, memory: Memory
) -> Iterator[tuple[str, list[tuple[str, Tone]]]]:
    """A player's status line, from the cards that they see."""
    for thing in islice(memory.things(state), _THINGS):
        lines = [line for line in view.card(thing.name).lines if line.gauge or line.loose_end]
        if lines:
            yield thing.name, [(labelled(line.label, line.text), line.tone) for line in lines]
