"""RAM, Coding tests and Script Conflicts."""

import pytest

from heatledger import grid
from tests.support.repository import ROOT

EXAMPLES = ROOT / "examples" / "scripts.play"


def test_a_script_takes_ram_only_while_it_runs(table):
    table.play("""
        grid script Hog --ram 3 --passive --public
        grid script Piglet --ram 2 --passive --public
        grid script Mite --ram 1 --passive --public
        refuse grid start Slate Hog
        grid load Slate Hog
        grid load Slate Piglet
        grid load Slate Mite
        expect Slate ram-used 0
        grid start Slate Hog
        refuse grid start Slate Piglet
        grid start Slate Mite
        expect Slate ram-used 4
        grid stop Slate Hog
        grid start Slate Piglet
        expect Slate ram-used 3
    """)


@pytest.mark.parametrize(
    "line",
    [
        *("grid unload Slate Scan", "grid start Slate Scan", "grid load Slate Scan", "retire Scan"),
        *("edit Scan --ram 5", "adjust Scan ram 5 --reason patch", "edit Slate --ram 0"),
    ],
)
def test_a_running_script_keeps_its_place(table, running, line):
    running("Scan")
    assert len(table.refused(line).splitlines()) == 2


def test_a_scripts_new_cost_counts_where_it_runs(table, running):
    running("Scan")
    table.play("adjust Scan ram 3 --reason patch\nexpect Slate ram-used 3")


def test_a_stopped_script_can_be_unloaded(table, running):
    running("Scan")
    table.play("grid stop Slate Scan\nrefuse grid stop Slate Scan\ngrid unload Slate Scan")
    assert "not loaded" in table.refused("grid start Slate Scan")


def test_use_needs_an_active_script_running_on_the_runners_own_deck(table, running):
    running("Moat", "--passive")
    running("Scan", on="Rig")
    assert "passive" in table.refused("grid use Nyx Moat Door")
    assert "not running on Slate" in table.refused("grid use Nyx Scan Door")
    table.play("edit Nyx --deck none")
    assert "no deck" in table.refused("grid use Nyx Scan Door")


def test_use_needs_the_scripts_keys_from_any_source(table, running):
    running("Scan", "--keys 2")
    table.play("grid grant Nyx Door 1")
    assert "needs 2 Keys" in table.refused("grid use Nyx Scan Door")
    table.play("grid intrude Nyx Door -a 1 --hits 1 --die 1\ngrid use Nyx Scan Door")


def test_a_plain_script_is_a_coding_test_with_no_defense_and_no_heat(table, running):
    running("Scan", '--effect "It maps the ports."')
    receipt = table.campaign.do("grid use Nyx Scan Turret --roll 60")
    assert len(receipt.dice) == 1
    assert str(receipt).endswith("against 60: 0 Hits. Scan takes effect: It maps the ports.")
    assert "no effect" in table.play("grid use Nyx Scan Turret --roll 77\nexpect Nyx heat 0")
    for option in ("--die 1", "--firewall 1", "--defender Warden"):
        assert option.split()[0] in table.refused(f"grid use Nyx Scan Turret {option}")


@pytest.mark.parametrize(
    ("test", "heat", "effects"),
    [("--roll 60", 2, 1), ("--roll 61", 2, 0), ("--roll 55", 3, 1), ("--fail --cold d12=12", 2, 0)],
)
def test_an_aggressive_script_always_draws_heat_and_works_on_a_success(
    table, running, test, heat, effects
):
    running("Leech", "--aggression d6 --lasting")
    table.play(f"""
        grid use Nyx Leech Door --die 6 {test}
        expect Nyx heat {heat}
        expect Door effects {effects}
        expect Nyx keys Door 0
        expect Door health 6
    """)


def test_an_aggressive_script_can_be_detected(table, running):
    running("Jab", "--aggression d6")
    table.play("edit Nyx --threshold 1\ngrid use Nyx Jab Door --die 6\nexpect Nyx detections 1")


def test_a_conflict_meets_coding_the_firewall_and_defensive_scripts(table, running):
    running("Jab", "--aggression d6")
    running("Moat", "--passive --defense d6 --reduce 1", on="Turret")
    told = table.play(
        "grid use Nyx Jab Turret -r 5 -d 3 -f 3 --defense 5 --defender Warden --defender-roll 41"
    )
    assert "rolls 41 against 55: 1 Hit" in told
    assert "Attack 7, defense 5 (1 flat, from Scripts): 2 Net Hits" in told


