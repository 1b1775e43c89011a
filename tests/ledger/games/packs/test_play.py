"""A pack's game is a game like the others."""

import json
import sqlite3

import pytest

from heatledger import Campaign, Export, Rebuild, Refused, Verify, import_archive
from heatledger.app.language.completion import suggest
from heatledger.app.language.help import help_on
from heatledger.app.language.memory import Memory
from heatledger.shell.session import SHELL, Session
from heatledger.shell.table_dice import with_table_dice
from ledger.games.packs.steps.functions import FUNCTIONS
from tests.support.packs import CAPER, add, pack, with_steps
from tests.support.random_play import values
from tests.support.repository import ROOT, examples, manual
from tests.support.table import fresh_table

pytestmark = pytest.mark.usefixtures("verified")
CAST = """
    caper gang Magpies --heat 4
    caper thief Wren --sneak 2 --charm 1 --gang Magpies
"""


@pytest.fixture
def caper(table):
    """Entries 3 and 4 add Magpies and Wren."""
    add(table.campaign, CAPER, "caper.toml")
    table.play(CAST)
    return table


def test_the_example_plays_on_each_store_and_needs_nothing_but_the_campaign(location, tmp_path):
    (tmp_path / "caper.toml").write_text(CAPER, "utf-8")
    with Campaign.new(location) as campaign:
        campaign.do(f"pack add {tmp_path / 'caper.toml'}")
        (tmp_path / "caper.toml").unlink()
        campaign.play(ROOT / "tests/support/caper.play")
        live, archive = values(campaign), campaign.ask(Export(format="jsonl", gm=True)).text
        campaign.ask(Rebuild())
        assert values(campaign) == live
        assert str(campaign.run("pack show caper")) == CAPER.rstrip("\n")
    assert str(tmp_path) not in archive
    (tmp_path / "a.jsonl").write_text(archive, "utf-8")
    with import_archive(tmp_path / "a.jsonl", tmp_path / "copy") as copy:
        assert values(copy) == live


def test_the_command_line_has_its_commands_and_help(heatledger):
    assert "no mistakes" in heatledger("pack", "check", ROOT / "tests/support/caper.toml").stdout
    heatledger("pack", "add", ROOT / "tests/support/caper.toml")
    assert "Caper" in heatledger("--help").stdout
    assert "From -2 to 2" in heatledger("caper", "attempt", "--help").stdout
    assert heatledger("caper", "table", "trouble", "--faces", 6).stdout.endswith("already here.\n")


def test_a_batch_and_a_play_file_can_add_a_pack_and_play_it(campaign, table):
    add_it = f"pack add {ROOT / 'tests/support/caper.toml'}"
    with pytest.raises(Refused, match="sneak cannot be 5"):
        table.play(f"{add_it}\ncaper thief Finch --sneak 5")
    assert "no command 'caper'" in table.refused("caper gang Magpies")
    assert len(campaign.batch([add_it, "caper gang Magpies"])) == 2


def test_each_field_change_is_its_own_event(caper):
    done = caper.campaign.do("caper attempt Wren charm --push --faces 1,1,1,4")
    sets = [(e.field, e.was, e.to) for e in done.events if e.type == "pack.field_set"]
    assert sets == [("nerve", 3, 2), ("heat", 4, 7), ("heat", 7, 1), ("notoriety", 0, 1)]
    assert [die.name for die in done.dice] == ["faces"] * 4


def test_why_goes_down_to_the_die_and_the_line(caper):
    told = caper.play("caper attempt Wren sneak --faces 6,1,5\nwhy Magpies heat")
    line = CAPER.split("\n").index("who.gang.heat += count(faces, 1)") + 1
    assert f"Rule: caper.toml:{line}, attempt: who.gang.heat += count(faces, 1)" in told
    assert "faces d6 = 1 (table)" in told
    assert "2 → 3" in caper.play("adjust Wren charm 3 --reason lessons\nwhy Wren best")


def test_links_and_sentences_follow_a_rename(caper):
    caper.play(
        "adjust Magpies notoriety 3 --reason r\nrename Magpies Crows\nexpect Wren gang Crows"
    )
    log = caper.campaign.log()
    assert "The police raid Crows." in log[-2].turning_points
    assert not log[-1].changes


