"""`session list`, `session start --date`, and the forms of `--session`."""

import pytest

from tests.support.players_eyes import PLAYERS_FORMATS, exported

WORDS = ("alpha", "bravo", "charlie", "delta", "downtime")


@pytest.fixture
def nights(table):
    table.play("track add Purse")
    for number, word in enumerate(WORDS[:4], 1):
        table.play(f"""
            session start "Night: {number}" --date "{number} March 2020" --label night{number}
            note crew {word}
            track up Purse
            roll d6 --faces {number}
            session end
            note crew downtime
            track up Purse 100
            wait 1d
        """)
    return table


def words_in(text):
    return [word for word in WORDS if word in text]


@pytest.mark.parametrize("command", ["log", "replay", "search crew", "log --players"])
def test_a_choice_of_sessions_is_those_sessions_alone(nights, command):
    for typed, words in {
        "last": ["delta"],
        "02": ["bravo"],
        "2-3": ["bravo", "charlie"],
        '"3 – LAST"': ["charlie", "delta"],
        "2-2": ["bravo"],
    }.items():
        assert words_in(nights.play(f"{command} --session {typed}")) == words


def test_stats_count_the_dice_of_a_range(nights):
    assert nights.campaign.run("stats -s 2-3").answer.dice[0].faces == {2: 1, 3: 1}


@pytest.mark.parametrize("format", PLAYERS_FORMATS)
def test_each_format_exports_a_range(nights, format):
    assert words_in(exported(nights.campaign, format, "2-3")) == ["bravo", "charlie"]


def test_last_is_the_latest_that_was_started_and_stands(nights):
    nights.play("session start\nundo\nadjust campaign session 9 --reason paper")
    assert nights.campaign.log(session="last") == nights.campaign.log(session=4)
    assert words_in(nights.play("log --session last --at night2")) == []
    nights.play("session start\nnote alpha")
    assert words_in(nights.play("log -s 4-last")) == ["alpha", "delta"]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("4-2", "Write 2-4"), ("2-9", "no session 9"), ("0", "such as 2-4"), ("2,3", "such as 2-4")],
)
def test_a_wrong_choice_is_refused(nights, typed, cause):
    assert cause in nights.refused(f"log --session {typed}")


def test_there_may_be_no_session_yet(table):
    assert "no session yet" in table.refused("log --session last")
    assert "no session yet" in table.play("session list")


def test_the_list_has_each_session_as_it_stands(nights):
    nights.play("""
        retcon night2 --date 2020-02-28 --reason slip --apply
        session start Oops
        undo
        session start "The mole" --secret
    """)
    today = nights.campaign.log(last=1)[0].time[:10]
    listed = nights.campaign.run("session list").answer
    assert [(each.number, each.title, each.date, each.is_open) for each in listed[1::3]] == [
        (2, "Night: 2", "2020-02-28", False),
        (5, "The mole", today, True),
    ]
    seen = nights.play("session list --players")
    assert "2  2020-02-28  Day 2, 00:00  Night: 2" in seen
    assert "Session 5 is under way." in seen
    assert "mole" not in seen


def test_every_view_of_a_session_has_the_date_it_was_given(nights):
    campaign = nights.campaign
    for format in ("markdown", "html", "foundry", "discord"):
        assert "2 March 2020" in exported(campaign, format, 2)
    assert 'date: "2020-03-02"' in exported(campaign, "obsidian", 2)
    query = 'query "SELECT title, time FROM sessions WHERE number = 2"'
    assert [*campaign.run(query).answer.rows[0]] == ["Night: 2", "2020-03-02"]
    nights.play("retcon night2 --date 2020-02-28 --reason slip --apply")
    assert [*campaign.run(query).answer.rows[0]] == ["Night: 2", "2020-02-28"]


def test_an_unclear_date_is_refused(table):
    assert "either way round" in table.refused("session start --date 01/02/2024")
