"""`search` and `stats` in a long campaign and in a new one, and what they cost `verify`."""

import os
import shutil
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.generate import generate
from benchmarks.timing import HEATLEDGER, baseline, run, seconds, side_by_side
from heatledger import Campaign

ROUNDS = 5
RARE, COMMON = "search courier", "search heat"
CHANGES = {
    "`search` after a rename": ("rename Nyx{n} Vesper{n}", f"{RARE} vesper"),
    "`search` after a `hide`": ("hide Door{n}", RARE),
    "The players' `search` after a rename": ("rename Pip{n} Wren{n}", f"{RARE} --players"),
    "The players' `search` for a common word after a `hide`": (
        "hide Jade{n}",
        f"{COMMON} --players",
    ),
    "The players' `search` for a rare word after a `hide`": ("hide Wanted{n}", f"{RARE} --players"),
}


def rows(folder: Path, events: int):
    long, new = (folder / f"searched {name}.campaign" for name in ("long", "new"))
    for path, size in ((long, events), (new, 1_000)):
        generate(path, size)
    yield from _first_search(long)

    def both(title, times):
        return f"{title}, ms", "1,000 events", *(1000 * time for time in times), "≤ 1.3"

    works = [partial(_command, path, "stats") for path in (long, new)]
    side_by_side(*works, rounds=1)
    yield both("`stats`", side_by_side(*works, rounds=ROUNDS))
    for title, (change, line) in CHANGES.items():
        yield both(title, _after(change, line, (long, new)))


def _first_search(path):
    """For a word that makes it read every entry."""
    with Campaign.open(path) as campaign:
        events = campaign.get("campaign", "events")
    rounds = []
    for _ in range(3):
        shutil.rmtree(Path(os.environ["HEATLEDGER_CACHE"], "tables"), ignore_errors=True)
        times = [seconds(partial(_command, path, line)) for line in ("verify", RARE, "verify")]
        rounds.append([*times, baseline(events)["replay"]])
    before, search, after, replay = map(median, zip(*rounds, strict=True))
    yield "`verify` after a `search`, ms", "before it", 1000 * after, 1000 * before, "≤ 1.3"
    yield "First `search`, events/s", "baseline replay", events / search, events / replay, "≥ 1.5"


def _after(change, line, paths):
    """Each thing that is changed has been in play from the start."""

    def timed(path, n):
        _command(path, change.format(n=n))
        return seconds(partial(_command, path, line))

    for path in paths:
        _command(path, line)
    rounds = [[timed(path, n) for path in paths] for n in range(3)]
    return map(median, zip(*rounds, strict=True))


def _command(path, line):
    run(HEATLEDGER, "-c", path, *line.split())
