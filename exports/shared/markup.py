"""Documents as Markdown, in the dialects of GitHub, Obsidian and Discord."""

import re
from collections.abc import Iterable, Iterator

from exports.shared.document import Block, Cards, Heading, Items, Line, Paragraph, Span, card_items

_MARKS = {"strong": "**", "thing": "**", "aside": "*", "struck": "~~", "plain": ""}
_OPENS_A_BLOCK = re.compile(r"\A(?:\d+(?=[.)])|(?=[-+=:#]))")
_LINE_BREAK = re.compile("[\n\u2028\u2029]")


class Markdown:
    """CommonMark with GitHub's strikethrough. It also disarms what Obsidian adds."""

    special = re.compile(r"[\\`*_\[\]<>|~#$^]|&(?=#?\w+;)|%(?=%)|(?<=%)%|=(?==)|(?<==)=")
    line_break = "  "

    def escape(self, text: str) -> str:
        """For text that holds no line break and does not begin a line."""
        return self.special.sub(lambda found: f"\\{found[0]}", text)

    def lines(self, blocks: Iterable[Block]) -> Iterator[str]:
        """Blank lines part the blocks."""
        started = False
        for block in blocks:
            if lines := list(self.block(block)):
                yield from ["", *lines] if started else lines
                started = True

    def text(self, blocks: Iterable[Block]) -> str:
        return "".join(f"{line}\n" for line in self.lines(blocks))

    def block(self, block: Block) -> Iterator[str]:
        match block:
            case Heading(level, text):
                yield f"{'#' * level} {self.escape(' '.join(text.split()))}"
            case Paragraph(lines, role):
                prefix = "> " if role == "narration" else ""
                yield from self._paragraph(lines, prefix, prefix)
            case Cards(cards):
                yield from self.block(card_items(cards))
            case Items(items):
                for item in items:
                    *lines, last = item.lines
                    ref = [Span(" "), Span(item.ref, "code")] if item.cited else []
                    yield from self._paragraph([*lines, [*last, *ref]], "- ", "  ")

    def _paragraph(self, lines: Iterable[Line], first: str, rest: str) -> Iterator[str]:
        rows = [self._row(row) for line in lines for row in self.rows(line)]
        for index, (row, following) in enumerate(zip(rows, [*rows[1:], ""], strict=False)):
            ending = self.line_break if row and following else ""
            yield (f"{rest if index else first}{row}").rstrip() + ending

    def rows(self, line: Line) -> list[list[Span]]:
        """No mark reaches across a line break."""
        rows: list[list[Span]] = [[]]
        for span in line:
            first, *others = _LINE_BREAK.split(span.text)
            rows[-1].append(Span(first, span.style))
            rows += [[Span(text, span.style)] for text in others]
        return rows

    def _row(self, spans: Line) -> str:
        return _OPENS_A_BLOCK.sub(
            lambda found: f"{found[0]}\\", "".join(map(self.span, spans)).strip()
        )

    def span(self, span: Span) -> str:
        if span.style == "code":  # never users' text
            return f"`{span.text}`"
        words, mark = span.text.strip(), _MARKS[span.style]
        if not words:
            return span.text
        before, _, after = span.text.partition(words)
        return f"{before}{mark}{self.escape(words)}{mark}{after}"
