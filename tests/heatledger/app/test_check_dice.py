"""Checking the dice from a log alone."""

import json
import random
import re
from contextlib import suppress

import pytest

from heatledger import BadUsage, Refused
from heatledger.app.dice_check import check_dice
from ledger.games.slice.cards import DECK
from ledger.writing.fair_dice import derive
from tests.support import moves

LOGS = {"html": {}, "html in full": {"detail": "full"}, "markdown": {"detail": "full"}}
CAST = "grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15\ngrid device Door"


@pytest.fixture(params=LOGS)
def log(request, export):
    return lambda **more: export(request.param.split()[0], **LOGS[request.param], **more)


@pytest.fixture
def check(tmp_path):
    def run(text, *kept):
        (tmp_path / "log").write_text(text, "utf-8")
        return check_dice(str(tmp_path / "log"), kept)

    return run


def night(campaign, *lines):
    """Each line is a commit of its own. Returns the commitment."""
    started = campaign.do("session start --salt '*a_b* <c>&amp;'")
    for line in [*lines, "session end"]:
        campaign.do(line)
    return re.search("[0-9a-f]{64}", str(started))[0]


def faults(check, text, *kept):
    return check(text, *kept).faults


def test_an_honest_log_of_random_play_is_sound(campaign, export, check):
    rng = random.Random(3)
    campaign.batch(moves.setup(["A"]))
    corrections = ["undo", "redo", "reroll", "reroll", "session renew", "session salt late"]
    for _ in range(2):
        campaign.do("session start --salt early")
        for game in rng.choices(list(moves.GAMES.values()), k=70):
            line = game.move(rng, "A", campaign.get)
            hide = f"hide --entry {campaign.get('campaign', 'entries')}"
            with suppress(Refused):
                campaign.do(rng.choice([*corrections, hide]) if rng.random() < 0.3 else line)
        with suppress(Refused):
            campaign.do("session end")
    for name, options in LOGS.items():
        whole, first = (check(export(name.split()[0], session=n, **options)) for n in (None, 1))
        assert whole.faults == first.faults == [] and whole.checked > 5


def test_each_form_of_roll_is_checked_in_its_words(campaign, log, check):
    rolls = ["d20", "4d6kh3+2 vs 10", "4dF", "d66", "d%", "3d2!", "6d10>=8"]
    campaign.batch(
        [
            *CAST.splitlines(),
            "slice slicer T --hacking d4 --vigor d4",
            "slice host H --security basic",
        ]
    )
    lines = ["grid intrude Nyx Door -a 3", "slice begin T H", "slice draw T", "slice roll T"]
    commitment = night(campaign, *(f"roll {roll}" for roll in rolls), *lines)
    verdict = check(log(), commitment.upper())
    assert verdict.checked == campaign.history.state.position.draws
    assert verdict.faults == verdict.remarks == []


def test_a_changed_face_is_named_wherever_it_is_read(campaign, log, check):
    night(campaign, "roll d100", "roll 2d1000+1")
    face, first, _ = (die.face for entry in campaign.log() for die in entry.dice)
    text, other = log(), face % 100 + 1
    listed = text.replace(f"d100 = {face} ", f"d100 = {other} ")
    everywhere = listed.replace(f"d100: {face}.", f"d100: {other}.")
    (fault,) = faults(check, everywhere)
    assert fault.endswith(f"draw 1 shows {other} on a d100, but the seed gives {face}.")
    assert faults(check, listed) and faults(check, text.replace(f"[{first}, ", "[1001, "))
    assert faults(check, text.replace(f"d100: {face}.", f"d100: {other}.", 1))


def test_a_wrong_sum_or_check_is_named(campaign, log, check):
    campaign.batch(["add character Kira --stat dex=-2 --stat str=9 --public", "pack add ironsworn"])
    rolls = ["2d1*3+1 vs 9", "d1+@dex --by Kira", "d1 under @str --by Kira", "4d6ro1e6d1>4f2"]
    rolls += ["(d8!,d6!)kh1*2[fire] for it: now", "d20-@dex*2 adv vs @str --by Kira", "d66+4dF"]
    campaign.do("ironsworn hero Kaya --edge 2")
    night(campaign, *(f"roll {roll}" for roll in rolls), "ironsworn move Kaya edge")
    text = log()
    assert faults(check, text) == []
    for old, new, fault in [
        ("+ 1 = 7.", "+ 1 = 9.", "do not give [1, 1] × 3 + 1 = 9"),
        ("× 3 + 1 = 7.", "× 3 + 3 = 9.", "do not give [1, 1] × 3 + 3 = 9"),
        ("Failure by 2.", "Success by 2.", "7 is no success by 2"),
        ("dex = -1.", "dex = 3.", "dex = 3"),
        ("Success by 8 against", "Success by 9 against", "1 is no success by 9"),
    ]:
        assert fault in " ".join(faults(check, text.replace(old, new, 1)))


@pytest.mark.parametrize("draw", [1, 2, 3])
def test_a_roll_that_is_cut_out_is_missing(campaign, log, check, draw):
    night(campaign, "roll d20", "roll d20", "undo", "roll d20")
    cut = re.sub(rf"Dice: d20 = \d+ \(draw {draw}\)", "", log())
    assert faults(check, cut) == [f"Draw {draw} is missing."]