def test_edit_and_adjust_take_every_sort_of_field(caper):
    caper.play("""
        caper gang Rooks
        edit Wren --gang rooks --look "Tall, and Grey" --sneak 4
        expect Wren gang Rooks
        expect Wren best 4
        adjust Wren gang none --reason left
        expect Wren gang none
        adjust Wren look "Short" --reason disguise
        edit Rooks --heat 6
        expect Rooks notoriety 1
    """)
    assert caper.campaign.get("Wren", "look") == "Short"
    caper.play("edit Wren --look none --nerve none")
    assert caper.campaign.get("Wren", "look") == ""
    for line, cause in {
        "adjust Wren sneak 5": "from 0 to 4",
        "adjust Wren best 1": "worked out",
        "adjust Wren gang Wren": "Name a Caper gang",
        "adjust Rooks informer maybe": "Use no, yes",
    }.items():
        assert cause in caper.refused(f"{line} --reason r")
    assert "from 0 to 3" in caper.refused("edit Wren --nerve -1")


def test_a_bound_may_be_an_expression(table):
    add(
        table.campaign,
        with_steps("who.mana += 9").replace(
            "fields.memo", "fields.mana = { start = 7, max = 'self.hp' }\nfields.memo"
        ),
    )
    table.play("t unit A\nexpect A mana 5\nt unit B --hp 9 --mana 8\nt go B\nexpect B mana 9")
    assert "from 0 to 2" in table.refused("t unit C --hp 2 --mana 3")
    assert "9 of 9" in table.play("status B")


def test_a_dash_stands_for_an_underscore(table):
    add(
        table.campaign,
        """
        game = { name = "7th_age", title = "Seventh Age" }
        kinds.war_band.fields = { top_speed = {}, mood = { choices = ["calm", "very_cross"] } }
        [actions.speed_up]
        takes = [{ name = "band", kind = "war_band" }, { name = "by_how_much", default = 1 }]
        steps = "band.top_speed += by_how_much"
        """,
    )
    table.play("""
        7th-age war-band Wolves --top-speed 1 --mood very-cross
        7th-age speed-up Wolves --by-how-much 2
        7th_age speed_up Wolves --by_how_much 2
        expect Wolves top-speed 5
        expect Wolves top_speed 5
        expect Wolves mood very_cross
        expect Wolves mood very-cross
    """)
    assert "+1" in table.play("odds 7th-age speed-up Wolves")


def test_the_shell_shortens_completes_and_asks_for_each_die(caper):
    campaign, asked = caper.campaign, []
    assert not list(
        Session(campaign, Memory()).run(["attempt Wren sneak -f 6,6,6", "attempt charm -f 5,5"])
    )
    assert campaign.get("Magpies", "cash") == 7
    with campaign.reading():
        timeline = campaign.timeline()
        for text, word in {
            "cap": "caper",
            "attempt ": "Wren",
            "attempt Wren s": "sneak",
            "get Wren n": "nerve",
        }.items():
            assert word in [each.word for each in suggest(text, timeline, Memory(), SHELL).items]
        answers = iter(["2", "3", "6"])
        command = campaign.parse("caper attempt Wren charm").request
        command = with_table_dice(command, timeline, lambda w: asked.append(w) or next(answers))
    assert len(asked) == 3 and "already here" in str(campaign.do(command))
    assert "Each 5 or 6 is a hit" in help_on(["attempt"], SHELL, campaign.catalog)


@pytest.mark.parametrize(
    ("roll", "faces", "total"),
    [
        ("4dF", "+,-,0,1", 1),
        ("d%", "00", 100),
        ("d%", "0", 100),
        ("d6!+1", "6,6,2", 15),
        ("d66", "3,4", 34),
    ],
)
def test_roll_takes_what_the_roll_command_takes(table, export, roll, faces, total):
    add(table.campaign, with_steps(f'who.big = roll("{roll}")'))
    table.play(f"t unit A\nt go A --faces {faces}\nexpect A big {total}\nt unit B\nt go B")
    with fresh_table() as copy:
        copy.play(export("play", gm=True))
        assert values(copy.campaign) == values(table.campaign)


@pytest.mark.parametrize("faces", ["7,1,1", "+,1,1", "0,1,1", "6,6,6,6", "six"])
def test_faces_that_do_not_fit_are_refused(caper, faces):
    assert "faces" in caper.refused(f"caper attempt Wren sneak --faces {faces}")


