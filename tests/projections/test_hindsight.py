"""Old entries, as later events leave them."""

import pytest

from tests.support.players_eyes import all_that_players_see

RUN = """
chrome hacker Ines --hacking 2 --deck field --public
chrome system Tower --like corporate --public
chrome system Annex --like corporate --public
hide Tower alert
chrome enter Ines {system} --label in
chrome check Ines failure --banes 2 --spend raise --label bad
"""


@pytest.mark.parametrize(
    "later",
    [
        "dispute open bad no",
        "undo",
        'retcon bad --with "chrome check Ines failure --banes 1" --reason x --apply',
    ],
)
def test_what_was_withheld_during_a_run_is_not_quoted_after_it(table, later):
    table.play(RUN.format(system="Tower") + later)
    if table.campaign.get("Ines", "in") == "yes":
        table.play("chrome eject Ines")
    for source, text in all_that_players_see(table.campaign).items():
        assert "against 4 Trial Dice: a failure" not in text, source


def test_a_roll_that_a_retcon_moves_to_a_system_with_a_hidden_field_is_withheld(table):
    table.play(f"{RUN.format(system='Annex')}chrome eject Ines")
    table.play('retcon in --with "chrome enter Ines Tower" --reason x --apply')
    (check,) = [each for each in table.campaign.log(players=True) if each.first_told.label == "bad"]
    assert check.overruled and check.lines
    assert not any("Trial Dice" in line for line in check.lines)


def test_a_bare_change_that_a_retcon_overtook_is_marked(table, export):
    table.play("""
        track add T --public
        track add Other --public
        track up T 3 --label a
        track up T 1 --secret
        track up Other 1 --secret
        retcon a --with "track up T 10" --reason x --apply
    """)
    log = export("markdown", detail="full")
    assert "T: value 10 → 11. *(corrected)*" in log
    assert "- Other: value 0 → 1.\n" in log


def test_a_reroll_still_reads_as_one_after_a_retcon_decides_it_again(table, export):
    table.play("""
        grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15 --public
        grid device Door --public
        grid intrude Nyx Door -a 3 -r 34 -d 8 --label b
        grid intrude Nyx Door -a 3 -r 99 -d 8
        reroll --only roll --roll 12
        retcon b --with "grid intrude Nyx Door -a 3 -d 1" --reason y --apply
    """)
    log = export("markdown", detail="full")
    assert "First try:* ~~Nyx hacks Door and rolls 99" in log
    assert "Second try" not in log


def test_the_end_of_a_run_says_enough_about_its_values(table):
    table.play(f"{RUN.format(system='Tower')}chrome leave Ines")
    assert table.campaign.log(last=1, players=True)[0].lines == ["Ines's run on Tower ends."]


def test_a_dry_run_of_post_needs_no_webhook(table, monkeypatch):
    monkeypatch.delenv("HEATLEDGER_DISCORD_WEBHOOK", raising=False)
    assert "hello" in table.play("note hello\npost --dry-run").partition("hello")[2]


def test_a_withheld_attempt_is_quoted_by_its_outline(table, export):
    table.play(RUN.format(system="Tower") + "dispute open bad no")
    assert "“Ines makes an attempt on Tower: a failure.”" in export("markdown", detail="full")
