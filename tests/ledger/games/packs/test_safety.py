"""Steps mean what they mean in Python, and a stranger's pack can do no harm."""

import subprocess
import sys
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heatledger import BadUsage, Refused, packs
from ledger.built_in import BUILT_IN
from ledger.games.packs.format.checking import check
from ledger.games.packs.format.mistakes import Mistake
from ledger.games.packs.format.reading import read, stored
from ledger.games.packs.playing.rulebook import rulebook
from ledger.games.packs.steps.code import Code
from ledger.games.packs.steps.frame import Frame
from ledger.kit.state import State
from tests.support.packs import CAPER, HEAD, with_steps
from tests.support.repository import ROOT
from tests.support.table import fresh_table

OPERATORS = ["+", "-", "*", "//", "%", "<", "<=", "==", "!=", ">", ">=", "in", "and", "or"]
SCRAPS = [*"()[]{}'\"\\\n\t :=.,#@*-+~fx1é\0", " if ", "for ", " in ", "lambda", "1e9"]
SHAPES = [
    *(f"({{}} {operator} {{}})" for operator in [*OPERATORS, "not in"]),
    *(
        "(not {})",
        "(-{})",
        "({} if {} else {})",
        "({} < {} <= {})",
        "[{}, {}]",
        "{}[{}]",
        "{}[{}:]",
    ),
    *("min({}, {})", "max({})", "sum({})", "len({})", "abs({})"),
]


def expressions(leaves, shapes):
    return st.recursive(
        st.sampled_from(leaves),
        lambda inner: st.builds(str.format, st.sampled_from(shapes), inner, inner, inner),
        max_leaves=12,
    )


@cache
def book():
    return rulebook(stored(read(HEAD, "t")))


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@settings(max_examples=400)
@given(
    expressions(
        ["0", "1", "3", "(-7)", "True", "False", "'a'", "''", "[3, 1, 2]", "[]", "f'{n:+}{[n]}'"],
        SHAPES,
    )
)
def test_an_expression_has_pythons_value_or_is_refused(source):
    frame = Frame(book(), State(BUILT_IN))
    frame.names["n"] = 4
    try:
        value = frame.perform(Code(source, 1, is_expression=True))
    except Refused:
        return
    assert repr(value) == repr(eval(source, {"n": 4}))


@pytest.mark.parametrize(
    ("steps", "value"),
    [
        ("return -7 // 2, -7 % 3, True + True, 1 < 2 < 2", [-4, 2, 2, False]),
        ("return 0 or 'x', 1 and [], [1, 2, 3][-1], range(2, 4)", ["x", [], 3, [2, 3]]),
        ("return count([1, 5, 6, 6], 6), count([1, 5, 6], 2, 5)", [2, 1]),
        ("  n = 0\n  for each in [1, 2, 3]:\n    if each == 3:\n      return n\n    n += each", 3),
    ],
)
def test_what_steps_come_to(steps, value):
    assert Frame(book(), State(BUILT_IN)).perform(Code(steps, 1)) == value


@settings(max_examples=300)
@given(st.lists(st.sampled_from(SCRAPS)).map("".join))
def test_any_source_is_compiled_or_is_a_mistake(source):
    with suppress(Mistake):
        assert callable(Code(source, 1).run)


_LEAVES = [
    "who",
    "who.hp",
    "who.boss",
    "who.mood",
    "who.memo",
    "None",
    "2",
    "'hp'",
    "'unit'",
    "'d6'",
    "x",
]
_CALLS = [f"{name}({{}})" for name in ("roll", "things", "table", "say", "outcome", "range", "f")]
_MORE = [*_CALLS, "dice({}, {})", "count({}, {})", "require({}, {})", "({}).hp", "f'{{x}}{{who}}'"]
_STATEMENTS = ["x = {}", "who.hp += {}", "who[{}] = {}", "who.boss = {}", "for x in {}:\n  say({})"]


def test_steps_that_no_check_has_seen_play_or_are_refused():
    """A forged archive may hold any."""
    value = expressions(_LEAVES, SHAPES + _MORE)
    statement = st.builds(str.format, st.sampled_from(_STATEMENTS), value, value)
    with fresh_table() as table:
        campaign = table.campaign

        @settings(max_examples=120)
        @given(st.lists(statement, min_size=1, max_size=2))
        def play(steps):
            text = with_steps(
                "\n".join(["x = [1]", *steps]), "[functions.f]\ntakes = ['x']\nsteps = 'f(x)'"
            )
            with suppress(Refused):
                check(text, "t", ())
            campaign.writing(lambda transaction: transaction.record(packs.AddPack(text=text)))
            with suppress(Refused):
                campaign.do("t unit A")
            with suppress(Refused):
                assert str(campaign.do("t go A"))

        play()
        table.play("log --players\nverify")


