"""One pass over neighbouring entries, which makes a `LogEntry` of each."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from ledger.core.events import EntryRevealed
from ledger.corrections.events import Rerolled
from ledger.entries import rows
from ledger.entries.entry import Entry, close
from ledger.entries.seal import seal_of
from ledger.history.revisions import Version
from ledger.history.timeline import CORRECTIONS
from ledger.kit.state import State
from ledger.kit.things import CAMPAIGN
from ledger.progress import report
from projections.log.draws import account_for_draws
from projections.log.telling import about, actor_of, field_changes, tell, telling
from projections.log.throws import Throws
from projections.log.tracing import Address, Trace
from projections.values import Cause, Detail, LogEntry, Mark, Telling
from projections.visibility.cursor import Cursor
from projections.visibility.replay import Diffs, Replay
from projections.visibility.steps import RedactedEvent, Steps, VisibleEvents
from projections.visibility.things import Visibility

ABOUT_ANOTHER = {*CORRECTIONS, "dispute open", "dispute settle", "reveal"}


class Pass:
    def __init__(
        self,
        steps: Steps,
        cursor: Cursor,
        visibility: Visibility,
        detail: Detail,
        thing: int | None,
        address: Address | None,
    ) -> None:
        self._timeline, self._visibility = visibility.timeline, visibility
        self._steps, self._cursor = steps, cursor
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


def _that_matter(diffs: Diffs, state: State) -> Diffs:
    return [
        (thing, diff)
        for thing, diff in diffs
        if thing != CAMPAIGN and diff.field not in state.kind(state.things[thing]).minor
    ]
