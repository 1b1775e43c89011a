from collections.abc import Sequence
from datetime import date as Date
from datetime import datetime

from ledger.kit.clock import calendars
from ledger.kit.events import Event, Id
from ledger.kit.game import EVERY_FIELD, Reading
from ledger.kit.state import State
from ledger.kit.things import Thing
from ledger.kit.wording import Wording, said


class CampaignBegan(Event, tag="campaign.began"):
    title: str
    start: datetime | None = None

    shows = resets = EVERY_FIELD
    in_story = "setup"

    def apply(self, state: State) -> None:
        state.campaign.title, state.campaign.start = self.title, self.start

    def tell(self, say: Wording) -> str:
        return f"The campaign {self.title} begins: {say.clock(0)}."


class CalendarSet(Event, tag="campaign.calendar_set"):
    calendar: calendars.Calendar | None
    start: int | None  # as a `Date`'s seconds. None: the start stays in the calendar that it has
    elapsed: int

    shows = ("clock",)
    unlisted = ("thing", "calendar", "start", "elapsed")
    in_story = "setup"

    def apply(self, state: State) -> None:
        state.campaign.calendar = self.calendar
        state.campaign.start = self._moved_start() or state.campaign.start

    def tell(self, say: Wording) -> str:
        if start := self._moved_start():
            began, now = (calendars.show_clock(each, start) for each in (0, self.elapsed))
            return f"The campaign goes by the new calendar, from {began}. It is now {now}."
        if not self.calendar:
            return "No pack has a calendar now. Dates read as before until a new start is given."
        return (
            "Dates read as before until the start is given in the new calendar, "
            f"as in `edit campaign --start {self.calendar.example()}`."
        )

    def _moved_start(self) -> calendars.Date | None:
        if self.calendar and self.start is not None:
            return calendars.Date(self.calendar, self.start)
        return None


class SessionStarted(Event, tag="session.started"):
    session: int
    title: str | None = None
    date: Date | None = None  # None: it was played when it was recorded

    shows = ("session",)

    def apply(self, state: State) -> None:
        state.campaign.session, state.campaign.in_session = self.session, True

    def tell(self, say: Wording) -> str:
        played = f" (played {self.date})" if self.date else ""
        return f"Session {self.session} starts{played}" + (f": {self.title}" if self.title else ".")


class SessionEnded(Event, tag="session.ended"):
    session: int

    shows = ()

    def apply(self, state: State) -> None:
        state.campaign.in_session = False

    def tell(self, say: Wording) -> str:
        return f"Session {self.session} ends."


class SessionsCounted(Event, tag="session.counted"):
    session: int

    shows = resets = ("session",)
    in_story = "setup"

    def apply(self, state: State) -> None:
        state.campaign.session = self.session

    def tell(self, say: Wording) -> str:
        return f"The next session is number {self.session + 1}."


class Salted(Event, tag="fair.salted"):
    salt: str
    first_draw: int

    shows = ()
    is_proof = True

    def apply(self, state: State) -> None:
        state.position.salts.append(self.salt)

    def tell(self, say: Wording) -> str:
        return f"Dice salt from draw {self.first_draw}: {self.salt}"


class SeedCommitted(Event, tag="fair.seed_committed"):
    commitment: str

    shows = ()
    is_proof = True

    def tell(self, say: Wording) -> str:
        return f"Dice commitment: {self.commitment}"


class SeedRevealed(Event, tag="fair.seed_revealed"):
    seed: str

    shows = ()
    is_proof = True

    def apply(self, state: State) -> None:
        state.position.seed, state.position.salts = None, []

    def tell(self, say: Wording) -> str:
        return f"Dice seed: {self.seed}"


class DrawsSkipped(Event, tag="fair.draws_skipped"):
    """A play file could not stand with these draws, so they are never used."""

    first: int
    last: int

    shows = ()
    is_proof = True

    def tell(self, say: Wording) -> str:
        return f"Draws {self.first} to {self.last} are skipped: the dice here are not provable."


class Recovered(Event, tag="campaign.recovered"):
    given_up: tuple[str, ...]
    """The seals of the histories that play goes on without."""

    shows = ()
    in_story = "setup"

    def apply(self, state: State) -> None:
        state.position.given_up = [*state.position.given_up, *self.given_up]

    def tell(self, say: Wording) -> str:
        return "Play goes on from this copy of the campaign."


class Noted(Event, tag="note.written"):
    text: str

    shows = ()
    tells_settings = False

    def tell(self, say: Wording) -> str:
        return self.text


class NoteSent(Noted, tag="note.sent"):
    seats: tuple[int, ...]
    names: str  # of all who read it

    unlisted = ("thing", "text", "seats")

    def readers(self) -> Sequence[int]:
        return self.seats

    def tell(self, say: Wording) -> str:
        return f"Only for {self.names}: {self.text}"


class SceneStarted(Event, tag="scene.started"):
    title: str

    shows = ()

    def tell(self, say: Wording) -> str:
        return f"Scene: {self.title}"


