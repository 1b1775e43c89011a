import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "games" / "slice.md"


def test_the_example_plays(table):
    (play,) = re.findall(r"```play\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.S)
    assert "step 3 (Locate) on Dockyard" in table.play(f"rename Teela Vex\n{play}")
