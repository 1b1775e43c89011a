"""The campaign as far as some players know it, for the rules to work on.

A player's refusals, odds, forms and completions come from this copy. The secrets are not in it, so
no rule can give one away: a rule that reads what was taken out gets no answer.
"""

from collections.abc import Iterator, Set
from contextlib import contextmanager, suppress
from functools import cached_property

from msgspec.structs import replace

from ledger.entries.entry import Entry
from ledger.errors import Withheld
from ledger.history.snapshot import copy
from ledger.history.timeline import Timeline
from ledger.kit.registry import Registry
from ledger.kit.rights import DICE_RULE
from ledger.kit.state import PartialState, State
from ledger.kit.things import Seat, Thing
from projections.visibility.things import PlayersVisibility


class Known(Timeline):
    """A timeline with a partial state and no entries."""

    def __init__(self, visibility: PlayersVisibility) -> None:
        self._visibility, self.sees, self.last = visibility, visibility.sees, 0

    @property
    def registry(self) -> Registry:
        return self._visibility.registry

    def entries(self, first: int = 1, last: int | None = None) -> Iterator[Entry]:
        return iter(())

    def marked(self, key: str, since: int = 1) -> list[int]:
        return []

    @contextmanager
    def asking(self) -> Iterator[None]:
        try:
            yield
        except (AttributeError, LookupError):
            raise Withheld from None

    def state(self) -> State:
        return self._state

    @cached_property
    def _state(self) -> State:
        return self.scratch_state()

    def scratch_state(self) -> State:
        sees, whole = self._visibility.sees, self._visibility.state
        seen = (t for t in whole.things.values() if not t.void and sees(t.id))
        state = copy(State(whole.registry, seen))
        unseen = {id: self._visibility.unseen_fields(id, whole) for id in state.things}
        for thing in state.all(Thing)[1:]:
            self._forget(thing, unseen[thing.id], whole)
        campaign = state.campaign
        campaign.hidden_entries, campaign.disputes, campaign.open_disputes = [], 0, []
        campaign.seats = [replace(s, plays=tuple(filter(sees, s.plays))) for s in campaign.seats]
        return PartialState(state, {(id, f) for id, fields in unseen.items() for f in fields})

    def _forget(self, thing: Thing, unseen: Set[str], whole: State) -> None:
        visibility = self._visibility
        thing.hidden = thing.backstage = False
        thing.hidden_fields, thing.shown_to = [*visibility.now.things[thing.id].hidden_fields], []
        thing.forget_others(visibility.knows, whole)
        if thing.hidden_fields:
            thing.forget_fields()
        for field in unseen:
            if (name := field.replace("-", "_")) in _own_attributes(thing):
                with suppress(AttributeError):
                    delattr(thing, name)

    @property
    def seat(self) -> Seat:
        return self._state.seat(self._visibility.seat)

    @property
    def has_table_dice(self) -> bool:
        return self._state.rule(DICE_RULE) == "table"

    @cached_property
    def played(self) -> list[Thing]:
        """What the seat acts for, with their belongings."""
        things, ids = self._state.things, [*self.seat.plays]
        for id in self.seat.plays:
            with suppress(AttributeError):
                ids += things[id].belongings()
        return [things[id] for id in dict.fromkeys(ids) if id in things]


def _own_attributes(thing: Thing) -> tuple[str, ...]:
    return tuple({*thing.__struct_fields__} - {*Thing.__struct_fields__})
