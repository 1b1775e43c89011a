"""A place in a roll's text, and the refusals that point at it."""

import re

from ledger import limits
from ledger.errors import BadUsage, Refused

_OTHER_SPELLINGS = str.maketrans(
    "{}×−–ABCDEFGHIJKLMNOPQRSTUVWXYZ", "()*--abcdefghijklmnopqrstuvwxyz"
)
FIELDS_HINT = "A field stands for a plain number or a target, as in d20+@dex or d20 under @str."


class Reader:
    def __init__(self, written: str) -> None:
        self.written = written
        self._text = written.translate(_OTHER_SPELLINGS)
        self.end = 0
        """Of the latest token. A space after it is not yet read."""

    @property
    def start(self) -> int:
        """Of the next token."""
        return self.end + self._text.startswith(" ", self.end)

    @property
    def is_at_modifier(self) -> bool:
        """It touches its die, unless it can be nothing else."""
        touches = self._text.startswith((*"cdefmrx",), self.end)
        return touches or self._text.startswith((*"!<>=k", "dh", "dl"), self.start)

    def peek(self, token: str) -> re.Match[str] | None:
        return re.compile(token).match(self._text, self.start)

    def take(self, token: str) -> str | None:
        found = self.peek(token)
        if found is None:
            return None
        self.end = found.end()
        return found[0]

    def need(self, token: str) -> str:
        if (found := self.take(token)) is None:
            raise self.stuck("Write dice such as 2d6+1, 4d6kh3, d8!, 4dF or d%.")
        return found

    def stuck(self, way_out: str) -> BadUsage:
        left = self.written[self.start :]
        place = f"look at {left[:20]!r}" if left else "it ends too soon"
        way_out = FIELDS_HINT if left.lstrip("<>=").startswith("@") else way_out
        return BadUsage(f"{self.written[:60]!r} is not a roll: {place}.\n{way_out}")

    def respelt(self, start: int, end: int, new: str) -> str:
        """The whole roll, with one part written otherwise."""
        return self.written[:start] + new + self.written[end:]


def unclear(cause: str, readings: dict[str, str]) -> Refused:
    """`readings` holds each spelling with what it does."""
    ways = ", or ".join(f"`{spelling}` {meaning}" for spelling, meaning in readings.items())
    return Refused(f"{cause}\nWrite {ways}.", fields=["expression"], code="unclear-roll")


def number(digits: str) -> int:
    if abs(int(digits)) > limits.NUMBER:
        raise Refused(f"A number in a roll is at most {limits.NUMBER:,}.\nUse a smaller one.")
    return int(digits)
