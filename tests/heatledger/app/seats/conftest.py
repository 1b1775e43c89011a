import pytest

from heatledger import BadUsage, Refused

CAST = """
    session start
    grid device Slate --ram 4
    grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15 --deck Slate
    grid runner Rook --logic 20 --instinct 20 --hacking 10 --coding 10
    grid runner Ghost --logic 30 --instinct 30 --hacking 30 --coding 30 --secret
    grid device Door --firewall d4
    grid device Vault --firewall d12 --secret
    track add Rations --start 3 --strict
    seat add Ana --plays Nyx --plays Rations
    seat add Bo --plays Rook
"""


@pytest.fixture
def ana(table, verified):
    table.play(CAST)
    return table.campaign.seat("Ana")


@pytest.fixture
def bo(ana, campaign):
    return campaign.seat("Bo")


@pytest.fixture
def refusal():
    def of(client, line):
        with pytest.raises((Refused, BadUsage)) as error:
            client.run(line)
        return error.value

    return of
