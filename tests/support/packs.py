"""Small packs for tests."""

from fractions import Fraction
from textwrap import dedent

from heatledger import packs
from tests.support.repository import ROOT

CAPER = (ROOT / "tests/support/caper.toml").read_text("utf-8")
HEAD = '[game]\nname = "t"\ntitle = "Test"\n'
UNIT = """
[kinds.unit]
fields.hp = { start = 5, max = 9 }
fields.big = { min = -1000000000 }
fields.mood = { choices = ["calm", "very_cross"] }
fields.memo = { text = true }
fields.boss = { kind = "unit" }
"""


def pack(body):
    return HEAD + dedent(body)


def with_steps(steps, more=""):
    """Its action `t go WHO` has these steps, from line 14 on."""
    action = '[actions.go]\ntakes = [{ name = "who", kind = "unit" }]\n'
    return f"{HEAD}{UNIT}{action}steps = '''\n{dedent(steps).strip()}\n'''\n{dedent(more)}"


def add(campaign, text, file="t.toml"):
    return campaign.do(packs.AddPack(file=file, text=text))


def chances(table, line):
    before = table.campaign.status(), table.campaign.get("campaign", "entries")
    rows = table.campaign.run(f"odds {line}").data()["rows"]
    assert (table.campaign.status(), table.campaign.get("campaign", "entries")) == before
    return {row["label"]: Fraction((row["exact"] or row["values"])[0]) for row in rows}


def after(table, lines, *fields):
    """Each field's value after the lines, which are then undone."""
    count = table.campaign.get("campaign", "entries")
    table.play(lines)
    made = table.campaign.get("campaign", "entries") - count
    values = [table.campaign.get(*field.split()) for field in fields]
    table.play("undo\n" * made)
    return values if values[1:] else values[0]
