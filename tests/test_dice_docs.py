"""The examples in the pages on trackers and dice."""

import re
import shlex
from pathlib import Path

import pytest

from heatledger import catalog

DOCS = Path(__file__).parent.parent / "docs"
DICE = (DOCS / "dice.md").read_text(encoding="utf-8")
TRACKERS = (DOCS / "trackers.md").read_text(encoding="utf-8")


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize("text", blocks(TRACKERS, "play"), ids=lambda text: shlex.split(text)[2])
def test_a_tracker_set_up_plays(table, text):
    assert "\nexpect " in text
    assert "New tracker" in table.play(text)


def test_the_notation_table_has_the_right_totals(campaign):
    rows = re.findall(r"^\| `(\S+)` \| .* \| `(\S+)` \| (\d+) \|$", DICE, re.MULTILINE)
    assert len(rows) == 12
    for roll, faces, total in rows:
        assert campaign.do(f"roll {roll} --faces {faces}").events[0].total == int(total)


@pytest.mark.parametrize("text", blocks(DICE, "console"), ids=["roll", "odds"])
def test_a_console_example_ends_with_what_is_printed(campaign, text):
    for line in re.findall(r"^\$ (.*)", text, re.MULTILINE):
        printed = campaign.run(catalog.parse(shlex.split(line)).form)
    assert text.endswith(f"{line}\n{printed}\n")
