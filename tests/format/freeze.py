"""Freezes today's format: `python -m tests.format.freeze`, once, for the release that brings it.

It plays `format-N.play` into `format-N.campaign`, and records its answers and today's shapes.
"""

import json
import os
import shutil
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from heatledger import Campaign, Refused, Seal
from ledger.entries.entry import FORMAT
from tests.format.samples import HERE, lacking, seen_by_each
from tests.format.schemas import schemas_text
from tests.support.random_play import values


def play(campaign, text):
    """A commit for each line, so that the ledger's dice are provable."""
    lines = (line for line in text.splitlines() if line and not line.startswith("#"))
    for line in lines:
        while line.count('"') % 2:
            line += f"\n{next(lines)}"
        print(line, file=sys.stderr)
        if line.startswith("refuse "):
            with pytest.raises(Refused):
                send(campaign, line.removeprefix("refuse "))
        else:
            send(campaign, line)


def send(campaign, line):
    if line.startswith("--as "):
        _, seat, line = line.split(" ", 2)
        campaign.seat(seat).do(line, request_id=line)
    else:
        campaign.do(line)


def answers(campaign):
    entries = campaign.get("campaign", "entries")
    return {
        "seal": campaign.ask(Seal()),
        "entries": entries,
        "events": campaign.get("campaign", "events"),
        "values": {at: values(campaign, at) for at in range(entries, 1, -50)},
        "seen": seen_by_each(campaign),
    }


def freeze():
    name = f"format-{FORMAT}"
    with TemporaryDirectory() as folder, chdir(HERE):
        os.environ["HEATLEDGER_STATE"] = os.environ["HEATLEDGER_CACHE"] = folder
        path = Path(folder, f"{name}.campaign")
        with Campaign.new(path, "Every event") as campaign:
            play(campaign, Path(f"{name}.play").read_text("utf-8"))
            answered = json.dumps(answers(campaign), indent=1, ensure_ascii=False)
        if missing := lacking(path, json.loads(schemas_text())):
            sys.exit(f"{name}.play stores no {', '.join(missing)}.")
        shutil.copyfile(path, path.name)
        Path(f"{name}.json").write_text(f"{answered}\n", "utf-8")
        Path(f"schemas-{FORMAT}.json").write_text(schemas_text(), "utf-8")


if __name__ == "__main__":
    freeze()
