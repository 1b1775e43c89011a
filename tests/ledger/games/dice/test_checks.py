"""`vs` and `under`."""

import pytest

from heatledger import Export, Stats
from projections.reports.chronicle import chapters
from projections.values import Scope
from tests.support.table import fresh_table


@pytest.mark.parametrize(
    ("rest", "told"),
    [
        ("2d6+1 vs 7 --faces 3,4", "Rolled 2d6+1 vs 7: [3, 4] + 1 = 8. Success by 1."),
        ("2d6+1 vs 7 --faces 3,3", "Rolled 2d6+1 vs 7: [3, 3] + 1 = 7. Success by 0."),
        ("4dF vs -1 --faces -,-,-,0", "Rolled 4dF vs -1: [-, -, -, 0] = -3. Failure by 2."),
        ("d100 under 55 --faces 55 --by Kira", "Kira rolls d100 under 55: 55. Success by 0."),
        ("d100 under 55 --faces 56", "Rolled d100 under 55: 56. Failure by 1."),
        ("d20 vs 9 adv --faces 2,11", "Rolled d20 vs 9 adv: [(2), 11] = 11. Success by 2."),
    ],
)
def test_the_log_has_success_and_margin(campaign, rest, told):
    campaign.do(f"roll {rest}")
    assert campaign.log()[-1].lines == campaign.log(players=True)[-1].lines == [told]


def counted(campaign, **options):
    answer = campaign.ask(Stats(**options))
    return (
        [(each.character, each.attempts, each.successes) for each in answer.attempts],
        [tuple(row.values()) for figures in answer.games for row in figures.rows],
    )


def test_stats_count_each_check_under_its_rollers_name(table):
    table.play("""
        track add Kira
        track add Assassin --secret
        roll d20 vs 10 --faces 15 --by Kira
        roll d20 under 10 --faces 12 --by Kira
        roll d20 --faces 1 --by Kira
        roll d20 vs 10 --faces 20 --by Assassin
        roll d20 vs 10 --faces 9 --by Quimby
        roll d20 vs 10 --faces 1 --by quimby
        reroll --faces 13
        roll d20 vs 10 --faces 10
    """)
    kira = [("Kira", 2, 1)], [("Kira", 2, 1, 1.5)]
    assert counted(table.campaign) == (
        [("Assassin", 1, 1), *kira[0]],
        [("(no name)", 1, 1, 0), ("Assassin", 1, 1, 10), *kira[1], ("Quimby", 2, 1, 1)],
    )
    assert counted(table.campaign, name="Kira") == counted(table.campaign, players=True) == kira
    assert "campaign" not in table.play("stats")


def test_a_check_neither_counts_for_a_run_nor_takes_it_up_again(table):
    check = "roll d20 vs 10 --faces 15 --by Nyx"
    table.play(f"""
        grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15
        grid device Turret --firewall d6
        grid intrude Nyx Turret -a 1 --roll 11 --die 1 --firewall 1
        {check}
        wait 2h
        {check}
    """)
    with table.campaign.reading():
        (chapter,) = chapters(table.campaign.view(), Scope(full=True))
    run, after = chapter.sections[-2:]
    assert (run.runners, run.results, after.runners) == (["Nyx"], {"Nyx": [True]}, [])
    assert [each.entries[-1].lines[0][:9] for each in (run, after)] == ["Nyx rolls"] * 2


def test_checks_export_as_a_play_file(table, tmp_path):
    table.play("""
        roll 8d6ro1e>4>=5f1 vs 3 for "the ""big"" door #2"
        roll d20+d66[luck] adv vs 50
        reroll
    """)
    table.campaign.ask(Export(format="play", gm=True, output=tmp_path / "a.play"))
    with fresh_table() as copy:
        copy.play((tmp_path / "a.play").read_text(encoding="utf-8"))
        told = [entry.lines for entry in copy.campaign.log()[-2:]]
    assert told == [entry.lines for entry in table.campaign.log()[1:3]]
