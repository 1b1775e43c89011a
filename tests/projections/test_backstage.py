"""What is prepared stays from the players until play names it, and so does its preparation."""

import random
from contextlib import suppress

import pytest

from heatledger import Export, Refused, Verify
from ledger.built_in import BUILT_IN
from ledger.kit.commands import NOT_EDITED, Create
from ledger.kit.params import params_of
from ledger.syntax.words import quote
from tests.support import moves
from tests.support.players_eyes import all_that_players_see
from tests.support.table import fresh_table

pytestmark = pytest.mark.usefixtures("verified")

PREPARED = """
grid device Slate --ram 5
grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15 --deck Slate
grid device Vault --firewall d8 --ram 4
grid script Moat --ram 1 --passive --defense d6
grid script Sting --ram 1
grid load Vault Moat Sting
grid start Vault Moat
adjust Vault health 5 --reason "ruse one" --label prep
note "ruse two" --about Vault
"""
HACK = "grid intrude Nyx Vault --aggression 3"


def shown(campaign, **options):
    return [card.name for card in campaign.status(players=True, **options).things]


def read(campaign, line="log"):
    return str(campaign.run(f"{line} --players"))


def everything(campaign):
    return "\n".join(all_that_players_see(campaign).values())


def test_preparation_is_nowhere_and_the_gm_is_told(table, campaign):
    printed = table.play(PREPARED + "wait 1d\nsession start\ngrid grant Nyx Vault 1")
    assert "▸ Vault is backstage." in printed and "backstage" in table.play("status Vault")
    seen = everything(campaign)
    assert not [word for word in ("Nyx", "Vault", "Moat", "ruse") if word in seen]


def test_an_action_brings_on_what_takes_part_and_not_its_preparation(table, campaign):
    table.play(PREPARED + "session start --label start")
    receipt = campaign.do(HACK)
    assert "Players now see Slate, Nyx, Vault, Moat." in receipt.watch
    assert sorted(shown(campaign)) == ["Moat", "Nyx", "Slate", "Vault"]
    assert shown(campaign, at="start") == []
    (entry,) = campaign.log(about="Vault", players=True)
    assert entry.lines == receipt.lines and [die.draw for die in entry.dice] == [1, 2, 3, 4]
    table.play("grid damage Vault 1")
    assert campaign.run("why Vault health --all --players").answer.changes[0].before == 5
    seen = everything(campaign)
    assert "ruse" not in seen and "Sting" not in seen and "New Grid" not in seen
    table.play("reveal Vault --past")
    assert "ruse one" in read(campaign) and "ruse two" in read(campaign)
    assert "ruse one" in str(campaign.run("search ruse --players"))


@pytest.mark.parametrize(
    "back", ["undo", "note later\nretcon hack --drop --reason slip --apply", "undo\nredo\nundo"]
)
def test_a_correction_puts_it_back(table, campaign, back):
    table.play(f"{PREPARED}{HACK} --label hack\n{back}")
    assert not shown(campaign) and "Vault" not in read(campaign)


def test_a_retcon_moves_the_moment_at_which_it_comes_on(table, campaign):
    table.play(PREPARED + "grid damage Vault 1 --label first\nnote aside --about Vault")
    table.play("grid damage Vault 2\nretcon first --drop --reason slip --apply")
    assert shown(campaign) == ["Vault", "Moat"] and "aside" not in read(campaign)
    table.play('retcon prep --insert-before "grid damage Vault 1" --reason slip --apply')
    assert "ruse" not in read(campaign)
    assert campaign.run("why Vault health --all --players").answer.changes[0].before == 6
    with fresh_table() as copy:
        copy.play(campaign.ask(Export(format="play", gm=True)).text)
        assert "ruse" not in read(copy.campaign)


@pytest.mark.parametrize(
    "line",
    [
        f"{HACK} --secret",
        "grid intrude Ghost Vault --aggression 3",
        "edit Vault --shielding 2",
        "grid start Vault Sting",
        "grid equip Nyx Vault",
        "timer Alarm --rounds 2 --on Vault",
    ],
)
def test_what_brings_nothing_on(table, campaign, line):
    ghost = "grid runner Ghost --logic 9 --instinct 9 --hacking 9 --coding 9 --secret"
    table.play(f"{PREPARED}session start\n{ghost}\n{line}")
    assert not shown(campaign)


