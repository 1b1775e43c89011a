"""Everyday commands in a long campaign and in a new one, and what they take in memory."""

import sys
from functools import partial
from pathlib import Path

from benchmarks.generate import generate
from benchmarks.timing import HEATLEDGER, peak_memory, run, side_by_side
from heatledger import Campaign

ROUNDS = 15
BARE_PYTHON = "import click, eventsourcing.sqlite, pydantic\nclass M(pydantic.BaseModel): x: int"
WRITE = "grid intrude Probe Target --aggression 2"
PROBE = [
    "grid runner Probe --logic 25 --instinct 20 --hacking 20 --coding 15",
    "grid device Target --firewall d6",
]


def rows(folder: Path, events: int):
    long, middling, new = (folder / f"{name}.campaign" for name in ("long", "middling", "new"))
    for path, size in ((long, events), (middling, events // 10), (new, 1_000)):
        generate(path, size)
        with Campaign.open(path) as campaign:
            campaign.batch(PROBE)
    for line in ("rebuild", "verify"):
        peaks = [peak_memory(HEATLEDGER, "-c", path, line) / 1024 for path in (long, middling)]
        yield f"Peak memory of `{line}`, MB", "a tenth of the events", *peaks, "≤ 1.5"

    def both(title, work):
        times = side_by_side(partial(work, long), partial(work, new), rounds=ROUNDS)
        return f"{title}, ms", "1,000 events", *(1000 * time for time in times), "≤ 1.3"

    lines = {path: _questions(path) for path in (long, new)}
    for title in lines[long]:
        yield both(title, lambda path, title=title: _command(path, lines[path][title]))
    yield both("A write", lambda path: _command(path, WRITE))
    yield both("`undo`", lambda path: _command(path, "undo"))
    times = side_by_side(
        lambda: _command(long, WRITE), lambda: run(sys.executable, "-c", BARE_PYTHON), rounds=ROUNDS
    )
    yield "A write, whole process, ms", "bare imports", *(1000 * time for time in times), "≤ 1.5"


def _questions(path):
    with Campaign.open(path) as campaign:
        entries, sessions = (campaign.get("campaign", field) for field in ("entries", "session"))
    return {
        "`status`": "status",
        "`get --at`": f"get Nyx3 heat --at {entries * 9 // 10}",
        "`why`": "why Nyx3 heat",
        "`log --last 20`": "log --last 20",
        "One session's export": f"export markdown --session {sessions // 2 + 1}",
    }


def _command(path, line):
    run(HEATLEDGER, "-c", path, *line.split())
