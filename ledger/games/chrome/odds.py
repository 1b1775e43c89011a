"""The Chrome Market's symbol dice have no published faces, so it has no odds."""

from typing import Any, NoReturn

from ledger.errors import Refused
from ledger.kit.commands import Command


def fill_in(form: type[Command], values: dict[str, Any]) -> NoReturn:
    raise Refused(
        "The Chrome Market's dice have no known faces, so there are no odds to work out.\n"
        "`status` says which dice the next check needs."
    )
