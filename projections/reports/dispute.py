"""A dispute with its evidence."""

from dataclasses import dataclass

from ledger.errors import Refused
from projections.values import Card, LogEntry
from projections.view import View


@dataclass(frozen=True)
class Dispute:
    challenge: str
    ruling: str | None
    settled: bool
    entry: LogEntry | None
    """None when the players may see nothing of it."""
    before: list[Card]
    rules: list[str]
    house_rules: dict[str, str]
    corrections: list[LogEntry]
    seal: str
    challenger: str | None = None
    """The seat that opened it."""


def dispute(view: View, number: int) -> Dispute:
    """It leaves out the dispute's number, since numbers count the secret ones too."""
    said = view.dispute(number)
    words = {entry.command.split()[1]: entry.events[0].own_words for entry in said}
    if "open" not in words:
        hint = "Add --gm if it is a secret one." if view.players else "`dispute open` records one."
        raise Refused(f"There is no dispute {number} to show.\n{hint}")
    disputed = view.resolve(said[0].subject or "")
    entry, corrections = view.target(disputed) or view.entry(disputed), view.corrections(disputed)
    events = (entry.events or entry.first_told.events) if entry else []
    things, rules = view.before(disputed)
    before = [card for card in things if entry and card.name in entry.about]
    kinds = [*(card.kind for card in before), *(event.type for event in events)] if events else []
    games = {kind.partition(".")[0] for kind in kinds}
    return Dispute(
        challenge=words["open"],
        challenger=said[0].seat,
        ruling=words.get("settle"),
        settled="settle" in words,
        entry=entry,
        before=before,
        rules=list(dict.fromkeys(event.rule for event in events if event.rule)),
        house_rules={key: value for key, value in rules.items() if key.partition(".")[0] in games},
        corrections=corrections,
        # Up to the last entry shown, so that a later secret does not change the seal.
        seal=max([*said, *corrections], key=lambda each: view.resolve(each.ref)).seal,
    )
