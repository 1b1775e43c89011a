from typing import Annotated

import click

from heatledger.campaign import Campaign
from heatledger.questions import Program
from heatledger.receipt import to_json
from heatledger.terminal import progress_bars, show
from ledger.kit.params import Arg, Opt


class Play(Program):
    """Run a play file. If a line fails, nothing of the file is stored."""

    words = "play"
    example = "play session-3.play"

    file: Annotated[str, Arg("The file, or - for standard input.")]
    quiet: Annotated[bool, Opt("Print only failures.", short="q")] = False

    def main(self, location: str | None, as_json: bool) -> None:
        with Campaign.open(location) as campaign:
            self.run_on(campaign, as_json)

    def run_on(self, campaign: Campaign, as_json: bool) -> None:
        with progress_bars():
            results = campaign.play(self.file, self.quiet)
        if as_json:
            click.echo(to_json([result.data() for result in results]))
        elif not self.quiet:
            for result in results:
                show(result)
