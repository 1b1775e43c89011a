"""`python -m benchmarks.shapes` times everyday commands in campaigns of unusual shapes."""

import os
import shlex
import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.generate import IDLE, generate
from benchmarks.latency import PROBE, WRITE, console, shell
from benchmarks.timing import HEATLEDGER, run, side_by_side
from heatledger import Campaign
from tests.support import moves

ROUNDS = 5
SHAPES = {
    "Plain": [],
    "3,000 things": moves.setup([f"x{number}" for number in range(80)]),
    "2,000 undos": ["undo"] * 2_000,
    "1,000 rerolls": ["roll d6", "reroll"] * 1_000,
    "Early retcon": ['retcon 20 --insert-before "wait 1s" --reason late --apply'],
    "Ten idle years": [*IDLE, "wait 3650d"],
    "500 long notes": ["note " + "and so on " * 9_000] * 500,
}
LINES = {
    "A write": WRITE,
    "`reroll`": "reroll",
    "`undo`": "undo",
    "`wait 1d`": "wait 1d",
    "`status`": "status",
    "`get --at`": "get Nyx3 heat --at 500",
    "`why`": "why Nyx3 heat",
    "`log --last 20`": "log --last 20",
    "One session's export": "export markdown --session 3",
}
INTERFACES = {"A shell line": shell, "A console action": console}


@click.command(help=__doc__)
@click.option("--events", default=100_000, help="Before the campaign is given its shape.")
def main(events):
    with TemporaryDirectory() as folder:
        os.environ["HEATLEDGER_CACHE"] = os.environ["HEATLEDGER_STATE"] = folder
        plain = Path(folder, "plain.campaign")
        generate(plain, events)
        paths = [shutil.copy(plain, Path(folder, f"{n}.campaign")) for n in range(len(SHAPES))]
        for path, lines in zip(paths, SHAPES.values(), strict=True):
            with Campaign.open(path) as campaign:
                campaign.batch([*lines, *PROBE])
        click.echo(f"| ms | {' | '.join(SHAPES)} |\n|---|{'--:|' * len(SHAPES)}")
        for title, line in LINES.items():
            works = [partial(run, HEATLEDGER, "-c", path, *shlex.split(line)) for path in paths]
            _row(title, side_by_side(*works, rounds=ROUNDS))
        for title, interface in INTERFACES.items():
            _row(title, [_in_process(interface, path) for path in paths])


def _in_process(interface, path):
    with interface(path) as work:
        return side_by_side(work, rounds=10 * ROUNDS)[0]


def _row(title, times):
    click.echo(f"| {title} | {' | '.join(f'{1000 * time:,.0f}' for time in times)} |")


main()
