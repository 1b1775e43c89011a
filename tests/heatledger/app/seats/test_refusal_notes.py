"""The ledger's own note of a refusal is on record, but no part of play."""

import pytest

from heatledger import Export, Refused
from ledger.commits import watch_commits

PACK = """
[game]
name = "spy"
title = "Spies"
[kinds.agent]
fields.cover = { start = 3, hidden = true }
fields.coin = {}
fields.boss = { kind = "agent" }
[actions.bribe]
takes = [{ name = "who", kind = "agent" }]
steps = 'require(who.coin >= who.cover, f"It takes {who.cover}.")'
[actions.gamble]
takes = [{ name = "who", kind = "agent" }]
steps = '''
won = roll("d6")
who.boss.coin += won
'''
"""
REFUSED = ["--as Ana spy bribe Al", "--as Ana spy gamble Al", "spy gamble Al"]


@pytest.fixture
def spies(table, verified, tmp_path):
    (tmp_path / "spy.toml").write_text(PACK)
    table.play(f"""
        pack add {(tmp_path / "spy.toml").as_posix()}
        session start
        spy agent Al
        seat add Ana --plays Al
        track add Doom --label doom
        track up Doom 2
    """)
    return table.campaign


@pytest.mark.parametrize("line", REFUSED)
def test_undo_and_redo_pass_over_it(spies, table, refusal, line):
    refusal(spies, line)
    spies.do("undo")
    assert spies.get("Doom", "value") == 0
    spies.do("track up Doom 1")
    spies.do("undo")
    refusal(spies, line)
    spies.do("redo")
    assert spies.get("Doom", "value") == 1
    assert "refused" not in str(spies.run("recap --gm"))
    assert "refused" not in spies.ask(Export(format="play", gm=True)).text


def test_the_state_after_it_lacks_what_a_later_undo_voids(spies, refusal):
    spies.do("session end")
    refusal(spies, REFUSED[0])
    note = spies.log(last=1)[0]
    spies.do("undo")
    spies.do("undo")
    spies.do("track up Doom 5")
    assert [(c.before, c.after) for c in spies.log(last=4)[-1].changes] == [(0, 5)]
    spies.do('retcon doom --with "track add Doom --start 1" --reason slip --apply')
    assert spies.get("Doom", "value") == 6
    with pytest.raises(Refused, match="records a refusal"):
        spies.do(f"retcon {note.id} --drop --reason tidy --apply")


def test_spent_draws_name_the_seat_and_no_entry_number(spies, refusal):
    stored = watch_commits()
    assert refusal(spies, REFUSED[1]).code == "withheld"
    assert not stored()
    spent = spies.log(last=1, players=True)[0]
    assert (spent.seat, spent.lines[0]) == (
        "Ana",
        "A command was refused after the ledger had rolled for it.",
    )
