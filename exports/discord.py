"""The session log as messages to paste into Discord."""

from typing import TextIO

from exports import Format
from exports.shared.chat import Discord, messages
from exports.shared.layout import session_log
from projections.values import Scope
from projections.view import View

BETWEEN_MESSAGES = "\n\n---\n\n"
"""No message holds such a line: users' dashes are escaped."""


def write(view: View, scope: Scope, out: TextIO) -> None:
    gap = ""
    for message in messages(Discord().lines(session_log(view, scope))):
        if text := "\n".join(message).strip("\n"):
            out.write(gap + text)
            gap = BETWEEN_MESSAGES
    out.write("\n")


FORMAT = Format("The session log in messages that fit Discord.", ".txt", write)
