"""Many corrections in one batch, against a tenth as many."""

import shutil
from pathlib import Path
from secrets import token_hex
from statistics import median

from benchmarks.generate import generate
from benchmarks.latency import PROBE, WRITE
from benchmarks.timing import seconds
from heatledger import Campaign

ROUNDS = 3
REACH = 30  # entries


def _undos(many, first):
    return [WRITE, "wait 1m"] * (many // 2), ["undo"] * many


def _rerolls(many, first):
    return [WRITE], ["reroll"] * many


def _retcons(many, first):
    """Each changes all the entries after it, and so all that the one before changed."""
    return ["wait 1s"] * REACH, [_longer_wait(first + n % 5, n) for n in range(many)]


def _retcons_during_play(many, first):
    """Each has one more entry to change, so ten times as many change a hundred times as much."""
    return ["wait 1s"], [line for n in range(many) for line in ("wait 1s", _longer_wait(first, n))]


def _longer_wait(entry, n):
    return f'retcon {entry} --with "wait {n + 2}s" --reason slip --apply'


SHAPES = {
    "undos in a row": (_undos, 1_000),
    "rerolls of one roll": (_rerolls, 300),
    f"retcons over the same {REACH} entries": (_retcons, 100),
    "retcons of one entry as play goes on": (_retcons_during_play, 100),
}


def rows(folder: Path, events: int):
    """They follow a campaign with a tenth of the events."""
    source = folder / "corrected.campaign"
    generate(source, events // 10)
    for title, (shape, many) in SHAPES.items():
        rounds = [
            [*_cost(source, shape, many), *_cost(source, shape, many // 10)] for _ in range(ROUNDS)
        ]
        time, growth, less_time, less_growth = map(median, zip(*rounds, strict=True))
        against = f"{many // 10} of them"
        yield f"{many:,} {title}, ms", against, 1000 * time, 1000 * less_time, "≤ 12"
        if title.startswith("retcons"):
            yield (
                "What they add to the file, kB",
                against,
                growth / 1000,
                less_growth / 1000,
                "≤ 12",
            )


def _cost(source, shape, many):
    """Seconds, and bytes of entries."""
    with Campaign.open(shutil.copy(source, source.with_stem(token_hex(8)))) as campaign:
        campaign.batch(PROBE)
        played, corrections = shape(many, campaign.get("campaign", "entries") + 1)
        campaign.batch(played)
        first = campaign.get("campaign", "entries") + 1
        took = seconds(lambda: campaign.batch(corrections))
        return took, sum(len(row) for page in campaign.history.rows(first) for row in page)
