"""A dispute with its evidence."""

from dataclasses import dataclass

from ledger.corrections.disputes import dispute_events
from ledger.corrections.events import DisputeOpened, DisputeSettled
from ledger.errors import Refused
from ledger.kit.game import HOUSE_RULES
from ledger.kit.things import CAMPAIGN
from ledger.seal import seal_at
from projections.status import Card, card
from projections.story import Passage, story
from projections.view import View


@dataclass(frozen=True)
class Dispute:
    challenge: str
    ruling: str | None
    settled: bool
    entry: Passage | None
    """None when the players may see nothing of it."""
    before: list[Card]
    rules: list[str]
    house_rules: dict[str, str]
    corrections: list[Passage]
    seal: str


def dispute(view: View, number: int) -> Dispute:
    timeline = view.timeline
    said = [(step, e) for step, e in dispute_events(timeline, number) if view.sees_whole(step)]
    opened = next((event for _, event in said if isinstance(event, DisputeOpened)), None)
    if opened is None:
        hint = "A secret one needs --gm." if view.players else "`dispute open` records one."
        raise Refused(f"There is no dispute {number} to show.\n{hint}")
    ruling = next((event.ruling for _, event in said if isinstance(event, DisputeSettled)), None)
    entry = timeline.entry(opened.entry)
    state = timeline.history.state_at(entry.number - 1)
    whole = view.sees_whole(entry)
    passage = next(story(view, entry.number, entry.number), None)
    named = set(passage.about) if passage else set()
    games = {state.things[id].kind.partition(".")[0] for id in entry.about if id in state.things}
    games = games | {event.type.partition(".")[0] for event in entry.events} if whole else set()
    revised_by = timeline.revised(entry.number, entry.number).by.get(entry.number)
    return Dispute(
        challenge=opened.text,
        ruling=ruling,
        settled=ruling is not None,
        entry=passage,
        before=[
            card(view, state.things[id], state)
            for id in entry.about
            if id != CAMPAIGN and id in state.things and view.sees(id) and view.name(id) in named
        ],
        rules=list(dict.fromkeys(event.rule for event in entry.events if whole and event.rule)),
        house_rules={key: state.rule(key) for key in HOUSE_RULES if key.partition(".")[0] in games},
        corrections=[
            passage
            for by in (timeline.voided_by(entry.number), revised_by)
            if by
            for passage in story(view, by, by)
        ],
        seal=seal_at(timeline.history, timeline.last),
    )
