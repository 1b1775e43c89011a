import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "games" / "nodes.md"


def test_the_example_draws_the_map_that_is_shown(table):
    play, drawing = re.findall(r"```\w+\n(.*?)\n```", PAGE.read_text(encoding="utf-8"), re.S)
    assert table.play(f"rename Kat Kit\n{play}").endswith(drawing)
