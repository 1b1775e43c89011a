"""What happens to files in real life."""

import os
import resource
import shutil
import sqlite3
import subprocess
import sys

import pytest

from heatledger import BadUsage, Campaign, Refused, StorageError
from heatledger.app.files.state_folder import state_folder
from ledger.storage.backups.rotation import keep_rotating_backup
from tests.support.forging import opened, read_entries, write_entries


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def entries(path):
    with Campaign.open(path) as campaign:
        return campaign.run("verify").answer.entries


def python(code, *arguments):
    command = [sys.executable, "-c", f"import os, sys\n{code}", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def crash_during_a_commit(path):
    python(
        "import sqlite3\n"
        "database = sqlite3.connect(sys.argv[1])\n"
        "database.execute('PRAGMA cache_size = 1')\n"
        "for n in range(41, 141): database.execute("
        "\"INSERT INTO stored_events VALUES ('campaign', ?, 'entry', zeroblob(9000))\", [n])\n"
        "os._exit(0)",
        path,
    )
    assert path.with_name(f"{path.name}-journal").stat().st_size


def test_commits_are_synced_with_their_folder(tmp_path, monkeypatch):
    synced, fsync = [], os.fsync
    monkeypatch.setattr(os, "fsync", lambda fd: (synced.append(os.fstat(fd).st_ino), fsync(fd)))
    with Campaign.new(tmp_path / "a.campaign") as campaign:
        assert campaign.history.store._connection.execute("PRAGMA synchronous").fetchone() == (3,)
    assert synced == [(tmp_path / "a.campaign").stat().st_ino, tmp_path.stat().st_ino]


def test_a_campaign_is_one_file_even_if_it_is_never_closed(path):
    code = "from heatledger import Campaign\nc = Campaign.open(sys.argv[1])\nc.do('note Last')\n"
    printed = python(code + "print('psycopg' in sys.modules, flush=True)\nos._exit(0)", path)
    assert printed == "False\n"
    assert list(contents(path.parent)) == [path.name]
    assert entries(path) == 41


def test_a_copy_of_an_open_file_has_every_entry(campaign, tmp_path):
    campaign.do("note Last")
    assert entries(shutil.copy(campaign.history.store.path, tmp_path / "copy")) == 2


@pytest.mark.parametrize(
    "name",
    ["?mode=ro", "#1", "100%25", ":memory:", "mode=memory", "file:a", "a b ", "東京", "\udcff"],
    ids=ascii,
)  # fmt: skip
def test_odd_names_are_plain_files(name, tmp_path, monkeypatch):
    (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / name)
    with Campaign.new(name) as campaign:
        campaign.batch(["session start", "session end"])
    assert set(os.listdir()) == {name, f"{name}.backups"}  # noqa: PTH208
    assert entries(name) == 3


@pytest.mark.parametrize("name", ["no/folder.campaign", "x" * 250, "x" * 300, "nul\0"], ids=len)
def test_an_impossible_name_is_explained(name, tmp_path):
    with pytest.raises(StorageError, match="Cannot create"):
        Campaign.new(f"{tmp_path}/{name}")
    with pytest.raises(StorageError):
        Campaign.open(f"{tmp_path}/{name}")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["", " "])
def test_a_campaign_needs_a_name(name):
    with pytest.raises(BadUsage, match="name is empty"):
        Campaign.new(name)


def test_a_name_taken_during_creation_is_not_overwritten(tmp_path):
    with pytest.raises(Refused, match="already exists"), Campaign.creating(tmp_path / "a"):
        (tmp_path / "a").write_text("mine")
    assert contents(tmp_path) == {"a": b"mine"}


def test_creation_needs_no_hard_links(tmp_path, monkeypatch):
    def link(*_):
        raise PermissionError

    monkeypatch.setattr(os, "link", link)
    Campaign.new(tmp_path / "a").close()
    assert entries(tmp_path / "a") == 1


def other_database(path):
    path.unlink()
    with opened(path) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("CREATE TABLE recipes (name)")


