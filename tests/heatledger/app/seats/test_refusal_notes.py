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


def test_a_player_cannot_roll_again_until_a_faulty_rule_lets_the_dice_stand(spies, refusal):
    ana, draws = spies.seat("Ana"), lambda: spies.history.state.position.draws
    refusal(ana, "spy gamble Al")
    (held,), spent = ana.run("calls").answer, draws()
    assert (held.to_gm, held.line) == (True, "spy gamble Al")
    spies.batch(["undo", 'call Ana "spy gamble Al"'])
    for line in ("spy gamble Al", "answer", f"decline {held.id}", f"answer {held.id}"):
        assert refusal(ana, line).code == "not-allowed"
    assert draws() == spent and ana.do("roll d6").dice
    spies.do("edit Al --boss Al")
    assert spies.do(f"answer {held.id}").dice and ana.do("spy gamble Al").dice


def test_a_called_action_that_is_held_keeps_its_secrets(spies, refusal):
    spies.batch(["spy agent Mole --secret", 'call Ana "spy gamble Mole"'])
    ana = spies.seat("Ana")
    refusal(ana, "answer")
    assert "waits for the GM" in str(refusal(ana, "answer"))
    told = [ana.run(line) for line in ("calls", "log", "replay")]
    assert "Mole" not in "".join(f"{each} {each.data()}" for each in told)
    assert "Mole" not in str(ana.run("export markdown --detail full"))


@pytest.mark.parametrize("line", ["retcon 4 --drop --also-drop 5 --reason x --apply", "retire Al"])
def test_a_held_action_stands_in_the_way_of_no_correction(spies, refusal, line):
    refusal(spies, REFUSED[1])
    spies.do(line)
    spies.do("undo")
    spies.do(f"decline {spies.run('calls').answer[0].id}")
    assert not spies.run("calls").answer
