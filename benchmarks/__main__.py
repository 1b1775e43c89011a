"""`python -m benchmarks` prints every speed as a ratio, side by side with what it is held to."""

import os
from compileall import compile_dir
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks import corrections, latency, packs, pushing, searching, throughput


@click.command(help=__doc__)
@click.option("--bulk", default=100_000, help="Events for the throughput rows; 0 skips them.")
@click.option("--long", default=1_000_000, help="Events of the long campaign; 0 skips its rows.")
def main(bulk, long):
    # As an installation does. Otherwise a process may spend its time compiling.
    for package in ("heatledger", "exports", "projections", "ledger"):
        compile_dir(Path(__file__).parents[1] / package, quiet=1)
    click.echo("| What | Against | Ours | That | Ratio | Goal |\n|---|---|--:|--:|--:|---|")
    with TemporaryDirectory() as folder:
        os.environ["HEATLEDGER_CACHE"] = os.environ["HEATLEDGER_STATE"] = folder
        for part, events in (
            *((each, bulk) for each in (throughput, searching, corrections)),
            *((latency, long), (packs, True), (pushing, True)),
        ):
            for what, against, ours, theirs, goal in (
                part.rows(Path(folder), events) if events else ()
            ):
                figures = " | ".join(f"{n:,.{0 if n > 50 else 1}f}" for n in (ours, theirs))
                click.echo(f"| {what} | {against} | {figures} | {ours / theirs:.2f} | {goal} |")


main()
