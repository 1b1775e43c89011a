"""Words that a secret entry gives a public thing stay off its card."""

import pytest

from tests.support.players_eyes import all_that_players_see
from tests.support.table import fresh_table

pytestmark = pytest.mark.usefixtures("verified")

KIRA = 'add character Kira --text "a friend" --stat dex=2 --public --label kira'
EDIT = "edit Kira --text traitor --stat spite=4 --label slip"
ANEW = 'retcon kira --with "add character Kira --text traitor --stat dex=2 --stat spite=4"'


@pytest.mark.parametrize(
    "lines",
    [
        f"{EDIT}\nhide --entry slip",
        "edit Kira --text traitor --label slip\nedit Kira --text pal\nhide --entry slip",
        f"{ANEW} --reason x --secret --apply",
        f"rename Kira K\n{ANEW} --reason x --apply --label slip\nhide --entry slip\nrename K Kira",
        f"{ANEW} --reason x --secret --apply\nretcon first --drop --reason x --apply",
        f"{ANEW} --reason x --secret --apply\nretcon kira --text traitors --reason x --apply",
    ],
)
def test_they_are_hidden_here_and_in_a_copy(table, export, lines):
    table.play(f"track add Doom --label first\n{KIRA}\n{lines}")
    with fresh_table() as copy:
        copy.play(export("play", gm=True))
        for campaign in (table.campaign, copy.campaign):
            seen = str(all_that_players_see(campaign))
            assert "traitor" not in seen
            assert "spite" not in seen
            assert campaign.get("Kira", "dex", players=True) == 2


@pytest.mark.parametrize(
    "lines",
    [
        f"{EDIT}\nundo\nhide --entry slip",
        f"{EDIT} --secret\nundo",
        f"{EDIT} --secret\nretcon slip --drop --reason x --apply",
        f"{ANEW} --reason x --secret --apply\nundo",
    ],
)
def test_they_stay_unseen_once_they_are_taken_back(table, lines):
    table.play(f"{KIRA}\n{lines}")
    assert table.campaign.get("Kira", "text", players=True) == "a friend"
    seen = str(all_that_players_see(table.campaign))
    assert "traitor" not in seen
    assert "spite" not in seen


def test_so_does_a_text_of_a_pack(table):
    table.play("""
        pack add blades
        blades crew Crows --public
        edit Crows --lair sewers --label slip
        hide --entry slip
    """)
    assert "sewers" not in str(table.campaign.run("status --players"))
    assert "sewers" not in str(table.campaign.run("log --players"))


def test_hiding_the_adding_of_a_pack_names_no_thing(campaign):
    number = campaign.do("pack add blades").number
    assert not campaign.do(f"hide --entry {number}").watch
