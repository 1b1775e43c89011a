"""What is on the table at one moment. The console and the players' screen both show one."""

from dataclasses import dataclass
from itertools import islice

from heatledger.web.node_map import Picture, runs_under_way
from ledger.kit.wording import fold
from projections.values import WORDS, Card, LogEntry, Span, Status
from projections.view import View

CARDS = 36
ENTRIES = 20


@dataclass(frozen=True)
class OpenDispute:
    subject: str
    """The challenged entry, as the audience calls it."""
    challenge: str
    number: int | None
    """Never for players."""


@dataclass(frozen=True)
class Board:
    campaign: Status
    cards: list[Card]
    maps: dict[str, Picture]
    """By the name of the card that each follows."""
    left_out: int
    entries: list[LogEntry]
    """Latest first."""
    disputes: list[OpenDispute]


def disputes_of(view: View) -> list[OpenDispute]:
    found = []
    for opening in view.open_disputes(view.last):
        in_full = view.entry(opening.number) if opening.number else None
        number = in_full.events[0].values["dispute"] if in_full else None
        found.append(OpenDispute(opening.subject or "", opening.events[0].own_words, number))
    return found


def board_of(view: View, find: str = "") -> Board:
    """With more things than fit, those of the latest entries come first, and then the newest."""
    entries = list(view.log(Span(latest=ENTRIES, backwards=True), WORDS))
    things = {
        card.name: card
        for card in view.cards(depth="name")[1:]
        if not card.void
        # A search finds retired things too.
        if (fold(find) in fold(f"{card.name} {card.noun}") if find else not card.retired)
    }
    by_interest = dict.fromkeys([*(name for e in entries for name in e.about), *reversed(things)])
    chosen = list(islice((name for name in by_interest if name in things), CARDS))
    # Nobody scrolls a TV, so there the action comes first. The GM's buttons stay where they are.
    if not view.players:
        kinds, age = list(view.registry.things), {name: n for n, name in enumerate(things)}
        chosen.sort(key=lambda name: (kinds.index(things[name].kind), age[name]))
    cards = [view.card(name) for name in chosen]
    campaign = view.status("campaign", depth="name")
    maps, left_out = runs_under_way(view, cards), len(things) - len(cards)
    return Board(campaign, cards, maps, left_out, entries, disputes_of(view))
