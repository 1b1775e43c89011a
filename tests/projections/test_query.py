import json
import re

import pytest

from heatledger import BadUsage, Refused
from heatledger.app.queries.query import RunQuery
from projections.sql.schema import TABLES
from tests.support.repository import manual

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "


def rows(campaign, sql, **options):
    return campaign.ask(RunQuery(sql=sql, **options)).rows


def test_joins_json_search_and_descriptions_all_work(grid_table):
    grid_table.play("grid intrude Nyx Door --aggression 3 --roll 10 --die 5 --firewall 1")
    for sql, expected in {
        "SELECT sum(details ->> 'by') FROM events WHERE type = 'grid.heat_raised';": [[2]],
        "SELECT max(face) FROM dice JOIN entries ON entry = number WHERE NOT void": [[10]],
        "SELECT rowid FROM entries_fts WHERE entries_fts MATCH 'hacks' ORDER BY rank": [[4]],
        "SELECT value FROM json_each('[7]')": [[7]],
        "SELECT name FROM pragma_table_info('mentions')": [["entry"], ["thing"]],
        "SELECT x'ff', 1e999, NULL, CAST(x'ff' AS TEXT)": [["ff", "inf", None, "\ufffd"]],
    }.items():
        assert rows(grid_table.campaign, sql) == expected


def test_the_manual_has_every_column_and_its_queries_run(grid_table):
    page = manual("data.md")
    for table, columns in TABLES.items():
        line = re.search(rf"(?m)^\| `{table}` \|.*", page)[0]
        assert set(columns) <= set(re.findall(r"`(\w+)`", line))
    grid_table.play("grid intrude Nyx Door --aggression 3 --roll 10 --die 5 --firewall 1")
    examples = re.findall(r'(?s)(?:query "|```sql\n)(.*?)(?:"|```)', page)
    assert [rows(grid_table.campaign, sql) for sql in examples] == [
        [["Nyx", 2]],
        [[None, "Nyx", 2]],
    ]


def test_at_shows_the_tables_as_they_were(grid_table):
    grid_table.play("rename Door Gate\nundo\nundo")
    sql = "SELECT name, void FROM things WHERE kind = 'grid.device'"
    assert rows(grid_table.campaign, sql) == [["Door", 1]]
    assert rows(grid_table.campaign, sql, at=4) == [["Gate", 0]]


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM entries",
        "WITH x AS (SELECT 1) UPDATE entries SET text = ''",
        "INSERT INTO entries_fts (entries_fts) VALUES ('delete-all')",
        "CREATE TEMP TABLE t (a)",
        "DROP TABLE dice",
        "ATTACH '{folder}/other.db' AS other",
        "VACUUM INTO '{folder}/other.db'",
        "PRAGMA hard_heap_limit = 0",
        "SELECT * FROM pragma_database_list",
        "SELECT load_extension('{folder}/other')",
        "BEGIN",
        "SELECT * FROM Entries_FTS_data",
    ],
)
def test_a_query_can_only_read(campaign, tmp_path, sql):
    with pytest.raises(Refused, match="can only read"):
        rows(campaign, sql.format(folder=tmp_path))
    assert not list(tmp_path.glob("other*"))


def test_rows_are_limited(campaign):
    reply = campaign.run(RunQuery(sql=ENDLESS + "SELECT i FROM n", limit=3))
    assert reply.data() == {"columns": ["i"], "rows": [[1], [2], [3]], "more": True}
    assert "Raise the limit" in str(reply)


@pytest.mark.parametrize(
    ("sql", "seconds", "message"),
    [
        (ENDLESS + "SELECT count(*) FROM n", 1, "ran for more than 1s"),
        (ENDLESS + "SELECT zeroblob(1e6) || i FROM n ORDER BY 1", 60, "MiB of memory"),
        (ENDLESS + "SELECT zeroblob(1e6) FROM n", 60, "answer is larger"),
        ("SELECT zeroblob(1e9)", 60, "answer is larger"),
    ],
)
def test_time_and_memory_are_limited(campaign, sql, seconds, message):
    with pytest.raises(Refused, match=message):
        rows(campaign, sql, seconds=seconds)


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("SELEC 1", "syntax error"),
        ("SELECT 1; SELECT 2", "one statement"),
        ("SELECT * FROM rolls", "The tables: sessions, things"),
        ("SELECT faces FROM dice", "Did you mean face"),
    ],
)
def test_a_mistake_is_explained(campaign, sql, message):
    with pytest.raises(BadUsage, match=message):
        rows(campaign, sql)


def test_the_answer_is_aligned_and_cannot_steer_the_terminal(campaign):
    sql = "SELECT '東京' AS place, 5 AS n UNION ALL SELECT char(27, 10), 100"
    assert str(campaign.run(RunQuery(sql=sql))).splitlines() == [
        "place     n",
        "------  ---",
        "東京      5",
        "\\x1b\\n  100",
    ]


def test_the_command_shows_players_no_secret(heatledger, table):
    table.play("note hush --secret\nnote aloud")
    said = heatledger("query", "SELECT number, text FROM entries", "--players", "--json").stdout
    assert json.loads(said)["rows"][1:] == [[2, "aloud"]]
