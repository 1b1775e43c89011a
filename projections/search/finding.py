"""The latest entries that hold some words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from msgspec import json

from ledger.errors import BadUsage
from projections.cache.summaries import Summaries, with_summaries
from projections.names import named
from projections.search.index import ANY_WORD, Block, Hit, blocks, spaced
from projections.search.spelling import words_in
from projections.values import LogEntry, Sessions, Span, numbers_of
from projections.view import View

TERMS = 32
LENGTH = 1_000


@dataclass(frozen=True)
class Found:
    entries: list[LogEntry]
    """Oldest first, with their words but not their events, dice and changes."""
    more: bool
    """Earlier entries match too."""


def search(
    view: View, text: str, session: Sessions | None, last: int, phrase: bool = False
) -> Found:
    """The latest entries in which each word of the text begins a word."""
    terms = [text.strip()] if phrase else text.split()
    if len(terms) > TERMS or len(text) > LENGTH:
        raise BadUsage(f"A search takes {TERMS} words and {LENGTH:,} characters.\nShorten it.")
    wanted = _Wanted(terms, view.names())
    span = Span() if session is None else view.extent(session)

    def read(summaries: Summaries) -> list[Hit]:
        hits = (hit for block in blocks(summaries, span) for hit in wanted.hits_in(block))
        chosen = (hit for hit in hits if session is None or hit.session in numbers_of(session))
        return list(islice(chosen, last + 1))

    hits = with_summaries(view, read)
    return Found([hit.as_entry(view) for hit in hits[:last][::-1]], len(hits) > last)


class _Wanted:
    """The index has placeholders for names. So it gives the entries that hold each word, or a
    thing whose name does, and those are looked at with their names put in."""

    def __init__(self, terms: list[str], names: Mapping[str, str]) -> None:
        self._phrases = [spaced(words) for words in map(words_in, terms) if words]
        # Punctuation and emoji are no words. Among words, a lone dash means nothing.
        self._signs = [t for t in terms if not words_in(t) and not (self._phrases and t.isascii())]
        self._names = {mark: _in_json(name) for mark, name in names.items()}
        spelled = {mark.encode(): spaced(words_in(name)) for mark, name in names.items()}
        self._word_clues = [
            [start, ANY_WORD, *(mark for mark, name in spelled.items() if start in name)]
            for start in {b" " + word for phrase in self._phrases for word in phrase.split()}
        ]
        self._sign_clues = [
            [_in_json(sign).encode(), *(m.encode() for m, name in names.items() if sign in name)]
            for sign in set("".join(self._signs))
        ]

    def hits_in(self, block: Block) -> Iterator[Hit]:
        """Latest first."""
        clues = _among(self._word_clues, block("words"))
        if not all(clues):
            return
        texts = block("texts").split(b"\n")
        places: Sequence[int] = range(len(texts) - 1, -1, -1)
        for each in sorted(clues, key=len):
            places = [n for n in places if any(map(texts[n].__contains__, each))]
        lines = block("hits").splitlines() if places else []
        for line in (lines[n] for n in places if lines):
            if all(_among(self._sign_clues, line)):
                hit = json.decode(named(line.decode(), self._names), type=Hit)
                if self._matches(hit.text()):
                    yield hit

    def _matches(self, text: str) -> bool:
        words = spaced(words_in(text))
        return all(each in words for each in self._phrases) and all(s in text for s in self._signs)


def _among(clues: list[list[bytes]], text: bytes) -> list[list[bytes]]:
    return [[clue for clue in each if clue in text] for each in clues]


def _in_json(text: str) -> str:
    return json.encode(text)[1:-1].decode()
