"""The base of everything a user can type: one model gives every interface its command."""

from collections.abc import Callable
from enum import Flag, auto
from inspect import getdoc
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from ledger.errors import BadUsage
from ledger.kit.params import params_of
from ledger.kit.rights import Rights


class Need(Flag):
    """What a request needs beyond the campaign's entries. Not every caller grants it."""

    NOTHING = 0
    STORE = auto()  # it reads the store itself, where an open transaction has left nothing yet
    FILES = auto()  # this machine's files or network
    TRANSACTION = auto()  # one of its own
    TERMINAL = auto()  # it takes the terminal over, or has no campaign to run in


class Request(BaseModel):
    """A subclass that sets `words` is a command. Its docstring is its help."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    words: ClassVar[str]
    example: ClassVar[str]
    needs: ClassVar[Need] = Need.NOTHING
    rights: ClassVar[Rights]
    """What of it a player may send. Without them it is the GM's alone."""

    def records(self) -> bool:
        """Whether it writes an entry."""
        return False

    @model_validator(mode="wrap")
    @classmethod
    def _explain_mistakes(cls, data: Any, validate: Callable[[Any], Self]) -> Self:
        try:
            return validate(data)
        except ValidationError as error:
            raise _explain(cls, error) from None


def summary(model: type[Request]) -> str:
    return " ".join((getdoc(model) or "").partition("\n\n")[0].split())


def _explain(model: type[Request], error: ValidationError) -> BadUsage:
    first = error.errors()[0]
    field = first["loc"][0] if first["loc"] else ""
    title = next((param.title for param in params_of(model) if param.field == field), field)
    if first["type"] == "missing":
        cause = f"{model.words} needs {title}"
    elif first["type"] == "extra_forbidden":
        cause = f"{model.words} has no option --{str(field).rstrip('_').replace('_', '-')}"
    else:
        given = ascii(first["input"]) if first["type"] == "string_unicode" else repr(first["input"])
        given = given if len(given) <= 40 else f"{given[:40]}…"
        reason = "it should be a whole number" if first["type"].startswith("int_") else first["msg"]
        reason = reason.removeprefix("Value error, ").replace("Input should", "it should")
        cause = f"{title} cannot be {given}: {reason[0].lower()}{reason[1:]}"
    return BadUsage(f"{cause}.", fields=[str(field)] if field else [], example=model.example)
