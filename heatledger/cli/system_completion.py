"""Completion of a command's words for bash, zsh and fish."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from click.shell_completion import CompletionItem

from heatledger.app.campaign import Campaign
from heatledger.app.context import COMMAND_LINE, Context
from heatledger.app.language.completion import Completer
from ledger.errors import HeatledgerError


def complete(
    words: Sequence[str], begun: str, location: str | None, seat: str | None = None
) -> list[CompletionItem]:
    if location and location.startswith("~"):
        location = str(Path(location).expanduser())
    try:
        with Campaign.open(location) as campaign, campaign.reading():
            known = Context.of(campaign, COMMAND_LINE.seated(seat)).known()
            return _items(Completer(known, COMMAND_LINE), words, begun)
    except HeatledgerError:
        return _items(Completer(None, COMMAND_LINE), words, begun)


def _items(completer: Completer, words: Sequence[str], begun: str) -> list[CompletionItem]:
    found = completer.complete(words, begun)
    if completer.path and not begun.startswith("-"):
        return [CompletionItem(begun, type="file")]
    return [CompletionItem(_escaped(each.word), help=each.about or None) for each in found]


def _escaped(word: str) -> str:
    """zsh and fish quote what they insert. Bash does not, and a name must never run as code."""
    if os.environ.get("_HEATLEDGER_COMPLETE") != "bash_complete":
        return word
    opened = os.environ["COMP_WORDS"].split("\n")[int(os.environ["COMP_CWORD"]) :]
    if "".join(opened).startswith("'"):
        word = word.replace("'", "'\\''")
    elif "".join(opened).startswith('"'):
        word = re.sub(r'["$`\\]', r"\\\g<0>", word).replace("!", '"\\!"')
    else:
        word = re.sub(r"[^\w.,+/@%-]", r"\\\g<0>", word)
    # Click's script reads the answer with `read`, which takes off one level of backslashes.
    return word.replace("\\", "\\\\")
