"""`--session`: one session, the last, or a range."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator

from ledger.errors import Refused
from ledger.kit.params import Opt, Spelling
from projections.values import Sessions
from projections.view import View

_END = r"\s*(?:0*([1-9][0-9]{0,8})|last)\s*"
_CHOICE = re.compile(f"{_END}(?:(?:[-–—]|\\.\\.){_END})?", re.IGNORECASE)


def _plain(value: Any) -> int | str:
    if not (found := _CHOICE.fullmatch(str(value))):
        raise ValueError("write a session's number, last, or a range such as 2-4")
    return int(found[1]) if found[0].strip().isdigit() else "".join(found[0].lower().split())


SessionOption = Annotated[
    Annotated[int | str, BeforeValidator(_plain), Spelling("SESSION")] | None,
    Opt(
        "Only this session: a number, last, or a range such as 2-4.",
        short="s",
        suggest=lambda state, _: ["last"] if state.campaign.session else [],
    ),
]


def chosen(view: View, typed: int | str | None) -> Sessions | None:
    """Each end of a range must be a session."""
    if typed is None:
        return None
    words = re.findall("[0-9]+|last", str(typed))
    ends = [_last(view) if word == "last" else int(word) for word in words]
    for end in ends:
        view.sessions(end)
    if ends[0] > ends[-1]:
        raise Refused(f"Session {ends[0]} comes after {ends[-1]}.\nWrite {ends[-1]}-{ends[0]}.")
    return ends[0] if ends[0] == ends[-1] else range(ends[0], ends[-1] + 1)


def _last(view: View) -> int:
    if not (last := max(number for number, _ in view.sessions())):
        raise Refused("There has been no session yet.\n`session start` begins the first.")
    return last
