"""Calendars that packs bring."""

import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from heatledger import Export, Verify, import_archive
from heatledger.app.receipt import to_json
from heatledger.web.forms import form_for
from ledger.errors import FailedCheck
from ledger.games.packs.format.checking import check
from ledger.kit.clock.calendars import GREGORIAN, Calendar, Date, Month, show_clock
from ledger.kit.clock.gametime import DAY
from ledger.syntax.words import quote
from tests.support.repository import examples
from tests.support.table import Table, fresh_table

REACH = examples("time.md", "toml")[0]
NAMES = ["Moon", "Moon 2", "7", "March", "Sun's Height", "of Ash", "Größe", "Last, Long (Night)"]


def pack(*months, more="", game=""):
    """Each month is a name and its days."""
    listed = ", ".join(f"{{ name = {json.dumps(name)}, days = {days} }}" for name, days in months)
    header = f'[game]\nname = "{game}"\ntitle = "{game}"\n' if game else ""
    return header + (f"[calendar]\nmonths = [{listed}]\n{more}\n" if months else "")


def add(table, text):
    return str(table.campaign.do(f"pack add --text {quote(text)}"))


def clock(table):
    return table.campaign.get("campaign", "clock")


@pytest.fixture
def reach(table, verified):
    """Entry 2 adds the calendar, and entry 3 gives the start."""
    add(table, REACH)
    table.play('edit campaign --start "28 Thaw 846 21:00"')
    return table


def test_the_manuals_example(table, verified, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "reach.toml").write_text(REACH)
    assert "1 Harvest 846 AR 06:00: Tithe runs out" in table.play(examples("time.md", "play")[1])
    assert "calendar: Calendar, with 4 months" in table.play("pack list")


calendars = st.builds(
    lambda lengths, era, weekdays, every, leap: Calendar(
        tuple(map(Month, NAMES, lengths)), weekdays, era, every, leap % len(lengths)
    ),
    st.lists(st.integers(1, 40), min_size=1, max_size=len(NAMES)),
    st.sampled_from(["", "PM", "3E", "of the Age 3"]),
    st.sampled_from([(), ("1st Day", "Moon", "Moon 2")]),
    st.integers(0, 5),
    st.integers(0, 7),
)


@given(calendars)
def test_dates_agree_with_counting_day_by_day(calendar):
    counted = [
        (year, place, day + 1)
        for year in range(-6, 7)
        for is_leap in [calendar.leap_every and year % calendar.leap_every == 0]
        for place, month in enumerate(calendar.months)
        for day in range(month.days + (is_leap and place == calendar.leap_month))
    ]
    for days, parts in enumerate(counted, -counted.index((1, 0, 1))):
        assert (calendar.split(days), calendar.join(*parts)) == (parts, days)


@given(st.dates())
def test_the_real_calendar_agrees_with_pythons(day):
    parts, days = (day.year, day.month - 1, day.day), day.toordinal() - 1
    assert (GREGORIAN.split(days), GREGORIAN.join(*parts)) == (parts, days)
    assert sum(GREGORIAN.lengths(day.year)) == date(day.year, 12, 31).timetuple().tm_yday


@given(calendars, st.integers(-999_000, 999_000), st.integers(0, DAY - 1))
def test_a_shown_date_reads_back(calendar, year, time):
    for month in range(len(calendar.months)):
        moment = Date(calendar, calendar.join(year, month, 1) * DAY + time)
        shown = show_clock(0, moment)
        assert calendar.read(shown) == calendar.read(shown.upper()) == moment


@pytest.mark.parametrize(
    ("start", "wait", "expected"),
    [
        ("40 deep  frost 848", "1mo", "29 Thaw 848 AR 00:00"),
        ("45th of Sun’s Height, 846 at 9:30 PM", "1mo 1d", "1 Deep Frost 847 AR 21:30"),
        ("1 Thaw 846 AR 12am", "12mo", "1 Thaw 849 AR 00:00"),
        ("1 Thaw 846", "1y1mo", "1 Sun's Height 847 AR 00:00"),
        ("37 Harvest -1 23:59:59", "1s", "1 Deep Frost 0 AR 00:00"),
        ("29 Thaw −4", "4y", "29 Thaw 0 AR 00:00"),
        ("1 Thaw -12", '--until "3 Harvest -2 6:05"', "3 Harvest -2 AR 06:05"),
        ("1 Thaw 999899 21:00", "100y", "1 Thaw 999999 AR 21:00"),
        ("1 Thaw -999999 21:00", "--until 06:30", "2 Thaw -999999 AR 06:30"),
    ],
)
def test_a_wait_goes_by_the_packs_calendar(reach, start, wait, expected):
    reach.play(f'edit campaign --start "{start}"\nwait {wait}')
    assert clock(reach).partition(", ")[2] == expected


