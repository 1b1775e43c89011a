"""The events that turn one state into another."""

from msgspec.structs import replace

from ledger.corrections.events import Corrected
from ledger.kit.readings import read_all, shifts
from ledger.kit.state import State
from ledger.kit.things import Thing


def corrections(state: State, target: State) -> list[Corrected]:
    events = []
    for id in sorted(state.things.keys() | target.things.keys()):
        now: Thing | None = state.things.get(id)
        then: Thing = target.things.get(id) or replace(state.things[id], void=True)
        if now is not then and now != then and not (now and now.void and then.void):
            kind = state.kind(then)
            counters = {field.name for field in kind.fields if field.gm_only}
            moved = shifts(read_all(now, state), read_all(then, target))
            events.append(
                Corrected(
                    thing=id,
                    kind=then.kind,
                    attributes=kind.dump(then),
                    shifts=tuple(shift for shift in moved if shift.field not in counters),
                )
            )
    return events
