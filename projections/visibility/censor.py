"""How much of a step the players may read. In doubt, an event is withheld: its public effects
are shown all the same, as bare changes."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import lru_cache
from typing import cast

from msgspec.structs import replace

from ledger.core import events as core
from ledger.corrections.events import (
    DisputeEvent,
    DisputeOpened,
    Redone,
    Retconned,
    Rewritten,
    Undone,
)
from ledger.entries.entry import Entry, Revision, Step
from ledger.history.revisions import Version
from ledger.history.timeline import Timeline
from ledger.kit.common_events import CameOn
from ledger.kit.events import Event, things_in
from ledger.kit.game import ABSENT
from ledger.kit.readings import FieldDiff
from ledger.kit.state import State
from ledger.kit.things import CAMPAIGN
from ledger.seats.events import SeatSet
from projections.values import UNSEEN_ROLL
from projections.visibility.actions import Actions, Telltales, actor_in, named_in
from projections.visibility.cursor import Cursor
from projections.visibility.replay import Diffs, Replay
from projections.visibility.secret_steps import SecretSteps
from projections.visibility.steps import RedactedEvent, Steps, VisibleEvents
from projections.visibility.things import WITHHELD, PlayersVisibility

_PLAIN_FOR_ALL = (core.SessionEnded, core.Retired, core.Restored, core.RuleSet)
"""Changes to public things that no field shows, and that hold nobody's words."""
_REMEMBERED = 1024


