import re
from functools import partial

import pytest

from projections.reports import chronicle
from projections.reports.series import POINTS, series
from projections.values import Scope, Span
from tests.support.views import charted


@pytest.fixture
def export(export):
    return partial(export, detail="full")


def headings(markdown):
    return re.findall(r"(?m)^#+ (.*)", markdown)


def section(markdown, heading):
    return markdown.partition(f"# {heading}\n")[2].partition("\n#")[0]


def test_a_session_reads_in_order(night, export):
    assert headings(export("markdown", session=1)) == [
        "Session 1: The Halcyon job",
        "Turning points",
        "At the start",
        "What happened",
        "Nyx's run on Lobby Door and Turret",
        "Corrections and rulings",
        "At the end",
        "Loose ends",
        "For the record",
    ]


def test_it_has_the_numbers_at_both_ends(night, export):
    log = export("markdown", session=1)
    assert "Game time Day 1, 00:00 to Day 2, 00:00" in log and night.log()[-1].time[:4] in log
    assert "Heat 0 of 20" in section(log, "At the start")
    assert "Heat 22 of 20" in section(log, "At the end")
    assert "- **Turret**: Health 0 of 6, bricked" in section(log, "Loose ends")
    assert "The Watch detects Nyx: Heat 22 is past 20." in section(log, "Turning points")
    assert "5 of 6 attempts succeeded." in log


def test_corrections_are_marked_in_the_play(night, export):
    log = export("markdown", session=1)
    assert re.search(r"rolls 12 against.*\n.*\(rerolled\).*\n.*First try:\* ~~.*rolls 81", log)
    assert re.search(r"~~.*eat 14 → 18.*~~ \*\(undone\)\*", log)
    assert "d10 shows 7" in log and "d10 shows 9" not in log and "Heat 23" not in log
    rulings = section(log, "Corrections and rulings")
    assert "Two players saw the 7." in rulings and "The Watch still sees her." in rulings
    for entry in set(re.findall(r"(?i)entry (\w{8})\b", rulings)):
        assert f"`{entry}`" in log


def test_its_seal_is_that_of_the_session_end(night, table, export):
    seal = str(night.run("seal")).split()[0]
    table.play("note later\nsession start")
    assert f"Seal: `{seal}`" in export("markdown", session=1)


def test_a_later_secret_changes_nothing_at_all(night, table, export):
    before = export("markdown")
    table.play("note plot --secret")
    assert export("markdown") == before


def test_the_gm_sees_secrets_and_is_told_so(night, export):
    log = export("markdown", session=1, gm=True)
    assert "it holds secrets" in log and "sold them out. *(secret)*" in log
    assert "**Vault** (Grid device, hidden)" in log


def test_later_corrections_show_in_an_old_session(table, export):
    table.play("""
        track add Doom
        session start Frist --label start
        track up Doom 1 --label one
        track up Doom 2 --label two
        session end
        retcon start --with "session start First" --reason typo --apply
        retcon one --insert-before "note Thunder" --reason forgot --apply
        retcon two --drop --reason twice --apply
    """)
    log = export("markdown", session=1)
    assert log.startswith("# Session 1: First\n") and "Value 1" in section(log, "At the end")
    assert re.search(r"(?s)Thunder \*\(added later\)\*.*up by 1.*~~.*up by 2.*\(dropped\)", log)


def test_an_open_dispute_is_a_loose_end(table, export):
    table.play("session start\nroll d6 --label die\ndispute open die cocked\nsession end")
    table.play("dispute settle 1 fine")
    assert "is disputed: cocked" in section(export("markdown", session=1), "Loose ends")
    assert "Loose ends" not in export("markdown").partition("After session 1")[2]


def test_the_whole_campaign_tells_each_entry_once(table, export):
    table.play("""
        note before
        session start One
        note first
        session end
        session start Oops
        undo
        undo
        note second
        session end
        note between
        session start Two
        note third
    """)
    log = export("markdown")
    assert re.findall(r"(?m)^> (\w+)", log) == ["before", "first", "second", "between", "third"]
    chapters = ["Preparation", "Session 1: One", "After session 1", "Session 2: Two"]
    assert re.findall(r"(?m)^## (.*)", log) == chapters


def test_a_long_wait_interrupts_a_run_that_nobody_closed(table, export):
    hack = "grid intrude Nyx Door --aggression 1 --fail --die 1\n"
    table.play(
        "grid runner Nyx --logic 9 --instinct 9 --hacking 9 --coding 9 --public\ngrid device Door\n"
        f"session start\n{hack}wait 1d\n{hack}"
    )
    runs = ["Nyx's run on Door", "Nyx's run on Door, continued"]
    assert headings(export("markdown", session=1))[2:4] == runs


