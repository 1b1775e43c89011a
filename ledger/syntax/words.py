"""Splitting play-file text into words, and quoting them again."""

import re
from collections.abc import Iterable, Iterator

from ledger import limits
from ledger.errors import BadUsage

_OPENING = '"“”„'
# Straight quotes close only with a straight quote, so that they can hold curly ones.
_QUOTED = r'"(?:[^"]|"")*+"|[“”„](?:[^"“”]|"")*+["“”]'
_WORD = re.compile(rf'\s*+(?:(#.*)|((?:[^\s"“”„]++|{_QUOTED})++)|(\S))')
_QUOTE = re.compile(_QUOTED)
_SPECIAL = re.compile(r'["“”„#]')
_BARE = re.compile(r'(?!#|-[^\d]|[–—])[^\s"“”„]+')


class Quoted(str):
    """A word that was in quotes, and so is never an option."""

    __slots__ = ()


class OpenQuote(BadUsage):
    def __init__(self) -> None:
        super().__init__('A quote is opened and never closed.\nClose it; inside quotes, "" is one.')


class BadLine(BadUsage):
    def __init__(self, number: int, cause: BadUsage) -> None:
        super().__init__(str(cause))
        self.number = number


def split(line: str) -> list[str]:
    if len(line) > limits.LINE_LENGTH:
        raise BadUsage(
            f"The line is longer than {limits.LINE_LENGTH:,} characters.\n"
            "Shorten it, or look for a quote that is never closed."
        )
    if not _SPECIAL.search(line):
        return line.split()
    words: list[str] = []
    for _comment, word, stray in _WORD.findall(line.rstrip()):
        if stray:
            raise OpenQuote
        if word:
            plain = _QUOTE.sub(lambda found: found[0][1:-1].replace('""', '"'), word)
            words.append(Quoted(plain) if word[0] in _OPENING else plain)
    return words


def split_lines(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Each command's first line number and its words. Quoted text may span lines."""
    held: list[str] = []
    first = length = 0
    for number, line in enumerate(lines, 1):
        if not held:
            first, length = number, 0
        held.append(line)
        length += len(line)
        if len(held) > 1 and length <= limits.LINE_LENGTH and not _closes(held[0], line):
            continue
        try:
            words = split("".join(held))
        except OpenQuote:
            continue
        except BadUsage as error:
            raise BadLine(first, error) from None
        held = []
        if words:
            yield first, words
    if held:
        raise BadLine(first, OpenQuote())


def _closes(first: str, line: str) -> bool:
    """Whether a line could close an open quote; splitting again at each line is quadratic."""
    return '"' in line.replace('""', "") or (
        bool(_SPECIAL.search(line)) and any(mark in first for mark in _OPENING[1:])
    )


def quote(word: str) -> str:
    return word if _BARE.fullmatch(word) else '"' + word.replace('"', '""') + '"'