class Censor(Steps):
    def __init__(self, visibility: PlayersVisibility) -> None:
        self._now, self._timeline = visibility, visibility.timeline
        self._look_with(visibility)
        self._latest = self
        history = self._timeline.history
        self._secrets = SecretSteps(history, visibility.seat)
        self._known: dict[tuple[int, int], VisibleEvents] = {}
        written = Cursor(Timeline(history), as_written=True)
        self._cursor = lru_cache(4)(
            lambda by: Cursor(Timeline(history, by), written=written) if by else written
        )

    def _look_with(self, visibility: PlayersVisibility) -> None:
        self._visibility, self._actions = visibility, Actions(visibility)
        self._sees, self._guarded = visibility.sees, visibility.guarded

    def play(
        self, version: Version, replay: Replay, fields: frozenset[str] | None
    ) -> tuple[VisibleEvents, Diffs]:
        """A step is judged by what the players knew at its moment, unless `reveal` named it."""
        then = cast(PlayersVisibility, replay.visibility)
        if not self._secrets.revealed.isdisjoint((version.step.number, version.by)):
            then = self._now
        if (censor := self._latest)._visibility is not then:
            # A copy, since judging one step may ask about another, of another moment.
            censor = self._latest = copy(self)
            censor._look_with(then)
        visible, diffs = censor._play(version, replay, fields)
        return visible if then is self._now else visible._replace(then=then), diffs

    def _play(
        self, version: Version, replay: Replay, fields: frozenset[str] | None
    ) -> tuple[VisibleEvents, Diffs]:
        step, state = version.step, replay.state
        telltales = self._visibility.telltales(step.about, state)
        # Nothing hidden can become a thing's participant in a step that is not about it.
        is_plain = not telltales and self._guarded.isdisjoint(step.about)
        visible = self._judge(version, (), state) if is_plain else None
        if visible and visible.events is step.events:
            return visible, replay.play(step.events, fields)
        diffs = replay.play(step.events, None)
        telltales |= self._visibility.telltales(step.about, state)
        visible = visible or self._judge(version, telltales, state)
        bare = list(_bare(diffs, step, visible, state))
        wanted = [each for each in diffs if fields is None or each[1].field in fields]
        return visible._replace(bare=bare), wanted

    def visible(self, version: Version) -> VisibleEvents:
        key = version.step.number, version.by
        if key not in self._known:
            if len(self._known) >= _REMEMBERED:
                self._known.clear()
            self._known[key] = self._if_all_is_public(version) or self._played_aside(version)
        return self._known[key]

    def _if_all_is_public(self, version: Version) -> VisibleEvents | None:
        """Then its moment does not matter, and that takes long to find."""
        events = version.step.events
        if self._guarded or not self._now.is_timeless:
            return None
        if any(isinstance(event, core.Renamed) for event in events):
            return None
        visible = self._judge(version, (), self._visibility.now)
        return visible if visible.open and len(visible.events) == len(events) else None

    def _played_aside(self, version: Version) -> VisibleEvents:
        replay = Replay(self._cursor(version.by).before(version), self._now)
        replay.enter(version.step)
        visible = self.play(version, replay, frozenset())[0]
        if visible.level != "secret":
            return visible
        # Its words and new stats were hidden along with it, and no card has them once it is void.
        bare = [(id, diff) for id, diff in visible.bare if not _is_wording(id, diff, replay.state)]
        return visible._replace(bare=bare)

    def label_and_note(self, versions: Sequence[Version]) -> tuple[str | None, str | None]:
        """A replacement keeps the old ones, and they stay as hidden as they were."""
        label, note = super().label_and_note(versions)
        for version in versions[:-1] if label or note else ():
            if not self.visible(version).open:
                label = None if label == version.step.label else label
                note = None if note == version.step.note else note
        return label, note

    def _judge(self, version: Version, telltales: Telltales, state: State) -> VisibleEvents:
        step = version.step
        first = step.events[0] if step.events else None
        if version in self._secrets or (first and not first.is_known(self._visibility.today)):
            return self._secret(step)
        match first:
            case Undone() | Redone() | Rewritten() as correction:
                return self._correction(step, correction, telltales)
            case None if isinstance(step, Revision) and step.change == "dropped":
                # It has no events left to be judged by.
                shown = self._target(version.by, step.number).open
            case DisputeEvent() as said:
                shown = self._sees_dispute(step, said)
            case core.EntryRevealed(entry=entry):
                shown = self.visible(self._timeline.versions(entry)[-1]).level != "secret"
            case core.EntryHidden():
                shown = False
            case core.VisibilitySet(thing=thing, field=field, hidden=hidden):
                shown = not hidden and self._sees(thing, field)
            case core.ShownTo(thing=thing, field=field):
                seat = self._visibility.seat
                own = [e for e in step.events if isinstance(e, core.ShownTo) and e.seat == seat]
                if own and self._sees(thing, field or None):
                    return VisibleEvents(own)
                shown = False
            case SeatSet():  # the same whether or not it also plays something unknown
                return VisibleEvents([event for event in step.events if self._sees(event.thing)])
            case core.Renamed(thing=thing):
                # Names that a thing bore while hidden stay hidden.
                shown = self._sees(thing) and not state.things[thing].is_unknown
            case _:
                visible = self._actions.judge(step, telltales, state)
                if visible.level != "secret":
                    return visible
                if self._went_back(version, state):
                    return _without_particulars(step)
                return self._secret(step)._replace(unseen=visible.unseen)
        return VisibleEvents(step.events) if shown else self._secret(step)

    def _went_back(self, version: Version, state: State) -> bool:
        """Whether players read this action until a correction put its actor backstage again."""
        step = version.step
        if not (step.dice or any(isinstance(event, CameOn) for event in step.events)):
            return False
        actor = actor_in(step, named_in(step, state))
        then, now = state.things.get(actor), self._now.now.things.get(actor)
        if not (then and now and now.backstage) or then.is_unknown or now.hidden:
            return False
        latest = self._timeline.versions(step.number)[-1]
        return latest.by != version.by or bool(self._timeline.voided_by(version.by or step.number))

    def _secret(self, step: Step) -> VisibleEvents:
        """Sessions are always public, and so is all that checking the dice needs."""
        events: list[Event | RedactedEvent] = list(self._notices(step))
        for event in step.events:
            if isinstance(event, core.SessionStarted):
                events.append(replace(event, title=None))
            elif event.is_proof or (isinstance(event, _PLAIN_FOR_ALL) and self._sees(event.thing)):
                events.append(event)
        return VisibleEvents(events, "secret")

    def _notices(self, step: Step) -> Iterator[RedactedEvent]:
        """Even a secret correction says which entries the players now read otherwise."""
        match step.events[0] if step.events else None:
            case Undone() | Redone() as first:
                if self.visible(Version(self._timeline.entry(first.entry))).events:
                    yield RedactedEvent(first, first.tell(self._visibility))
            case Rewritten() as first if isinstance(step, Entry):
                for written in step.revisions:
                    if text := self._news_of(
                        Version(written, step.number, step.number), written.change
                    ):
                        about = replace(first, entry=written.number)
                        yield RedactedEvent(about, text, "entry.changed")

    def _news_of(self, written: Version, change: str) -> str:
        number = written.step.number
        is_read = change in ("inserted", "replaced") and self.visible(written).level != "secret"
        if change == "inserted":
            return "An earlier entry is added." if is_read else ""
        entry = f"Entry {self._visibility.entry(number)}"
        if is_read:
            return f"{entry} is corrected."
        was_read = change != "outdone" and self._target(written.by, number).level != "secret"
        return f"{entry} no longer stands as it was." if was_read else ""

    def _sees_dispute(self, step: Step, said: DisputeEvent) -> bool:
        if step.number in self._secrets.revealed:
            return True
        if isinstance(said, DisputeOpened):
            return self._target(step.number, said.entry).level != "secret"
        earlier = Timeline(self._timeline.history, step.number - 1)
        openings = (n for n in earlier.marked(said.mark()) if not earlier.voided_by(n))
        return any(self.visible(Version(earlier.entry(n))).open for n in openings)

    def _target(self, by: int, number: int) -> VisibleEvents:
        """An entry as it stood when a later one spoke of it."""
        return self.visible(Timeline(self._timeline.history, by - 1).versions(number)[-1])

    def _correction(
        self, step: Step, first: Undone | Redone | Rewritten, telltales: Telltales
    ) -> VisibleEvents:
        if isinstance(first, Rewritten):
            target = self._target(step.number, first.entry)
        else:
            target = self.visible(Version(self._timeline.entry(first.entry)))
        revisions = getattr(step, "revisions", ())
        written = [self.visible(Version(each, step.number, step.number)) for each in revisions]
        is_insertion = isinstance(first, Retconned) and first.change == "inserted"
        if target.level == "secret" or (is_insertion and written[0].level == "secret"):
            return self._secret(step)
        is_open = target.open and all(each.open for each in written)
        told: Event | RedactedEvent = first
        if isinstance(first, Retconned) and not is_open:
            told = RedactedEvent(
                first, f"Entry {self._visibility.entry(first.entry)} is corrected."
            )
        rest = [event for event in step.events[1:] if self._actions.is_public(event, telltales)]
        unseen = [*target.unseen, *(x for each in written for x in each.unseen)]
        unseen += () if is_open else step.dice
        return VisibleEvents([told, *rest], "open" if is_open else "partial", unseen=unseen)


