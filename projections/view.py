"""The campaign up to some entry, as one audience knows it. Every view is made from this alone."""

from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from typing import Self, TypeVar

from ledger.core.events import SessionStarted
from ledger.entries.seal import seal_at
from ledger.errors import Refused
from ledger.history.timeline import Timeline
from ledger.kit.game import Value
from ledger.kit.queries import Sight
from ledger.kit.readings import read
from ledger.kit.state import State
from ledger.kit.things import Extension, Thing
from ledger.kit.wording import fold, said
from projections.log.cards import Cards, Depth
from projections.log.projection import Projection
from projections.log.tail import Tail
from projections.log.tracing import address_of
from projections.log.version import LogVersion, unchanged_entries, version_of
from projections.names import placeholder
from projections.values import (
    EVERYTHING,
    WORDS,
    Audience,
    Card,
    Detail,
    LogEntry,
    Sessions,
    Span,
    Status,
    numbers_of,
)
from projections.visibility.things import PlayersVisibility, Visibility

__all__ = ["LogVersion", "Tail", "View"]
R = TypeVar("R")
_ALL = Span()


class View:
    """`after` is always an entry's number, and gives the state that stands for that moment."""

    def __init__(self, timeline: Timeline, audience: Audience) -> None:
        self._timeline, self._projection = timeline, Projection(timeline, audience)
        self._visibility = self._projection.visibility
        self._card = Cards().of
        self.audience, self.players = audience, self._visibility.players
        self.registry, self.last = timeline.registry, timeline.last

    def until(self, ref: str | int | None) -> Self:
        """As the table knew it just after an earlier entry."""
        if ref is None:
            return self
        return type(self)(Timeline(self._timeline.history, self.resolve(ref)), self.audience)

    def nameless(self) -> Self:
        """Its log has a placeholder for each name, which `names` can fill in later. Its `version`
        does not cover which entries are marked as secret."""
        view = type(self)(self._timeline, self.audience)
        view._visibility.use_placeholders()
        return view

    def names(self) -> dict[str, str]:
        """By placeholder."""
        sees, name = self._visibility.sees, self._visibility.name
        return {placeholder(id): name(id) for id in self._visibility.state.things if sees(id)}

    def aside(self) -> Self:
        """The same, for reading other moments: a view goes through history quickest in order."""
        return type(self)(self._timeline, self.audience)

    def resolve(self, ref: str | int) -> int:
        """Players cannot give numbers, which would count the secret entries. One answer for all
        else that they do not know gives no label away."""
        word, timeline, steps = str(ref).strip(), self._timeline, self._projection.steps
        if not self.players:
            return timeline.resolve(ref)
        labelled = [
            number
            for number in timeline.marked(f"label {fold(word)}")
            if steps.visible((versions := timeline.versions(number))[-1]).open
            if fold(steps.label_and_note(versions)[0] or "") == fold(word)
        ]
        with suppress(Refused):
            number = timeline.resolve(word)
            if number in labelled or timeline.entry(number).id == word.lower():
                return number
        if labelled:
            return labelled[-1]
        raise Refused(
            f"The players know no entry as {word[:80]!r}.\n"
            "Give a short id or a label from `log --players`: numbers would count the secrets."
        )

    def log(self, span: Span = _ALL, detail: Detail = EVERYTHING) -> Iterator[LogEntry]:
        return self._projection.project(span, detail)

    def latest(self, tail: Tail) -> list[LogEntry]:
        """Backwards. The tail keeps them for the next view."""
        return tail.read(self._projection)

    def entry(self, number: int, detail: Detail = EVERYTHING) -> LogEntry | None:
        """None if the audience knows nothing of it."""
        found = self.log(Span(first=number, last=number), detail)
        return next((entry for entry in found if not entry.inserted), None)

    def target(self, number: int, detail: Detail = EVERYTHING) -> LogEntry | None:
        """What a correction of that entry would correct: for a retcon, what it inserted."""
        place = self._timeline.place_of(number)
        found = self.log(Span(first=place, last=place), detail)
        return next((e for e in found if e.id == self.id_of(number) and not e.subject), None)

    def corrections(self, number: int) -> list[LogEntry]:
        """Those of an entry that stand."""
        timeline = self._timeline
        revising = (version.by for version in timeline.versions(number))
        return self._entries([*revising, timeline.voided_by(number) or 0])

    def dispute(self, number: int) -> list[LogEntry]:
        """Its challenge and its ruling, as far as they stand."""
        said = self._entries(self._timeline.marked(f"dispute {number}"))
        return [entry for entry in said if entry.subject and not entry.void]

    def open_disputes(self, after: int) -> list[LogEntry]:
        timeline, state = self._timeline, self._state_after(after)
        if not state.campaign.open_disputes:
            return []
        marked = (
            [
                n
                for n in timeline.marked(f"dispute {each}")
                if n <= after and not timeline.voided_by(n)
            ]
            for each in list(state.campaign.open_disputes)
        )
        aside = self.aside()
        spans = (Span(first=n, last=n) for numbers in marked for n in numbers[-1:])
        return [entry for span in spans for entry in aside.log(span, WORDS) if entry.subject]

    def _entries(self, numbers: Iterable[int]) -> list[LogEntry]:
        return [entry for number in numbers if number and (entry := self.entry(number))]

    def sessions(self, only: Sessions | None = None) -> list[tuple[int, Span]]:
        """Each entry is in one span. Those between two sessions have the number 0."""
        timeline = self._timeline
        if only is None:
            return [(n, Span(first=first, last=last)) for n, first, last in timeline.sessions()]
        if isinstance(only, range):
            found = [each for each in self.sessions() if each[0] in only]
            return found or self.sessions(only[0])  # all were started by mistake and undone
        first, last = timeline.session_span(only)
        return [(only, Span(first=timeline.session_start(only) or first, last=last))]

    def span_of(self, sessions: Sessions | None) -> Span:
        """From the start of the first to the end of the last, with all that lies between."""
        if sessions is None:
            return _ALL
        spans = self.sessions(sessions)
        return Span(first=spans[0][1].first, last=spans[-1][1].last)

    def extent(self, sessions: Sessions) -> Span:
        """The same, from any start that was undone."""
        first, last = self._projection.extent(numbers_of(sessions))
        return Span(first=first, last=last)

    def played_on(self, session: int) -> str | None:
        """The date that `session start --date` gave it."""
        start = session and self._timeline.session_start(session)
        event = self._timeline.step(start).events[0] if start else None
        return str(event.date) if isinstance(event, SessionStarted) and event.date else None

    def status(
        self,
        name: str | None = None,
        after: int | None = None,
        depth: Depth = "all",
        among: Container[str] | None = None,
    ) -> Status:
        """Of one thing, or of everything in play, game by game."""
        state, then = self._moment(after)
        if name is not None:
            things = [self._visibility.find(name, Thing)]
        else:
            places = {kind: place for place, kind in enumerate(state.registry.things)}
            things = [t for t in state.things.values() if among is None or t.name in among]
            things = [t for t in things if t.id and t.kind in places and not (t.void or t.retired)]
            things.sort(key=lambda thing: places[thing.kind])
        return self._status(state, self._cards(things, state, then, depth))

    def moment(self, after: int | None = None) -> Status:
        """The clock and the session, without any things."""
        return self._status(self._state_after(after), [])

    def _status(self, state: State, cards: list[Card]) -> Status:
        campaign = state.campaign
        session = campaign.session, campaign.in_session
        return Status(self.title, self.clock(campaign.elapsed), campaign.elapsed, *session, cards)

    def _state_after(self, after: int | None) -> State:
        """Whole, so nothing of it may be passed on unless it is public."""
        if after is None or after == self.last:
            return self._visibility.state
        return self._projection.cursor.look(after)

    def card(self, name: str) -> Card:
        return self.status(name).things[0]

    def cards(self, after: int | None = None, depth: Depth = "all") -> list[Card]:
        """Of all there ever was, oldest first. The first is the campaign's own."""
        state, then = self._moment(after)
        return self._cards(state.things.values(), state, then, depth)

    def _cards(
        self, things: Iterable[Thing], state: State, then: Visibility, depth: Depth
    ) -> list[Card]:
        seen = (t for t in things if then.sees(t.id) and not isinstance(t, Extension))
        return [self._card(thing, state, then, depth) for thing in seen]

    def _moment(self, after: int | None) -> tuple[State, Visibility]:
        if after is None or after == self.last:
            return self._visibility.state, self._visibility
        state = self._projection.cursor.look(after)
        return self._visibility.as_shown(state), self._visibility.at(state)

    def on_a_run(self, after: int) -> set[str]:
        """For headings alone: a run may have begun in secret."""
        state, then = self._moment(after)
        return {t.name for t in state.things.values() if t.is_on_a_run() and then.sees(t.id)}

    def value(self, name: str, field: str, other: str | None = None) -> Value:
        thing, known, related = address_of(self._visibility, name, field, other)
        state = self._visibility.state
        return said(read(known, state.things[thing], state, related), self._visibility)

    def before(self, number: int) -> tuple[list[Card], dict[str, str]]:
        """The cards and the house rules just before a step, after any inserted ahead of it."""
        version = self._timeline.versions(number)[-1]
        state = self._visibility.as_shown(self._projection.cursor.before(version))
        rules = {key: state.rule(key) for key in self.registry.house_rules}
        then = self._visibility.at(state).during(version.step.events, state)
        return self._cards(state.all(Thing)[1:], state, then, "all"), rules

    def known(self) -> Timeline:
        """This moment for the rules to work on: for dry runs, odds, forms and completion."""
        if not isinstance(self._visibility, PlayersVisibility):
            return self._timeline
        from projections.visibility.known import Known

        return Known(self._visibility)

    def disputes(self) -> list[int]:
        """The numbers of those that the audience knows of."""
        numbers = range(1, self._timeline.state().campaign.disputes + 1)
        return [number for number in numbers if self.dispute(number)]

    def look(self, question: Callable[[Sight], R]) -> R:
        """A game's own question about this moment."""
        return question(self._visibility)

    @property
    def title(self) -> str:
        return self._visibility.state.campaign.title

    @property
    def credits(self) -> list[str]:
        """What the licences of the games in play ask every export to say."""
        return [game.credit for game in self._visibility.state.registry.games if game.credit]

    def clock(self, elapsed: int) -> str:
        return self._visibility.clock(elapsed)

    @property
    def timeline(self) -> Timeline:
        """Only for the GM's two archives, which hold the entries themselves."""
        assert not self.players
        return self._timeline

    def id_of(self, number: int) -> str:
        return self._timeline.entry(number).id

    def seal(self, number: int) -> str:
        return seal_at(self._timeline.history, number)

    @property
    def is_present(self) -> bool:
        """It ends with the latest entry, and that is stored."""
        history = self._timeline.history
        return self.last == history.state.position.entries <= history.store.count()

    def version(self) -> LogVersion:
        return version_of(self._visibility)

    def unchanged_since(self, version: LogVersion) -> int:
        return unchanged_entries(version, self._visibility)
