"""Kills its own writers at random moments, and races others, then checks that nothing is lost.

    python -m benchmarks.crash_stress [--kills 500] [--writers 8] [--commands 1000] [--postgres URL]

It prints JSON, and fails at the first entry that is lost, doubled or half there. POSIX only.
"""

import argparse
import json
import multiprocessing
import os
import random
import time
from collections import Counter
from collections.abc import Iterator
from itertools import count
from multiprocessing.synchronize import Barrier
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from heatledger import Campaign
from heatledger.app.files.playfile import play

KILLS_PER_CAMPAIGN = 20
POOL = 1_000_000
processes = multiprocessing.get_context("fork")


def locations(folder: Path, postgres: str | None) -> Iterator[str]:
    while True:
        name = f"stress-{uuid4().hex}"
        if postgres:
            yield f"{postgres}{'&' if '?' in postgres else '?'}campaign={name}"
        else:
            yield str(folder / f"{name}.campaign")


def set_up(location: str) -> None:
    with Campaign.new(location) as campaign:
        campaign.do(f"track add Pool --start {POOL}")


def lower(tag: str, padding: int = 0) -> str:
    return f'track down Pool 3 --note "{tag} {"x" * padding}"'


def stored_tags(location: str, verify: bool) -> Counter[str]:
    """Each tagged entry lowered the pool by 3, so one decided on a stale state would show."""
    with Campaign.open(location) as campaign:
        pool = campaign.get("Pool", "value")
        tags = Counter(entry.note.split()[0] for entry in campaign.history.entries() if entry.note)
        require(pool == POOL - 3 * tags.total(), f"{tags.total()} entries left the pool at {pool}")
        if verify:
            campaign.run("verify")
    return tags


def require(truth: object, failure: str) -> None:
    if not truth:
        raise SystemExit(f"FAILED: {failure}")


def write_until_killed(location: str, name: str, acknowledged: Path, ready: Barrier) -> None:
    """A tag ends in the number of entries that its commit holds."""
    rng = random.Random(name)
    serial = count()
    with acknowledged.open("ab", buffering=0) as receipts:
        ready.wait()
        while True:
            with Campaign.open(location) as campaign:
                for _ in range(rng.randint(1, 10)):
                    # The last kind outgrows SQLite's cache, and reaches the file uncommitted.
                    [(size, padding)] = rng.choices([(1, 0), (20, 0), (30, 90_000)], [80, 18, 2])
                    tag = f"{name}-{next(serial)}/{size}"
                    lines = [lower(tag, padding)] * size
                    if rng.random() < 0.05:
                        lines = ["session start", *lines, "session end"]
                    play(campaign, "\n".join(lines), "stress", quiet=True)
                    receipts.write(f"{tag}\n".encode())


def crashes(kills: int, places: Iterator[str], folder: Path, seed: int) -> dict[str, int]:
    rng = random.Random(seed)
    totals = Counter(kills=0, acknowledged_commits=0, commits_cut_short=0, backups_verified=0)
    while totals["kills"] < kills:
        location, acknowledged = next(places), folder / uuid4().hex
        set_up(location)
        goal = min(kills, totals["kills"] + KILLS_PER_CAMPAIGN)
        while totals["kills"] < goal:
            names = [f"{seed}-{totals['kills'] + n}" for n in range(rng.randint(1, 2))]
            names = names[: goal - totals["kills"]]
            kill_writers(location, names, acknowledged, rng)
            totals["kills"] += len(names)
            totals["commits_cut_short"] += os.path.lexists(f"{location}-journal")
            # Otherwise recovery is left to the next writers, who may be killed during it.
            if rng.random() < 0.5:
                check_commits(location, acknowledged, verify=False)
        totals["acknowledged_commits"] += check_commits(location, acknowledged, verify=True)
        for backup in folder.glob("*.backups/*.campaign"):
            require_whole(stored_tags(str(backup), verify=True))
            totals["backups_verified"] += 1
        for path in list(folder.rglob("*.campaign")):
            path.unlink()
    return totals


def kill_writers(location: str, names: list[str], acknowledged: Path, rng: random.Random) -> None:
    ready = processes.Barrier(len(names) + 1)
    writers = [
        processes.Process(
            target=write_until_killed, args=(location, name, acknowledged, ready), daemon=True
        )
        for name in names
    ]
    for writer in writers:
        writer.start()
    acknowledged.touch()
    before = acknowledged.stat().st_size
    ready.wait(60)
    # On a slow machine, nearly every kill would otherwise come before the first commit.
    if rng.random() < 0.7:
        while acknowledged.stat().st_size == before and all(w.is_alive() for w in writers):
            time.sleep(0.005)
    for writer in writers:
        time.sleep(rng.uniform(0, 0.1))
        writer.kill()
        writer.join()
        require(writer.exitcode == -9, "a writer failed before it was killed")


def check_commits(location: str, acknowledged: Path, verify: bool) -> int:
    tags, promised = stored_tags(location, verify), acknowledged.read_text().split("\n")[:-1]
    lost = set(promised) - tags.keys()
    require(not lost, f"acknowledged, but lost: {lost}")
    require_whole(tags)
    return len(promised)


def require_whole(tags: Counter[str]) -> None:
    for tag, entries in tags.items():
        require(tag.endswith(f"/{entries}"), f"{tag} has {entries} entries")


def write_commands(location: str, name: int, commands: int, ready: Barrier) -> None:
    with Campaign.open(location) as campaign:
        ready.wait(60)
        for number in range(commands):
            campaign.do(lower(f"{name}-{number}"))


def race(locations_of_writers: list[str], commands: int) -> float:
    """The seconds that one process for each location takes, all at once."""
    ready = processes.Barrier(len(locations_of_writers) + 1)
    writers = [
        processes.Process(
            target=write_commands, args=(location, name, commands, ready), daemon=True
        )
        for name, location in enumerate(locations_of_writers)
    ]
    for writer in writers:
        writer.start()
    ready.wait(60)
    started = time.perf_counter()
    for writer in writers:
        writer.join()
        require(writer.exitcode == 0, "a writer failed")
    return time.perf_counter() - started


def many_writers(writers: int, commands: int, location: str) -> dict[str, float]:
    set_up(location)
    seconds = race([location] * writers, commands)
    tags = stored_tags(location, verify=True)
    expected = Counter(f"{name}-{number}" for name in range(writers) for number in range(commands))
    require(tags == expected, f"lost: {expected - tags}, doubled: {tags - expected}")
    return {"writers": writers, "entries": tags.total(), "seconds": round(seconds, 1)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=500)
    parser.add_argument("--writers", type=int, default=8)
    parser.add_argument("--commands", type=int, default=1000, help="for each writer")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--postgres", metavar="URL", help="a throwaway database to use instead")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["HEATLEDGER_STATE"] = scratch
        places = locations(folder, options.postgres)
        report = {
            "many_writers": many_writers(options.writers, options.commands, next(places)),
            "crashes": crashes(options.kills, places, folder, options.seed),
        }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
