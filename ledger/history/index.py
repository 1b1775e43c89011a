"""Finding entries by the blocks' indexes, without reading them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

from msgspec import json

from ledger.history.blocks import Cached, CacheKind, OpenBlock, StaleCache, decoding, rewrites_in

if TYPE_CHECKING:
    from ledger.history.history import History

T = TypeVar("T")


class _ClosedMarks:
    def __init__(self) -> None:
        self.families: defaultdict[str, dict[str, list[int]]] = defaultdict(dict)
        """Entry numbers by key, filed under the key's first word."""
        self.rewrites: list[tuple[int, int]] = []

    def add(self, marks: Mapping[str, list[int]]) -> None:
        for key, numbers in marks.items():
            self.families[key.partition(" ")[0]].setdefault(key, []).extend(numbers)
        self.rewrites += rewrites_in(marks)


class Index:
    """The marks of closed blocks are read when they are first needed."""

    def __init__(self, history: "History") -> None:
        self._history = history
        self._read: _ClosedMarks | None = None
        self._requests: dict[str, int] | None = None

    def block_closed(self, block: OpenBlock) -> None:
        if self._read:
            self._read.add(block.marks)
        if self._requests is not None:
            self._requests |= block.requests

    def marked(self, key: str, since: int = 1) -> list[int]:
        """The entries filed under a label, session, correction or dispute. None is sought
        before the block of entry `since`."""
        block = self._history.open_block
        closed = self._closed.families.get(key.partition(" ")[0], {}) if since < block.first else {}
        return [*closed.get(key, ()), *block.marks.get(key, ())]

    def entry_of_request(self, request: str) -> int | None:
        if self._requests is None:
            blocks = self._history.healing(lambda: self._decoded("requests", dict[str, int]))
            self._requests = {key: number for block in blocks for key, number in block.items()}
        return self._history.open_block.requests.get(request) or self._requests.get(request)

    def marks(self, family: str) -> dict[str, list[int]]:
        """All keys with this first word, by the rest of the key."""
        prefix = f"{family} "
        keys = [*self._closed.families.get(family, ()), *self._history.open_block.marks]
        return {key[len(prefix) :]: self.marked(key) for key in keys if key.startswith(prefix)}

    def rewrites_since(self, first: int) -> list[tuple[int, int]]:
        """The entry of each retcon and reroll from `first` on, and where it cut in."""
        block = self._history.open_block
        closed = self._closed.rewrites if first < block.first else []
        earlier, later = (
            each[bisect_left(each, (first, 0)) :] for each in (closed, block.rewrites)
        )
        return earlier + later

    def between_rewrites(self, first: int, last: int) -> Iterator[tuple[int, int]]:
        """The first and last entry of each stretch that has none."""
        found = self.rewrites_since(first)
        at, places = 0, range(len(found))
        while at < len(found) and (number := found[at][0]) <= last:
            if first < number:
                yield first, number - 1
            # Neighbours in history are as far ahead of their places in the list.
            at = bisect_right(places, number - at, key=lambda place: found[place][0] - place)
            first = found[at - 1][0] + 1
        if first <= last:
            yield first, last

    def before_rewrites(self, last: int) -> int:
        """The latest entry up to that one that is none."""
        size = 1
        while not (found := list(self.between_rewrites(max(last - size + 1, 0), last))):
            size *= 4
        return found[-1][1]

    def blocks(self, words: Sequence[str], upto: int) -> Iterator[tuple[int, int, bool]]:
        """Latest first: each one's first and last entry, and whether it mentions any of the words.

        Words that are joined by `+` must all be there.
        """
        wanted = [[f" {part} ".encode() for part in word.split("+") if part] for word in words]
        while upto:
            try:
                for block in self._mentions():
                    if block.first <= upto:
                        found = any(all(map(block.payload.__contains__, each)) for each in wanted)
                        yield block.first, min(block.last, upto), found
                        upto = block.first - 1
                return
            except StaleCache:
                self._history.heal()

    def _mentions(self) -> Iterator[Cached]:
        history = self._history
        block = history.open_block
        yield Cached(block.first, history.state.position.entries, b"", block.mentions())
        yield from history.closed_blocks("mentions")

    @property
    def _closed(self) -> _ClosedMarks:
        if not self._read:
            self._read = self._history.healing(self._read_closed)
        return self._read

    def _read_closed(self) -> _ClosedMarks:
        closed = _ClosedMarks()
        for marks in self._decoded("marks", dict[str, list[int]]):
            closed.add(marks)
        return closed

    def _decoded(self, kind: CacheKind, shape: type[T]) -> list[T]:
        """Oldest first."""
        blocks = list(self._history.closed_blocks(kind))[::-1]
        with decoding():
            return [json.decode(block.payload, type=shape) for block in blocks]
