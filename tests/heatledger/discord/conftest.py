import socket

import pytest


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    def refuse(*arguments, **_):
        pytest.fail(f"The bot's tests use no network: {arguments}")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)


@pytest.fixture
def crew(table):
    """Each secret has the word canary in it."""
    table.play("""
        grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15
        grid runner Vex --logic 25 --instinct 20 --hacking 20 --coding 15
        grid runner CanaryGhost --logic 30 --instinct 30 --hacking 30 --coding 30 --secret
        grid device Door --firewall d4 --public
        grid device CanaryVault --firewall d12 --secret
        seat add Ana --plays Nyx
        seat add Ben --plays Vex
    """)
    return table.campaign
