import pytest

from tests.support.players_eyes import (
    all_that_players_see,
    exported,
    seen_without_chance,
)
from tests.support.repository import examples
from tests.support.table import fresh_table


def lines(campaign, name, players=False):
    [card] = [card for card in campaign.status(players=players).things if card.name == name]
    return {line.label: line.text for line in card.lines}


def names(campaign):
    return [card.name for card in campaign.status().things]


def test_the_example_plays(table):
    example = examples("time.md", "play")[2]
    assert "Day 1, 00:20: Patrol runs out." in table.play(example)


def test_rounds_and_the_clock_each_move_their_own_timers(table):
    told = table.play("""
        timer Fuse --rounds 2
        timer Patrol --in 90s
        round
        expect campaign elapsed 0
        expect Patrol left 90
        wait 1m
        expect Fuse left 1
        expect Patrol left 30
        round
        round
        wait 1h
        wait 1h
        expect Fuse left 0
        expect Patrol left 0
    """)
    assert "Fuse: 1 round left." in told
    assert told.count("Fuse runs out.") == told.count("Day 1, 00:01:30: Patrol runs out.") == 1
    assert names(table.campaign) == []


@pytest.mark.parametrize(
    ("at", "left"), [("22:00", 1800), ("6:30", 32400), ("21:30", 86400), ("2077-03-02", 9000)]
)
def test_at_takes_a_date_or_the_next_such_time(table, at, left):
    table.play(f'edit campaign --start "2077-03-01 21:30"\ntimer Dawn --at {at}')
    assert table.campaign.get("Dawn", "left") == left
    table.campaign.run("verify")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("timer New", "one of --in, --at and --rounds"),
        ("timer New --in 1m --rounds 2", "one of --in, --at and --rounds"),
        ("timer New --rounds 0", "--rounds cannot be"),
        ("timer New --at 25:00", "--at cannot be"),
        ("timer New --at 2077-03-01", "calendar"),
        ("timer New --in 1m --on Nobody", "Nothing is called"),
        ("timer New --in 1m --on Fuse", "cannot be on a timer"),
        ("timer New --in 1m --on campaign", "cannot be on a campaign"),
        ("timer Fuse --in 1m", "still running"),
        ("timer Vault --in 1m", "already the name of a tracker"),
    ],
)
def test_refusals(table, line, cause):
    table.play("track add Vault --public\ntimer Fuse --rounds 2")
    assert cause in table.refused(line)


def test_in_counts_months_by_the_calendar(table):
    table.play('edit campaign --start "31 January 2077"\ntimer Rent --in "1 month"')
    assert table.campaign.get("Rent", "left") == 28 * 86400


def test_a_date_that_has_passed_is_refused(table):
    table.play("edit campaign --start 2077-03-01\nwait 2d")
    assert "2077-03-03" in table.refused("timer Late --at 2077-03-02")


def test_it_shows_on_its_things_card_while_it_runs(table, campaign):
    table.play("session start\ntrack add Vault\ntrack add Gate\ntimer Fuse --rounds 2 --on Vault")
    assert lines(campaign, "Vault", players=True)["Fuse"] == "2 rounds"
    assert lines(campaign, "Fuse") == {"Left": "2 rounds", "On": "Vault"}
    table.play("edit Fuse --on Gate\nround")
    assert (lines(campaign, "Gate")["Fuse"], "Fuse" in lines(campaign, "Vault")) == (
        "1 round",
        False,
    )
    table.play("edit Fuse --in 5m")
    assert lines(campaign, "Gate")["Fuse"] == "5m, until Day 1, 00:05"
    table.play("edit Fuse --on none\nexpect Fuse left 300")
    assert "Fuse" not in lines(campaign, "Gate")
    table.play("edit Fuse --on Gate\nwait 5m")
    assert "Fuse" not in lines(campaign, "Gate")


def test_a_finished_name_is_set_again_and_the_state_does_not_grow(table, campaign):
    table.play("track add Vault --public\ntimer Fuse --rounds 1 --on Vault\nround")
    things = len(campaign.history.state.things)
    table.play("timer Fuse --in 1m\nexpect Fuse left 60\nretire Fuse\ntimer fuse --rounds 4")
    assert lines(campaign, "Fuse") == {"Left": "4 rounds"}
    assert len(campaign.history.state.things) == things


