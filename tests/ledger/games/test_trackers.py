import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.table import fresh_table

POLICE = "track add Police --max 6 --decay 2 --every 1w --state 3=watched --state 6=Wanted\n"


def rows(campaign, name, **view):
    return {line.label: line for line in campaign.status(name, **view).things[0].lines}


def test_it_stops_at_its_bounds_and_says_so(table):
    table.play(POLICE)
    assert "0 → 6, its maximum, now wanted" in table.play("track up Police 9")
    assert "stays at 6, its maximum, still wanted" in table.play("track up Police")
    assert "6 → 0, its minimum, no longer wanted" in table.play("track down Police 7")


def test_bounds_and_states_may_be_negative(table):
    table.play("""
        track add Guild --min -3 --max 3 --decay 2 --state -2=cold --state 1=warm
        expect Guild state cold
        wait 1d
        expect Guild value -2
        expect Guild state cold
        wait 9d
        expect Guild value -3
        expect Guild state none
        adjust Guild value -1 --reason bribe
        expect Guild value -1
    """)
    assert rows(table.campaign, "Guild")["Value"].gauge == (2, 6)


@pytest.mark.parametrize(("bounds", "start"), [("--min 2", 2), ("--min -9 --max -4", -4), ("", 0)])
def test_it_starts_as_near_to_zero_as_it_can(table, bounds, start):
    table.play(f"track add T {bounds}\nexpect T value {start}")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("track add T --min 3 --max 2", "below the minimum"),
        ("track add T --start 7 --max 6", "out of bounds"),
        ("track add T --start -1", "out of bounds"),
        ("track add T --state 3=a --state 3=b", "Two states"),
        ("track add T --state watched", "3=watched"),
        ("track add T --state x=watched", "whole number"),
        ("track add T --state 3=", "empty"),
        ("track add T --decay -1", "--decay"),
        ("track add T --decay 1 --every 0s", "duration"),
        ("track up Police -1", "cannot be '-1'"),
        ("track up Polise", "Did you mean Police"),
        ("adjust Police value 7 --reason x", "from 0 to 6"),
        ("adjust Police state wanted --reason x", "Change value"),
        ("edit Police --start 2", "`adjust`"),
        ("edit Police --min 7", "below the minimum"),
    ],
)
def test_mistakes_are_refused(table, line, cause):
    table.play(POLICE)
    assert cause in table.refused(line)


