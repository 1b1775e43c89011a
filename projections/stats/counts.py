"""All that statistics are made from: sums, which later entries only add to."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

from msgspec import msgpack

from ledger.bulk import rare_gc
from ledger.kit.registry import Registry
from ledger.kit.tally import Tallying
from projections.cache.summaries import Summaries, with_summaries
from projections.values import Detail, LogEntry, Sessions, Span
from projections.view import View

Topic = Literal["faces", "attempts", "outcomes", "tallies"]
_Key = tuple[Topic, str | None, str, int | str]
"""A topic, a character, and two more things that it is told apart by."""
_COUNTED = Detail(words=False, typed=False, fields=frozenset(), throws=True)


class Counts:
    def __init__(self, registry: Registry) -> None:
        modules = filter(None, (registry.part(game, "stats") for game in registry.games))
        tallies: list[Tallying] = [module.Tally() for module in modules]
        self.tallies = {tally.command: tally for tally in tallies}
        self._sums: defaultdict[_Key, Counter[Any]] = defaultdict(Counter)

    def add(self, entries: Iterable[LogEntry]) -> None:
        for entry in entries:
            for throw in entry.thrown:
                for die in throw.dice:
                    self._sums["faces", throw.actor, die.by, die.sides][die.face] += 1
            # A dropped entry has no events but the account of its draws.
            if entry.complete and not entry.void and not all(e.is_proof for e in entry.events):
                self._add_action(entry)

    def _add_action(self, entry: LogEntry) -> None:
        sums, command = self._sums, entry.command
        for event in entry.events:
            if event.outcome:
                sums["outcomes", event.thing, command, ""][event.outcome] += 1
            if event.succeeded is not None:
                is_opposing = int(event.thing != entry.actor)
                sums["attempts", event.thing, command, is_opposing][event.succeeded] += 1
        if tally := self.tallies.get(command):
            for row, columns in tally.count([(e.type, e.as_data()) for e in entry.events]):
                sums["tallies", entry.actor, command, row].update(columns)

    def of(
        self, topic: Topic, character: str | None
    ) -> Iterator[tuple[Any, Any, Any, Counter[Any]]]:
        """The rest of each key, and its sums. No character stands for all."""
        for (about, who, *rest), sums in self._sums.items():
            if about == topic and character in (None, who):
                yield who, rest[0], rest[1], sums

    def put_in(self, names: Mapping[str, str]) -> None:
        """An undone thing may share its name with a later one."""
        nameless, self._sums = self._sums, defaultdict(Counter)
        for key, sums in nameless.items():
            self._sums[tuple(names.get(part, part) for part in key)].update(sums)  # type: ignore[arg-type, index]

    def dump(self) -> bytes:
        return msgpack.encode(self._sums)

    def load(self, dumped: bytes) -> None:
        self._sums.update((key, Counter(sums)) for key, sums in msgpack.decode(dumped).items())


def counted(view: View, session: Sessions | None) -> Counts:
    if session is not None:
        with rare_gc():
            (counts := Counts(view.registry)).add(view.log(Span(session=session), _COUNTED))
        return counts
    counts = with_summaries(view, _from_the_start)
    counts.put_in(view.names())
    return counts


def _from_the_start(summaries: Summaries) -> Counts:
    view, kept = summaries.view, summaries.ends("counts")
    counts, done, worth_keeping = Counts(view.registry), max(kept, default=0), _stops(view.last)
    if done:
        counts.load(summaries.get("counts", done))
    for last in sorted(stop for stop in worth_keeping if stop > done):
        counts.add(view.log(Span(first=done + 1, last=last), _COUNTED))
        summaries.put("counts", done := last, counts.dump())
    for last in kept - worth_keeping:
        summaries.drop("counts", last)
    counts.add(view.log(Span(first=done + 1), _COUNTED))
    return counts


def _stops(entries: int) -> set[int]:
    """Ever further apart towards the past, so a correction costs about as much as it undoes."""
    steps = (
        Summaries.block << doublings
        for doublings in range((entries // Summaries.block).bit_length())
    )
    return {(entries // step - back) * step for step in steps for back in (0, 1)} - {0}
