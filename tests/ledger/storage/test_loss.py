"""An older copy takes the campaign's place."""

import json
import os
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from heatledger import (
    Backup,
    BadUsage,
    Campaign,
    Refused,
    StorageError,
    Verify,
    import_archive,
)
from ledger.storage.backups.copying import fill
from ledger.writing.fair_dice import commitment_to, derive
from tests.support.forging import read_entries
from tests.support.recovering import do, position, recover
from tests.support.repository import ROOT


def contents(*folders):
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files}


def state():
    return Path(os.environ["HEATLEDGER_STATE"])


def forget(path, what):
    if what == "state":
        shutil.rmtree(state())
    elif what == "backups":
        shutil.rmtree(f"{path}.backups")


@pytest.fixture
def path(tmp_path):
    """It has entries 1 to 5, and `old` has the first two."""
    path = tmp_path / "neon.campaign"
    Campaign.new(path).close()
    do(path, "session start")
    shutil.copy(path, tmp_path / "old")
    do(path, "note The lost night", "roll d1000", "session end")
    return path


def fall_back(path, *elsewhere):
    """The old copy comes back, perhaps with entries from another machine."""
    old = path.with_name("old")
    if elsewhere:
        do(old, *elsewhere)
    shutil.copyfile(old, path)


@pytest.mark.parametrize("without", [None, "state", "backups"])
@pytest.mark.parametrize("others", [0, 1, 3, 6])
def test_a_write_and_verify_stop_and_say_what_is_gone(path, without, others):
    fall_back(path, *["note Elsewhere"] * others)
    forget(path, without)
    before = read_entries(path)
    for line, error in [("note More", StorageError), ("undo", StorageError), ("verify", Refused)]:
        with pytest.raises(error, match=r"has lost entries 3 to 5,(.|\n)*recover --keep") as said:
            do(path, line)
        assert ("goes on differently" in str(said.value)) == bool(others)
    assert read_entries(path) == before
    assert do(path, "get campaign entries").answer == 2 + others


def test_the_command_line_from_alarm_to_play(path, heatledger):
    fall_back(path)
    assert "has lost entries 3 to 5" in heatledger("note", "More", status=3).stderr
    verdict = json.loads(heatledger("verify", "--json", status=1).stdout)
    assert (verdict["sound"], verdict["entry"]) == (False, 3)
    before = contents(path.parent, state())
    assert 'note "The lost night"' in heatledger("recover").stdout
    assert contents(path.parent, state()) == before
    assert "5 entries" in heatledger("recover", "--restore").stdout
    assert heatledger("note", "More").stdout.startswith("6")
    assert "Nothing is lost" in heatledger("recover", "--keep").stdout
    heatledger("recover", "--keep", "--restore", status=2)


def test_a_backup_of_the_released_version_is_evidence(tmp_path):
    released, path = ROOT / "tests/format/format-1.campaign", tmp_path / "old.campaign"
    rows = read_entries(shutil.copy(released, path))
    (tmp_path / "old.campaign.backups").mkdir()
    path.rename(f"{path}.backups/2026-03-07-231502-entry-{len(rows)}.campaign")
    fill(path, [rows[:-3]], None)
    with pytest.raises(StorageError, match=f"entries {len(rows) - 2} to {len(rows)}"):
        do(path, "note More")
    recover(path, restore=True)
    assert read_entries(path)[: len(rows)] == rows and position(path).entries >= len(rows)


def test_restore_brings_back_the_very_entries(path):
    whole = read_entries(path)
    fall_back(path)
    done = recover(path, restore=True)
    assert (read_entries(path), done.play_files, position(path).seed) == (whole, [], None)


@pytest.mark.parametrize("without", [None, "state"])
def test_keep_renews_the_seed_and_saves_the_lost_night(path, without):
    face = json.loads(read_entries(path)[3])["entry"]["dice"][0][2]
    fall_back(path)
    path.chmod(0o600)
    forget(path, without)
    with Campaign.open(path) as campaign:
        campaign.status()
        old_seed = campaign.history.state.position.seed
    backups = contents(Path(f"{path}.backups"))
    [file] = recover(path, keep=True).play_files
    seed = position(path).seed
    assert seed not in (None, old_seed) and contents(Path(f"{path}.backups")) == backups
    told = str(do(path, "log --players"))
    assert old_seed in told and commitment_to(seed) in told and seed not in told
    assert do(path, "roll d1000").dice[0].face == derive(seed, [], 1, 1000)
    assert stat.S_IMODE(Path(file).stat().st_mode) == 0o600
    with Campaign.open(path) as campaign:
        note, roll, _ = campaign.play(file)
    assert "The lost night" in str(note) and roll.dice[0].face == face
    assert position(path).entries == 7