class RuleSet(Event, tag="rule.set"):
    key: str
    value: str
    was: str

    shows = ()

    def apply(self, state: State) -> None:
        state.campaign.rules[self.key] = self.value
        state.campaign.rules_set_at[self.key] = state.campaign.elapsed
        state.agenda = None

    def tell(self, say: Wording) -> str:
        return f"House rule {self.key}: {self.was} → {self.value}."


class GamesSet(Event, tag="games.set"):
    games: tuple[str, ...]

    shows = ()
    in_story = "setup"

    def apply(self, state: State) -> None:
        state.campaign.games = list(self.games)

    def tell(self, say: Wording) -> str:
        known = say.registry.base.optional
        titles = [known[name].title if name in known else name for name in self.games]
        return f"The campaign plays {', '.join(titles) or 'none of the built-in games'}."


class Adjusted(Event, tag="field.adjusted"):
    """The GM's reason. The game's own events, which follow, make the change."""

    field: str
    other: Id | None = None
    was: Reading
    to: Reading
    reason: str

    tells_settings = False

    def gives_away(self) -> Sequence[str]:
        return (self.field,)

    def tell(self, say: Wording) -> str:
        field = self.field if self.other is None else f"{self.field} on {say.name(self.other)}"
        to = said(self.to, say)
        return f"The GM sets {say.name(self.thing)}'s {field} to {to}: {self.reason}"

    def gist(self, say: Wording) -> str:
        return f"The GM adjusts {say.name(self.thing)}'s {self.field}: {self.reason}"


class Renamed(Event, tag="thing.renamed"):
    was: str
    name: str

    shows = ()

    def apply(self, state: State) -> None:
        state.rename(state.things[self.thing], self.name)

    def tell(self, say: Wording) -> str:
        return f"{self.was} is now called {self.name}."


class Retired(Event, tag="thing.retired"):
    shows = ()
    in_story = "setup"
    tells_settings = False

    def apply(self, state: State) -> None:
        state.things[self.thing].retired = True

    def tell(self, say: Wording) -> str:
        return f"{say.name(self.thing)} is retired."


class Restored(Event, tag="thing.restored"):
    shows = ()
    in_story = "setup"
    tells_settings = False

    def apply(self, state: State) -> None:
        state.things[self.thing].retired = False
        state.unsettle(self.thing)

    def tell(self, say: Wording) -> str:
        return f"{say.name(self.thing)} is back in play."


class VisibilitySet(Event, tag="thing.visibility_set"):
    field: str | None = None
    hidden: bool
    past: bool = True  # False: a revealed thing's time out of the players' sight stays unseen

    shows = ()
    in_story = "setup"

    def apply(self, state: State) -> None:
        thing: Thing = state.things[self.thing]
        thing.shown_to = [each for each in thing.shown_to if each[1] != (self.field or "")]
        if self.field is None:
            thing.hidden = self.hidden
            if not self.hidden:
                thing.backstage, thing.unseen_past = False, not self.past
        else:
            others = [field for field in thing.hidden_fields if field != self.field]
            thing.hidden_fields = [*others, self.field] if self.hidden else others

    def tell(self, say: Wording) -> str:
        what = say.name(self.thing) + (f"'s {self.field}" if self.field else "")
        return f"{what} is {'hidden from' if self.hidden else 'revealed to'} the players."

    def mark(self) -> str | None:
        return f"past {self.thing}" if self.past and not (self.hidden or self.field) else None


class ShownTo(Event, tag="thing.shown_to"):
    """It stays hidden from all but this seat."""

    field: str = ""
    seat: int
    name: str  # the seat's
    past: bool

    shows = ()
    unlisted = ("thing", "seat")

    def apply(self, state: State) -> None:
        thing: Thing = state.things[self.thing]
        thing.shown_to = sorted({*thing.shown_to, (self.seat, self.field)})

    def tell(self, say: Wording) -> str:
        what = say.name(self.thing) + (f"'s {self.field}" if self.field else "")
        return f"{what} is revealed to {self.name}."

    def mark(self) -> str | None:
        return f"past {self.thing} {self.seat}" if self.past else None


class EntryHidden(Event, tag="entry.hidden"):
    entry: int

    shows = ()
    in_story = "setup"

    def apply(self, state: State) -> None:
        state.campaign.hidden_entries.append(self.entry)

    def tell(self, say: Wording) -> str:
        return f"Entry {say.entry(self.entry)} is hidden from the players."


class EntryRevealed(Event, tag="entry.revealed"):
    entry: int

    shows = ()

    def apply(self, state: State) -> None:
        campaign = state.campaign
        campaign.revealed_entries.append(self.entry)
        campaign.hidden_entries = [
            entry for entry in campaign.hidden_entries if entry != self.entry
        ]

    def tell(self, say: Wording) -> str:
        return f"Entry {say.entry(self.entry)} is revealed to the players."

    def gist(self, say: Wording) -> str:
        return "Now it can be told:"
