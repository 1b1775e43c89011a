import pytest

from heatledger import Rebuild
from tests.support.repository import SCENARIOS


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_scenario_passes_through_the_installed_command(heatledger, campaign, verified, scenario):
    assert heatledger("play", scenario, env={}).stdout.startswith("2: ")
    live = campaign.status()
    campaign.ask(Rebuild())
    assert campaign.status() == live
