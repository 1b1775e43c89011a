"""Every error a user can cause, as data that a front end may word in its own terms."""

from collections.abc import Iterable

RULE_FAILED = "pack-mistake"
"""The code of the one refusal that may depend on how the ledger's dice fell."""


class HeatledgerError(Exception):
    """The base of all of Heatledger's errors."""

    code = "error"
    exit_status = 1

    def __init__(
        self,
        message: str,
        *things: object,
        fields: Iterable[str] = (),
        example: str = "",
        code: str = "",
    ) -> None:
        """The message's first line is the cause, and each further one a way out.

        `things` are those at fault, or their names. `fields` are the request's fields to mend.
        """
        super().__init__(f"{message}\nExample: {example}" if example else message)
        self.cause, *self.ways_out = message.split("\n")
        self.things = [str(getattr(thing, "name", thing)) for thing in things]
        self.fields = [field.replace("-", "_") for field in fields]
        self.example, self.code = example, code or self.code


class Refused(HeatledgerError):
    """The rules, an `expect` or a `verify` said no. Nothing was written."""

    code = "refused"


class FailedCheck(Refused):
    """A refusal that is also an answer."""

    def __init__(self, message: str, data: object) -> None:
        """`data` is that answer, for `--json`."""
        super().__init__(message, code="failed-check")
        self.data = data


class Withheld(Refused):
    """For a player: the answer rests on a secret, so it has no cause and no figure."""

    code = "withheld"

    def __init__(
        self, message: str = "That rests on something that you do not know.\nAsk the GM."
    ) -> None:
        super().__init__(message)


class BadUsage(HeatledgerError):
    """A command is malformed. Nothing was written."""

    code = "bad-usage"
    exit_status = 2


class UnknownCommand(BadUsage):
    """There is no such command or option."""

    code = "unknown-command"


class StorageError(HeatledgerError):
    """The campaign cannot be read or written."""

    code = "storage"
    exit_status = 3


class FailedAfterCommit(StorageError):
    """Something failed, but the entry is stored, or may be. Sending it again could repeat it."""

    exit_status = 4


def located(error: HeatledgerError, place: str) -> HeatledgerError:
    """The same error with `place` before its cause, as one of the documented classes."""
    kinds = (FailedAfterCommit, Refused, BadUsage, StorageError, HeatledgerError)
    kind = next(kind for kind in kinds if isinstance(error, kind))
    message = "\n".join([place + error.cause, *error.ways_out])
    return kind(message, *error.things, fields=error.fields, example=error.example, code=error.code)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, or nothing when no known word is close."""
    from difflib import get_close_matches

    spellings = {candidate.casefold(): candidate for candidate in known}
    typed = word.casefold()[:200]
    close = get_close_matches(typed, spellings, n=3) or [s for s in spellings if typed in s][:3]
    return f" Did you mean {' or '.join(spellings[match] for match in close)}?" if close else ""
