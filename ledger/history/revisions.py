"""What the retcons and rerolls that stand say about steps."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from msgspec import Raw, Struct, json

from ledger.entries.entry import Revision, Step
from ledger.entries.rows import decode_revision
from ledger.kit.registry import Registry


class Version(NamedTuple):
    """A step as it was first written, or as a correction made it."""

    step: Step
    by: int = 0  # that correction
    asked_by: int = 0  # the latest one that did more than decide it again


class _Things(Struct):
    about: list[int]


class Revisions:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self.latest = 0
        """The correction that was added last."""
        self.by: dict[int, int] = {}
        """By step: the latest correction that changed it."""
        self._latest: dict[int, Revision | Raw] = {}
        self._earlier: defaultdict[int, list[tuple[int, Revision | Raw]]] = defaultdict(list)
        self.inserted_before: dict[int, list[int]] = {}

    def add(self, by: int, revisions: Sequence[Revision], redecided: Mapping[int, Raw]) -> None:
        """Oldest first."""
        self.latest = by
        asked = {each.number: each for each in revisions if each.change != "outdone"}
        for steps in (asked, redecided):
            for number in steps.keys() & self._latest.keys():
                self._earlier[number].append((self.by[number], self._latest[number]))
            self._latest.update(steps)
            self.by.update(dict.fromkeys(steps, by))
        for revision in asked.values():
            if revision.before:
                self.inserted_before.setdefault(revision.before, []).append(revision.number)

    def inserted(self, before: int) -> Iterator[int]:
        """The steps that were put before this one, in the order of history."""
        for number in self.inserted_before.get(before, ()):
            yield from self.inserted(number)
            yield number

    def in_place_of(self, step: Step) -> Iterator[Step]:
        """What stands where this step stood: any inserted before it, then it, unless dropped."""
        for each in [*map(self.get, self.inserted(step.number)), self.get(step.number) or step]:
            if each and getattr(each, "change", None) != "dropped":
                yield each

    def get(self, number: int) -> Revision | None:
        found = self._latest.get(number)
        return None if found is None else self._decoded(self.by[number], found)

    def versions(self, number: int) -> list[Version]:
        """Each revision of a step that has any, oldest first."""
        versions, asked_by = [], 0
        for by, found in [*self._earlier.get(number, ()), (self.by[number], self._latest[number])]:
            asked_by = asked_by if isinstance(found, Raw) else by
            versions.append(Version(self._decoded(by, found), by, asked_by))
        return versions

    def involve(self, things: Set[int]) -> bool:
        return any(
            not things.isdisjoint(
                (json.decode(each, type=_Things) if isinstance(each, Raw) else each).about
            )
            for each in self._latest.values()
        )

    def _decoded(self, by: int, found: Revision | Raw) -> Revision:
        return decode_revision(found, by, self._registry) if isinstance(found, Raw) else found
