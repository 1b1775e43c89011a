"""Campaigns that the release wrote, and what it answered for them. They are never made again."""

import json
from pathlib import Path
from typing import get_args

from heatledger import Campaign, ListCalls, ListSeats, Verify
from ledger.entries.entry import ChangeOfStep
from tests.support.forging import read_entries

HERE = Path(__file__).parent
RELEASED = HERE / "released"

# Entries of the night.
MEAL, LUCK, PUSH, UNDO, EDIT, REROLL, PROBE, AGAIN, AIM = 11, 12, 14, 16, 18, 20, 21, 26, 27
CAMERA, SLIP_UNDONE, END = 32, 36, 38


def answers(path):
    return json.loads((RELEASED / f"{path.stem}.json").read_text(encoding="utf-8"))


def verdict(path):
    with Campaign.open(path) as campaign:
        return campaign.ask(Verify())


def players_values(campaign):
    return {card.name: card.fields for card in campaign.status(players=True).things}


def holds(found, expected):
    """A later version may give a thing more fields."""
    return found.keys() == expected.keys() and all(
        fields == found[name] or fields.items() < found[name].items()
        for name, fields in expected.items()
    )


def seen_by_each(campaign):
    """What the table and each player's seat know: values, the ids of entries, and open calls."""
    seats = {s.name: campaign.seat(s.name) for s in campaign.ask(ListSeats()) if not s.gm}
    return {
        name: {
            "values": {card.name: card.fields for card in reader.status(players=is_all).things},
            "entries": " ".join(entry.id for entry in reader.log(players=is_all)),
            "calls": [] if is_all else [call.id for call in reader.ask(ListCalls())],
        }
        for name, reader in {"the table": campaign, **seats}.items()
        for is_all in [reader is campaign]
    }


def lacking(path, schemas):
    """The shapes, parts of an entry and sorts of revision of which the campaign stores none."""
    entries = [json.loads(row)["entry"] for row in read_entries(path)]
    revisions = [
        revision
        for entry in entries
        for revision in (*entry.get("revisions", ()), *entry.get("redecided", {}).values())
    ]
    events = [event for entry in entries for event in entry["events"]]
    stored = {
        "command answer",  # its entry is that of the command that was called for
        *(f"event {event['type']}" for event in events),
        *(f"thing {event['kind']}" for event in events if "attributes" in event),
        *(f"command {entry['command']}" for entry in entries),
        *(f"part {part}" for step in (*entries, *revisions) for part in step),
        *(f"revision {revision['change']}" for revision in revisions),
    }
    wanted = {
        *(name for name in schemas if " " in name),
        *(f"part {part}" for part in (*schemas["Entry"], *schemas["Revision"])),
        *(f"revision {change}" for change in get_args(ChangeOfStep)),
    }
    return sorted(wanted - stored)
