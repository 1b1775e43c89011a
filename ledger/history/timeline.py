"""The entries up to some moment, and what corrections have made of them."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import chain

from ledger.entries.entry import UNDO_AND_REDO, Entry, Revision, Step
from ledger.errors import Refused, did_you_mean
from ledger.history.blocks import BLOCK_ENTRIES
from ledger.history.history import History
from ledger.history.revisions import Revisions, Version
from ledger.history.snapshot import copy
from ledger.kit.registry import Registry
from ledger.kit.state import State
from ledger.kit.wording import fold

CORRECTIONS = frozenset({*UNDO_AND_REDO, "retcon", "reroll"})
"""Commands whose entries are about other entries, and are no steps of the standing history."""
_SPANS_KEPT = 8
_AROUND_A_NUMBER = "#:"  # a receipt begins "12:"


class Timeline:
    def __init__(self, history: History, last: int | None = None) -> None:
        self.history = history
        self.last = history.state.position.entries if last is None else last

    @property
    def registry(self) -> Registry:
        """Today's. Deciding a step takes that of the state before it."""
        return self.history.state.registry

    def until(self, ref: str | int | None) -> "Timeline":
        return self if ref is None else Timeline(self.history, self.resolve(ref))

    def state(self) -> State:
        """The state at the end. It may be the live one: do not change it."""
        live = self.history.state
        return live if live.position.entries == self.last else self.history.state_at(self.last)

    def scratch_state(self) -> State:
        """The same, to change at will."""
        return copy(self.state())

    def asking(self) -> AbstractContextManager[None]:
        """Rules read its state inside this. Where that is partial, what it lacks is a refusal."""
        return nullcontext()

    def entry(self, number: int) -> Entry:
        return self.history.entry(number)

    def step(self, number: int) -> Step:
        """The entry, or what the latest correction that stands made of it."""
        return self.revised(number, number).get(number) or self.entry(number)

    def versions(self, number: int) -> list[Version]:
        """Of a step, from what was first written to what stands."""
        revisions = self.revised(number, number)
        later = revisions.versions(number) if number in revisions.by else []
        return later if later and later[0].by == number else [Version(self.entry(number)), *later]

    def place_of(self, number: int) -> int:
        """An inserted step stands at the place of the stored entry that it comes before."""
        for found, start in self.history.index.rewrites_since(number)[:1]:
            if found == number <= self.last and not self.voided_by(number):
                return start
        return number

    def entries(self, first: int = 1, last: int | None = None) -> Iterator[Entry]:
        return self.history.entries(first, self.last if last is None else min(last, self.last))

    def marked(self, key: str, since: int = 1) -> list[int]:
        return [number for number in self.history.index.marked(key, since) if number <= self.last]

    def resolve(self, ref: str | int) -> int:
        """The number of the entry with this number, label or short id."""
        word = str(ref).strip()
        if _is_number(word):
            number = int(word.strip(_AROUND_A_NUMBER))
            if 1 <= number <= self.last:
                return number
            raise Refused(f"There is no entry {number}.\nThey run from 1 to {self.last}.")
        if labelled := self.marked(f"label {fold(word)}"):
            return next((n for n in reversed(labelled) if self._bears(n, word)), labelled[-1])
        short_id = word.lower()
        for first, last, is_mentioned in self.history.index.blocks([short_id], self.last):
            for entry in self.entries(first, last) if is_mentioned else ():
                if entry.id == short_id:
                    return entry.number
        way_out = (
            did_you_mean(word, self.history.index.marks("label")).strip() or "`log` lists them."
        )
        raise Refused(f"No entry has the label or id {word[:80]!r}.\n{way_out}")

    def refuse_taken_label(self, label: str, by_other_than: int = 0) -> None:
        if _is_number(label):
            raise Refused(f"The label {label} would read as an entry number.\nUse a word.")
        for number in self.marked(f"label {fold(label)}"):
            if number != by_other_than and self._bears(number, label):
                raise Refused(f"Entry {number} already has the label {label!r}.\nChoose another.")

    def _bears(self, number: int, label: str) -> bool:
        """Whether the entry stands, and a retcon has not given it another label."""
        step = self.step(number)
        dropped = isinstance(step, Revision) and step.change == "dropped"
        return not dropped and not self.voided_by(number) and fold(step.label or "") == fold(label)

    def session_span(self, session: int) -> tuple[int, int]:
        """Its first and last entry. After an undo, entries of no session may lie between."""
        bounds = self.history.index.marked(f"session {session}")
        if not bounds or min(bounds) > self.last:
            latest = self.state().campaign.session
            way_out = f"The latest is {latest}." if latest else "`session start` begins the first."
            raise Refused(f"There is no session {session}.\n{way_out}")
        return min(bounds), min(max(bounds), self.last)

    def sessions(self) -> Iterator[tuple[int, int, int]]:
        """Each one's number, and its first and last entry. What lies between two has number 0."""
        marks = self.history.index.marks("session").items()
        starts = (
            (self.session_start(int(n)), max(at), int(n)) for n, at in marks if at[0] <= self.last
        )
        done = 0
        for first, last, session in sorted(each for each in starts if each[0]):
            if first > done + 1:
                yield 0, done + 1, first - 1
            if last > done:
                yield session, max(first, done + 1), min(last, self.last)
                done = last
        if done < self.last:
            yield 0, done + 1, self.last

    def session_start(self, session: int) -> int:
        """A session that was started by mistake and undone begins later, or (0) not at all."""
        first, last = self.session_span(session)
        if not self.voided_by(first):
            return first
        starts = (e for e in self.entries(first, last) if e.command == "session start")
        return next((e.number for e in starts if e.session == session and self.is_step(e)), 0)

    def voided_by(self, number: int) -> int | None:
        """The undo that voided an entry, unless it was redone."""
        undos = self.marked(f"undo {number}", number)
        redos = undos and self.marked(f"redo {number}", number)
        return undos[-1] if len(undos) > len(redos) else None

    def rewrites(self, first: int = 1, last: int | None = None) -> list[tuple[int, int]]:
        """The retcons and rerolls that stand and may touch the steps from `first` to `last`.

        For each, oldest first: its entry, and where it cut in.
        """
        return [
            (number, start)
            for number, start in self.history.index.rewrites_since(first)
            if (last is None or start <= last) and number <= self.last
            if not self.voided_by(number)
        ]

    def revised(self, first: int = 1, last: int | None = None) -> Revisions:
        """Covers at least the steps from `first` to `last`."""
        is_present = self.last == self.history.state.position.entries
        kept = self.history.revised if is_present else {}
        revised = kept.pop((first, last), None) or Revisions(self.registry)
        for number, _ in self.rewrites(max(first, revised.latest + 1), last):
            entry = self.entry(number)
            later = entry.redecided
            if last is not None and last - first < len(later):
                wanted = chain(range(first, last + 1), *revised.inserted_before.values())
                later = {step: later[step] for step in wanted if step in later}
            revised.add(number, entry.revisions, later)
        if revised.latest:  # The next correction of these steps need not read the earlier ones.
            kept[first, last] = revised
            if len(kept) > _SPANS_KEPT:
                del kept[next(iter(kept))]
        return revised

    def standing(self, first: int = 1) -> Iterator[Step]:
        """The history that a new campaign would be played from: corrected, nothing void."""
        revised = self.revised(first)
        for stretch in self.history.index.between_rewrites(first, self.last):
            for entry in filter(self.is_step, self.entries(*stretch)):
                yield from revised.in_place_of(entry)

    def standing_backwards(self) -> Iterator[Step]:
        last, size = self.last, 2
        while last and (last := self.history.index.before_rewrites(last)):
            first = max(last - size + 1, 1)
            for entry in reversed(list(filter(self.is_step, self.entries(first, last)))):
                revised = self.revised(entry.number, entry.number)
                yield from reversed(list(revised.in_place_of(entry)))
            last, size = first - 1, min(size * 4, BLOCK_ENTRIES)

    def is_step(self, entry: Entry) -> bool:
        """Whether it is neither void, nor a correction, nor bookkeeping."""
        is_play = entry.command not in CORRECTIONS and not entry.bookkeeping
        return is_play and not self.voided_by(entry.number)


def _is_number(word: str) -> bool:
    digits = word.strip(_AROUND_A_NUMBER)
    return digits.isascii() and digits.isdigit() and len(digits) < 19