def newer_format(path):
    with opened(path) as database:
        database.execute("PRAGMA user_version = 3")
        database.execute("PRAGMA journal_mode = WAL")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_text("Dear diary"), "not a campaign"),
        (lambda path: path.write_text(""), "not a campaign"),
        (other_database, "not a campaign"),
        (newer_format, "has format 3"),
        (lambda path: os.truncate(path, path.stat().st_size // 2), "damaged(.|\n)*--salvage"),
        (lambda path: os.truncate(path, path.stat().st_size - 1), "cut short(.|\n)*--salvage"),
        (lambda path: path.with_name(f"{path.name}-wal").write_text("stale"), "-wal is not"),
    ],
)
def test_an_unfit_file_is_refused_untouched(path, spoil, message):
    spoil(path)
    before = contents(path.parent)
    with pytest.raises(StorageError, match=message), Campaign.open(path) as campaign:
        campaign.do("note More")
    assert contents(path.parent) == before


def test_storage_trouble_has_exit_status_3(path, heatledger):
    os.truncate(path, 9000)
    assert len(heatledger("status", status=3).stderr.splitlines()) == 2


def test_a_file_that_another_tool_put_in_wal_mode_is_one_file_again(path):
    with opened(path) as database:
        database.execute("PRAGMA journal_mode = WAL")
    with Campaign.open(path) as campaign:
        campaign.do("note More")
        assert list(contents(path.parent)) == [path.name]


@pytest.mark.parametrize("suffix", ["-wal", "-journal"])
def test_no_campaign_is_created_beside_a_stale_log(tmp_path, suffix):
    (tmp_path / f"a{suffix}").write_text("stale")
    with pytest.raises(StorageError, match=f"a{suffix}"):
        Campaign.new(tmp_path / "a")
    assert contents(tmp_path) == {f"a{suffix}": b"stale"}


def test_a_commit_cut_short_is_rolled_back(path):
    crash_during_a_commit(path)
    assert entries(path) == 40
    assert list(contents(path.parent)) == [path.name]


@pytest.mark.parametrize("replacement", ["backup", "older copy", "rotating"])
def test_a_crashs_journal_is_not_merged_into_a_replaced_file(path, tmp_path, replacement):
    with Campaign.open(path) as campaign:
        campaign.run(f'backup "{tmp_path / "backup"}"')
        shutil.copy(path, tmp_path / "older copy")
        campaign.run("rebuild")
        keep_rotating_backup(campaign.history.store, state_folder())
    next(tmp_path.glob("*.backups/*")).rename(tmp_path / "rotating")
    crash_during_a_commit(path)
    shutil.copy(tmp_path / replacement, path)
    before = contents(tmp_path)
    with pytest.raises(StorageError, match="belongs to an earlier file"):
        Campaign.open(path)
    assert contents(tmp_path) == before


def test_a_full_disk_loses_nothing(path):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    long_notes = [f"note {'x' * 90_000}"] * 3
    with Campaign.open(path) as campaign:
        resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size + 50_000, limits[1]))
        try:
            with pytest.raises(StorageError, match=r"full(.|\n)*Nothing was written"):
                campaign.batch(long_notes)
            with pytest.raises(StorageError, match="full"), Campaign.creating(f"{path}2") as new:
                new.batch(long_notes * 3)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert campaign.do("note Room again").number == 41
    assert list(path.parent.iterdir()) == [path]
    assert entries(path) == 41


def without_privileges(*words, cwd):
    """Root ignores permissions, unless it gives up the right to."""
    drop = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
    command = [*drop, sys.executable, "-m", "heatledger", *words]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


@pytest.mark.parametrize("locked", ["file", "folder"])
def test_a_read_only_campaign_can_be_read(path, locked):
    with opened(path) as database:
        database.execute("DELETE FROM caches")
    before = contents(path.parent)
    (path if locked == "file" else path.parent).chmod(0o555)
    read = without_privileges("get", "campaign", "entries", cwd=path.parent)
    written = without_privileges("note", "More", cwd=path.parent)
    path.parent.chmod(0o755)
    assert (read.returncode, read.stdout) == (0, "40\n")
    assert written.returncode == 3
    assert "read-only" in written.stderr
    assert contents(path.parent) == before


def test_an_unreadable_campaign_says_so(path):
    path.chmod(0)
    done = without_privileges("status", cwd=path.parent)
    assert (done.returncode, "may not read" in done.stderr) == (3, True)


