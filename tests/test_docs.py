"""The docs say what the product does."""

import re
import shlex

import pytest

from heatledger.cli.reference import reference
from tests.support.repository import DOCS, ROOT, examples, manual


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", ["tutorial.md", "disputes.md", "data.md", "seats.md"])
def test_typed_commands_print_what_the_page_shows(heatledger, page):
    exchanges = "".join(examples(page, "console")).split("$ heatledger ")[1:]
    assert len(exchanges) > 3
    for exchange in exchanges:
        line, *shown = exchange.splitlines()
        done = heatledger(*shlex.split(line), status=int("must reboot" in exchange))
        pieces = [piece.strip() for text in shown for piece in text.split("…")]
        printed = done.stdout + done.stderr
        assert re.search(".*".join(map(re.escape, pieces)), printed, re.DOTALL), printed


def test_the_python_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for example in examples("python.md", "python"):
        exec(example, {})
    assert "0 → 2\n" in capsys.readouterr().out


def test_the_command_reference_is_up_to_date():
    written = manual("commands.md")
    assert written == reference(), "Run: python -m heatledger.cli.reference > docs/commands.md"


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    pages = sorted(DOCS.rglob("*.md"))
    for page in [ROOT / "README.md", *pages]:
        prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            assert not anchor or anchor in anchors(target), (page.name, name, anchor)
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in pages if page.relative_to(ROOT).as_posix() not in readme] == []


def test_the_demo_has_every_game_a_pack_and_seats_and_is_never_overwritten(heatledger):
    shown = heatledger("demo").stdout
    for game in ("The Grid", "The Chrome Market", "Node hacking", "slicing", "Trackers", "Blades"):
        assert game in shown
    assert "--as Bo answer" in shown
    assert "Wren tries desperately" in heatledger("--as", "Bo", "answer").stdout
    heatledger("verify")
    heatledger("demo", status=1)
