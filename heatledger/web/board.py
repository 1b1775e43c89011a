"""What is on the table at one moment. The console and the players' screen both show one."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from heatledger.web.node_map import Picture, runs_under_way
from heatledger.web.spotlight import (
    IN_SPOTLIGHT,
    Spotlight,
    is_action,
    is_tracked,
    key_lines,
    spotlight_on,
)
from ledger.kit.wording import fold
from projections.reports.standing import actors_in
from projections.values import WORDS, Card, CardLine, LogEntry, Span, Status
from projections.view import Tail, View

CARDS = 36
ENTRIES = 20
_LATELY = 40  # entries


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
    key_lines: dict[str, list[CardLine]]
    maps: dict[str, Picture]
    """By the name of the card that each follows."""
    left_out: int
    entries: list[LogEntry]
    """Latest first."""
    disputes: list[OpenDispute]
    spotlight: Spotlight | None
    """Only for players."""


def disputes_of(view: View) -> list[OpenDispute]:
    found = []
    for opening in view.open_disputes(view.last):
        in_full = view.entry(opening.number) if opening.number else None
        number = in_full.events[0].values["dispute"] if in_full else None
        found.append(OpenDispute(opening.subject or "", opening.events[0].own_words, number))
    return found


def players_tail() -> Tail:
    return Tail(_LATELY, IN_SPOTLIGHT)


def board_of(
    view: View, find: str = "", pinned: Collection[str] = (), tail: Tail | None = None
) -> Board:
    registry = view.registry
    latest, detail = Span(latest=_LATELY, backwards=True), IN_SPOTLIGHT if view.players else WORDS
    entries = view.latest(tail) if tail else list(view.log(latest, detail))
    things = {
        card.name: card
        for card in view.cards(depth="name")[1:]
        if not card.void
        # A search finds retired things too.
        if (fold(find) in fold(f"{card.name} {card.noun}") if find else not card.retired)
    }
    actions = [entry for entry in entries if is_action(entry)]
    actions = [entry for entry in actions if entry.session == actions[0].session]
    in_action = dict.fromkeys(name for entry in actions for name in entry.about)
    # A game need not say which kinds are characters, if their actions have outcomes.
    acting = {things[name].kind for name in actors_in(entries) if name in things}
    acting |= {kind for kind, thing in registry.things.items() if thing.is_character}
    characters = {name: None for name in reversed(things) if things[name].kind in acting}
    lately = (name for entry in entries for name in entry.about)
    by_interest = dict.fromkeys([*pinned, *lately, *characters, *reversed(things)])
    cards = _that_fit(
        view, (things[name] for name in by_interest if name in things), {*pinned, *in_action}
    )
    keys = {card.name: key_lines(card, registry) for card in cards}
    age = {name: place for place, name in enumerate(things)}

    def place(card: Card) -> tuple[int, int]:
        """Within a rank the oldest comes first, so that cards seldom move."""
        name, is_character = card.name, card.name in characters
        ranks = (
            name in pinned,
            is_character and name in in_action,
            name in in_action and bool(card.lines),
            is_character,
            any(is_tracked(line, card, registry) for line in keys[name]),
            bool(keys[name]),
            bool(card.lines),
            True,
        )
        return ranks.index(True), age[name]

    cards.sort(key=place)
    return Board(
        view.moment(),
        cards,
        keys,
        runs_under_way(view, cards, list(in_action)),
        len(things) - len(cards),
        entries[:ENTRIES],
        disputes_of(view),
        spotlight_on(entries, cards, registry) if view.players else None,
    )


def _that_fit(view: View, things: Iterable[Card], wanted: Collection[str]) -> list[Card]:
    """A thing that shows no value, such as a Script, gets only a place that is left over."""
    chosen, bare, showing = list[Card](), list[Card](), set[str]()
    tried: Counter[str] = Counter()
    for card in things:
        if tried[card.kind] > CARDS and card.kind not in showing:
            continue  # there may be thousands of such a kind
        tried[card.kind] += 1
        if (card := view.card(card.name)).lines:
            showing.add(card.kind)
        (chosen if card.lines or card.name in wanted else bare).append(card)
        if len(chosen) == CARDS:
            break
    return [*chosen, *bare][:CARDS]