@pytest.mark.parametrize(
    ("rule", "test", "health"),
    [("no-effect", "--hits 1", 6), ("effect", "--hits 1", 4), ("effect", "--fail", 6)],
)
def test_a_house_rule_says_whether_zero_net_hits_are_enough(table, running, rule, test, health):
    running("Spike", "--aggression d4 --damage 4")
    table.play(f"""
        rule set grid.zero-net-hits {rule}
        grid use Nyx Spike Turret {test} --die 1 --firewall 6
        expect Turret health {health}
    """)


def test_a_lasting_script_stays_once_for_each_runner_until_it_stops(table, running):
    running("Leech", "--aggression d4 --lasting")
    table.play("""
        grid load Rig Leech
        grid start Rig Leech
        grid use Nyx Leech Door --hits 1
        grid use Nyx Leech Door --hits 1
        grid use Warden Leech Door --hits 1
        expect Door effects 2
        grid stop Slate Leech
        expect Door effects 1
    """)


def test_a_script_aimed_at_another_stops_it_and_its_effects(table, running):
    running("Snip", "--aggression d4")
    running("Leech", "--aggression d4 --lasting", on="Rig")
    table.play("""
        grid use Warden Leech Door --hits 1
        grid use Nyx Snip Rig --against Leech --fail
        expect Rig ram-used 1
        grid use Nyx Snip Rig --against Leech --hits 1
        expect Rig ram-used 0
        expect Door effects 0
    """)
    assert "not running on Rig" in table.refused("grid use Nyx Snip Rig --against Leech")


@pytest.mark.parametrize(
    "profile",
    ["--passive --aggression d6", "--defense d6", "--damage 1", "--aggression d20", "--keys 6"],
)
def test_a_profile_that_cannot_work_is_refused(table, profile):
    assert profile.split()[-2] in table.refused(f"grid script Odd --ram 1 {profile} --public")


def test_every_example_script_does_its_job(table):
    table.campaign.play(EXAMPLES)
    table.play("edit Slate --ram 12\nedit Door --ram 5")
    for device, scripts in (
        ("Slate", "Jimmy Census Scorch Barnacle Snuff"),
        ("Door", "Bramble Bulwark Sandbag"),
    ):
        for script in scripts.split():
            table.play(f"grid load {device} {script}\ngrid start {device} {script}")
    table.play("""
        grid intrude Nyx Door -a 1 --hits 5 --die 1 --bonus 4 --firewall 3 --defense 3
        expect Nyx keys Door 3
        grid use Nyx Census Door --hits 0
        grid use Nyx Barnacle Door --hits 2 --die 1 --firewall 1 --defense 1
        expect Door effects 1
        grid use Nyx Snuff Door --against Sandbag --hits 2 --die 1 --firewall 1 --defense 1
        grid use Nyx Scorch Door --hits 1 --die 1 --firewall 1 --defense 1
        expect Door health 3
    """)


@pytest.fixture
def three(table):
    table.play("grid script Ash --ram 1 --public\ngrid script Elm --ram 2\ngrid script Oak --ram 2")


def test_several_scripts_are_handled_in_one_entry(table, three):
    table.play("""
        grid load Slate Ash Elm Oak
        grid start Slate Elm Ash
        expect Slate ram-used 3
        undo
        expect Slate ram-used 0
        grid start Slate Elm Oak
        grid stop Slate Oak Elm
        expect Slate ram-used 0
        grid unload Slate Ash Oak
        refuse grid start Slate Oak
    """)
    table.campaign.do(grid.Start(device="Slate", script="Elm"))
    table.play("expect Slate ram-used 2")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("grid start Slate Ash Elm Oak", "would need 5 RAM"),
        ("grid start Slate Ash ash", "twice"),
        ("grid load Door Ash Yew", "Nothing is called"),
        ("grid stop Slate Ash Elm", "not running"),
    ],
)
def test_one_script_at_fault_refuses_them_all(table, three, line, cause):
    table.play("grid load Slate Ash Elm Oak")
    assert cause in table.refused(line)


def test_players_read_the_public_one_of_two_loaded_scripts(table, three):
    table.play("hide Elm\ngrid load Slate Ash Elm")
    assert table.play("log --last 1 --players").endswith("Ash is loaded on Slate.")


def test_a_retired_script_is_unloaded_everywhere(table, three):
    table.play("grid load Slate Ash Elm\ngrid load Door Ash\nhide Door\nretire Ash")
    assert "Ash" not in table.play("status")
    told = table.play("log --last 1 --players")
    assert "unloaded from Slate" in told and "hidden" not in told
    table.play("undo\ngrid start Door Ash\nundo\nretire Ash\nrestore Ash")
    assert "not loaded" in table.refused("grid start Slate Ash")
