"""The one reading of history: the entries that an audience may know of, as they stand."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from msgspec.structs import replace

from ledger.core.events import EntryRevealed
from ledger.corrections.events import Rerolled
from ledger.entries import rows
from ledger.entries.entry import Entry, close
from ledger.entries.seal import seal_of
from ledger.history.revisions import Version
from ledger.history.timeline import CORRECTIONS, Timeline
from ledger.kit.state import State
from ledger.kit.things import CAMPAIGN, Thing
from ledger.progress import report
from projections.log.draws import account_for_draws
from projections.log.telling import about, actor_of, field_changes, tell, telling
from projections.log.throws import Throws
from projections.log.tracing import Address, Trace, address_of
from projections.values import Audience, Cause, Detail, LogEntry, Mark, Span, Telling, numbers_of
from projections.visibility.replay import Cursor, Diffs, Replay
from projections.visibility.steps import RedactedEvent, Steps, VisibleEvents
from projections.visibility.things import PlayersVisibility, visibility_for

ABOUT_ANOTHER = {*CORRECTIONS, "dispute open", "dispute settle", "reveal"}


class Projection:
    def __init__(self, timeline: Timeline, audience: Audience) -> None:
        self.timeline, self.visibility = timeline, visibility_for(audience, timeline)
        self.cursor = Cursor(timeline)

    @cached_property
    def steps(self) -> Steps:
        if not isinstance(self.visibility, PlayersVisibility):
            return Steps()
        from projections.visibility.censor import Censor

        return Censor(self.visibility)

    def project(self, span: Span, detail: Detail) -> Iterator[LogEntry]:
        """A span that names nothing known is refused at once, and not at the first entry."""
        timeline = self.timeline
        first, last = (
            span.first,
            min(timeline.last if span.last is None else span.last, timeline.last),
        )
        sessions = None if span.session is None else numbers_of(span.session)
        if sessions:
            (start, _), (_, end) = map(timeline.session_span, (sessions[0], sessions[-1]))
            first, last = max(first, start), min(last, end)
        thing = None if span.about is None else self.visibility.find(span.about, Thing).id
        address = address_of(self.visibility, *span.value) if span.value else None

        def read(window: tuple[int, int]) -> Iterator[LogEntry]:
            found = _Reading(self, detail, thing, address).entries(max(window[0], first), window[1])
            return (entry for entry in found if not sessions or entry.session in sessions)

        if address:
            windows = self._windows_moving(address, first, last)
        elif thing is not None:
            windows = self._windows_about([str(thing)], {thing}, first, last)
        else:
            windows = _widening(first, last, span.latest or last)
        if not (span.backwards or span.latest):
            return (entry for window in reversed(list(windows)) for entry in read(window))
        latest = islice((e for window in windows for e in reversed([*read(window)])), span.latest)
        return latest if span.backwards else reversed(list(latest))

    def _windows_about(
        self, words: Sequence[str], things: set[int], first: int, last: int
    ) -> Iterator[tuple[int, int]]:
        """The blocks to read, latest first. The index does not know what corrections wrote."""
        timeline = self.timeline
        for start, end, is_mentioned in timeline.history.index.blocks(words, last):
            if end < first:
                return
            if is_mentioned or timeline.revised(start, end).involve(things):
                yield start, end

    def _windows_moving(self, address: Address, first: int, last: int) -> Iterator[tuple[int, int]]:
        """What can move the value depends on the state, so that is looked at before each block."""
        state, words, windows = self.visibility.state, list[str](), iter(list[tuple[int, int]]())
        wanted, things = address.index_words(state), address.things(state)
        while wanted:
            if wanted != words:
                things |= {CAMPAIGN} if address.field.ticks else set()
                words, windows = wanted, self._windows_about(wanted, things, first, last)
            if not (window := next(windows, None)):
                return
            state = self.cursor.look(last := window[0] - 1)
            wanted, things = address.index_words(state), address.things(state)
            yield window


def _widening(first: int, last: int, size: int) -> Iterator[tuple[int, int]]:
    while last >= first:
        yield last - size + 1, last
        last, size = last - size, size * 2


def _that_matter(diffs: Diffs, state: State) -> Diffs:
    return [
        (thing, diff)
        for thing, diff in diffs
        if thing != CAMPAIGN and diff.field not in state.kind(state.things[thing]).minor
    ]


class _Reading:
    """One pass over neighbouring entries."""

    def __init__(
        self, projection: Projection, detail: Detail, thing: int | None, address: Address | None
    ) -> None:
        self._timeline, self._visibility = projection.timeline, projection.visibility
        self._steps, self._cursor = projection.steps, projection.cursor
        self._detail, self._thing, self._address = detail, thing, address
        self._replay: Replay | None = None
        self._throws: Throws | None = None

    def entries(self, first: int, last: int) -> Iterator[LogEntry]:
        timeline, visibility, detail = self._timeline, self._visibility, self._detail
        revisions = timeline.revised(first, last)
        needs_state = visibility.players or detail.fields != frozenset() or detail.counts_draws
        if self._address:
            self._replay = Trace(self._cursor.take(first - 1), visibility, self._address)
        elif needs_state or timeline.rewrites(first, last):
            self._replay = Replay(self._cursor.take(first - 1), visibility)
        if detail.throws:
            self._throws = Throws(visibility, self._steps, first, last)
        for page in timeline.history.rows(first, last):
            entries = rows.decode_as(Entry, page, first, timeline.registry)
            for row, entry in zip(page, entries, strict=True):
                number, versions = entry.number, [Version(entry)]
                if number in revisions.inserted_before and entry.command not in CORRECTIONS:
                    for by in revisions.inserted(number):
                        if told := self._read(timeline.entry(by), revisions.versions(by), row):
                            yield told
                if number in revisions.by and entry.command not in CORRECTIONS:
                    versions += revisions.versions(number)
                if told := self._read(entry, versions, row):
                    yield told
                if self._replay:
                    close(self._replay.state, entry)
            first += len(page)
            report("Reading", first, timeline.last)
        if self._replay:
            self._cursor.keep(self._replay.state)

    def _read(self, entry: Entry, versions: list[Version], row: bytes) -> LogEntry | None:
        """`versions` begins with what was first told, and ends with what stands."""
        visibility, detail, replay = self._visibility, self._detail, self._replay
        version = versions[-1]
        step, is_void = version.step, self._timeline.voided_by(entry.number) is not None
        stands = not is_void and step.command not in CORRECTIONS
        if stands and replay:
            replay.enter(step)
        if self._passes_over(versions, stands):
            return None
        diffs: Diffs = ()
        if not (detail.words or detail.figures) and replay:
            visible = VisibleEvents((), "secret")
            diffs = replay.play(step.events, detail.fields) if stands else ()
            if not diffs:
                return None
        elif stands and replay:
            visible, diffs = self._steps.play(version, replay, detail.fields)
        else:
            visible = self._steps.visible(version)
        fields: dict[str, Any] = {}
        if isinstance(replay, Trace):
            if not (cause := replay.cause(visible)):
                return None
            fields = cause
        things = about(step, visible, visibility)
        fields |= self._telling(versions, visible)
        if len(versions) > 1 and detail.words:
            fields |= self._overruled(versions, visible)
            if "overruled" in fields:
                first = about(versions[0].step, self._steps.visible(versions[0]), visibility)
                things = sorted({*things, *first})
        if self._throws and step.command not in CORRECTIONS:
            fields["thrown"] = self._throws.of(versions[0], is_void, fields.get("complete", False))
        if replay and detail.story:
            diffs = _that_matter(diffs, replay.state)
        if (detail.words or detail.figures) and not (versions[0].by or self._address):
            draws = replay.state.position.draws if replay and detail.counts_draws else None
            account_for_draws(entry, fields, draws)
        is_known = fields["events"] or visible.bare or diffs or fields.get("thrown")
        if not (is_known or "overruled" in fields) or self._thing not in (None, *things):
            return None
        if detail.words and visible.events and step.command in ABOUT_ANOTHER:
            fields |= self._subject(entry, visible)
        # An undo keeps the time that it led to, whatever is undone later.
        is_moved = stands or (not is_void and self._timeline.rewrites(step.number + 1, step.number))
        elapsed = replay.state.campaign.elapsed if replay and is_moved else entry.elapsed
        players = visibility.players
        if entry.bookkeeping and fields["events"]:  # it is no narration
            fields["events"][0] = replace(fields["events"][0], type="refusal.noted")
        if entry.seat:
            fields |= self._maker(entry, versions, visible)
        return (Cause if self._address else LogEntry)(
            number=None if players else entry.number,
            id=entry.id,
            time=entry.time,
            clock=visibility.clock(elapsed),
            elapsed=elapsed,
            session=step.session,
            seal=seal_of(rows.digest_of(row)),
            secret=not players and visibility.keeps_secret(step.number, step.secret),
            about=list(map(visibility.name, things)),
            actor=actor_of(visible.events, visible.then or visibility) if detail.figures else None,
            changes=field_changes(diffs, visibility) if diffs else [],
            void=is_void,
            inserted=bool(versions[0].by),
            **fields,
        )

    def _maker(
        self, entry: Entry, versions: list[Version], visible: VisibleEvents
    ) -> dict[str, Any]:
        """As far as the entry is read as it was written."""
        is_as_written = len(versions) == 1 and not versions[0].by
        first = visible if is_as_written else self._steps.visible(Version(entry))
        seat = None if first.level == "secret" else entry.seat
        return {"seat": seat, "chosen": entry.chosen if first.open else None}

    def _passes_over(self, versions: list[Version], stands: bool) -> bool:
        """Whether the span leaves it out, whatever it holds. If so, it is applied."""
        replay, step = self._replay, versions[-1].step
        if isinstance(replay, Trace):
            return not stands or replay.passes_over(step)
        if self._thing is None or any(self._thing in each.step.about for each in versions):
            return False
        if stands and replay:
            replay.apply(step.events)
        return True

    def _telling(self, versions: list[Version], visible: VisibleEvents) -> dict[str, Any]:
        step = versions[-1].step
        if len(versions) > 1 and step.events:
            # No correction takes back the records of the provable dice, so none repeats them.
            proof = [event for event in versions[0].step.events if event.is_proof]
            visible = visible._replace(events=[*visible.events, *proof])
        if isinstance(self._replay, Trace):
            visible = self._replay.narrowed(step, visible)
        fields = telling(step, visible, self._visibility, self._detail)
        if (step.label or step.note) and visible.open:
            fields["label"], fields["note"] = self._steps.label_and_note(versions)
        return fields

    def _overruled(self, versions: list[Version], visible: VisibleEvents) -> dict[str, Any]:
        """Players learn of the latest correction that changed what they read, even a secret one."""
        first = self._steps.visible(versions[0])
        news = versions[-1]
        if self._visibility.players:
            if news.asked_by:  # its correction will quote it, when this moment is far to find
                self._steps.visible(news)
            now, then = self._words(visible), self._words(first)
            if then == ([], []):
                return {}
            if then == now:  # it reads as first told, so it keeps those dice and their draws
                return {"dice": self._telling(versions[:1], first).get("dice", [])}
            for earlier in reversed(versions[1:-1]):
                if self._words(self._steps.visible(earlier)) != now:
                    break
                news = earlier
        mark: Mark = "corrected"
        if getattr(versions[-1].step, "change", "") == "dropped":
            mark = "dropped"
        elif visible.level == "secret" and first.level != "secret":
            mark = "no longer stands"
        elif news.asked_by and visible.level != "secret":
            mark = "rerolled" if self._timeline.entry(news.asked_by).command == "reroll" else mark
        overruled = Telling(**self._telling(versions[:1], first))
        return {"mark": mark, "revised_by": self._visibility.entry(news.by), "overruled": overruled}

    def _words(self, visible: VisibleEvents) -> tuple[list[str], Any]:
        events = (e for e in visible.events if isinstance(e, RedactedEvent) or not e.is_proof)
        return tell(events, visible.then or self._visibility), list(visible.bare)

    def _subject(self, entry: Entry, visible: VisibleEvents) -> dict[str, Any]:
        """The entry that this one is about, and what it quotes."""
        event = visible.events[0]
        event = event.event if isinstance(event, RedactedEvent) else event
        number = getattr(event, "entry", None)
        quoted = [Version(each, entry.number, entry.number) for each in entry.revisions]
        if isinstance(event, EntryRevealed):
            number, quoted = None, self._timeline.versions(event.entry)[-1:]
        lines = []
        for version in quoted:
            if (shown := self._steps.visible(version)).level != "secret":
                note = shown.open and version.step.number == entry.number and version.step.note
                lines += [
                    *tell(shown.events, shown.then or self._visibility),
                    *([f"Note: {note}"] if note else []),
                ]
        is_reroll = isinstance(event, Rerolled) and visible.level != "secret"
        is_outdone = is_reroll and self._timeline.versions(number or 0)[-1].asked_by != entry.number
        return {
            "mark": "outdone" if is_outdone else "",
            "subject": self._visibility.entry(number) if number else None,
            "quoted": lines,
        }