def test_a_refusal_names_its_cause(reach):
    for line, cause in {
        'wait --until "29 Thaw 847"': "Thaw 847 ends with day 28",
        'wait --until "0 Thaw 847"': "no such date",
        'wait --until "3 Thwa 847"': "Did you mean Thaw?",
        'wait --until "3 May 847"': "Deep Frost, Thaw, Sun's Height, Harvest",
        'wait --until "Sunday, 28 Thaw 847"': "that day is Wellday, 28 Thaw 847 AR",
        'wait --until "3 Thaw 847 24:00"': "00:00 to 23:59",
        'wait --until "3 Thaw 847 BR"': "write the day",
        'wait --until "1 Thaw 846"': "not in the future",
        'timer Doom --at "1 Thaw 9000"': "36,600 days",
        'timer Doom --at "1 Thaw"': "--at cannot be '1 Thaw'",
        "wait --until 847-02-03": '"1 Deep Frost 846 21:00"',
        "edit campaign --start 2077-03-01": "write the day",
        'edit campaign --start "1 Thaw 1000000"': "years run from",
        f'edit campaign --start "1 {"a " * 5000}1"': "longer than any date",
    }.items():
        assert cause in reach.refused(line)
    reach.play('edit campaign --start "37 Harvest 999999"')
    assert "ends with the year 999999" in reach.refused("wait 1d")


def test_long_years_keep_to_the_longest_wait(table):
    add(table, pack(("Long", 1000)))
    table.play('edit campaign --start "1 Long 1"\nwait 36y')
    assert clock(table) == "1 Long 37 00:00"
    assert "36,600 days" in table.refused("wait 37y")


def test_a_campaign_without_a_start_counts_days_until_it_has_one(table, verified):
    assert 'edit campaign --start "1 Deep Frost 846 21:00"' in add(table, REACH)
    assert "1 Deep Frost" in table.refused("wait 1mo")
    table.play('wait 1d\nexpect campaign clock "Day 2, 00:00"\nedit campaign --start "28 Thaw 1"')
    table.play("edit campaign --title Other")
    assert "1 Sun's Height 1 AR" in clock(table)
    table.play('edit campaign --start none\nexpect campaign clock "Day 2, 00:00"')


def test_a_real_start_stays_real_even_if_the_pack_has_its_month(table, verified):
    table.play('edit campaign --start "1 March 2077"')
    add(table, pack(("March", 10), ("Thaw", 5)))
    table.play('edit campaign --title Other\nwait --until "20 March 2077"')
    assert clock(table) == "2077-03-20 00:00"
    assert "edit campaign --start" in table.refused('wait --until "1 Thaw 2078"')
    table.play('edit campaign --start "1 March 2077"')
    assert clock(table) == "5 March 2078 00:00"


def test_a_mended_calendar_keeps_the_start_and_undo_brings_the_old_one_back(reach):
    reach.play("wait 3d")
    before = clock(reach)
    assert "It is now 1 Sun 846 21:00" in add(reach, pack(("Ice", 9), ("THAW", 30), ("Sun", 9)))
    assert clock(reach) == "1 Sun 846 21:00"
    reach.play("undo")
    assert clock(reach) == before
    reach.play("undo\nundo\nundo\nedit campaign --start 2077-03-01")


@pytest.mark.parametrize("months", [[("Ice", 30)], [("Ice", 30), ("Thaw", 27)]])
def test_a_calendar_that_lacks_the_start_waits_for_a_new_one(reach, months):
    assert "Dates read as before" in add(reach, pack(*months, game="other"))
    reach.play('wait --until "1 Harvest 846"')
    assert "1 Harvest 846 AR" in clock(reach)
    assert "no month" in reach.refused('edit campaign --start "1 Harvest 846"')
    reach.play('edit campaign --start "1 Ice 5"')
    assert reach.campaign.view().clock(0) == "1 Ice 5 00:00"


def test_the_latest_pack_with_a_calendar_decides(reach):
    add(reach, pack(("Thaw", 50), game="other"))
    assert "calendar" not in add(reach, pack(game="plain"))
    assert clock(reach) == "28 Thaw 846 21:00"
    add(reach, pack(game="other"))
    assert clock(reach) == "Wellday, 28 Thaw 846 AR 21:00"
    assert "No pack has a calendar" in add(reach, pack(game="calendar"))
    assert clock(reach) == "Wellday, 28 Thaw 846 AR 21:00"
    reach.play('edit campaign --start 2077-03-01\nexpect campaign clock "2077-03-01 00:00"')


def test_a_retcon_counts_again_or_refuses(reach):
    reach.play('wait 1mo\ntimer Tithe --at "1 Harvest 846 21:00"\nexpect Tithe left 1555200')
    line = quote('edit campaign --start "1 Thaw 846 21:00"')
    reach.play(f"retcon 3 --with {line} --reason r --apply")
    assert reach.campaign.get("Tithe", "left") == 45 * DAY
    assert "Entry 3 (edit) would be impossible" in reach.refused("retcon 2 --drop --reason r")


