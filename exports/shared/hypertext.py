"""Documents as HTML fragments."""

from collections.abc import Iterable
from html import escape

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
    card_item,
)
from projections.values import Card

_TAGS = {
    "strong": "strong",
    "thing": "b",
    "aside": "em",
    "struck": "s",
    "code": "code",
    "small": "small",
}


class Html:
    """Plain elements that read well without a style sheet."""

    def __init__(self) -> None:
        self._cards: CardMemory[str] = CardMemory()

    def block(self, block: Block) -> str:
        match block:
            case Heading(level, text):
                return f"<h{level}>{escape(text)}</h{level}>\n"
            case Paragraph(lines, "narration"):
                return f"<blockquote><p>{self.lines(lines)}</p></blockquote>\n"
            case Paragraph(lines, role):
                return f'<p class="{role}">{self.lines(lines)}</p>\n'
            case Items(items, role):
                return f'<ul class="{role}">\n{"".join(map(self.item, items))}</ul>\n'
            case Break():
                return "<hr>\n"
            case Cards():
                return self.cards("".join(self._cards.laid_out(block, self.card)))
        return ""

    def cards(self, cards: str) -> str:
        return f'<ul class="plain">\n{cards}</ul>\n'

    def card(self, thing: Card) -> str:
        return self.item(card_item(thing))

    def item(self, item: Item) -> str:
        ref = f" <code>{escape(item.ref)}</code>" if item.cited else ""
        return f"<li>{self.lines(item.lines)}{ref}</li>\n"

    def lines(self, lines: Iterable[Line]) -> str:
        return "<br>".join(map(self.line, lines))

    def line(self, line: Line) -> str:
        parts = []
        for words, style in line:
            text, tag = escape(words).replace("\n", "<br>"), _TAGS.get(style)
            parts.append(f"<{tag}>{text}</{tag}>" if tag else text)
        return "".join(parts)
