"""A pack's action against a built-in one, and what packs add to the start of a command."""

from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.latency import PROBE, ROUNDS, WRITE
from benchmarks.timing import HEATLEDGER, run, seconds, side_by_side
from heatledger import Campaign, packs
from ledger.games.packs import shipped

ACTIONS = 5_000
CREW = ["{0} crew {0}Crew", "{0} scoundrel {0}Cutter --crew {0}Crew --prowl 2"]
ACTION = "blades act bladesCutter prowl"


def rows(folder: Path, _):
    none, five = folder / "no packs", folder / "five packs"
    for path in (none, five):
        with Campaign.new(path) as campaign:
            campaign.batch(PROBE)
    with Campaign.open(five) as campaign:
        for name in ("blades", "cutters", "hawkers", "shadows", "smugglers"):
            text = shipped.text_of("blades").replace('name = "blades"', f'name = "{name}"')
            campaign.batch([packs.AddPack(text=text), *(line.format(name) for line in CREW)])
    for title, with_packs, without in (
        ("A write", WRITE, WRITE),
        ("A pack's action", ACTION, WRITE),
        ("`status`", "status", "status"),
        ("`wait`", "wait 1d", "wait 1d"),
    ):
        times = side_by_side(
            partial(run, HEATLEDGER, "-c", five, *with_packs.split()),
            partial(run, HEATLEDGER, "-c", none, *without.split()),
            rounds=ROUNDS,
        )
        yield f"{title} with five packs, ms", "no packs", *(1000 * t for t in times), "≤ 1.2"
    with Campaign.open(five) as campaign:
        batches = [[campaign.parse(line).request] * ACTIONS for line in (ACTION, WRITE)]
        rounds = [[seconds(partial(campaign.batch, each)) for each in batches] for _ in range(3)]
    each = (1e6 * median(times) / ACTIONS for times in zip(*rounds, strict=True))
    yield "`blades act` in a batch, µs", "`grid intrude`", *each, "≤ 2"
