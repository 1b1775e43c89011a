"""A seal: one token that stands for all history up to an entry."""

import re

from ledger.errors import BadUsage
from ledger.history.history import History

_DIGITS = 32


def seal_of(digest: bytes) -> str:
    """It holds no entry number, so it does not count secret entries."""
    return b"-".join((digest[:8], digest[8:16], digest[16:24], digest[24:_DIGITS])).decode()


def seal_at(history: History, number: int) -> str:
    return seal_of(history.digest_at(number))


def digest_prefix(seal: str) -> bytes:
    """The start of the digest that a seal stands for, however it was copied."""
    digits = "".join(filter(str.isalnum, seal.lower().removeprefix("seal")))
    if not re.fullmatch(f"[0-9a-f]{{{_DIGITS}}}", digits):
        raise BadUsage(
            f"{seal[:80]!r} is not a seal.\nA seal is four groups of eight digits and letters a-f."
        )
    return digits.encode()
