"""What a cache of log entries was made from, and from which entry on it is out of date."""

import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import ledger
import projections
from ledger.entries.entry import UNDO_AND_REDO
from projections.visibility.things import PlayersVisibility, Visibility


@dataclass(frozen=True)
class LogVersion:
    program: int
    entries: int
    digest: str
    outlook: dict[int, str]
    """What colours the telling of old entries, by the first entry that it can touch."""


def version_of(visibility: Visibility) -> LogVersion:
    timeline = visibility.timeline
    digest = timeline.history.digest_at(timeline.last).decode()
    return LogVersion(_program(), timeline.last, digest, _outlook(visibility))


def unchanged_entries(old: LogVersion, visibility: Visibility) -> int:
    """How many entries, from the first, read now as they did then."""
    history, last = visibility.timeline.history, visibility.timeline.last
    is_ours = old.program == _program() and old.entries <= history.state.position.entries
    if not is_ours or old.digest != history.digest_at(old.entries).decode():
        return 0
    if (low := min(old.entries, last)) == history.state.position.entries:
        return last
    changed = old.outlook.items() ^ _outlook(visibility).items()
    # Corrections after the view's end count too: what players read of the past depends on them.
    undone = (
        int(entry)
        for mark in UNDO_AND_REDO
        for entry, numbers in history.index.marks(mark).items()
        if max(numbers) > low
    )
    first = min([low + 1, *(max(entry, 1) for entry, _ in changed), *undone])
    # A retcon or reroll changes earlier entries, and a dispute's parts are seen together.
    reaches = (
        (number, int(start) if mark == "rewrite" else min(numbers))
        for mark in ("rewrite", "dispute")
        for start, numbers in history.index.marks(mark).items()
        for number in numbers
    )
    for number, start in sorted(reaches, reverse=True):
        if first <= number:
            first = min(first, start)
    return first - 1


def _outlook(visibility: Visibility) -> dict[int, str]:
    """A thing's id is the entry that added it, so no earlier one names it."""
    state, sees, past_shown, outlook = visibility.state, visibility.sees, visibility.past_shown, {}
    if visibility.is_nameless and not visibility.players:  # no secret changes the GM's words
        return {0: repr(state.campaign.start)}
    for id, thing in state.things.items():
        unseen = [field.name for field in state.kind(thing).fields if not sees(id, field.name)]
        hidden = visibility.hidden_fields(id), visibility.hides_setting(id)
        outlook[id] = repr((visibility.name(id), sees(id), hidden, unseen, past_shown(id)))
    # An undone action leaves a stand-in while its actor is backstage, and none once it is hidden.
    for thing in (
        visibility.now.things.values() if isinstance(visibility, PlayersVisibility) else ()
    ):
        if thing.backstage and not thing.hidden and thing.id in outlook:
            outlook[thing.id] += " backstage"
    outlook[0] += repr(state.campaign.start)
    campaign = state.campaign
    for word, entries in (
        ("shown", campaign.revealed_entries),
        ("hidden", campaign.hidden_entries),
    ):
        for entry in entries:
            outlook[entry] = f"{outlook.get(entry, '')} {word}"
    return outlook


@cache
def _program() -> int:
    """Changes with any upgrade, since log entries hold the program's own wording."""
    folders = (Path(package.__file__ or "").parent for package in (ledger, projections))
    files = sorted(file for folder in folders for file in folder.rglob("*.py"))
    return zlib.crc32(ascii([(str(file), file.stat().st_mtime_ns) for file in files]).encode())