def test_the_choice_holds_through_undo_rebuild_export_and_for_other_users(path, tmp_path):
    note = contents(state())
    fall_back(path)
    recover(path, keep=True)
    for file, content in note.items():
        file.write_bytes(content)
    do(path, "note A", "note B", "retcon 4 --drop --reason x --apply", "undo", "undo", "undo")
    do(path, f'export play --gm -o "{tmp_path / "all.play"}"', "undo", "rebuild", "note More")
    assert position(path).seed
    with Campaign.new(tmp_path / "replayed") as campaign:
        campaign.play(tmp_path / "all.play")


def test_a_second_fall_is_noticed_too(path):
    for _ in range(2):
        fall_back(path)
        with pytest.raises(StorageError, match="has lost"):
            do(path, "note More")
        recover(path, keep=True)
        do(path, "note More")
    assert position(path).entries == 4


def test_restore_does_not_go_back_to_a_side_that_was_given_up(path):
    do(path, *["note More"] * 9, "session start", "session end")
    fall_back(path)
    recover(path, keep=True)
    do(path, "session end")
    fall_back(path)
    assert recover(path, restore=True).entries == position(path).entries == 4


def test_an_open_campaign_follows_a_newer_copy(path):
    with Campaign.open(path) as campaign:
        campaign.do("note Here")
        newer = shutil.copy(path, path.with_name("newer"))
        do(newer, "note Elsewhere")
        newer.replace(path)
        do(path, "note From another process")
        assert campaign.do("note More").number == position(path).entries == 9
    assert not list(path.parent.glob("*.backups/rescued-*"))


def test_restore_of_a_diverged_file_keeps_all_that_it_had(path):
    whole = read_entries(path)
    fall_back(path, "note Elsewhere")
    before = path.read_bytes()
    done = recover(path, restore=True)
    assert read_entries(path)[:5] == whole and Path(done.replaced).read_bytes() == before
    assert Path(done.play_files[0]).read_text().endswith("\nnote Elsewhere\n")
    assert do(path, "note More").number == position(path).entries == 7
    assert not list(path.parent.glob("*-journal")) + list(path.parent.glob(".heatledger-*"))


def test_restore_stays_here_if_this_side_is_the_fuller(path):
    fall_back(path, *["note Elsewhere"] * 6)
    [file] = recover(path, restore=True).play_files
    assert position(path).entries == 9 and "The lost night" in Path(file).read_text()


def test_restore_renews_an_open_seed(path):
    do(path, "session start", "roll d20")
    seed = position(path).seed
    shutil.copy(path, path.with_name("neon (conflicted copy).campaign"))
    fall_back(path)
    recover(path, restore=True)
    assert position(path).entries == 8 and position(path).seed not in (None, seed)


def test_restore_says_what_no_copy_holds(path):
    do(path, "note After", "note the backup")
    fall_back(path)
    done = recover(path, restore=True)
    assert done.in_no_copy == "entries 6 to 7" and do(path, "note More").number == 7


def test_without_a_copy_only_keep_or_a_named_copy_helps(path, tmp_path_factory):
    stick = tmp_path_factory.mktemp("stick")
    do(path, f'backup "{stick / "copy"}"')
    Campaign.new(stick / "other").close()
    fall_back(path)
    forget(path, "backups")
    with pytest.raises(Refused, match=r"entries 3 to 5(.|\n)*--from FILE"):
        recover(path, restore=True)
    with pytest.raises(Refused, match="no copy of this campaign"):
        recover(path, restore=True, from_=(str(stick / "other"),))
    with pytest.raises(BadUsage):
        recover(path, restore=True, keep=True)
    recover(path, restore=True, from_=(str(stick / "copy"),))
    assert position(path).entries == 5