def test_alert_falls_at_the_calendars_midnight(reach):
    told = reach.play("""
        rule set chrome.decay midnight
        edit campaign --start "37 Harvest -1 21:00"
        chrome system Vault
        adjust Vault alert 2 --reason noise
        wait 4h
        expect Vault alert 1
    """)
    assert "1 Deep Frost 0 AR 00:00: " in told


def test_the_archives_give_the_same_dates(table, export, tmp_path):
    table.play("edit campaign --start 2077-03-01\nwait --until 2077-03-04")
    add(table, REACH)
    table.play('edit campaign --start "28 Thaw -3"\nwait --until "1 Harvest -3"\nwait 1y')
    add(table, pack(("Thaw", 30), ("Harvest", 30)))
    table.play("wait 1mo\nwait 1d\nundo")
    with fresh_table() as copy:
        copy.play(export("play", gm=True))
        assert clock(copy) == clock(table) == "14 Thaw 1 00:00"
    (tmp_path / "a.jsonl").write_text(export("jsonl", gm=True))
    with import_archive(tmp_path / "a.jsonl", tmp_path / "b.campaign") as imported:
        assert clock(Table(imported)) == clock(table)
        imported.ask(Verify())


def test_the_log_as_json_has_the_dates(reach):
    add(reach, pack(("Thaw", 30)))
    reach.play("undo")
    entries = json.loads(to_json(reach.campaign.run("log").data()))
    assert "It is now 28 Thaw 846 21:00" in json.dumps(entries)


def test_the_sql_tables_follow_a_calendar_that_keeps_the_start(table):
    add(table, pack(("Thaw", 2), ("Sun", 9)))
    table.play('edit campaign --start "1 Thaw 1"\nwait 2d')
    query = 'query "select clock from entries where number = 4"'
    assert "1 Sun 1" in table.play(query)
    add(table, pack(("Thaw", 3), ("Sun", 9)))
    assert "3 Thaw 1" in table.play(query)


def test_names_stay_text_in_exports(table):
    add(table, pack(("<i>Thaw", 30), more='weekdays = ["=Day"]'))
    table.play("""
        edit campaign --start "1 <i>Thaw 1"
        session start
        grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15
        adjust Nyx heat 5 --reason noise
        wait 1d
        session end
    """)
    html, markdown, csv = (
        table.campaign.ask(Export(format=each)).text for each in ("html", "markdown", "csv")
    )
    assert '<div class="span"><span>=Day, 1 &lt;i&gt;Thaw 1' in html and "<i>Thaw" not in html
    assert "Thaw" in markdown and " <i>Thaw" not in markdown
    assert '"\'=Day, 2 <i>Thaw 1 00:00"' in csv and '"=Day' not in csv


def test_the_consoles_form_shows_and_takes_the_start(reach):
    timeline = reach.campaign.timeline()
    start = form_for("edit", {"name": ["campaign"]}, timeline).start()
    assert start["start"] == ["Wellday, 28 Thaw 846 AR 21:00"]
    entered = start | {"name": ["campaign"], "start": ["Wellday, 28 Thaw 846 AR 22:00"]}
    reach.campaign.do(form_for("edit", entered, timeline, start).command())
    assert clock(reach) == "Wellday, 28 Thaw 846 AR 22:00"


@pytest.mark.parametrize(
    ("old", "new", "mistake"),
    [
        ('"Harvest"', '"THAW"', "9: THAW is the name of a month already"),
        ('"Restday"', '"Sunday"', "3: Sunday is the name of a weekday already"),
        ('month = "Thaw"', 'month = "Thwa"', "4: There is no month 'Thwa'. Did you mean Thaw?"),
        ("days = 45", "days = 0", "8: calendar.months.2.days should be greater than or equal to 1"),
        ("days = 45", "days = 1001", "8: calendar.months.2.days should be less than"),
        ("days = 45", "day = 45", "8: calendar.months.2 has no key 'day'"),
        ("every = 4", "every = 0", "4: calendar.leap.every should be greater"),
        ("every = 4", "evry = 4", "4: calendar.leap has no key 'evry'"),
        ('"AR"', '"3"', "2: A date with '3' in it could not be read"),
        ('"Harvest"', '" "', "9: calendar.months.3.name must not be empty"),
        ("[calendar]", "[kinds.ship]\n[calendar]", "1: A pack needs `game`"),
        (REACH, "[calendar]\nmonths = []", "2: calendar.months should have at least 1"),
        (REACH, "# nothing", "1: A pack needs `game`"),
    ],
    ids=lambda value: value[:12],
)
def test_a_mistake_has_its_line(old, new, mistake):
    with pytest.raises(FailedCheck) as error:
        check(REACH.replace(old, new), "reach.toml", ())
    assert f"reach.toml:{mistake}" in str(error.value)
