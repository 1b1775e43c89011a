"""A seal: one token that stands for all history up to an entry."""

from ledger.storage.history import History

_DIGITS = 32


def seal_of(digest: bytes) -> str:
    """It holds no entry number, so it does not count secret entries."""
    digits = digest[:_DIGITS].decode()
    return "-".join(digits[start : start + 8] for start in range(0, _DIGITS, 8))


def seal_at(history: History, number: int) -> str:
    return seal_of(history.digest_at(number))
