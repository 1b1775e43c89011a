"""A document without a format. Users' text is only ever in `Span.text`, so each renderer
escapes it in one place."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from projections.status import Card


class Span(NamedTuple):
    text: str
    style: Literal["plain", "strong", "aside", "struck", "code", "thing", "link"] = "plain"


Line = Sequence[Span]


class Heading(NamedTuple):
    level: int
    text: str


class Paragraph(NamedTuple):
    lines: Sequence[Line]
    role: Literal["plain", "byline", "narration", "small"] = "plain"


class Item(NamedTuple):
    lines: Sequence[Line]
    role: Literal["plain", "turning", "void"] = "plain"
    ref: str = ""
    """The entry that it tells."""
    cited: bool = False
    """Whether the document refers to it elsewhere."""


class Items(NamedTuple):
    items: Sequence[Item]
    role: Literal["plain", "play", "turning", "small"] = "plain"


class Cards(NamedTuple):
    cards: Sequence[Card]


class Charts(NamedTuple):
    """Where a format that can draw puts the charts of these entries."""

    first: int
    last: int


Block = Heading | Paragraph | Items | Cards | Charts


def card_items(cards: Sequence[Card]) -> Items:
    """Cards as a plain list."""
    return Items([Item([[Span(card.name, "thing"), Span(f" {_summary(card)}")]]) for card in cards])


def _summary(card: Card) -> str:
    values = card.values()
    return f"({card.noun}{', hidden' if card.hidden else ''})" + (f": {values}" if values else "")
