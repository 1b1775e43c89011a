import pytest

from heatledger.app.language.memory import Memory
from heatledger.shell.session import Session


def test_a_call_shows_what_the_player_may_see_and_is_rolled_once(ana, bo, campaign, refusal):
    line = "grid intrude Nyx Door --mod -10 --defender Ghost --defender-mod 5"
    campaign.do(f'call Ana "{line}" --note Quick!')
    campaign.batch(["rename Door Gate", "rename Ghost Shade", "session end", "session start"])
    (call,) = ana.run("calls").answer
    assert (call.line, call.note, call.open) == (
        "grid intrude Nyx Gate --mod -10",
        "Quick!",
        ["aggression"],
    )
    assert bo.run("calls").answer == [] and "calls on" not in str(bo.run("log"))
    assert refusal(bo, f"answer {call.id}").code == "no-such-call"
    assert "needs --aggression" in str(refusal(ana, "answer"))
    for more in (
        "--mod 50",
        "--hardline",
        "--roll 1",
        "--defender-fail",
        "--device Slate",
        "--secret",
    ):
        assert refusal(ana, f"answer -a 2 {more}").code == "not-allowed"
    receipt = ana.do("answer -a 2")
    assert "Shade" not in str(receipt) + str(receipt.data()) + str(ana.run("log --json"))
    entry = campaign.log(last=1)[0]
    assert entry.seat == "Ana" and "--defender Shade" in entry.command and not entry.chosen
    assert refusal(ana, f"answer {call.id} -a 2").code == "no-such-call"
    campaign.do("undo")
    assert ana.run("calls").answer == [call]
    ana.do(f"decline {call.id}")
    assert campaign.run("calls").answer == []


def test_a_call_keeps_back_a_hidden_target_and_a_blind_roll(ana, campaign, refusal):
    campaign.do('call Ana "grid intrude Nyx Vault"')
    assert "leaves --aggression to you" in str(refusal(ana, "answer"))
    assert ana.run("calls").answer[0].line == "grid intrude Nyx (something hidden)"
    assert "Vault" not in str(ana.do("answer -a 3").data())
    campaign.do('call Ana "roll d20 vs 17 --by Nyx --secret"')
    assert "17" not in ana.run("calls").answer[0].line
    receipt = ana.do("answer")
    assert receipt.lines == ["Recorded. Only the GM sees what came of it."] and not receipt.dice


def test_a_call_may_leave_the_result_to_the_player(ana, table, refusal):
    table.play("""
        chrome hacker Ines --hacking 2 --deck field
        chrome system Tower --like office
        chrome enter Ines Tower
        call Ana "chrome check Ines"
        refuse --as Ana answer --result success
        rule set seats.dice table
        --as Ana answer --result success
        expect Ines layer 1
        refuse call Ana "wait 1d"
        refuse call Ana "grid intrude Nyx Nowhere"
        refuse call Ana "grid intrude Nyx Door -a 9"
    """)


def test_a_player_asks_for_a_reroll_and_the_gm_grants_it(ana, bo, campaign, refusal):
    rolled = ana.do("roll d100 --by Nyx")
    assert "no roll of yours" in str(refusal(bo, f'call gm "reroll {rolled.id}"'))
    assert refusal(ana, f'call gm "reroll {rolled.id} --faces 100"').code == "not-allowed"
    bo.do("roll d6")
    asked = ana.do("call gm reroll --note Grit")
    assert refusal(ana, f"answer {asked.id}").code == "not-allowed"
    assert f"Ana asks for: reroll {rolled.id}" in str(campaign.run("calls"))
    campaign.do("answer --faces 77")
    entry = next(entry for entry in ana.log() if entry.id == rolled.id)
    assert (entry.dice[0].face, entry.seat) == (77, "Ana") and not campaign.run("calls").answer


def test_a_retcon_adds_no_call_that_nobody_could_answer(ana, table):
    for way in ("--insert-before", "--with"):
        line = f'retcon 8 {way} "call Ana ""roll d6""" --reason late --apply'
        assert "cannot add a call" in table.refused(line)


def test_a_granted_reroll_is_provable(ana, campaign):
    ana.do("grid intrude Nyx Door --aggression 2")
    ana.do("call gm reroll")
    ana.do('note "I spend Grit." --to gm')
    dice = campaign.do("answer").dice
    assert dice
    assert all(die.draw for die in dice)


@pytest.mark.parametrize(
    ("call", "line", "answers"),
    [
        ('Ana "grid intrude Nyx Door --defender Ghost"', "--as Ana answer --aggression 2", [34, 5]),
        ('Ana "grid intrude Nyx Door --aggression 2 --roll 7"', "--as Ana answer", [5]),
        ('Ana "roll 2d6"', "--as Ana answer", [2, 5]),
        ('gm "reroll first" --by Ana', "answer", [17]),
    ],
)
def test_the_shell_asks_for_the_dice_of_an_answer(ana, table, campaign, call, line, answers):
    table.play(f"rule set seats.dice table\nroll d20 --by Nyx --label first\ncall {call}")
    left = [*answers]
    shell = Session(campaign, Memory(), ask=lambda _: str(left.pop(0)))
    shell.choose_dice(["table"])
    assert not [*shell.run([line])]
    rolled = [entry for entry in campaign.log() if entry.dice][-1]
    assert [die.face for die in rolled.dice if die.by == "table"][-len(answers) :] == answers