def test_public_and_a_session_show_a_thing_at_once(table, campaign):
    table.play("track add Early --public\nthread open Hook later\nsession start\nadd place Bar")
    assert sorted(shown(campaign)) == ["Bar", "Early"] and "New tracker Early" in read(campaign)
    assert "either" in table.refused("track add Both --public --secret")
    assert "`reveal`" in table.refused("edit Hook --public")
    table.play('retcon 2 --with "track add Early --max 4" --reason slip --apply')
    assert "Early" in shown(campaign)


def test_a_backstage_thing_that_is_hidden_stays_so_through_play(table, campaign):
    table.play(f"{PREPARED}hide Vault\n{HACK}")
    assert sorted(shown(campaign)) == ["Nyx", "Slate"]
    table.play("reveal Vault")
    assert "Vault" in shown(campaign) and "something hidden" in read(campaign)


def test_a_timers_name_is_used_again_without_showing_next_weeks(table, campaign):
    table.play("timer Fuse --rounds 1\nround\nsession start\ntimer Fuse --rounds 1")
    assert shown(campaign) == ["Fuse"]
    table.play("round\nsession end")
    assert "--public" in table.refused("timer Fuse --rounds 9")
    table.play("timer Fuse --rounds 9 --public")


def test_a_packs_action_brings_on_what_it_reaches_and_a_trigger_does_not(table, campaign):
    table.play("\n".join(moves.GAMES["packs"].setup("")) + "\nheist ring Cats")
    table.play("adjust Owls noise 13 --reason ruse\nadjust Owls noise 0 --reason ruse")
    table.play("session start\nwait 1d\nheist burglar Tom --ring Cats")
    assert shown(campaign) == ["Tom"]
    receipt = campaign.do("heist try Pip climb")
    assert receipt.dice and receipt.dice[0].draw
    table.play("heist try Pip climb --faces 1,1")
    assert sorted(shown(campaign)) == ["Owls", "Pip", "Tom"] and "ruse" not in read(campaign)


@pytest.mark.parametrize("hiding", ["", "hide Crew tier"])
def test_a_formula_brings_on_what_it_reads_and_a_hidden_read_is_not_provable(
    table, campaign, tmp_path, hiding
):
    (tmp_path / "job.toml").write_text("""
        game = { name = "job", title = "Job" }
        kinds.crew.fields.tier = { start = 1 }
        kinds.thief.fields.crew = { kind = "crew" }
        kinds.thief.fields.pool = { is = "self.crew.tier if self.crew else 1" }
        actions.go.takes = [{ name = "who", kind = "thief" }]
        actions.go.steps = "dice(who.pool, 6)"
    """)
    table.play(f"pack add {quote(str(tmp_path / 'job.toml'))}\njob crew Crew")
    table.play(f"job thief Pip --crew Crew\n{hiding}\nsession start")
    (die,) = campaign.do("job go Pip").dice
    assert bool(die.draw) == (not hiding) and sorted(shown(campaign)) == ["Crew", "Pip"]


@pytest.mark.parametrize("game", moves.GAMES)
def test_every_action_among_backstage_things_reads_and_proves_as_among_public_ones(game):
    rng = random.Random(3)
    with fresh_table() as table:
        campaign = table.campaign
        campaign.batch([*moves.GAMES[game].setup("A"), "session start"])
        for _ in range(25):
            line = moves.GAMES[game].move(rng, "A", campaign.get)
            with suppress(Refused):
                receipt = campaign.do(line)
                if campaign.parse(line).request.is_action and game != "packs":
                    entry = campaign.log(last=1, players=True)[0]
                    assert (entry.id, entry.lines) == (receipt.id, campaign.log()[-1].lines), line
                    assert all(die.draw for die in entry.dice if die.by == "ledger"), line
        campaign.ask(Verify())


def test_reveal_shows_what_was_public_before_and_past_shows_the_rest(table, campaign):
    def notes():
        return [word for word in ("one", "two", "three", "four") if f" {word}" in read(campaign)]

    table.play("add character Villain --public\nnote one --about Villain\nhide Villain")
    table.play("note two --about Villain\nreveal Villain\nnote three --about Villain")
    assert notes() == ["one", "three"] and "--past" in table.refused("reveal Villain")
    table.play("reveal Villain --past\nundo")
    assert notes() == ["one", "three"]
    table.play("redo\nhide Villain\nnote four --about Villain")
    assert notes() == []
    table.play("reveal Villain")
    assert notes() == ["one", "two", "three"]
    with fresh_table() as copy:
        copy.play(campaign.ask(Export(format="play", gm=True)).text)
        assert " two" in read(copy.campaign) and " four" not in read(copy.campaign)
    table.play("reveal Villain --past")
    assert notes() == ["one", "two", "three", "four"]
    assert "not hidden" in table.refused("reveal Villain --past")


