"""Where things stand, in the few words that a story has room for."""

from collections.abc import Container, Iterable

from msgspec.structs import replace

from projections.values import Card, CardLine, LogEntry
from projections.view import View


def characters(view: View, after: int | None, actors: Container[str] = ()) -> list[Card]:
    """Also those who have been retired. `actors` count whatever their kind says."""
    kinds, cards = view.registry.things, view.cards(after, "lines")
    return [c for c in cards if not c.void and (kinds[c.kind].is_character or c.name in actors)]


def actors_in(entries: Iterable[LogEntry]) -> set[str]:
    """Of actions with a named outcome, whose game need not say which kinds are characters."""
    actors = {event.thing for entry in entries for event in entry.events if event.outcome}
    return actors - {"campaign"}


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
