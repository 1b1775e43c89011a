"""Placeholders for the names of things, so that text can be kept while names change."""

import re
from collections.abc import Mapping

MARK = "\x7f"
"""No typed text holds this control character, and JSON leaves it as it is."""
_PLACEHOLDER = re.compile(f"{MARK}[0-9]+{MARK}")


def placeholder(thing: int) -> str:
    return f"{MARK}{thing}{MARK}"


def is_part_name(word: str) -> bool:
    """Whether a placeholder is joined to other letters, as in a pack's "{who}s"."""
    return MARK in word and not _PLACEHOLDER.fullmatch(word)


def named(text: str, names: Mapping[str, str]) -> str:
    """`names` goes by placeholder."""
    if MARK not in text:
        return text
    return _PLACEHOLDER.sub(lambda found: names.get(found[0], found[0]), text)