def test_the_play_file_follows_corrections_under_new_numbers(path):
    lines = [
        "note First",
        "roll 2d1000",
        "note Wrong",
        "reroll 7",
        'retcon 8 --with "roll d1000" --reason x --apply',
        "note Secret",
        "hide --entry 11",
        "note Void",
        "undo 13",
        "retcon 8 --expression 3d1000 --reason x --apply",
    ]
    do(path, *lines, "session start", "session end")

    def standing():
        with Campaign.open(path) as campaign, campaign.reading():
            steps = [step for step in campaign.timeline().standing() if step.dice]
            return [[die.face for die in step.dice] for step in steps]

    expected = standing()
    fall_back(path, "note Elsewhere")
    [file] = recover(path, keep=True).play_files
    with Campaign.open(path) as campaign:
        campaign.play(file)
    assert standing() == expected and "Secret" not in str(do(path, "log --players"))


@pytest.mark.parametrize("how", [shutil.copyfile, os.replace])
@pytest.mark.parametrize("choice", ["restore", "keep"])
@pytest.mark.parametrize("diverged", [False, True])
def test_an_open_campaign_stops_and_goes_on_after_recovery(path, how, choice, diverged):
    if diverged:
        do(path.with_name("old"), "note Elsewhere")
    with Campaign.open(path) as campaign:
        campaign.do("note Here")
        how(path.with_name("old"), path)
        with pytest.raises(StorageError, match="has lost entries 3 to 6"):
            campaign.do("note Refused")
        entries = recover(path, **{choice: True}).entries
        assert campaign.do("note More").number == entries + 1 == position(path).entries


@pytest.mark.parametrize("how", [shutil.copyfile, os.replace])
@pytest.mark.parametrize("choice", ["keep", "restore"])
def test_readers_and_followers_go_on_after_recovery(path, how, choice):
    with Campaign.open(path) as reader, Campaign.open(path) as bot, Campaign.open(path) as gm:
        entries = bot.follow(timeout=0)
        gm.do("note Here")
        assert next(entries).number == reader.get("campaign", "entries") == 6
        how(path.with_name("old"), path)
        recovered = recover(path, **{choice: True}).entries
        last = do(path, "note More")
        assert reader.log(last=1)[0].id == last.id
        assert gm.ask(Verify()).seal == last.seal
        assert [entry.number for entry in entries] == [*range(recovered, last.number + 1)]


def test_readers_and_followers_take_up_a_newer_copy(path):
    with Campaign.open(path) as reader, Campaign.open(path) as bot:
        entries = bot.follow(timeout=0)
        reader.status()
        newer = shutil.copy(path, path.with_name("newer"))
        last = do(newer, "note Elsewhere")
        os.replace(newer, path)  # noqa: PTH105
        assert reader.ask(Backup(file=str(newer))).seal == last.seal
        assert [entry.id for entry in entries] == [last.id] == [reader.log(last=1)[0].id]


@pytest.mark.parametrize("how", [shutil.copyfile, os.replace])
@pytest.mark.parametrize("asks_early", [False, True])
def test_a_retry_is_not_answered_from_a_lost_entry(path, how, asks_early):
    shutil.copy(path, path.with_name("old"))
    with Campaign.open(path) as bot:
        bot.do("note Asked", request_id="first")
        how(path.with_name("old"), path)
        if asks_early:
            with pytest.raises(StorageError, match="has lost"):
                bot.do("note Asked", request_id="first")
        recover(path, keep=True)
        receipts = [bot.do("note Asked", request_id="first") for _ in range(2)]
        assert [(each.number, each.repeat) for each in receipts] == [(7, False), (7, True)]


@pytest.mark.parametrize(
    ("players", "gm"),
    [
        ("export markdown", "export markdown --gm"),
        ("log --players", "log"),
        ("status --players", "status"),
        ("search session --players", "search session"),
    ],
)
def test_the_players_see_nothing_that_a_lost_entry_may_have_hidden(path, players, gm):
    fall_back(path)
    with pytest.raises(StorageError, match="has lost entries 3 to 5"):
        do(path, players)
    assert "session 1" in str(do(path, gm)).lower()


def test_entries_that_an_open_campaign_never_read_are_missed_too(path):
    with Campaign.open(path) as campaign:
        campaign.do("note Here")
        shutil.copy(path, path.with_name("old"))
        do(path, "note From another process")
        fall_back(path)
        with pytest.raises(StorageError, match="has lost entry 7,"):
            campaign.do("note Refused")
        campaign.run("recover --keep")
        assert campaign.do("note More").number == 8


def test_copies_elsewhere_and_a_new_campaign_here_raise_no_alarm(path, tmp_path):
    old = tmp_path / "old"
    do(old, f'export jsonl --gm -o "{old}.jsonl"', f'backup "{old}.saved" --salvage')
    import_archive(f"{old}.jsonl", f"{old}.imported").close()
    path.unlink()
    Campaign.new(path).close()
    for each in (old, f"{old}.saved", f"{old}.imported", path):
        do(each, "note More")
        assert position(each).entries in (2, 3) and recover(each).is_whole


