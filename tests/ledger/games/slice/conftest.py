import pytest


@pytest.fixture
def table(table):
    table.play("""
        slice slicer Teela --hacking d8 --vigor d6 --public
        slice host Dock --security trivial --public
        slice host Droid --security trivial --droid --public
    """)
    return table
