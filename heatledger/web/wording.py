"""Help and refusals in a page's terms: an option goes by the label of its control."""

import re

from ledger.entries.rows import Damaged
from ledger.errors import FailedCheck, HeatledgerError
from ledger.recovery.watch import EntriesLost
from ledger.storage.sqlite.errors import Corrupt

_OPTION = re.compile(r"(?<![\w'-])--(no-)?([a-z][a-z-]*|FLAG)")
_FACES_OF_AN_ENTRY = re.compile(r'"--(\S+) (\w+)"')
_FURTHER_FACE = re.compile(r" \S+,FACE")
_MANUAL = re.compile(r"`heatledger ([a-z ]*?) ?--help`")
_QUOTED = re.compile(r"((?<![\w`])'[^'\n]*'(?!\w))")
_COMMAND = re.compile(r"`([^`]+)`")


def may_be_recovered(error: HeatledgerError) -> bool:
    return isinstance(error, Corrupt | Damaged | EntriesLost)


def explained(error: HeatledgerError) -> str:
    if may_be_recovered(error):
        return f"{error.cause}\nNothing is recorded until it is recovered."
    if isinstance(error, FailedCheck) and isinstance(error.data, dict) and error.data.get("entry"):
        return f"{error.cause}\nSee if “Recover…” under Backups can mend it."
    return in_page_terms("\n".join([error.cause, *error.ways_out]))


def label_of(name: str) -> str:
    return name.replace("-", " ").capitalize()


def for_the_bar(text: str) -> str:
    """Options are typed there, so they keep their spelling."""
    return _MANUAL.sub(lambda found: f"`{f'help {found[1]}'.strip()}`", text)


def in_page_terms(text: str) -> str:
    """What a message quotes is the user's own text, and stays as it is."""
    parts = _QUOTED.split(text)
    parts[::2] = map(_reworded, parts[::2])
    return "".join(parts)


def _reworded(text: str) -> str:
    text = _FURTHER_FACE.sub("", _FACES_OF_AN_ENTRY.sub(r"\1 \2", for_the_bar(text)))
    return _OPTION.sub(_control, _COMMAND.sub(_command, text))


def _command(found: re.Match[str]) -> str:
    words, dashes, options = found[1].partition("--")
    if not words:
        return found[1]
    named = f"“{words.strip()}”"
    return f"{named} with {(dashes + options).replace(' --', ' and --')}" if options else named


def _control(found: re.Match[str]) -> str:
    return f"“{label_of(found[2])}”{' unticked' if found[1] else ''}"