def test_a_backup_that_is_played_on_or_damaged_raises_no_alarm(path):
    [backup] = path.parent.glob("*.backups/*")
    do(backup, "note What if")
    do(path, "note More")
    digest = read_entries(backup)[4][11:75]
    backup.write_bytes(backup.read_bytes().replace(digest, digest[::-1]))
    assert do(path, "note More").number == 7


def test_many_writers_raise_no_alarm(path):
    def play(_):
        with Campaign.open(path) as campaign:
            for _ in range(5):
                campaign.batch(["session start", "session end"])
                campaign.do("note More")
                campaign.check_for_loss()

    with ThreadPoolExecutor() as threads:
        list(threads.map(play, range(4)))
    assert position(path).entries == 65


def test_a_kill_before_the_note_raises_no_alarm(path):
    note = contents(state())
    do(path, "note Stored, but never noted")
    for file, content in note.items():
        file.write_bytes(content)
    assert do(path, "note More").number == 7


def test_no_damage_to_the_note_raises_an_alarm(path):
    [(file, note)] = contents(state() / "seen").items()
    assert b"night" not in note and b"neon" not in note + file.name.encode()
    flipped = (note[:at] + bytes([note[at] ^ 1]) + note[at + 1 :] for at in range(50))
    with Campaign.open(path) as campaign:
        for damaged in (*flipped, b"", note[:20], bytes(100), b"\xff\n" * 9, b"00000000 "):
            file.write_bytes(damaged)
            campaign.check_for_loss()
        assert campaign.do("note More").number == 6


def test_an_unusable_state_folder_blocks_nothing(path, monkeypatch):
    monkeypatch.setenv("HEATLEDGER_STATE", str(path / "below a file"))
    do(path, "note More")
    fall_back(path)
    recover(path, keep=True)
    assert do(path, "note More").number == 4


def load_dump(url, dump, name):
    """As `pg_restore` would: other rows under the same name."""
    import psycopg

    with psycopg.connect(url.partition("?")[0]) as connection:
        connection.execute("SET LOCAL session_replication_role = replica")
        for table, column in [("stored_events", "originator_id"), ("caches", "campaign")]:
            connection.execute(f"DELETE FROM heatledger.{table} WHERE {column} = %s", [name])
        for number, row in enumerate(read_entries(dump), 1):
            query = "INSERT INTO heatledger.stored_events VALUES (%s, %s, 'entry', %s)"
            connection.execute(query, [name, number, row])


@pytest.mark.parametrize("choice", ["restore", "keep"])
@pytest.mark.parametrize("diverged", [False, True])
def test_postgresql_restored_from_an_old_dump(path, url, choice, diverged, monkeypatch):
    monkeypatch.chdir(path.parent)
    if diverged:
        do("old", "note Elsewhere")
    with Campaign.open(path) as campaign:
        campaign.ask(Backup(file=url))
    with Campaign.open(url) as campaign:
        campaign.do("note Here")
        campaign.ask(Backup(file="saved"))
        load_dump(url, "old", url.rpartition("=")[2])
        for write in (campaign.do, lambda line: do(url, line)):
            with pytest.raises(StorageError, match=r"has lost at least entr(y|ies \d to) 6"):
                write("note Refused")
        done = recover(url, from_=("saved",), **{choice: True})
        assert len(done.play_files) == (diverged or choice == "keep")
        assert campaign.do("note More").number == done.entries + 1 == position(url).entries
    assert ("The lost night" in str(do(url, "log"))) == (choice == "restore")


def test_a_benny_keeps_its_modifier_in_the_play_file(path):
    do(
        path,
        "slice slicer Teela --hacking d8 --vigor d6",
        "slice host Dockyard --security basic",
        "slice begin Teela Dockyard --passcode user",
        "slice draw Teela 7H",
        "slice roll Teela --trait 2 --wild 2",
        "reroll --trait 3 --wild 2 --mod 8",
        "session start",
        "session end",
    )
    tokens = do(path, "get Teela tokens").answer
    fall_back(path, "note Elsewhere")
    [file] = recover(path, keep=True).play_files
    with Campaign.open(path) as campaign:
        campaign.play(file)
        assert campaign.get("Teela", "tokens") == tokens > 0
