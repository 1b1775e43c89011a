"""Tests written as play files."""

from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from heatledger import BadUsage, Campaign, Refused
from heatledger.app.files.playfile import play


class Table:
    def __init__(self, campaign):
        self.campaign = campaign

    def play(self, text):
        """Run lines as one play file, `expect` and `refuse` included. Returns what it prints."""
        return "\n".join(map(str, play(self.campaign, text, "test")))

    def refused(self, line):
        """The message of a line that must be rejected and store nothing."""
        before = self.campaign.get("campaign", "entries"), self.campaign.status()
        with pytest.raises((Refused, BadUsage)) as error:
            self.campaign.run(line)
        assert (self.campaign.get("campaign", "entries"), self.campaign.status()) == before
        return str(error.value)


@contextmanager
def fresh_table():
    """For property tests, which need a campaign for each example."""
    with (
        TemporaryDirectory() as folder,
        Campaign.new(Path(folder, "test.campaign"), title="Test") as campaign,
    ):
        yield Table(campaign)
