"""Who is looking. The players' view is defined here and nowhere else."""

from ledger.kit.events import Event
from ledger.kit.game import KINDS
from ledger.kit.state import State, T, unknown_name
from ledger.kit.things import Thing
from ledger.storage.entry import Step
from ledger.timeline import Timeline


class View:
    """The campaign up to some entry, as the GM sees it: everything."""

    players = False

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.state = timeline.state()

    def sees(self, thing: int, field: str | None = None) -> bool:
        return True

    def sees_whole(self, step: Step) -> bool:
        """Whether its words and dice are shown, and not only its public effects."""
        return True

    def find(self, name: str, kind: type[T] | tuple[type[T], ...]) -> T:
        return self.state.find(name, kind)

    def name(self, thing: int) -> str:
        return self.state.name(thing)

    def entry(self, number: int) -> str:
        return self.state.entry(number)

    def clock(self, elapsed: int) -> str:
        return self.state.clock(elapsed)


class PlayersView(View):
    """What is hidden now is hidden in the past too, and what is revealed now is shown there."""

    players = True

    def __init__(self, timeline: Timeline) -> None:
        super().__init__(timeline)
        self._now: State = timeline.history.state

    def sees(self, thing: int, field: str | None = None) -> bool:
        now: Thing = self._now.things[thing]
        if now.hidden or field is None:
            return not now.hidden
        known = KINDS[now.kind].field(field)
        if known.gm_only or not {field, *known.follows}.isdisjoint(now.hidden_fields):
            return False
        company = map(self._now.things.__getitem__, self.state.things.get(thing, now).company())
        return not known.follows_company or not any(
            other.hidden or not set(known.follows_company).isdisjoint(other.hidden_fields)
            for other in company
        )

    def sees_whole(self, step: Step) -> bool:
        if step.secret and step.number not in self._now.world.revealed_entries:
            return False
        return all(map(self.sees, step.about)) and not any(map(self._gives_away, step.events))

    def _gives_away(self, event: Event) -> bool:
        hidden = self._now.things[event.thing].hidden_fields
        return bool(hidden) and any(
            field == "*" or not self.sees(event.thing, field) for field in event.shows
        )

    def find(self, name: str, kind: type[T] | tuple[type[T], ...]) -> T:
        thing = self.state.named(name)
        if thing is None or not self.sees(thing.id):
            known = (other.name for other in self.state.all(Thing) if self.sees(other.id))
            raise unknown_name(name, known)
        return super().find(name, kind)

    def name(self, thing: int) -> str:
        return super().name(thing) if self.sees(thing) else "something hidden"

    def entry(self, number: int) -> str:
        return self.timeline.entry(number).id


def view_of(timeline: Timeline, players: bool) -> View:
    return PlayersView(timeline) if players else View(timeline)
