"""What is wrong with a pack, and where."""

from collections.abc import Iterable

from ledger.errors import FailedCheck, did_you_mean

_LISTED = 50


class Mistake(Exception):
    def __init__(self, cause: str, line: int = 0) -> None:
        super().__init__(cause)
        self.cause, self.line = cause, line


def unknown(what: str, name: str, known: Iterable[str], line: int = 0) -> Mistake:
    """`what` reads as in "There is no table"."""
    known = list(known)
    others = f" There is: {', '.join(known)}." if 0 < len(known) <= 12 else ""
    return Mistake(f"{what} {name[:60]!r}.{did_you_mean(name, known) or others}", line)


def refusal(file: str, mistakes: Iterable[Mistake]) -> FailedCheck:
    found = sorted({(each.line, " ".join(each.cause.split())) for each in mistakes})
    lines = [f"{file}:{line}: {cause}" for line, cause in found[:_LISTED]]
    more = [f"… and {len(found) - _LISTED} more."] if found[_LISTED:] else []
    listed = [{"line": line, "cause": cause} for line, cause in found]
    return FailedCheck("\n".join(lines + more), {"file": file, "mistakes": listed})
