"""The ten programs."""

import pytest

AGAIN = "chrome leave Ines\nchrome enter Ines Tower\n"


def test_breaker_takes_a_die_off_one_wall_in_a_run(table, run):
    run("--security 3 --layers 3 --wall 2 --wall 3", "breaker")
    assert "not against a Wall" in table.refused("chrome check Ines success --breaker")
    assert "Breaker takes a die off" in table.play("chrome check Ines success")
    assert "3 Trial Dice: a success" in table.play("chrome check Ines success --breaker")
    assert "is spent" in table.refused("chrome check Ines success --breaker")
    table.play(f"{AGAIN}chrome check Ines success\nchrome check Ines success --breaker")


@pytest.mark.parametrize(
    "source",
    [
        "check Ines failure",
        "check Ines success --spend raise",
        "act Ines outer alarm --loud",
        "program Ines crasher",
    ],
)
def test_ghost_absorbs_the_first_point_of_each_run(table, run, source):
    run(programs="ghost crasher", layer=1)
    table.play(f"""
        chrome {source}
        expect Tower alert 0
        chrome check Ines failure
        expect Tower alert 1
        {AGAIN}
        chrome check Ines failure
        expect Tower alert 1
    """)


def test_ghost_absorbs_one_point_of_two(table, run):
    run(programs="ghost")
    table.play("chrome check Ines failure --spend raise\nexpect Tower alert 1")


def test_ghost_comes_before_boons_and_waits_for_a_rise(table, run):
    run("--layers 4", "ghost")
    table.play("""
        adjust Tower alert 2 --reason set-up
        chrome check Ines success --spend lower
        chrome check Ines failure --spend lower
        expect Tower alert 0
        chrome check Ines failure
        expect Tower alert 1
    """)


def test_mask_takes_the_tracers_first_fix(table, run):
    run(programs="mask")
    traces = []
    for _ in range(4):
        table.play("chrome check Ines success --calamity tracer --trace hit")
        traces.append((table.campaign.get("Ines", "trace"), table.campaign.get("Ines", "located")))
    assert traces == [(1, "no"), (0, "no"), (1, "no"), (2, "yes")]


@pytest.mark.parametrize(
    ("strike", "strain", "wounds"),
    [("biter", 4, 3), ("black-strain", 4, 3), ("black-wounds", 7, 0)],
)
def test_shield_stops_three_points_once(table, hunted, strike, strain, wounds):
    hunted("--biter --black", "shield", "neural")
    table.play(f"""
        chrome counter Ines --shield {strike}
        expect Ines strain {strain}
        expect Ines wounds {wounds}
        chrome act Ines outer look
    """)
    assert "is spent" in table.refused(f"chrome counter Ines --shield {strike}")


@pytest.mark.parametrize(("link", "strike"), [("none", "biter"), ("datajack", "black-wounds")])
def test_shield_needs_harm_to_stop(table, hunted, link, strike):
    hunted("--biter --black", "shield", link)
    assert "nothing to stop" in table.refused(f"chrome counter Ines --shield {strike}")


@pytest.mark.parametrize("program", ["worm", "sniffer", "crasher"])
def test_an_active_program_needs_loading_and_a_layer_and_works_once(table, run, program):
    line = f"chrome program Ines {program}"
    run()
    assert "loaded" in table.refused(line)
    table.play(f"chrome leave Ines\nchrome load Ines {program}\nchrome enter Ines Tower")
    assert "not reached" in table.refused(line)
    table.play(f"chrome check Ines success\n{line}")
    assert "is spent" in table.refused(line)


def test_sniffer_finds_a_thing_with_no_check(table, run):
    run(programs="sniffer", layer=1)
    assert "Only Crasher" in table.refused("chrome program Ines sniffer --successes 1")
    assert "no check: the payroll" in table.play("chrome program Ines sniffer the payroll")
    table.play("expect Tower alert 0\nexpect campaign elapsed 0")


def test_crasher_lasts_its_successes_and_adds_alert(table, run):
    run(programs="crasher", layer=1)
    assert "for 2 rounds: lift" in table.play("chrome program Ines crasher lift --successes 2")
    table.play("expect Tower alert 1")


@pytest.mark.parametrize(
    ("rule", "ending", "alert"),
    [
        ("leave", "leave Ines", 1),
        ("leave", "eject Ines", 2),
        ("leave", "check Ines failure", 3),
        ("always", "leave Ines", 1),
        ("always", "eject Ines", 2),
        ("always", "check Ines failure", 2),
    ],
)
def test_scrubber_lowers_alert_on_the_way_out(table, run, rule, ending, alert):
    run(programs="scrubber")
    table.play(f"""
        rule set chrome.scrubber {rule}
        adjust Tower alert 2 --reason set-up
        chrome {ending}
        expect Tower alert {alert}
        expect Ines in no
        {"refuse" * ("failure" in ending)} chrome enter Ines Tower
    """)


def test_scrubber_erases_the_systems_log_and_not_the_ledgers(table, run):
    run(programs="scrubber")
    assert "erases the system's log" in table.play("chrome leave Ines\nexpect Tower alert 0")
    assert "starts a run" in table.play("log")


def test_a_burned_scrubber_does_nothing(table, hunted):
    hunted("--biter", "scrubber")
    table.play("chrome counter Ines\nchrome leave Ines\nexpect Tower alert 2")


def test_a_worm_serves_its_own_hacker_on_that_system_once(table, run):
    run("--layers 4", "worm", layer=2)
    table.play(f"""
        chrome program Ines worm
        chrome check Ines success
        chrome leave Ines
        chrome load Ines
        chrome hacker Kid --hacking 1 --deck handset
        chrome enter Kid Tower
        expect Kid layer 0
        chrome system Till
        chrome enter Ines Till
        expect Ines layer 0
        expect Ines worm Tower 2
        {AGAIN}
        expect Ines layer 2
        expect Ines worm Tower 0
        {AGAIN}
        expect Ines layer 0
    """)


@pytest.mark.parametrize(
    ("kind", "hijack", "scalpel"),
    [("network", 1, 1), ("drone", 3, 1), ("vehicle", 3, 1), ("weapon", 3, 1), ("cyberware", 1, 3)],
)
def test_hijack_and_scalpel_always_add_boon_dice_on_their_kinds(table, run, kind, hijack, scalpel):
    run(f"--kind {kind}", "hijack")
    table.play(f"""
        chrome check Ines success
        expect Ines boon {hijack}
        chrome leave Ines
        chrome load Ines scalpel
        chrome enter Ines Tower
        chrome check Ines success
        expect Ines boon {scalpel}
    """)


def test_edit_does_not_restore_a_burned_program(table):
    table.play("""
        chrome hacker Ash --hacking 2 --deck field --program shield
        chrome system Den --like corporate
        chrome enter Ash Den
        chrome check Ash success --calamity biter
        chrome leave Ash
        edit Ash --program ghost
        edit Ash --program shield
        chrome enter Ash Den
    """)
    assert "is burned" in table.refused("chrome check Ash success --calamity biter --shield biter")


def test_why_tells_of_a_boon_that_changed_with_the_system_alone(table, run):
    run(programs="hijack")
    table.play("edit Tower --kind drone")
    last = table.campaign.run("why Ines boon").answer.changes[-1]
    assert (last.command.split()[0], last.after - last.before) == ("edit", 2)