@settings(max_examples=200)
@given(st.data())
def test_a_mangled_file_is_a_pack_or_has_mistakes_with_lines(data):
    lines = CAPER.split("\n")
    place = data.draw(st.integers(0, len(lines) - 1))
    line, cut = lines[place], data.draw(st.integers(0, 60))
    scrap = data.draw(
        st.sampled_from(
            [
                *"[]{}=,.'\"\n",
                "",
                "[[",
                "'''",
                "= 1",
                "= []",
                "= {}",
                '= ""',
                "= true",
                "1979-05-27",
            ]
        )
    )
    lines[place] = line[:cut] + scrap + line[cut + data.draw(st.sampled_from([0, 1, 99])) :]
    try:
        assert dict(rulebook(stored(check("\n".join(lines), "t", ()))).requests)
    except Refused as error:
        assert all(1 <= each["line"] <= len(lines) + 1 for each in error.data["mistakes"])


LOOPS = "".join(f"{' ' * depth}for n in range(1000):\n" for depth in range(4))
HOSTILE = {
    "squares": with_steps("x = 9\nfor n in range(99):\n  x = x * x"),
    "text": with_steps("x = 'a'\nfor n in range(99):\n  x = f'{x}{x}'"),
    "list": with_steps("x = [1]\nfor n in range(99):\n  x += x"),
    "nests": with_steps("x = [1]\nfor n in range(999):\n  x = [x, x]"),
    "repeat": with_steps("x = 'ab' * 999999999999"),
    "range": with_steps("x = range(999999999999999)"),
    "loops": with_steps(f"{LOOPS}    pass"),
    "compare": with_steps(f"x = ['a' * 2000] * 1000\n{LOOPS}    y = x == x[:] or 'b' * 2000 in x"),
    "print": with_steps("say(['a' * 2000] * 1000)"),
    "dice": with_steps("x = dice(999999999, 6)"),
    "rolls": with_steps("for n in range(999):\n  roll('999d6')"),
    "aces": with_steps("x = 1\nroll(f'd{x}!')"),
    "field": with_steps("who.big = 999999999999"),
    "chatter": with_steps(f"{LOOPS}    say(1)"),
    "clock": with_steps("pass", "[[kinds.unit.triggers]]\nevery = '1s'\nsteps = 'range(999)'"),
    "calls": with_steps(
        "f0()",
        "".join(
            f"[functions.f{n}]\nsteps = '{f'f{n + 1}();' * 99 * (n < 7)}pass'\n" for n in range(8)
        ),
    ),
    "checked loops": with_steps(
        "".join(f"{' ' * depth}for n in [1]:\n" for depth in range(16)) + " " * 16 + "x = 1;" * 999
    ),
    "brackets": with_steps("x = " + "(" * 9000 + "1" + ")" * 9000),
    "signs": with_steps("x = " + "-" * 19000 + "1"),
    "sum": with_steps("x = 1" + "+1" * 9000),
    "digits": with_steps("x = " + "9" * 19000),
    "python": with_steps("x = ().__class__.__base__"),
    "eval": with_steps("eval('1')"),
    "long key": "a." * 45000 + "a = 1",
    "deep toml": "a = " + "[" * 45000 + "]" * 45000,
    "quotes": '"' + '\\"' * 45000,
    "toml digits": "a = " + "9" * 90000,
    "escape": HEAD.replace("Test", "\\u001b[2J"),
}
CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from tests.ledger.games.packs.test_safety import HOSTILE, refusal_of
for name, text in HOSTILE.items():
    print(name, refusal_of(text)[:200], sep="|")
"""


def refusal_of(text):
    with fresh_table() as table:
        try:
            table.campaign.do(packs.AddPack(file="t.toml", text=text))
            table.play("t unit A\nt go A\nwait 5000w")
        except (Refused, BadUsage) as error:
            return error.cause
    return ""


@pytest.mark.skipif(sys.platform != "linux", reason="The caps are Linux's")
def test_hostile_packs_are_refused_with_a_line_under_caps_on_memory_and_time():
    done = subprocess.run([sys.executable, "-c", CAPPED], cwd=ROOT, capture_output=True, text=True)
    refusals = dict(line.split("|", 1) for line in done.stdout.splitlines())
    assert refusals.keys() == HOSTILE.keys(), done.stderr
    assert [(name, cause) for name, cause in refusals.items() if "t.toml:" not in cause] == []