@pytest.mark.parametrize("fate", ["moved", "deleted", "replaced"])
def test_a_file_that_loses_its_name_refuses_writes_and_keeps_its_entries(path, tmp_path, fate):
    older = shutil.copy(path, tmp_path / "older")
    with Campaign.open(path) as campaign:
        campaign.do("note Acknowledged")
        if fate == "moved":
            assert entries(path.rename(tmp_path / "moved")) == 41
        elif fate == "deleted":
            path.unlink()
        else:
            older.replace(path)
        before = contents(tmp_path)
        for _ in range(2):
            with pytest.raises(StorageError, match="moved, deleted or replaced") as error:
                campaign.do("note Refused")
    assert contents(tmp_path) == before
    [rescued] = tmp_path.glob("*.backups/rescued-*")
    assert str(rescued) in str(error.value)
    assert entries(rescued) == 41


@pytest.mark.parametrize("others", [0, 1, 2])
@pytest.mark.parametrize("only_read", [False, True])
def test_a_file_overwritten_in_place_is_not_written_to(path, tmp_path, others, only_read):
    rival = shutil.copy(path, tmp_path / "rival")
    with Campaign.open(path) as campaign, Campaign.open(rival) as elsewhere:
        with Campaign.open(path) as earlier:
            (earlier if only_read else campaign).do("note Here")
        campaign.status()
        for _ in range(others):
            elsewhere.do("note Away")
        shutil.copyfile(rival, path)
        with pytest.raises(StorageError, match="replaced while it was open"):
            campaign.do("note Refused")
    assert read_entries(path) == read_entries(rival)


def test_opening_a_campaign_again_keeps_this_processs_lock(campaign):
    store = campaign.history.store
    with store.write_lock():
        store.cache([("a", 1, b"so that there is a journal to look at")])
        Campaign.open(store.path).close()
        with pytest.raises(subprocess.CalledProcessError) as error:
            python(
                "import sqlite3\nsqlite3.connect(sys.argv[1], 0).execute('BEGIN IMMEDIATE')",
                store.path,
            )
    assert "locked" in error.value.stderr


def test_the_wait_for_a_lock_is_bounded(path, monkeypatch):
    monkeypatch.setattr("ledger.storage.sqlite.store.LOCK_WAIT", 0.05)
    with Campaign.open(path) as campaign, opened(path) as database:
        database.execute("BEGIN IMMEDIATE")
        assert campaign.get("campaign", "entries") == 40
        with pytest.raises(StorageError, match="locked for too long"):
            campaign.do("note Refused")
        database.rollback()
        assert campaign.do("note Free").number == 41


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE stored_events SET state = x'00'",
        "DELETE FROM stored_events",
        "REPLACE INTO stored_events VALUES ('campaign', 40, 'entry', x'00')",
        "REPLACE INTO stored_events (rowid, originator_id) VALUES (3, 'campaign')",
        "INSERT INTO stored_events VALUES ('campaign', 42, 'entry', x'00')",
        "INSERT INTO stored_events VALUES ('campaign', NULL, 'entry', x'00')",
    ],
)
def test_sql_cannot_change_history(path, statement):
    with opened(path) as database, pytest.raises(sqlite3.IntegrityError, match="only added"):
        database.execute(statement)


@pytest.mark.parametrize("number", [7, 40])
@pytest.mark.parametrize("value", ["NULL", "7", "1.5", "'text'", "CAST(x'ff' AS TEXT)"])
def test_a_row_of_the_wrong_type_is_reported(path, value, number):
    write_entries(path, read_entries(path))
    with opened(path) as database:
        database.execute(f"UPDATE stored_events SET state = {value} WHERE rowid = {number}")
    with Campaign.open(path) as campaign:
        for line in ("status", "note More", "verify", f'backup "{path}.bak"'):
            with pytest.raises((StorageError, Refused), match=f"Entry {number} "):
                campaign.run(line)


@pytest.mark.parametrize("number", [7, 40])
def test_a_row_under_a_wrong_number_is_reported(path, number):
    write_entries(path, read_entries(path), [*range(1, number), *range(number + 1, 42)])
    with Campaign.open(path) as campaign:
        for line in ("status", "note More", "verify"):
            with pytest.raises((StorageError, Refused), match=f"Entry {number} is missing"):
                campaign.run(line)
