"""What a log must say of an entry's draws, so that none can go missing unnoticed."""

from typing import Any

from msgspec.structs import replace

from ledger.core.events import SeedCommitted, SeedRevealed
from ledger.entries.entry import Entry
from ledger.kit.wording import count
from projections.values import LogEvent, Telling

WITHDRAWN = "fair.roll_withdrawn"
_SPENT = "fair.draws_spent"


def account_for_draws(entry: Entry, fields: dict[str, Any], before: int | None) -> None:
    """Adds to the `fields` of its `LogEntry`. `before` counts the draws of earlier entries, in a
    log that is to be checked."""
    first: Telling | None = fields.get("overruled")
    if before is not None and fields["events"] and fields["events"][-1].is_proof:
        fields["events"] = [_counted(each, before + entry.draws) for each in fields["events"]]
    if before is not None and first:
        events = [_counted(each, before + entry.draws) for each in first.events]
        first = fields["overruled"] = replace(first, events=events)
    if not (entry.draws and (draws := [die.draw for die in entry.dice if die.draw])):
        return
    shown = {die.draw for die in (first.dice if first else fields.get("dice", ()))}
    spent = sorted({*range(draws[-1] - entry.draws + 1, draws[-1])}.difference(draws))
    if withdrawn := [draw for draw in draws if draw not in shown]:
        notice = _notice(WITHDRAWN, "A provable roll was withdrawn", sorted(withdrawn + spent))
    elif spent and before is not None:
        notice = _notice(_SPENT, "Spent on cards that were already dealt", spent)
    else:
        return
    fields["events"].append(notice)
    fields["lines"].append(notice.text)
    if first:
        events, lines = [*first.events, notice], [*first.lines, notice.text]
        fields["overruled"] = replace(first, events=events, lines=lines)


def _counted(event: LogEvent, draws: int) -> LogEvent:
    if event.type in (SeedCommitted.type, SeedRevealed.type):
        return replace(event, text=f"{event.text} ({count(draws, 'draw')} so far)")
    return event


def _notice(type: str, words: str, draws: list[int]) -> LogEvent:
    text = f"{words}: {'draws' if draws[1:] else 'draw'} {', '.join(map(str, draws))}."
    return LogEvent(type, "campaign", text, {}, is_proof=True)
