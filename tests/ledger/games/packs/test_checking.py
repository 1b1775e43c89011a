"""`pack check` names each mistake with its line."""

import tomllib

import jsonschema
import pytest

from heatledger import BadUsage, CheckPack, Refused
from heatledger.app.context import Caller
from heatledger.app.execute import execute
from ledger.games.packs import shipped
from ledger.games.packs.format.checking import check
from ledger.games.packs.format.lines import lines_of
from ledger.games.packs.format.reading import schema
from tests.support.packs import CAPER, add, pack, with_steps
from tests.support.repository import manual


def mistakes(text):
    try:
        check(text, "t.toml", {"grid", "status"})
    except Refused as error:
        return str(error).split("\n")
    return []


IN_CAPER = [
    ("fields.cash = { start", "fields.cash = { strat", "no key 'strat'. Did you mean start"),
    ("[actions.bribe]", "[action.bribe]", "A pack has no key 'action'. Did you mean actions"),
    ('when = "self.n', 'wen = "self.n', "no key 'wen'. Did you mean when"),
    ("default = 0, min", "defualt = 0, min", "Did you mean default"),
    ("notoriety = { max = 3 }", "notoriety = { max = 3.5 }", "a whole number or text in quotes"),
    ("notoriety = { max = 3 }", "notoriety = 3", "should be a table"),
    ("notoriety = { max = 3 }", "notoriety = { max = 3, start = 4 }", "start is not between"),
    ("notoriety = { max = 3 }", "notoriety = { max = -1 }", "max is below min"),
    ("{ text = true }", "{ text = true, max = 2 }", "A text field has no `max`"),
    ("fields.look", "fields.Look", "lower-case letters"),
    ("fields.look", "fields.note", "note is the name of an option"),
    ('title = "Caper"', "title = “Caper”", "not TOML: invalid value. Use straight quotes"),
    ('title = "Caper"', "format = 2\ntitle = 'x'", "should be 1"),
    ('name = "caper"', 'name = "grid"', "name of a command or a game"),
    ('name = "caper"', 'name = "status"', "name of a command or a game"),
    ("[actions.bribe]", "[actions.gang]", "gang is the name of a command"),
    ("[actions.bribe]", "[actions.table]", "table is the name of a command"),
    (
        '{ name = "push", default = false },',
        '{ name = "push", default = false }, { name = "secret" }',
        "an option",
    ),
    ('{ name = "amount" }]', '{ name = "amount" }, { name = "in" }]', "Write in_"),
    ("default = 0, min", "default = 3, min", "default is not between"),
    ('"charm"] },', '"charm"], default = "sneek" },', "Did you mean sneak"),
    ('{ kind = "gang" }', '{ kind = "gnag" }', "no kind 'gnag'. Did you mean gang"),
    ('every = "1w"', 'every = "1 month"', "months and years vary"),
    ('on = "session start"', 'on = "dawn"', "'session start', 'session end' or 'round'"),
    ('"4-5" =', '"5" =', "no row for 4"),
    ('"4-5" =', '"3-5" =', "rows 1-3 and 3-5 overlap"),
    ('"4-5" =', '"four" =', "no total"),
    ('roll = "d6"', 'roll = "d6+"', "'d6+'"),
    (
        "who.gang.cash += hits",
        "who.gang.csh += hits",
        "A gang has no field 'csh'. Did you mean cash",
    ),
    ("who.gang.cash += hits", "who.gang.cash += hist", "called 'hist'. Did you mean hits"),
    ("who.gang.cash += hits", "who.best = 1", "best is worked out"),
    ("who.gang.cash += hits", "who.gang = who", "links to a gang"),
    ("who.gang.cash += hits", "who.gang.cash = 'lots'", "A number belongs here, and this is text"),
    ("who.gang.cash += hits", "who.gang.informer = 'yep'", "informer cannot be 'yep'"),
    ("who.gang.cash += hits", "require(hits, 'no')", "where a die may have been rolled"),
    ("who.gang.cash += hits", "who.gang.cash == hits", "does nothing with it"),
    ("who.gang.cash += hits", "who.gang.cash /= 2", "Only += and -="),
    ("who.gang.cash += hits", "hits = hits / 2", "Divide with //"),
    ("who.gang.cash += hits", "hits = 2d6", 'roll("2d6")'),
    ("who.gang.cash += hits", "import os", "cannot hold Python's import"),
    ("who.gang.cash += hits", "who.__class__", "no field '__class__'"),
    ("who.gang.cash += hits", "faces.append(1)", "by its plain name"),
    ("who.gang.cash += hits", 'say(f"{who["look"]}")', ""),
    ("who.gang.cash += hits", 'say(f"{hits:>999999999}")', "at most :+"),
    ("who.gang.cash += hits", "  hits = 1", "indentation"),
    (
        "hits = count(faces, 5, 6)",
        "hits = cuont(faces, 5, 6)",
        "no function 'cuont'. Did you mean count",
    ),
    ("hits = count(faces, 5, 6)", "hits = count(faces)", "count takes 2 to 3 values"),
    ('table("trouble")', 'table("truble")', "no table 'truble'. Did you mean trouble"),
    ('things("thief")', 'things("thieves")', "no kind 'thieves'"),
    ('outcome("close")', "outcome(skill)", "written out"),
    ('roll("d3")', 'roll("3")', "no dice"),
    ('informer == "yes"', 'informer == "yess"', "never 'yess'. Did you mean yes"),
    ('informer == "yes"', "informer == 1", "never equal"),
    ("self.cash = 0", "require(self.cash, 'x')", "nor in a trigger"),
    ('"self.heat >= 6"', "'roll(\"d6\") > 5'", "cannot call roll"),
    ("max(self.sneak, self.charm)", "self.best + 1", "best depends on itself"),
    ('on = "session start"', 'when = "self.gang.heat"', "only its own thing's fields"),
]