def test_one_secret_entry_of_an_unseen_past_can_be_revealed(table, campaign):
    table.play("add character Spy\nnote confession --about Spy --secret --label told\nreveal Spy")
    table.play("reveal --entry told")
    assert "confession" in str(campaign.log(about="Spy", players=True)[0].lines)


def test_hide_takes_what_a_thing_was_created_with(table, campaign):
    table.play("""
        grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15 --public
        grid device Door --firewall d12 --public
        hide Door firewall
        session start
        grid intrude Nyx Door --aggression 5 --roll 1 --die 8
        grid damage Door 1
        note "It hums." --about Door
        roll d6 --by Door --faces 2
    """)
    assert "Door rolls d6: 2." in read(campaign)
    assert not campaign.log()[-4].dice[-1].draw
    seen, log = everything(campaign), read(campaign)
    assert "Firewall" not in seen and "firewall" not in seen
    assert "Heat 0 → " in log and "It hums." in log and "Nyx makes an attempt on Door" not in log
    assert "Health  " in read(campaign, "status Door") and "Keys" in read(campaign, "status Nyx")
    table.play("reveal Door firewall")
    assert "Firewall d12" in read(campaign, "status Door") and "Firewall d12 shows" in read(
        campaign
    )


def test_every_option_of_a_creating_command_can_be_hidden():
    # These only give first values to others.
    aside = {"like", "start", "stat", "in", "at", "rounds", "on"}
    models = (m for g in BUILT_IN.games for v in g.verbs for m in BUILT_IN.requests(v).values())
    for model in (model for model in models if issubclass(model, Create)):
        kind = BUILT_IN.kind(model.creates.kind)
        options = {param.name for param in params_of(model) if param.field not in NOT_EDITED}
        assert options - aside - {field.name for field in kind.fields} == set(kind.settings)


@pytest.mark.parametrize(
    ("line", "option", "values"),
    [
        ("grid device X", "ram", (3, 4)),
        ("grid device X", "shielding", (0, 4)),
        ("grid runner X --logic 1 --instinct 1 --hacking 1 --coding 1", "threshold", (3, 40)),
        ("grid script X --ram 1", "effect", ("burns", "stuns")),
        ("track add X --start 3", "max", (4, 9)),
        ("track add X --start 3 --decay 1", "every", ("2d", "1w")),
        ("chrome system X --security 2", "layers", (2, 3)),
        ("slice host X", "security", ("basic", "military")),
    ],
)
def test_a_hidden_setting_shows_nowhere_on_the_card_or_in_the_log(line, option, values):
    seen = []
    for value in values:
        with fresh_table() as table:
            table.play(f"{line} --{option} {value} --public\nhide X {option}\nwait 1h")
            log = table.campaign.log(players=True)
            seen.append((table.campaign.status(players=True), [entry.lines for entry in log]))
    assert seen[0] == seen[1]


@pytest.mark.parametrize("session", ["", "session start"])
@pytest.mark.parametrize(
    "correction",
    [
        "undo\nundo",
        "retcon two --drop --reason x --apply\nretcon one --drop --reason x --apply",
    ],
)
def test_rolls_that_go_back_with_their_roller_leave_void_lines(table, export, session, correction):
    table.play(f"{PREPARED}\n{session}")
    table.play(f"{HACK} --label one\nroll d20 --by Nyx --label two\n{correction}")
    assert export("markdown").count("~~Something hidden rolls.~~") == 2
    everything = str(all_that_players_see(table.campaign))
    assert "Nyx" not in everything
    assert "Vault" not in everything


def test_post_voids_a_posted_roll_whose_roller_goes_back(table):
    table.play(f"{PREPARED}\n{HACK}\nundo --label back")
    sent = str(table.campaign.run("post --dry-run --from back"))
    assert sent.startswith("- ~~Something hidden rolls.~~")
