"""The shell and paging, through a pseudo-terminal."""

import stat

import click
import pytest

from tests.support.cast import CAST
from tests.support.terminal import Terminal

PROMPT = "» "
UP, CTRL_C, CTRL_D = "\x1b[A", "\x03", "\x04"


@pytest.fixture
def start(table, tmp_path):
    table.play(CAST)
    return lambda *words: Terminal(tmp_path, "heatledger", *words)


def test_a_session_with_completion_short_forms_and_mistakes(start, campaign, tmp_path):
    (tmp_path / "next scene.play").write_text("wait 5m\n")
    with start("shell") as shell:
        shell.type(shows="Nyx  Heat 2 of 20", at=PROMPT)
        shell.type("intr\t", at="intrude ")
        shell.type("vex m\t", at='intrude vex "Main Door" ')
        shell.type("--h\t", shows="Plugged in")
        shell.type("a\t", at="--hardline ")
        shell.type("-a 3 -r 34 -d 7 -f 1\r", shows="Vex  Heat 3 of 20", at=PROMPT)
        shell.type("intrude -a 1 -r 90 -d 1 -f 1\r", shows="(assumed Vex")
        shell.type(at="Did you mean Vex and Main Door? [y/N] › ")
        shell.type("y\r")
        shell.type(shows="11: ", at=PROMPT)

        shell.type("purge Nxy\r", shows="Did you mean Nyx?", at=PROMPT)
        shell.type("note never sent", at="sent")
        shell.type(CTRL_C, at=PROMPT)
        shell.type('note "Rain,\r', at="… ")
        shell.type('then sirens."\r', shows="12: Rain,\n    then sirens.", at=PROMPT)
        shell.type("play ne\t", at='play "next scene.play" ')
        shell.type("\r", shows="Day 1, 00:05 · no session", at=PROMPT)
        shell.type("help purge\r", shows="Usage: grid purge RUNNER", at=PROMPT)

        campaign.do("session start")
        shell.type(shows="· session 1 ·")
        shell.type(CTRL_D)
        assert shell.exit_status() == 0
    assert campaign.get("campaign", "entries") == 14


def test_table_dice_are_asked_for_and_recorded_once(start, campaign):
    with start("shell", "--table-dice") as shell:
        shell.type(shows="table dice", at=PROMPT)
        shell.type("intrude Turret -a 3\r", at="[y/N] › ")
        shell.type("\r", shows="Nothing was recorded.", at=PROMPT)
        shell.type("intrude Nyx Turret -a 3\r", at="roll d100 › ")
        shell.type(CTRL_C, shows="Stopped.", at=PROMPT)
        shell.type("intrude Nyx Turret -a 3\r", at="roll d100 › ")
        shell.type("00,2\r", at="die d8 › ")
        shell.type("9\r", shows="A d8 cannot show 9.", at="die d8 › ")
        shell.type("7\r", at="firewall d6 › ")
        shell.type("\r", shows="10: ", at=PROMPT)
        shell.type("roll d6 --label opening\r", shows="already has the label", at=PROMPT)
        shell.type("roll d6 --label late\r", at="faces d6 › ")
        campaign.do("note first --label late")
        shell.type("4\r", at="roll d6 --faces 4 --label late")
    roll, die, firewall = next(campaign.history.entries(10)).dice
    assert (roll.face, roll.by, die.face, die.by, firewall.by) == (2, "table", 7, "table", "ledger")


def test_history_is_private_and_outlasts_the_shell(start, tmp_path):
    with start("shell") as shell:
        shell.type(at=PROMPT)
        shell.type("note Vex is the mole --secret\r", shows="10 (secret): ", at=PROMPT)
        shell.type("nonsense https://example.invalid/token\r", shows="no command", at=PROMPT)
        shell.type("quit\r")
        assert shell.exit_status() == 0
    (history,) = (tmp_path / "home").rglob("history/*")
    assert stat.S_IMODE(history.stat().st_mode) == 0o600
    assert "token" not in history.read_text()
    with start("shell") as shell:
        shell.type(at=PROMPT)
        shell.type(UP, at="quit")
        shell.type(UP, at="note Vex is the mole --secret")


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_receipt_is_coloured_unless_that_is_turned_off(start, monkeypatch, no_color):
    monkeypatch.setenv("NO_COLOR", no_color)
    with start("grid", "damage", "Turret", "1") as write:
        assert write.exit_status() == 0
        said = write.child.before.decode()
    assert click.unstyle(said).startswith("10: Turret")
    assert (click.style("6 → 5", bold=True) in said) == ("\x1b" in said) == (not no_color)


def test_a_long_log_reads_the_same_on_a_terminal(start, campaign):
    campaign.batch(['note "one\n\ntwo"'] * 150)
    with start("log", "--last", "150") as log:
        assert log.exit_status() == 0
        said = click.unstyle(log.child.before.decode())
    assert said.splitlines() == str(campaign.run("log --last 150")).splitlines()


def test_replay_shows_one_entry_for_each_key(start):
    with start("replay", "--from", "2") as replay:
        replay.type(shows="Slate", at="q: stop")
        assert "Turret" not in replay.text
        replay.wait_for_a_key()
        replay.type(" ", shows="Turret", at="q: stop")
        assert "Main Door" not in replay.text
        replay.wait_for_a_key()
        replay.type("a", shows="Nyx hacks Main Door")
        assert replay.exit_status() == 0
    with start("replay") as replay:
        replay.type(at="q: stop")
        replay.wait_for_a_key()
        replay.type("q")
        assert replay.exit_status() == 0
        assert b"Slate" not in replay.child.before