def test_each_fall_is_its_own_event_in_time_order(campaign):
    campaign.do("track add Slow --start 9 --decay 1 --every 5h")
    campaign.do("track add Quick --start 5 --decay 2 --every 2h")
    falls = [(fall.at // 3600, fall.to) for fall in campaign.do("wait 10h").events[1:]]
    assert falls == [(2, 3), (4, 1), (5, 8), (6, 0), (10, 7)]


def test_periods_count_from_when_it_was_added_even_while_it_rests(table):
    table.play("""
        wait 5h
        track add T --decay 1
        wait 3d23h
        track up T 2
        wait 59m59s
        expect T value 2
        wait 1s
        expect T value 1
    """)


def test_a_tracker_at_its_minimum_is_never_visited(campaign):
    campaign.do("track add T --start 2 --decay 1 --every 1s")
    assert len(campaign.do("wait 3650d").events) == 3
    assert campaign.history.state.named("T").due_at(0, campaign.history.state) is None
    assert len(campaign.do("wait 3650d").events) == 1


def test_undo_brings_a_fall_back(table):
    table.play("""
        track add T --start 1 --decay 1
        wait 1d
        undo
        expect T value 1
        wait 1d
        expect T value 0
    """)


def test_status_shows_the_gauge_the_state_and_the_next_fall(table):
    table.play(POLICE + "track up Police 3\nwait 2d")
    shown = rows(table.campaign, "Police")
    assert (shown["Value"].text, shown["Value"].gauge) == ("3 of 6", (3, 6))
    assert shown["State"].text == "watched (watched from 3, wanted from 6)"
    assert shown["Next fall"].text == "to 1 in 5d (Day 8, 00:00)"


def test_a_hidden_value_hides_its_state_and_its_falls(table):
    table.play(POLICE + "hide Police value\ntrack up Police 5\nwait 1w")
    assert rows(table.campaign, "Police", players=True) == {}
    told = table.play("log --players")
    assert "watched" not in told
    assert "→ 3" not in told


def test_players_read_a_public_fall_beside_a_hidden_one(table):
    table.play(POLICE + "track add Plot --start 9 --decay 1 --secret\ntrack up Police 5\nwait 1w")
    told = table.play("log --players")
    assert "Police decays: 5 → 3, still watched" in told
    assert told.count("decays") == 1


def test_a_retired_tracker_goes_on_falling(table):
    table.play("track add T --start 3 --decay 1\nretire T\nwait 2d\nrestore T\nexpect T value 1")


def test_editing_bounds_pulls_the_value_inside(table):
    table.play(POLICE + "track up Police 6")
    assert "6 → 4, now watched" in table.play("edit Police --max 4")
    table.play("""
        edit Police --min 5 --max none
        expect Police value 5
        track up Police 20
        expect Police value 25
    """)


def test_editing_decay_moves_the_next_fall(table):
    table.play("""
        track add T --start 9
        wait 5d
        edit T --decay 1 --every 2d
        expect T value 9
        wait 1d
        expect T value 8
        edit T --decay none
        wait 9d
        expect T value 8
    """)


def test_editing_states_replaces_them_all(table):
    table.play(POLICE + "track up Police 4")
    assert "now on the run" in table.play('edit Police --state "1=On the run"')
    table.play("edit Police --state none\nexpect Police state none")


@given(
    st.integers(-5, 0),
    st.integers(0, 3),
    st.integers(1, 5),
    st.lists(st.tuples(st.sampled_from(["up", "down", "wait"]), st.integers(1, 9)), max_size=12),
)
def test_it_agrees_with_counting_hour_by_hour(least, decay, every, moves):
    lines = ["wait 7m", f"track add T --min {least} --max 9 --decay {decay} --every {every}h"]
    value = hour = 0
    for move, amount in moves:
        if move == "wait":
            for _ in range(amount):
                hour += 1
                value = max(value - decay, least) if hour % every == 0 else value
        else:
            value = min(value + amount, 9) if move == "up" else max(value - amount, least)
        lines.append(f"wait {amount}h" if move == "wait" else f"track {move} T {amount}")
        lines.append(f"expect T value {value}")
    with fresh_table() as table:
        table.play("\n".join(lines))


def test_it_rises_to_its_maximum_and_again_after_a_fall(table, verified):
    table.play("track add Doom --max 5 --rise 2 --state 5=here --strict")
    assert rows(table.campaign, "Doom")["Next rise"].text.startswith("to 2 in 1d")
    waited = table.campaign.do("wait 9d")
    assert [event.to for event in waited.events[1:]] == [2, 4, 5]
    assert waited.turning_points == ["Day 4, 00:00: Doom rises: 4 → 5, its maximum, now here."]
    table.play("track down Doom 3\nwait 1d\nexpect Doom value 4")


def test_it_either_decays_or_rises(table, verified):
    table.play("track add Tide --decay 1")
    assert "either" in table.refused("edit Tide --rise 1")
    table.play("edit Tide --rise 1 --decay 0\nwait 2d\nexpect Tide value 2")


def test_a_strict_one_refuses_to_pass_a_bound_but_decay_stops_there(table, verified):
    table.play("track add Cash --start 5 --max 8 --decay 3 --strict")
    assert "-1 is below its minimum, 0" in table.refused("track down Cash 6")
    assert "9 is above its maximum, 8" in table.refused("track up Cash 4")
    assert "5 is above its maximum, 4" in table.refused("edit Cash --max 4")
    table.play("""
        track up Cash 3
        wait 3d
        expect Cash value 0
        edit Cash --no-strict
        track down Cash
    """)


@pytest.mark.parametrize(
    ("value", "cells", "share"),
    [(0, 0, 0), (1, 1, 4), (9_999, 19, 96), (10_000, 20, 100)],
)
def test_a_bar_is_full_or_empty_only_at_its_ends(table, export, value, cells, share):
    table.play(f"session start\ntrack add Fund --max 10000\ntrack up Fund {value}")
    assert f" {'█' * cells}{'░' * (20 - cells)} " in str(table.campaign.run("status Fund"))
    assert f'<span style="width: {share}%">' in export("html", detail="full")