def test_a_table_takes_the_nearest_row(table):
    rows = '[tables.omen]\nroll = "d6-3"\nrows = { "-1-0" = "Low.", "1" = "One.", "2-2" = "High." }'
    add(table.campaign, with_steps('who.memo = table("omen", who.big)', rows))
    for big, text in {-9: "Low.", 0: "Low.", 1: "One.", 9: "High."}.items():
        table.play(f"t unit U{big} --big {big}\nt go U{big}\nexpect U{big} memo {text}")
    assert table.play("t table omen --faces 6").endswith("High.")


def test_statistics_sql_and_charts_have_it(caper, export):
    caper.play("caper attempt Wren sneak --faces 6,1,5\ncaper attempt Wren sneak --faces 5,2,2")
    [outcomes] = caper.campaign.run("stats --players").answer.games
    assert {(row["outcome"], row["share"]) for row in outcomes.rows} == {
        ("clean", 0.5),
        ("close", 0.5),
    }
    rows = caper.campaign.run("query SELECT field, was, became FROM changes").answer.rows
    assert sorted(map(tuple, rows)) == [("cash", 2, 4), ("heat", 4, 5)]
    assert "<svg" in export("html")
    assert "Wren's attempt, skill sneak: clean (Magpies's Heat 4 → 5, Cash 2 → 4)." in export(
        "markdown"
    )


def test_every_export_repeats_the_credit(table, export, tmp_path):
    add(table.campaign, pack('credit = "By Quillon"'))
    table.play("session start\nnote hello\nsession end")
    for format in ("markdown", "html", "discord", "foundry", "csv"):
        assert "By Quillon" in export(format, session=1), format
    export("obsidian", output=str(tmp_path / "vault"))
    assert "By Quillon" in (tmp_path / "vault/Test.md").read_text("utf-8")
    export("sqlite", output=str(tmp_path / "a.sqlite"))
    db = sqlite3.connect(tmp_path / "a.sqlite")
    assert db.execute("SELECT * FROM credits").fetchall() == [("By Quillon",)]
    db.close()


def test_a_pack_is_no_thing_on_the_table(caper):
    assert [card.name for card in caper.campaign.status().things] == ["Magpies", "Wren"]
    assert len(json.dumps(caper.campaign.run("log --players").data())) < 6000
    caper.play("caper gang caper")


def test_a_stored_pack_outlives_a_release_that_takes_its_words(table):
    """Its name, an option and a function's name are taken here already, so it skips the check."""
    text = with_steps("who.hp = abs(1)", "[functions.abs]\ntakes = ['n']\nsteps = 'return 8'")
    text = text.replace('name = "t"', 'name = "status"').replace("fields.big", "fields.label")
    command = table.campaign.parse("pack add x").request.model_copy(update={"text": text})
    table.campaign.writing(lambda transaction: transaction.record(command))
    table.play("status unit A --label 4\nstatus go A\nexpect A hp 8\nexpect A label 4")
    assert table.campaign.run("status go A").number == 5
    assert table.campaign.run("status A").answer.things[0].name == "A"
    assert table.campaign.ask(Verify()).entries == 5


def test_the_manual_builds_its_game_step_by_step(table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = ""
    for more, lines in zip(*(examples("packs.md", each) for each in ("toml", "play")), strict=True):
        (tmp_path / "smuggle.toml").write_text(text := text + more, "utf-8")
        told = table.play(lines)
    assert "while self.suspicion >= 5: self.silver -= 20" in told
    assert [name for name in FUNCTIONS if f"`{name}" not in manual("packs.md")] == []


def test_a_take_may_be_a_list_and_steps_may_retire_a_thing_or_roll_for_it(table):
    more = """
        [actions.rout]
        takes = [{ name = "who", kind = "unit" }, { name = "foes", kind = "unit", many = true }]
        steps = '''
        for foe in foes:
            dice(1, 6, foe)
            retire(foe)
            retire(foe)
        who.hp = len(things("unit"))
        '''
    """
    add(table.campaign, with_steps("pass", more))
    table.play("t unit A\nt unit B\nt unit C\nrefuse t rout A")
    assert "twice" in table.refused("t rout A B b")
    told = table.play("t rout A B C --faces 1,2\nexpect A hp 1\nrefuse t go B\nundo\nt go B")
    assert "A's rout, foes B and C." in told
    assert "C rolls 1d6: [2]." in told
    assert told.count("B is retired.") == 1
