"""The tables, as exported and as cached."""

import os
import sqlite3
import stat
import time
from contextlib import closing
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlite_utils import Database

from heatledger import Refused
from heatledger.app.jobs.export import Export
from projections.cache.files import CacheFile, drop_caches
from projections.sql import cache
from projections.sql.schema import TABLES
from projections.sql.tables import build
from projections.values import Span
from tests.support.meddling import meddle
from tests.support.random_play import play_randomly, set_up
from tests.support.table import fresh_table

HACK = "grid intrude Nyx Door --aggression 3 --roll 10 --die 5 --firewall 1"


def contents(db):
    return {table: db.execute(f"SELECT rowid, * FROM {table}").fetchall() for table in TABLES}


def cached(campaign, at=None, players=False):
    def read(file):
        with closing(sqlite3.connect(file)) as db:
            assert not db.execute("PRAGMA foreign_key_check").fetchall()
            return contents(db)

    with campaign.reading():
        return cache.with_tables(campaign.view(at, players), read)


def fresh(campaign, at=None, players=False):
    with campaign.reading(), closing(sqlite3.connect(":memory:")) as db:
        build(db, campaign.view(at, players))
        return contents(db)


def cache_files(pattern="*"):
    return sorted(Path(os.environ["HEATLEDGER_CACHE"]).glob(f"tables/*/{pattern}"))


def test_the_export_has_keys_and_search_that_datasette_finds(grid_table, tmp_path):
    grid_table.play(f'session start "The job"\n{HACK} --note "Café door"\nsession end\nnote after')
    grid_table.campaign.ask(Export(format="sqlite", output=tmp_path / "a.db", session=1, gm=True))
    with closing(Database(tmp_path / "a.db")) as db:
        assert db["entries"].detect_fts() == "entries_fts"
        assert [row["number"] for row in db["entries"].search("cafe")] == [5]
        assert {key.other_table for key in db["events"].foreign_keys} == {"entries", "things"}
        assert not db.execute("PRAGMA foreign_key_check").fetchall()
        assert [row["number"] for row in db["entries"].rows] == [4, 5, 6]
        assert [row["title"] for row in db["sessions"].rows] == ["The job"]
        assert {"thing": "Nyx", "field": "heat", "other": None, "value": 2} in db["fields"].rows
        assert [row["face"] for row in db["dice"].rows] == [10, 5, 1]


def test_players_get_the_titles_of_public_sessions_only(table):
    table.play('session start "Part 2: Ash"\nsession end\nsession start Hush --secret')
    sessions = cached(table.campaign, players=True)["sessions"]
    assert [row[1:3] for row in sessions] == [(1, "Part 2: Ash"), (2, None)]


def test_secrets_leave_no_trace_in_the_players_tables():
    def tables(secrets):
        with fresh_table() as table:
            table.play(f"""
                {secrets and "grid device Aardvark --secret"}
                grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15
                {secrets and "note hush --secret"}
                grid device Door --firewall d4
                {secrets and "roll 12d10 --secret"}
                {HACK}
            """)
            found = cached(table.campaign, players=True)
        # Short ids are random, and the time is now.
        return found | {"entries": [(*row[:2], *row[5:]) for row in found["entries"]]}

    assert tables("with secrets") == tables("")


@settings(max_examples=10)
@given(st.integers(), st.booleans())
def test_the_cache_always_equals_a_fresh_build(seed, players):
    rng = Random(seed)
    with fresh_table() as table:
        campaign = table.campaign
        set_up(campaign)
        for _ in range(12):
            play_randomly(campaign, rng, rng.randrange(3))
            for _ in range(rng.randint(1, 4)):
                meddle(campaign, rng)
            assert cached(campaign, None, players) == fresh(campaign, None, players)
        at = rng.choice(campaign.log(last=10, players=players)).id
        assert cached(campaign, at, players) == fresh(campaign, at, players)
        assert cache.check_tables(campaign.view(players=players)) is None


@pytest.mark.parametrize(
    ("lines", "read_again"),
    [
        ("", []),
        ("note more", [24]),
        ("undo", [23]),
        ("retcon 21 --drop --reason slip --apply", [21]),
        ("rename Safe Vault", [22]),
        ("hide Safe", [22]),
        ("hide --entry 20", [20]),
    ],
)
def test_only_what_changed_is_read_again(table, monkeypatch, lines, read_again):
    table.play("note filler\n" * 20 + "grid device Safe --public\nnote last")
    cached(table.campaign, players=True)
    starts = []
    monkeypatch.setattr(cache, "Span", lambda first: starts.append(first) or Span(first=first))
    monkeypatch.setattr(cache, "build", None)
    table.play(lines)
    assert cached(table.campaign, players=True) == fresh(table.campaign, players=True)
    assert starts == read_again


@pytest.mark.parametrize("file", ["gm.sqlite", "gm.version", "gm.lock"])
@pytest.mark.parametrize(
    "damage",
    [
        Path.unlink,
        lambda path: path.write_bytes(b"rubbish" * 999),
        lambda path: path.write_bytes(path.read_bytes()[:-9]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"Nyx", b"Nix")),
    ],
)
def test_a_damaged_cache_changes_no_answer(grid_table, file, damage):
    before = cached(grid_table.campaign)
    damage(*cache_files(file))
    assert cached(grid_table.campaign) == before


def rot(path, change):
    """Damage that the file system does not notice."""
    was = path.stat()
    path.write_bytes(change(path.read_bytes()))
    os.utime(path, ns=(was.st_atime_ns, was.st_mtime_ns))


def test_an_unreadable_cache_changes_no_answer(grid_table):
    before = str(grid_table.campaign.run('query "SELECT * FROM things"'))
    rot(*cache_files("gm.sqlite"), lambda data: bytes(len(data)))
    assert str(grid_table.campaign.run('query "SELECT * FROM things"')) == before


def test_checking_finds_silent_damage_and_dropping_cures_it(grid_table):
    before = cached(grid_table.campaign)
    rot(*cache_files("gm.sqlite"), lambda data: data.replace(b"Nyx", b"Nyz"))
    assert "GM's cached table things differs" in cache.check_tables(grid_table.campaign.view())
    drop_caches(grid_table.campaign.view())
    assert not cache_files("*.sqlite")
    assert cached(grid_table.campaign) == before


def test_a_cache_folder_that_cannot_be_made_only_costs_time(grid_table, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("HEATLEDGER_CACHE", str(tmp_path / "file"))
    assert cached(grid_table.campaign) == fresh(grid_table.campaign)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_the_cache_is_private(grid_table):
    cached(grid_table.campaign)
    assert {stat.S_IMODE(file.stat().st_mode) for file in cache_files()} == {0o600}
    assert stat.S_IMODE(cache_files()[0].parent.stat().st_mode) == 0o700


def test_a_cache_unused_for_months_is_cleared_out(campaign):
    cached(campaign)
    folder = CacheFile.of(campaign.view()).path.parent
    os.utime(folder, (0, time.time() - 100 * 86_400))
    with fresh_table() as other:
        cached(other.campaign)
    assert cache_files() and not folder.exists()


def test_a_play_file_that_fails_leaves_nothing_in_the_cache(table):
    cached(table.campaign)
    with pytest.raises(Refused):
        table.play('note walrus\nquery "SELECT 1"\nexpect campaign session 9')
    assert not any(b"walrus" in file.read_bytes() for file in cache_files())
    assert (
        "narwhal" in table.play('note narwhal\nquery "SELECT text FROM entries"').splitlines()[-1]
    )
