"""Durations and dates as people say them."""

from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.kit.clock.gametime import parse_moment, show_moment
from tests.support.repository import examples

pytestmark = pytest.mark.usefixtures("verified")


def test_the_manuals_example(table):
    assert "2081-03-01" in table.play(examples("time.md", "play")[0])


@pytest.mark.parametrize(
    ("start", "wait", "clock"),
    [
        ("2077-03-01", "3 days", "2077-03-04 00:00"),
        ("2077-03-01", "2 Weeks", "2077-03-15 00:00"),
        ("2077-03-01", "1 hour and 30 min", "2077-03-01 01:30"),
        ("31 January 2077 9pm", "1mo", "2077-02-28 21:00"),
        ("Jan 31st, 2076", "1 month", "2076-02-29 00:00"),
        ("2077-01-31", "1d 1mo", "2077-03-01 00:00"),
        ("2076-02-29", "1y", "2077-02-28 00:00"),
        ("2099-03-01", "100 years", "2199-03-01 00:00"),
        ("998-08-21", "1y2mo", "999-10-21 00:00"),
        ("21 August 077", "1d", "077-08-22 00:00"),
        ("2077/3/1", "--until 2081-03-01", "2081-03-01 00:00"),
        ("998-08-21", '--until "21 August 998 6:30pm"', "998-08-21 18:30"),
    ],
)
def test_a_wait_goes_by_the_calendar(table, start, wait, clock):
    table.play(f'edit campaign --start "{start}"\nwait {wait}\nexpect campaign clock "{clock}"')


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("wait 3M", "minutes or months"),
        ("wait 101y", "100 years"),
        ("wait 3 fortnights", "write a duration"),
        ("wait --until 3/1/2077", "either way round"),
        ("wait --until 2081-02-30", "no such date"),
        ("wait --until 2077-03-01", "not in the future"),
        ("wait --until 2577-03-01", "100 years"),
        ("wait --until 9pm", "00:00 to 23:59"),
        ('edit campaign --start "30 February 2077"', "no such date"),
        ('edit campaign --start "1 March 77"', "century"),
        ('edit campaign --start "1 March"', "lacks a day or a year"),
        ('edit campaign --start "Monday March 2077"', "lacks a day or a year"),
        ("track add Rent --decay 1 --every 1mo", "vary in length"),
    ],
)
def test_a_refusal_names_its_cause(table, line, cause):
    table.play("edit campaign --start 2077-03-01")
    assert cause in table.refused(line)


@pytest.mark.parametrize("wait", ["1mo", "1y", "--until 2081-03-01"])
def test_months_and_dates_need_a_calendar(table, wait):
    assert "edit campaign --start" in table.refused(f"wait {wait}")


def test_months_stop_at_the_end_of_the_calendar(table):
    table.play("edit campaign --start 9999-12-01")
    assert "9999" in table.refused("wait 1mo")


def test_a_month_is_counted_again_after_a_retcon(table):
    table.play("""
        edit campaign --start 2077-01-01
        wait 1d
        wait 1mo
        retcon 3 --with "wait 40d" --reason longer --apply
        expect campaign clock "2077-03-10 00:00"
    """)


def test_an_early_year_is_printed_as_it_was_typed(heatledger):
    printed = heatledger("new", "a.campaign", "--start", "998-08-21").stdout
    for line in ("wait 1mo", "wait --until 999-01-01", "status", "log", "export play --gm"):
        printed += heatledger("-c", "a.campaign", *line.split()).stdout
    assert "998-09-21" in printed
    assert "0998-" not in printed
    assert "0999-" not in printed


@given(st.datetimes())
def test_a_shown_date_reads_back(moment: datetime):
    assert parse_moment(show_moment(moment)) == moment