def test_another_seed_or_commitment_is_found_out(campaign, log, check):
    commitment = night(campaign, "roll d20")
    assert faults(check, log(), "0" * 64) == [f"Your commitment {'0' * 64} is not in the log."]
    forged = re.sub(r"(?<=Dice seed: )\w+", "1" * 64, log())
    assert "is not that of its commitment" in faults(check, forged, commitment)[0]
    assert "--commitment" in str(check(log()))


@pytest.mark.parametrize("hide", ["hide --entry 5", "hide Nyx"])
def test_a_hidden_roll_is_withdrawn_in_plain_sight(table, campaign, export, log, check, hide):
    table.play(f"{CAST}\nsession start")
    campaign.do("roll d20 --by Nyx")
    assert "The seed will give away the provable dice of entry 5" in str(campaign.do(hide))
    campaign.do("session end")
    for text in (log(), export("markdown"), export("csv"), table.play("log --players")):
        assert "A provable roll was withdrawn: draw 1." in text and not re.search(r"\bd20\b", text)
    assert "Withdrawn by the GM, and not shown: draw 1." in check(log()).remarks
    assert faults(check, log()) == []


def test_a_reroll_that_falls_the_same_withdraws_nothing(campaign, log, check):
    night(campaign, "roll d1", "reroll")
    assert "withdrawn" not in log() and faults(check, log()) == []
    assert "2 dice checked" in str(check(log()))


def test_hiding_the_tables_roll_withdraws_nothing(table, campaign, export):
    table.play("session start\nroll d20 --faces 3")
    assert "seed" not in str(campaign.do("hide --entry 3")) and "withdrawn" not in export("html")


def test_a_draw_that_gave_a_dealt_card_is_accounted_for(table, campaign, log, check):
    table.play(
        "slice slicer T --hacking d4 --vigor d4\nslice host H --security basic\nsession start"
    )
    seed, draw = campaign.history.state.position.seed, 1
    while derive(seed, [], draw, 54) > 52:  # a Joker would reshuffle
        campaign.do("roll d6")
        draw += 1

    card = DECK[derive(seed, [], draw, 54) - 1]
    table.play(f"slice begin T H\nslice draw T {card}\nslice roll T --trait 3 --wild 6,5")
    campaign.batch(["slice draw T", "session end"])
    assert "already dealt: draw" in log() and faults(check, log()) == []


def test_dice_in_the_commit_of_their_commitment_are_not_provable(table, campaign, verified):
    table.play("session start\nroll d20")
    table.play("roll d20\nsession end\nsession start\nroll d20")
    assert [die.draw for entry in campaign.log() for die in entry.dice] == [0, 1, 0]


def test_tables_carry_the_draws(table, campaign, export):
    night(campaign, "roll d20", "roll d8 --faces 3")
    campaign.do("roll d4")
    sql = 'query "SELECT sides, rolled_by, draw, provable FROM dice ORDER BY entry" --players'
    rows = [(20, "ledger", 1, 1), (8, "table", None, 0), (4, "ledger", None, 0)]
    assert list(map(tuple, campaign.run(sql).answer.rows)) == rows
    assert re.findall(r"\((ledger.*?|table)\)", export("csv")) == [
        *("ledger, draw 1", "table", "ledger, not provable")
    ]


@pytest.mark.parametrize(("old", "new"), [("\n", "\r"), (" (draw", "\N{NO-BREAK SPACE}(draw")])
def test_an_editors_spacing_is_no_fault(campaign, log, check, old, new):
    night(campaign, "roll d20")
    verdict = check(log().replace(old, new))
    assert (verdict.checked, verdict.faults) == (1, [])


def test_an_open_session_proves_nothing_yet(campaign, log, check):
    campaign.do("session start")
    campaign.do("roll d20")
    assert re.match(r"No die was checked.*\n.*not revealed yet", str(check(log())))


def test_what_is_no_such_log_is_refused(campaign, export, check):
    night(campaign, "roll d20")
    for text, cause in ((export("markdown"), "only the story"), (export("csv"), "no dice commit")):
        with pytest.raises(Refused, match=cause):
            check(text)
    with pytest.raises(BadUsage, match="64"):
        check(export("html"), "abc")


def test_the_command_needs_no_campaign(campaign, export, heatledger, tmp_path):
    commitment = night(campaign, "roll d20")
    log = export("markdown", detail="full").replace("\n", "\r\n")
    (tmp_path / "log.md").write_text(log, "utf-8-sig", newline="")
    elsewhere = {"HEATLEDGER_CAMPAIGN": "none.campaign"}
    done = heatledger("check-dice", "log.md", "--commitment", commitment, env=elsewhere)
    assert done.stdout == "Sound: 1 die checked against the seed, and no draw is missing.\n"
    failed = heatledger("check-dice", "log.md", "--commitment", "0" * 64, "--json", status=1)
    assert json.loads(failed.stdout)["sound"] is False
