"""Help and refusals in a page's terms: an option goes by the label of its control."""

import re

_OPTION = re.compile(r"(?<![\w'-])--(no-)?([a-z][a-z-]*|FLAG)")
_FACES_OF_AN_ENTRY = re.compile(r'"--(\S+) (\w+)"')
_FURTHER_FACE = re.compile(r" \S+,FACE")
_MANUAL = re.compile(r"`heatledger ([a-z ]*?) ?--help`")
_COMMAND = re.compile(r"`([^`]+)`")


def label_of(name: str) -> str:
    return name.replace("-", " ").capitalize()


def for_the_bar(text: str) -> str:
    """Options are typed there, so they keep their spelling."""
    return _MANUAL.sub(lambda found: f"`{f'help {found[1]}'.strip()}`", text)


def in_page_terms(text: str) -> str:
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
