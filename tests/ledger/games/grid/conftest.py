import pytest


@pytest.fixture
def table(table):
    """Nyx tests at 65 for Hacking and 60 for Coding, Warden at 50 and 55."""
    table.play("""
        grid device Slate --ram 4 --public
        grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 10 --deck Slate --public
        grid device Rig --ram 4 --public
        grid runner Warden --logic 20 --instinct 20 --hacking 10 --coding 15 --deck Rig --public
        grid device Door --ram 4 --public
        grid device Turret --firewall d6 --shielding 2 --ram 4 --public
    """)
    return table


@pytest.fixture
def running(table):
    """Adds a Script of 1 RAM, and starts it on a device."""

    def start(name, profile="", on="Slate"):
        table.play(f"""
            grid script {name} --ram 1 {profile} --public
            grid load {on} {name}
            grid start {on} {name}
        """)

    return start
