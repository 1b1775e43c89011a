"""Whether what a request rests on has changed since its page was drawn."""

from collections.abc import Callable
from contextlib import suppress

from heatledger.web.forms.controls import is_picked
from ledger.corrections.commands.reroll import Reroll
from ledger.corrections.commands.retcon import Retcon
from ledger.corrections.commands.undo import Redo, Undo
from ledger.errors import BadUsage, Refused
from ledger.history.timeline import Timeline
from ledger.kit.commands import Command
from ledger.kit.params import params_of
from ledger.kit.requests import Request
from projections.values import WORDS, Audience
from projections.view import View

Basis = Callable[[Timeline], object]
"""What a request rests on, at one moment. None if on nothing."""


def version_of(timeline: Timeline) -> str:
    history = timeline.history
    live = timeline.last == history.state.position.entries
    digest = history.digest if live else history.digest_at(timeline.last)
    return f"{timeline.last}-{digest[:16].decode()}"


def what_changed(basis: Basis, seen: str, now: Timeline) -> str:
    """In words, or empty if the basis is as it was at the version `seen`."""
    if seen == version_of(now) or (current := _try(basis, now)) is None:
        return ""
    number = seen.partition("-")[0][:18]
    first = int(number) if number.isdecimal() else 0
    if not 0 < first < now.last or seen != version_of(Timeline(now.history, first)):
        return "This page was out of date."
    if _try(basis, Timeline(now.history, first)) == current:
        return ""
    last = now.last
    while last - first > 1:  # halving finds an entry that changed it
        middle = (first + last) // 2
        is_as_now = _try(basis, Timeline(now.history, middle)) == current
        first, last = (first, middle) if is_as_now else (middle, last)
    entry = View(now, Audience.GM).entry(last, WORDS)
    return f"Entry {last} came first: {' '.join(entry.lines if entry else ())[:200]}"


def _try(basis: Basis, timeline: Timeline) -> object:
    with suppress(Refused, BadUsage):
        return basis(timeline)
    return "refused"


def entry_meant(request: Request, timeline: Timeline) -> object:
    """The entry that a correction is about. For a retcon the latest, since it affects all."""
    match request:
        case Undo(ref=None):
            return timeline.state().position.top
        case Redo():
            return timeline.state().position.redo
        case Reroll():
            return request.first_try(timeline)
        case Retcon():
            return timeline.last
    return None


def things_shown(request: Request, timeline: Timeline) -> object:
    """The values and house rules behind the odds that a form showed."""
    state, names = timeline.state(), list[str]()
    for param in filter(is_picked, params_of(type(request))):
        value = getattr(request, param.field)
        names += value if param.declared.many else [value] if value else []
    named = [thing.id for thing in map(state.named, names) if thing]
    if not named:
        return None
    view = View(timeline, Audience.GM)
    # The campaign's own values count its entries, so they always differ.
    cards = [view.card(state.name(each)) for each in sorted(state.with_participants(named)) if each]
    games = {card.kind.partition(".")[0] for card in cards}
    return (
        [(card.name, card.description, card.fields) for card in cards],
        {key: state.rule(key) for key in state.registry.house_rules if key.split(".")[0] in games},
        request.replaces(state, vars(request)) if isinstance(request, Command) else None,
    )