def _without_particulars(step: Step) -> VisibleEvents:
    """Just enough to be marked as void."""
    is_roll = any(die.by == "ledger" for die in step.dice)
    text = f"{WITHHELD.capitalize()} {'rolls' if step.dice else 'acts'}."
    told = RedactedEvent(CameOn(thing=CAMPAIGN), text, UNSEEN_ROLL if is_roll else "action.unseen")
    return VisibleEvents([told], "partial", unseen=step.dice)


def _bare(
    diffs: Diffs, step: Step, visible: VisibleEvents, state: State
) -> Iterator[tuple[int, FieldDiff]]:
    """The changes that come of withheld events, so that no sentence tells them."""
    told = set(map(id, visible.events))
    # That a run begins or ends says enough about the values that go with it.
    redacted = (each.event for each in visible.events if isinstance(each, RedactedEvent))
    runs = {id(event) for event in redacted if event.opens_run or event.closes_run}
    touched = {e.thing for e in step.events if id(e) not in told and not isinstance(e, CameOn)}
    for thing, diff in diffs:
        if (thing, diff.field) == (CAMPAIGN, "session") or (told and thing not in touched):
            continue
        field = next(
            (f for f in state.kind(state.things[thing]).fields if f.name == diff.field), None
        )
        if field is None or (field.reads and not field.adjust):
            continue  # what it is worked out from says enough
        names = {"*", diff.field, *field.follows}
        showing = (
            event
            for event in reversed(step.events)
            if event.thing == thing and not names.isdisjoint(event.gives_away())
            if diff.other is None or diff.other in things_in(event) or "*" in event.shows
        )
        if (last := id(next(showing, None))) not in told and last not in runs:
            yield thing, diff


def _is_wording(thing: int, diff: FieldDiff, state: State) -> bool:
    fields = state.kind(state.things[thing]).fields
    is_new_or_gone = diff.other is None and ABSENT in (diff.before, diff.after)
    return is_new_or_gone or any(field.prose and field.name == diff.field for field in fields)
