"""Where things stand, in the few words that a story has room for."""

from collections.abc import Iterable

from msgspec.structs import replace

from projections.values import Card, CardLine
from projections.view import View


def characters(view: View, after: int | None = None) -> list[Card]:
    """Also those who have been retired."""
    kinds = view.registry.things
    cards = view.cards(after, "lines")
    return [card for card in cards if not card.void and kinds[card.kind].is_character]


def in_brief(cards: Iterable[Card], since: Iterable[Card] = ()) -> list[Card]:
    """With only their loose ends, and the lines that read otherwise than they did `since`."""
    before = {card.name: card.lines for card in since}
    brief = []
    for card in cards:
        old = {line.gist for line in before.get(card.name, ())}
        lines = [
            each for each in card.lines if each.gist and (each.loose_end or each.gist not in old)
        ]
        brief += [replace(card, lines=lines)] if lines else []
    return brief


def gist_of(lines: Iterable[CardLine]) -> str:
    return ", ".join(line.gist for line in lines if line.gist)
