"""Help, hints and refusals in a page's terms.

Games and packs write these once for all front ends, in a small markup: `a command`, an --option,
and a user's value in 'quotes'. A page calls an option by the label of its control. Nothing is
decided by a message's text: that goes by the error's class, code and fields.
"""

import re
from collections.abc import Iterable

from ledger.entries.rows import Damaged
from ledger.errors import BadUsage, FailedCheck, HeatledgerError
from ledger.recovery.watch import EntriesLost
from ledger.storage.sqlite.errors import Corrupt
from ledger.syntax.parse import option_in
from ledger.syntax.render import as_typed
from ledger.syntax.words import split

_MARKUP = r"""
      (?<!\w) ' [^'\n]* ' (?!\w)
    | ` (?P<command> [^`]+ ) `
    | "-- (?P<face> \S+ \s \w+ ) "  # as the value of --supply
    | (?<![\w'-]) (?P<option> -- (?: no-FLAG | [a-z][a-z-]* ) ) (?: \s \S+,FACE )?  # it has boxes
"""


def may_be_recovered(error: HeatledgerError) -> bool:
    return isinstance(error, Corrupt | Damaged | EntriesLost)


def refusal_text(error: HeatledgerError) -> str:
    if may_be_recovered(error):
        return f"{error.cause}\nNothing is recorded until it is recovered."
    if isinstance(error, FailedCheck) and isinstance(error.data, dict) and error.data.get("entry"):
        return f"{error.cause}\nSee if “Recover…” under Backups can mend it."
    return in_page_terms("\n".join([error.cause, *error.ways_out]), error.things)


def label_of(name: str) -> str:
    return "GM" if name == "gm" else name.replace("-", " ").capitalize()


def in_page_terms(text: str, names: Iterable[str] = ()) -> str:
    """`names` are a user's, and stay as they are even if they look like markup."""
    kept = [re.escape(name) for name in names if "--" in name or "`" in name]
    return re.sub("|".join([*kept, _MARKUP]), _rendered, text, flags=re.VERBOSE)


def _rendered(found: re.Match[str]) -> str:
    if found["command"]:
        return line_in_page_terms(found["command"])
    return _label(found["option"]) if found["option"] else found["face"] or found[0]


def line_in_page_terms(line: str) -> str:
    """As in: “grid intrude Nyx Door” with “Mod” -10 and “Hardline”."""
    try:
        words = split(line)
    except BadUsage:
        return line
    if words[:1] == ["heatledger"] and words[-1] == "--help":
        return f"“{' '.join(['help', *words[1:-1]])}”"
    if not any(map(option_in, words)):
        return f"“{line}”"
    parts: list[list[str]] = [[]]
    for word in words:
        if option := option_in(word):
            parts.append([_label(option[0]), *filter(None, option[1:])])
        else:
            parts[-1].append(as_typed(word))
    command, *options = map(" ".join, parts)
    return (f"“{command}” with " if command else "") + " and ".join(options)


def _label(option: str) -> str:
    name = option.removeprefix("--no-")
    return f"“{label_of(name.lstrip('-'))}”{' unticked' if name != option else ''}"
