"""A document without a format. Users' text is only ever in `Text.text`, so each renderer
escapes it in one place."""

from collections.abc import Callable, Collection, Sequence
from typing import Literal, NamedTuple, TypeVar

from projections.values import Card, Span

R = TypeVar("R")
Style = Literal["plain", "strong", "aside", "struck", "small", "code", "thing", "link"]
Role = Literal["plain", "turning", "void"]


class Text(NamedTuple):
    text: str
    style: Style = "plain"


Line = Sequence[Text]


class Heading(NamedTuple):
    level: int
    text: str
    is_chapter: bool = False
    is_scene: bool = False


class Paragraph(NamedTuple):
    lines: Sequence[Line]
    role: Literal["plain", "byline", "narration", "small"] = "plain"


class Item(NamedTuple):
    lines: Sequence[Line]
    role: Role = "plain"
    ref: str = ""
    """The entry that it tells."""
    cited: bool = False
    """Whether the document refers to it elsewhere."""
    more: Sequence[Line] = ()
    """What it unfolds to, in a format that can fold."""


class Items(NamedTuple):
    items: Sequence[Item]
    role: Literal["plain", "play", "turning", "small"] = "plain"


class Cards(NamedTuple):
    things: Collection[Card]


class Charts(NamedTuple):
    """Where a format that can draw puts the charts of these entries."""

    span: Span
    title: str = ""


class Break(NamedTuple):
    """What follows is no part of the run before."""


Block = Heading | Paragraph | Items | Cards | Charts | Break


def card_item(thing: Card) -> Item:
    """A card for a plain list."""
    return Item([[Text(thing.name, "thing"), Text(f" ({noun_of(thing)}) · {thing.values()}")]])


def noun_of(thing: Card) -> str:
    return ", ".join([thing.noun, *(flag for flag in thing.flags if flag != "retired")])


class CardMemory(dict[str, tuple[Card, R]]):
    """Most things end a session as they began it, and all begin the next as they ended it."""

    def laid_out(self, cards: Cards, lay_out: Callable[[Card], R]) -> list[R]:
        for card in cards.things:
            if card.name not in self or self[card.name][0] != card:
                self[card.name] = card, lay_out(card)
        return [self[card.name][1] for card in cards.things]
