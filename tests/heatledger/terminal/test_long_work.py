"""Long work on a pseudo-terminal: a bar appears, and Ctrl-C leaves everything as it was."""

import os
import re
import shlex
import shutil
import sys

import pytest

from exports import format_names
from heatledger import Campaign, Verify
from tests.support.cast import CAST
from tests.support.repository import ROOT
from tests.support.table import Table
from tests.support.terminal import Terminal

HELD = [sys.executable, "-P", str(ROOT / "tests" / "support" / "held.py")]
BAR, STOPPED, PROMPT = "━━━━", "Stopped. No entry was stored.", "» "
CTRL_C, CTRL_L = "\x03", "\x0c"
LINES = [
    "rebuild",
    "verify",
    "play more.play",
    'retcon 3 --insert-before "wait 1s" --reason late',
    'retcon 3 --insert-before "wait 1s" --reason late --apply',
    *(f"export {format} --gm -o out" for format in format_names()),
    "backup copy.bak",
    "search hacks",
]
ENDLESS = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x FROM n) SELECT count(*) FROM n"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A folder with a long campaign, and what `verify` says of that."""
    folder = tmp_path_factory.mktemp("long")
    (folder / "more.play").write_text("wait 1s\n" * 1200)
    with Campaign.new(folder / "test.campaign") as campaign:
        Table(campaign).play(CAST)
        campaign.batch(["wait 1s"] * 1200)
        campaign.run(f'export jsonl --gm -o "{folder}/all.jsonl"')
        return folder, campaign.ask(Verify())


@pytest.fixture
def campaign(original, tmp_path):
    shutil.copytree(original[0], tmp_path, dirs_exist_ok=True)
    with Campaign.open(tmp_path / "test.campaign") as campaign:
        yield campaign


@pytest.fixture
def unharmed(original, campaign, tmp_path, monkeypatch):
    """Checks that nothing was added to the campaign, its folder or the temporary folder."""
    monkeypatch.setenv("TMPDIR", str(tmp_path))

    def files():
        return {path.name for path in tmp_path.iterdir()} - {"home"}

    before = files(), original[1]

    def check():
        assert (files(), campaign.ask(Verify())) == before

    return check


def stop(terminal, keys="", at=""):
    terminal.type(keys, shows=BAR, hides="Working")
    terminal.type(CTRL_C, shows=STOPPED, at=at)
    assert not re.search(f"Traceback|{BAR}", terminal.text), terminal.text


def assert_gone(terminal, status):
    assert terminal.exit_status() == status
    with pytest.raises(ProcessLookupError):
        os.killpg(terminal.child.pid, 0)


@pytest.mark.parametrize(
    "line", [*LINES, "import all.jsonl new.campaign", "backup copy.bak --salvage"]
)
def test_on_the_command_line(unharmed, tmp_path, line):
    with Terminal(tmp_path, *HELD, *shlex.split(line)) as terminal:
        stop(terminal)
        assert_gone(terminal, 130)
    unharmed()


def test_in_the_shell_which_then_goes_on(unharmed, tmp_path):
    with Terminal(tmp_path, *HELD, "shell") as shell:
        shell.type(at=PROMPT)
        for line in LINES:
            stop(shell, f"{line}\r", at=PROMPT)
            shell.type("get campaign entries\r", shows="\n1209\n", at=PROMPT)
            shell.type(CTRL_L, at=PROMPT, hides=STOPPED)
        shell.type("quit\r")
        assert_gone(shell, 0)
    unharmed()


def test_an_export_that_is_redirected_to_a_file_has_a_bar(unharmed, tmp_path):
    line = f"exec {shlex.join(HELD)} export markdown > home/log.md"
    with Terminal(tmp_path, "sh", "-c", line) as terminal:
        stop(terminal)


def test_work_that_cannot_say_how_far_it_is_has_a_bar_too(unharmed, campaign, tmp_path):
    campaign.run("search hacks")
    with Terminal(tmp_path, "heatledger", "query", ENDLESS) as terminal:
        terminal.type(shows=f"Working {BAR}")
        terminal.type(CTRL_C, shows=STOPPED)
        assert_gone(terminal, 130)
    unharmed()