def test_a_name_is_set_again_only_as_secret_as_it_was(table):
    table.play("track add Spy --secret\ntimer A --rounds 1\ntimer B --rounds 1 --secret\nround")
    assert "was a public timer" in table.refused("timer A --rounds 1 --secret")
    assert "was a public timer" in table.refused("timer A --rounds 1 --on Spy")
    assert "was a secret timer" in table.refused("timer B --rounds 1")
    table.play("timer B --rounds 1 --secret\nrename A Old\ntimer A --rounds 1 --secret")


def test_a_retired_timer_does_not_run_out(table):
    told = table.play("""
        timer A --rounds 1
        timer B --in 1m
        retire A
        retire B
        round
        wait 1h
        restore A
        expect A left 1
    """)
    assert "A runs out." not in told
    assert "B runs out." not in told


def test_adjust_why_and_changes(table, campaign):
    told = table.play("""
        timer Fuse --rounds 3
        timer Patrol --in 1h
        round
        adjust Fuse left 5 --reason "a longer cord"
        round
        adjust Patrol left 120 --reason "they hurry"
        wait 1m
    """)
    assert "Patrol is set, and runs out at Day 1, 00:02." in told
    assert [cause.after for cause in campaign.run("why Fuse left").answer.changes] == [5, 4]
    assert [cause.after for cause in campaign.run("why Patrol left").answer.changes] == [120, 60]
    moved = [(c.thing, c.before, c.after) for c in list(campaign.log())[-1].changes]
    assert ("Patrol", 120, 60) in moved
    assert "Fuse runs out." in table.play("adjust Fuse left 0 --reason shot")


def test_a_round_is_undone_retconned_and_exported(table, campaign):
    table.play("timer Fuse --rounds 2\nround --label first\nround")
    campaign.do("undo")
    assert (campaign.get("Fuse", "left"), names(campaign)) == (1, ["Fuse"])
    campaign.do("redo")
    campaign.do("retcon first --drop --reason slip --apply")
    assert campaign.get("Fuse", "left") == 1
    campaign.run("verify")
    with fresh_table() as copy:
        copy.play(exported(campaign, "play", gm=True).partition("\n")[2])
        assert copy.campaign.status().things == campaign.status().things


def test_a_session_log_has_turning_points_and_loose_ends(table, campaign):
    table.play("""
        session start
        track add Vault --public
        timer Fuse --rounds 1
        timer Lockdown --rounds 3 --on Vault
        round
        session end
    """)
    log = exported(campaign, "markdown", detail="full")
    assert "Fuse runs out." in log.partition("Turning points")[2].partition("\n#")[0]
    loose = log.partition("Loose ends")[2]
    assert (loose.count("Lockdown"), "Fuse" in loose) == (1, False)


def test_secret_timers_leave_no_trace():
    play = "round\nwait 1m\ntrack up Vault\nround\nwait 1h\nround\nsession end"
    secrets = """
        track add Spy --secret
        timer Bomb --rounds 2 --on Vault --secret
        timer Dawn --in 10m --on Vault --secret
        timer Siege --rounds 9 --on Vault --secret
        timer Poison --rounds 1 --on Spy
        adjust Poison left 0 --reason r
        timer Poison --rounds 2 --on Spy
    """
    seen = []
    for extra in ("", secrets):
        with fresh_table() as table:
            table.play(f"session start\ntrack add Vault\ntimer Fuse --rounds 5\n{extra}\n{play}")
            seen.append(seen_without_chance(table.campaign))
    assert seen[0] == seen[1]


def test_a_public_timer_does_not_give_its_hidden_thing_away(table, campaign):
    table.play("session start\ntrack add Spy\ntimer Fuse --rounds 3 --on Spy")
    table.play("round\nhide Spy\nedit Fuse --in 1m")
    seen = "\n".join(all_that_players_see(campaign).values())
    assert "New timer Fuse: runs out in 3 rounds." in seen
    assert "Spy" not in seen
    assert "something hidden" not in seen


def test_with_left_hidden_players_read_only_that_it_runs_out(table, campaign):
    table.play(
        "track add Vault --public\ntimer Fuse --rounds 7 --on Vault --public\nhide Fuse left\nround"
    )
    seen = "\n".join(all_that_players_see(campaign).values())
    assert "7 rounds" not in seen
    assert "6 rounds" not in seen
    table.play("round\n" * 6)
    assert list(campaign.log(players=True))[-1].lines == ["The round ends.", "Fuse runs out."]


def test_the_gm_sees_on_a_card_which_timer_is_hidden(table, campaign):
    table.play("track add Vault --public\ntimer Bomb --rounds 2 --on Vault --secret")
    assert lines(campaign, "Vault")["Bomb [hidden]"] == "2 rounds"