@pytest.mark.parametrize(("old", "new", "cause"), IN_CAPER, ids=[new for _, new, _ in IN_CAPER])
def test_a_mistake_is_named_at_its_line(old, new, cause):
    line = CAPER[: CAPER.index(old)].count("\n") + 1
    found = mistakes(CAPER.replace(old, new, 1))
    assert [each for each in found if each.startswith(f"t.toml:{line}: ") and cause in each], found


def test_all_are_listed_at_once_and_a_choice_must_be_a_field():
    found = mistakes(CAPER.replace('"charm"] }', '"chram"] }').replace('"4-5"', '"5"'))
    assert [each.partition(": ")[2][:30] for each in found] == [
        "A thief has no field 'chram'. ",
        "There is no row for 4.",
    ]


@pytest.mark.parametrize(
    ("steps", "is_allowed"),
    [
        ("if who.hp:\n  roll('d6')\nelse:\n  require(who.big, 'x')", True),
        ("table('t', 1)\nwho.hp -= 1\nrequire(who.big, 'x')", True),
        ("if who.hp:\n  roll('d6')\nrequire(who.big, 'x')", False),
        ("for n in [1, 2]:\n  require(n, 'x')\n  table('t')", False),
        ("require(roll('d6') > 1, 'x')", False),
        ("maybe(1)\nrequire(who.big, 'x')", False),
    ],
)
def test_require_stands_only_where_no_die_may_have_been_rolled(steps, is_allowed):
    more = """
        [tables.t]
        roll = "d66"
        rows = { "11-16" = "A.", "21-66" = "B." }
        [functions.maybe]
        takes = ["n"]
        steps = "if n:\\n  return roll('d6')\\nreturn 0"
    """
    assert (mistakes(with_steps(steps, more)) == []) == is_allowed


def test_each_way_of_writing_toml_has_its_lines():
    text = """# [no.table] = '
        "a" . b = [ # ]
          1, { c = "]}", 'd' = ['''
          x'''] },

          [2, 3],
        ]
        [[t.u]]
        [[t.u]]
        [t.u.v]
        w = \"\"\"y
        \\\"\"\"\"
        z = 1
    """
    assert tomllib.loads(text)["t"]["u"][1]["v"]["z"] == 1
    paths = {
        "a.b": 2,
        "a.b.1.c": 3,
        "a.b.1.d.0": 4,
        "a.b.2.1": 6,
        "t.u.0": 8,
        "t.u.1.v.w": 11,
        "t.u.1.v.z": 13,
    }
    assert {path: lines_of(text)[path] for path in paths} == paths


