"""The action that the table is looking at, made of what every game's entries and cards have."""

from dataclasses import dataclass
from typing import NamedTuple

from ledger.kit.registry import Registry
from projections.reports.story import Sentence, in_sentences
from projections.values import Card, CardLine, Detail, LogEntry

IN_SPOTLIGHT = Detail(typed=False, story=True, face_words=True)
_STAKES = 3
_FRESH_STARTS = {"session.started", "session.ended", "scene.started"}


class Stake(NamedTuple):
    thing: str
    line: CardLine


@dataclass(frozen=True)
class Spotlight:
    entry: LogEntry
    actor: str | None
    outcome: str
    succeeded: bool | None
    sentences: list[Sentence]
    stakes: list[Stake]


def is_action(entry: LogEntry) -> bool:
    """A roll, an attempt, or the start or end of a run, that stands."""
    told = any(e.succeeded is not None or e.outcome or e.run for e in entry.events)
    return bool(entry.dice or told) and not (entry.void or entry.subject)


def is_tracked(line: CardLine, card: Card, registry: Registry) -> bool:
    """Whether its game charts the line's field, as it does Heat."""
    fields = registry.kind(card.kind).fields
    return any(field.charted for field in fields if field.name == line.field)


def key_lines(card: Card, registry: Registry) -> list[CardLine]:
    """The lines that a card keeps when room is short, the most important first."""

    def weight(line: CardLine) -> tuple[bool, ...]:
        pressing = line.tone == "danger", line.tone == "warning"
        return is_tracked(line, card, registry), *pressing, line.loose_end

    return sorted((line for line in card.lines if any(weight(line))), key=weight, reverse=True)


def spotlight_on(latest: list[LogEntry], cards: list[Card], registry: Registry) -> Spotlight | None:
    """The latest action of this scene, among the last entries: backwards, and `IN_SPOTLIGHT`."""
    for entry in latest:
        if not entry.void and any(event.type in _FRESH_STARTS for event in entry.events):
            break
        if is_action(entry):
            return _spotlight(entry, cards, registry)
    return None


def _spotlight(entry: LogEntry, cards: list[Card], registry: Registry) -> Spotlight:
    own = [event for event in entry.events if event.thing == entry.actor]
    succeeded = next((event.succeeded for event in own if event.succeeded is not None), None)
    plain = {True: "success", False: "failure", None: ""}[succeeded]
    outcome = next((event.outcome for event in own if event.outcome), plain)
    sentences = in_sentences(entry) or [*map(Sentence, entry.lines)]
    stakes = _stakes(entry, cards, registry)
    return Spotlight(entry, entry.actor, outcome, succeeded, sentences, stakes)


def _stakes(entry: LogEntry, cards: list[Card], registry: Registry) -> list[Stake]:
    """The current gauges of those who took part: moved ones first, then each card's main one."""
    changes = {(change.thing, change.field) for change in entry.changes}
    ranked = []
    for card in cards:
        if card.name in entry.about:
            moved = [line for line in card.lines if (card.name, line.field) in changes]
            key = key_lines(card, registry)
            pressing = [each for each in (*key, *moved) if each.gauge or each.tone == "danger"]
            for place, line in enumerate({each.label: each for each in pressing}.values()):
                rank = line not in moved, place, card.name != entry.actor
                ranked.append((rank, Stake(card.name, line)))
    return [stake for _, stake in sorted(ranked, key=lambda each: each[0])[:_STAKES]]
