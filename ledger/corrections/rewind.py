"""The events that turn one state into another."""

from dataclasses import replace

from ledger.corrections.events import Corrected
from ledger.kit.game import KINDS
from ledger.kit.readings import read_all, shifts
from ledger.kit.state import State
from ledger.kit.things import Thing

_NEVER_WOUND_BACK = ("entries", "events")


def corrections(state: State, target: State) -> list[Corrected]:
    events = []
    for id in sorted(state.things.keys() | target.things.keys()):
        now: Thing | None = state.things.get(id)
        then: Thing = target.things.get(id) or replace(state.things[id], void=True)
        if now != then and not (now and now.void and then.void):
            moved = shifts(read_all(now, state), read_all(then, target))
            events.append(
                Corrected(
                    thing=id,
                    kind=then.kind,
                    attributes=KINDS[then.kind].dump(then),
                    shifts=tuple(shift for shift in moved if shift.field not in _NEVER_WOUND_BACK),
                )
            )
    return events
