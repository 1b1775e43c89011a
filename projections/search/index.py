"""The words of each block of entries, which say where a search need not look."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from math import ceil
from typing import Any, Self

from msgspec import Struct, json
from msgspec.structs import asdict

from projections.cache.summaries import Summaries
from projections.names import is_part_name
from projections.search.spelling import words_in
from projections.values import NO_CHANGES, WORDS, LogEntry, Span, Telling
from projections.view import View

_LONGEST_RUN = 16  # blocks, which are held in memory
ANY_WORD = b"*"
"""Goes with a word that is only partly a name, and so may come to begin with anything."""


class Hit(Struct, array_like=True):
    """What a search shows of an entry."""

    number: int | None
    id: str
    time: str
    elapsed: int
    session: int
    command: str
    label: str | None
    note: str | None
    seat: str | None
    chosen: str | None
    void: bool
    revised_by: str | None
    lines: list[str]
    quoted: list[str]
    overruled: list[str] | None

    @classmethod
    def of(cls, entry: LogEntry) -> Self:
        told = entry.first_told
        return cls(
            entry.number,
            entry.id,
            entry.time,
            entry.elapsed,
            entry.session,
            told.command,
            entry.label or told.label,
            entry.note or told.note,
            entry.seat,
            entry.chosen,
            entry.void,
            entry.revised_by,
            entry.lines,
            entry.quoted,
            told.lines if entry.overruled else None,
        )

    def text(self) -> str:
        remarks = self.note or "", self.label or ""
        return "\n".join([*self.lines, *self.quoted, *(self.overruled or ()), *remarks])

    def as_entry(self, view: View) -> LogEntry:
        overruled = None if self.overruled is None else Telling(lines=self.overruled)
        fields: dict[str, Any] = asdict(self) | {
            "clock": view.clock(self.elapsed),
            "overruled": overruled,
        }
        # For the GM. To keep whole command lines would take longer than all the rest.
        if self.number and (whole := view.entry(self.number, NO_CHANGES)):
            fields |= {"command": whole.first_told.command, "secret": whole.secret}
        return LogEntry(**fields)


def spaced(words: list[bytes] | set[bytes]) -> bytes:
    """With a space before each, so that a word's beginning can be looked for."""
    return b" " + b" ".join(words)


Block = Callable[[str], bytes]
"""Gives its parts: all its `words`, and a line for each entry of `texts` and of `hits`."""


def blocks(summaries: Summaries, span: Span) -> Iterator[Block]:
    """Latest first. Those that are missing are only made once a search gets that far."""
    view, kept, size = summaries.view, summaries.ends("words"), summaries.block
    ends = range(ceil((span.last or view.last) / size) * size, span.first - 1, -size)
    made: dict[int, dict[str, bytes]] = {}
    run = 1
    for place, end in enumerate(ends):
        if end in kept:
            yield partial(summaries.get, last=end)
            continue
        if end not in made:  # Reading goes forwards, and each jump back costs a replay.
            for last in reversed([*takewhile(lambda n: n not in kept, ends[place : place + run])]):
                made[last] = _parts(view, last)
                for kind, value in made[last].items() if last <= view.last else ():
                    summaries.put(kind, last, value)
            run = min(2 * run, _LONGEST_RUN)
        yield made.pop(end).__getitem__


def _parts(view: View, last: int) -> dict[str, bytes]:
    """What a retcon inserted is found in that retcon, which quotes it."""
    entries = view.log(Span(first=last - Summaries.block + 1, last=last), WORDS)
    hits = [Hit.of(entry) for entry in entries if not entry.inserted]
    texts = [words_in(hit.text()) for hit in hits]
    words = set().union(*texts)
    if joined := {word for word in words if is_part_name(word.decode())}:
        words.add(ANY_WORD)
        texts = [text if joined.isdisjoint(text) else [*text, ANY_WORD] for text in texts]
    return {
        "words": spaced(words),
        "texts": b"\n".join(map(spaced, texts)),
        "hits": json.Encoder().encode_lines(hits),
    }