def test_one_session_reads_no_more_in_a_long_campaign(table, campaign, export, monkeypatch):
    table.play("track add Doom\n" + "track up Doom\n" * 3000 + "session start\ntrack up Doom")
    read, rows = campaign.history.store.read, []
    monkeypatch.setattr(
        campaign.history.store, "read", lambda *range: rows.extend(found := read(*range)) or found
    )
    assert "3000 → 3001" in export("html", session=1)
    assert len(rows) < 1500


def test_a_series_has_each_change_and_no_undone_one(table, campaign):
    table.play("""
        track add Doom --decay 2
        track add Plot --secret
        track up Doom 3
        track up Doom 9
        undo
        wait 1d
    """)
    assert charted(campaign, players=True) == {("Doom", "value"): [0, 3, 1]}


def test_a_corrected_die_leaves_no_false_peak(night):
    assert charted(night, players=True)["Nyx", "heat"] == [0, 2, 7, 9, 14, 19, 22]


def test_a_thinned_series_keeps_its_peak(table, campaign):
    wobble = "track up Doom\ntrack down Doom\n" * 1300
    table.play(f"track add Doom\n{wobble}track up Doom 50\ntrack down Doom 43\n{wobble}")
    with campaign.reading():
        values = [point.value for point in series(campaign.view(), Span())[0].points]
    assert len(values) <= POINTS and (values[0], max(values), values[-1]) == (0, 50, 7)


def test_a_value_that_swings_for_long_keeps_its_early_peak(table, campaign):
    wobble = "track up Doom\ntrack down Doom\n" * 1000
    table.play(f"track add Doom\ntrack up Doom 50\ntrack down Doom 50\n{wobble}")
    with campaign.reading():
        (found,) = series(campaign.view(), Span())
    assert max(point.value for point in found.points) == 50
    assert 80 < sum(point.step < 1000 for point in found.points) < 120


def test_a_long_session_is_told_in_parts(table, export, monkeypatch):
    monkeypatch.setattr(chronicle, "PART_ENTRIES", 3)
    hack = "grid intrude Nyx Door --aggression 1 --fail --die 1\n"
    table.play(
        "grid runner Nyx --logic 9 --instinct 9 --hacking 9 --coding 9 --public\ngrid device Door\n"
        f"session start Long\n{hack * 3}note hush --secret\nwait 1m\n{hack * 2}session end"
    )
    log = export("markdown", session=1)
    assert headings(log) == [
        *("Session 1: Long (part 1)", "At the start", "Nyx's run on Door"),
        *("Session 1: Long (part 2)", "Nyx's run on Door, continued"),
        *("At the end", "For the record"),
    ]
    assert log.count("Nyx hacks Door") == 5 and "Game time Day 1, 00:00 to Day 1, 00:01" in log
    assert "Dice commitment" in section(log, "For the record")


def test_a_campaign_without_sessions_is_never_held_whole(table, campaign):
    table.play(f"note {'x' * 90_000}\n" * 30 + "note short\n" * 4100)
    with campaign.reading():
        chapters = chronicle.chapters(campaign.view(), Scope(full=True))
        sizes = [len(each.sections[0].entries) for each in chapters]
    assert sizes == [13, 12, 2000, 2000, 106]


@pytest.mark.parametrize(
    "line", ["log", "log --players --about Nyx -n 3", "replay -s 1", "replay --players"]
)
def test_a_piped_listing_reads_like_the_answer(night, heatledger, line):
    assert heatledger(*line.split()).stdout == f"{night.run(line)}\n"


def test_an_inserted_entry_shows_what_became_of_it(table, export):
    table.play("""
        note then --label then
        retcon then --insert-before "note wrong" --reason forgot --apply --label one
        retcon one --drop --reason no --apply
        retcon then --insert-before "roll d20 --faces 4" --reason forgot --apply --label two
        reroll two --faces 9
    """)
    log = export("markdown")
    assert "~~wrong~~ *(added later, dropped)*" in log
    assert re.search(r"d20: 9\. \*\(added later, rerolled\)\*.*\n.*First try:\* ~~.*d20: 4", log)


def test_an_old_session_calls_a_renamed_thing_by_one_name(table, export):
    table.play("""
        grid runner Nyx --logic 9 --instinct 9 --hacking 9 --coding 9 --public
        grid device Turret --public
        session start
        grid grant Nyx Turret 2
        session end
        rename Turret Cannon
    """)
    for gm in (True, False):
        log = export("markdown", session=1, gm=gm)
        assert "Turret" not in log and "on Cannon (" in section(log, "At the end")
