"""The game in docs/adding-a-game.md, added to a copy of the source."""

import os
import re
import shutil
import subprocess
import sys

from tests.support.repository import ROOT, examples, manual

GUIDE = manual("adding-a-game.md")


def test_one_new_folder_is_a_whole_game(tmp_path):
    shutil.copytree(ROOT / "ledger", tmp_path / "ledger")
    for path, code in re.findall(r"^`(ledger/\S+)` .*?```python\n(.*?)```", GUIDE, re.M | re.S):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(code, encoding="utf-8")
    (play,) = examples("adding-a-game.md", "play")

    def heatledger(*words, input=None):
        done = subprocess.run(
            [sys.executable, "-m", "heatledger", *words],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (tmp_path, ROOT)))},
            input=input,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    heatledger("new", "a.campaign")
    assert "Ace rolls 5." in heatledger("play", "-", input=f"{play}edit Ace --luck 4\nverify\n")
    story = heatledger("play", "-", input="luck push Ace --die 6\nexport markdown\n")
    assert "- Ace rolls 6 (Luck 4 → 3).\n" in story
