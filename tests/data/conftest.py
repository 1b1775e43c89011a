import pytest


@pytest.fixture
def grid_table(table):
    """Entries 2 and 3 add Nyx and Door."""
    table.play("""
        grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15
        grid device Door --firewall d4
    """)
    return table
