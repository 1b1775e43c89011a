"""Documents as Markdown, in the dialects of GitHub, Obsidian and Discord."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from exports.shared.document import (
    Block,
    Break,
    CardMemory,
    Cards,
    Heading,
    Item,
    Items,
    Line,
    Paragraph,
    Text,
    card_item,
)

_MARKS = {"strong": "**", "thing": "**", "aside": "*", "struck": "~~"}
_OPENS_A_BLOCK = re.compile(r"\d+(?=[.)])|(?=[-+=:#])")
_LINE_BREAK = re.compile("[\n\u2028\u2029]")


class Markdown:
    """CommonMark with GitHub's strikethrough. It also disarms what Obsidian adds."""

    # Opening with one set of characters makes the search several times as quick.
    special = re.compile(
        r"""[\\`*_\[\]<>|~#$^&%=]
        (?: (?<![&%=]) | (?<=&)(?=\#?\w+;) | (?<=%)(?=%) | (?<=%%) | (?<==)(?==) | (?<===) )""",
        re.VERBOSE,
    )
    line_break = "  "

    def __init__(self) -> None:
        self._cards: CardMemory[list[str]] = CardMemory()

    def escape(self, text: str) -> str:
        """For text that holds no line break and does not begin a line."""
        return self.special.sub(_backslashed, text)

    def lines(self, blocks: Iterable[Block]) -> Iterator[str]:
        return chain.from_iterable(self._parted(blocks))

    def pieces(self, blocks: Iterable[Block]) -> Iterator[str]:
        """The text, a block at a time."""
        return ("\n".join(lines) + "\n" for lines in self._parted(blocks))

    def _parted(self, blocks: Iterable[Block]) -> Iterator[list[str]]:
        """Blank lines part the blocks."""
        for index, lines in enumerate(filter(None, map(self.block, blocks))):
            yield ["", *lines] if index else lines

    def text(self, blocks: Iterable[Block]) -> str:
        return "".join(self.pieces(blocks))

    def block(self, block: Block) -> list[str]:
        match block:
            case Items(items):
                return list(chain.from_iterable(map(self._item, items)))
            case Heading(level, text):
                return [f"{'#' * level} {self.escape(' '.join(text.split()))}"]
            case Paragraph(lines, role):
                prefix = "> " if role == "narration" else ""
                return self._paragraph(lines, prefix, prefix)
            case Break():
                return ["* * *"]
            case Cards():
                cards = self._cards.laid_out(block, lambda thing: self._item(card_item(thing)))
                return list(chain.from_iterable(cards))
        return []

    def _item(self, item: Item) -> list[str]:
        lines = item.lines
        if item.cited:
            lines = [*lines[:-1], [*lines[-1], Text(" "), Text(item.ref, "code")]]
        return self._paragraph(lines, "- ", "  ")

    def _paragraph(self, lines: Iterable[Line], prefix: str, later_prefix: str) -> list[str]:
        rows: list[str] = []
        before = ""
        for line in lines:
            for spans in self.rows(line):
                row = "".join(map(self.span, spans)).strip()
                if opening := _OPENS_A_BLOCK.match(row):
                    row = f"{opening[0]}\\{row[opening.end() :]}"
                if before and row:
                    rows[-1] += self.line_break
                rows.append((prefix + row).rstrip())
                before, prefix = row, later_prefix
        return rows

    def rows(self, line: Line) -> list[Line]:
        """No mark reaches across a line break."""
        for index, (text, style) in enumerate(line):
            if not text.isprintable():
                *ended, rest = _LINE_BREAK.split(text)
                if ended:
                    first, *whole = [[Text(each, style)] for each in ended]
                    later = self.rows([Text(rest, style), *line[index + 1 :]])
                    return [[*line[:index], *first], *whole, *later]
        return [line]

    def span(self, span: Text) -> str:
        text, style = span
        if style in ("plain", "small"):
            return self.escape(text)
        if style == "code":  # never users' text
            return f"`{text}`"
        words, mark = text.strip(), _MARKS[style]
        return text.replace(words, f"{mark}{self.escape(words)}{mark}", 1) if words else text


def _backslashed(found: re.Match[str]) -> str:
    return f"\\{found[0]}"