@pytest.mark.parametrize(
    "saved",
    [
        CAPER.replace("\n", "\r\n").encode("utf-8-sig"),
        CAPER.replace("\n", "  \n").replace("'''  \n", "'''\n").rstrip().encode(),
        CAPER.replace("    ", "\t").encode(),
    ],
    ids=["windows", "spaces", "tabs"],
)
def test_a_file_as_it_is_really_saved_plays(table, tmp_path, saved):
    (tmp_path / "c.toml").write_bytes(saved)
    table.play(f"pack add {tmp_path}/c.toml\ncaper gang G --heat 7\nexpect G heat 1")
    assert "c.toml:15," in table.play("adjust G heat 6 --reason r\nwhy G heat --all")


def test_a_file_that_cannot_be_used_says_why(campaign, tmp_path):
    for saved, cause in {
        CAPER.encode("utf-16"): "not UTF-8",
        b"#" * 200_000: "larger than 96 KiB",
        b"": "needs `game`",
    }.items():
        (tmp_path / "c.toml").write_bytes(saved)
        with pytest.raises((BadUsage, Refused), match=cause):
            campaign.ask(CheckPack(file=str(tmp_path / "c.toml")))
    with pytest.raises(BadUsage, match="cannot be read from here"):
        execute(campaign, campaign.parse(f"pack add {tmp_path}/c.toml").request, Caller("web"))


def test_a_pack_with_mistakes_is_not_added(campaign):
    for name in ("help", "trackers", "pack", "export"):
        with pytest.raises(Refused, match="name of a command or a game"):
            add(campaign, pack("").replace('"t"', f'"{name}"'))
    assert campaign.get("campaign", "entries") == 1


def test_the_published_schema_takes_what_we_take(campaign):
    assert manual("pack.schema.json") == f"{campaign.run('pack schema')}\n", (
        "Run: heatledger pack schema"
    )
    for text in (CAPER, *map(shipped.text_of, shipped.names())):
        jsonschema.validate(tomllib.loads(text), schema())
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(tomllib.loads(CAPER.replace("gauge", "guage")), schema())


SHARED = """
    [tables.loot]
    roll = "d2"
    rows = { "1-2" = "Coins." }
    [functions.hurt]
    takes = ["foe", "prize"]
    steps = "if foe:\\n  foe.hp -= 1\\nif prize:\\n  table(prize)"
"""


@pytest.mark.parametrize(
    "steps",
    [
        'w = ""\nif who.hp:\n  w = "calm"\nif w:\n  who.mood = w',
        'w = "calm" if who.hp else "same"\nif w != "same" and who.mood != w:\n  who.mood = w',
        'r = "d6" if who.hp else ""\nif r:\n  roll(r)',
        'for w in ["loot", "none"]:\n  if w != "none":\n    hurt(who, w)',
        'for w in ["loot", "rest"]:\n  if w == "loot":\n    hurt(who, w)',
        'for w in ["loot", "rest", "flee"]:\n  if w not in ["rest", "flee"]:\n    hurt(who, w)',
        'for w in ["loot", "rest", "flee"]:\n  if w not in ["rest", "flee"]:\n    table(w)',
        'hurt(None, "loot")\nhurt(who, "")',
        'for pair in [["hp", "Health"], ["big", "Size"]]:\n  say(f"{pair[1]} {who[pair[0]]}")',
        "a = None\nb = None\nfor n in [1, 2, 3]:\n  if a:\n    a.hp = n\n  a = b\n  b = who",
    ],
)
def test_steps_that_play_raise_no_alarm(table, steps):
    add(table.campaign, with_steps(steps, SHARED))
    assert "A's go." in table.play("t unit A\nt go A")


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ('w = ""\nif who.hp:\n  w = "clam"\nif w:\n  who.mood = w', "cannot be 'clam'"),
        ('who.mood = ""', "cannot be ''"),
        ('say(who.mood in ["calm", "cross"])', "never 'cross'"),
        ('hurt(who, "lot")', "no table 'lot'"),
        ('for w in ["loot", "lot"]:\n  hurt(who, w)', "no table 'lot'"),
        ("say(len(who.hp))", "A list belongs here"),
        ('say(sum(things("unit")))', "A number belongs here"),
        ("dice(1, 6, 2)", "A thing belongs here"),
    ],
)
def test_their_near_misses_do(steps, cause):
    assert cause in " ".join(mistakes(with_steps(steps, SHARED)))
