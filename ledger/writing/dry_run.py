"""Asking the rules about a command without recording it. The ledger rolls nothing."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial

from ledger.errors import RULE_FAILED, Refused
from ledger.history.timeline import Timeline
from ledger.kit.commands import Command
from ledger.kit.decision import Decision
from ledger.kit.dice import Dice, Die, Source, StandIn
from ledger.kit.state import State
from ledger.writing.deciding import decide


def _at_height(height: float, name: str, sides: int, without: Collection[int]) -> Die:
    """Never the top face, which would ace."""
    face = max(min(round(sides * height), sides - 1), 1)
    while face in without:
        face = face % sides + 1
    return StandIn(name, sides, face, "ledger")


LOW, MIDDLING, HIGH = (partial(_at_height, height) for height in (0, 0.5, 1))
"""Stand-ins for the ledger's dice."""


def dry_run(command: Command, timeline: Timeline, source: Source = MIDDLING) -> list[Die]:
    """Decide it in full on a copy of the state. Returns its dice, or raises its refusal."""
    decision = _decision(command, timeline.scratch_state(), timeline)
    with timeline.asking(), _unless_by_a_stand_in(decision):
        decide(command, decision, source)
    return decision.dice.rolled


def check(command: Command, timeline: Timeline) -> None:
    """Raise what the rules have against it, however the ledger's dice would fall."""
    if command.faces():
        dry_run(command, timeline)
    else:
        # A rule refuses before its first event and assigns nothing itself, so this needs no copy.
        decision = decision_for_reading(command, timeline)
        with timeline.asking(), _unless_by_a_stand_in(decision):
            next(iter(command.decide(decision)), None)


@contextmanager
def _unless_by_a_stand_in(decision: Decision) -> Iterator[None]:
    """A rule that fails on stand-ins, as "roll until a 6" does, may work with real dice."""
    try:
        yield
    except Refused as error:
        if error.code != RULE_FAILED or not decision.dice.ledger_rolled:
            raise


def decision_for_reading(command: Command, timeline: Timeline) -> Decision:
    """Its state may be the live one: apply no event to it."""
    decision = _decision(command, timeline.state(), timeline)
    decision.dice = Dice(command.faces(), MIDDLING)
    return decision


def _decision(command: Command, state: State, timeline: Timeline) -> Decision:
    if command.label:
        timeline.refuse_taken_label(command.label)
    decision = Decision(state, timeline.last + 1, timeline, command.secret)
    decision.by_player = state.is_partial
    return decision
