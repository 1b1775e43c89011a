"""An HTML or Markdown log read back as the words that its reader sees."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from io import StringIO

_MARKUP = re.compile(r"\\(.)|[*`]|~~")
_ENDS_A_LINE = {"span", "br", "summary", "div", "li"}


@dataclass
class ReadItem:
    """One item of a list. Narration and headings are in none."""

    place: int
    """Its line in the file."""
    lines: list[str] = field(default_factory=list)
    summary: str = ""
    """The sentence that unfolds to its lines."""


def items_in(log: str) -> list[ReadItem]:
    log = StringIO(log, newline=None).read().replace("\N{NO-BREAK SPACE}", " ")
    if not log.lstrip().startswith("<"):
        return list(_markdown_items(log))
    page = _Page()
    page.feed(log)
    return page.items


def _markdown_items(log: str) -> Iterator[ReadItem]:
    item = None
    for number, line in enumerate(log.split("\n"), 1):
        if line.startswith(("- ", "* ", "+ ")):
            yield (item := ReadItem(number))
        elif line.startswith(("#", ">")):
            item = None
        if item and line.strip():
            words = line[2:] if item.place == number else line
            item.lines.append(_MARKUP.sub(lambda found: found[1] or "", words).strip())


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.items: list[ReadItem] = []
        self._item: ReadItem | None = None
        self._words = ""

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._end_line(tag)
        if tag == "li":
            self.items.append(item := ReadItem(self.getpos()[0]))
            self._item = item

    def handle_endtag(self, tag: str) -> None:
        self._end_line(tag)
        if tag == "summary" and self._item:
            self._item.summary, self._item.lines = "\n".join(self._item.lines), []
        elif tag == "li":
            self._item = None

    def handle_data(self, data: str) -> None:
        self._words += data

    def _end_line(self, tag: str) -> None:
        if tag in _ENDS_A_LINE:
            if self._item and self._words.strip():
                self._item.lines.append(" ".join(self._words.split()))
            self._words = ""
