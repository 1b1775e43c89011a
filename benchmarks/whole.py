"""`python -m benchmarks.whole` times the work that reads a whole campaign, at three sizes."""

import os
import shlex
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.generate import IDLE, generate
from benchmarks.timing import HEATLEDGER, measured
from exports import format_names
from heatledger import Campaign

OTHERS = {
    "`import`": "import out.jsonl imported.campaign",
    "`backup`": "backup copy.campaign",
    "`stats`": "stats",
    "First `search`": "search split",
    "Next `search`": "search crew",
    "`wait 3650d`": "wait 3650d",
    "`retcon` of an early entry": 'retcon 20 --insert-before "wait 1s" --reason late --apply',
    "A write after that": "note later",
}


@click.command(help=__doc__)
@click.argument("sizes", nargs=-1, type=int)
def main(sizes):
    sizes = sizes or (1_000, 100_000, 1_000_000)
    lines = {f"`export {name}`": f"export {name} --gm -o out.{name}" for name in format_names()}
    lines |= OTHERS
    columns = []
    for size in sizes:
        with TemporaryDirectory() as folder:
            os.environ["HEATLEDGER_CACHE"] = os.environ["HEATLEDGER_STATE"] = folder
            generate(Path(folder, "a.campaign"), size)
            with Campaign.open(Path(folder, "a.campaign")) as campaign:
                campaign.batch(IDLE)
            program = HEATLEDGER, "-c", "a.campaign"
            columns.append(
                [measured(*program, *shlex.split(x), cwd=folder) for x in lines.values()]
            )
    click.echo("| Events | " + " | ".join(f"{size:,}" for size in sizes) + " |")
    click.echo("|---|" + "--:|" * len(sizes))
    for title, *cells in zip(lines, *columns, strict=True):
        click.echo(
            f"| {title} | " + " | ".join(f"{s:.1f} s, {mb:.0f} MB" for s, mb in cells) + " |"
        )


main()
