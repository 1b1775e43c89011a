import json
import os
import random
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from heatledger import Campaign, Refused, StorageError
from heatledger.app.files.state_folder import state_folder
from heatledger.app.jobs.backup import Backup
from ledger.storage.backups import checking
from ledger.storage.backups.rotation import KEPT, keep_rotating_backup
from tests.support.forging import read_entries, rechain, write_entries


def verdict(location):
    with Campaign.open(location) as campaign:
        return campaign.run("verify").answer


def salvage(path):
    """The copy is sound, and the original is left as it was."""
    before, target = path.read_bytes(), path.with_name("salvaged")
    target.unlink(missing_ok=True)
    with Campaign(str(path)) as unopened:
        made = unopened.ask(Backup(file=str(target), salvage=True))
    assert path.read_bytes() == before
    assert (verdict(target).entries, verdict(target).seal) == (made.entries, made.seal)
    return made


def play_session(campaign):
    campaign.do("session start")
    return campaign.do("session end").number


def backups(campaign):
    return sorted(campaign.history.store.path.parent.glob("*.backups/*"))


def test_a_backup_goes_either_way_with_the_same_seal(path, location):
    with Campaign.open(path) as campaign:
        there = campaign.ask(Backup(file=location))
    with Campaign.open(location) as campaign:
        back = campaign.ask(Backup(file=f"{path}.bak"))
    assert there.seal == back.seal == verdict(path).seal == verdict(location).seal
    assert read_entries(f"{path}.bak") == read_entries(path)


def test_a_backup_never_overwrites(path):
    path.with_name("link").symlink_to("nowhere")
    with Campaign.open(path) as campaign:
        campaign.ask(Backup(file=str(path.with_name("good"))))
        good = path.with_name("good").read_bytes()
        campaign.do("note Later")
        for name in ("good", "link", path.name):
            for salvaging in (False, True):
                with pytest.raises(Refused, match="never overwritten"):
                    campaign.ask(Backup(file=str(path.with_name(name)), salvage=salvaging))
    assert path.with_name("good").read_bytes() == good


def test_a_backup_is_as_private_as_its_campaign(path):
    path.chmod(0o600)
    with Campaign.open(path) as campaign:
        campaign.ask(Backup(file=f"{path}.bak"))
        play_session(campaign)
    copies = [path.with_name(f"{path.name}.bak"), *backups(campaign)]
    assert [stat.S_IMODE(copy.stat().st_mode) for copy in copies] == [0o600, 0o600]


def test_a_backup_during_writes_ends_at_a_commit(location, tmp_path, monkeypatch):
    monkeypatch.setattr("ledger.storage.chain.PAGE", 2)
    with (
        Campaign.new(location) as writer,
        Campaign.open(location) as reader,
        ThreadPoolExecutor() as threads,
    ):
        writing = threads.submit(lambda: [writer.batch(["note x"] * 7) for _ in range(20)])
        made = [reader.ask(Backup(file=str(tmp_path / f"{n}.bak"))) for n in range(8)]
        writing.result()
    assert {verdict(copy.campaign).entries % 7 for copy in made} == {1}


def test_a_damaged_campaign_is_only_copied_when_salvaging(path):
    rows = read_entries(path)
    write_entries(path, [row.replace(b'"text":"20', b'"text":"21') for row in rows])
    with Campaign.open(path) as campaign, pytest.raises(StorageError, match="--salvage"):
        campaign.ask(Backup(file=f"{path}.bak"))
    assert list(path.parent.iterdir()) == [path]
    made = salvage(path)
    assert (made.entries, made.damage) == (19, "Entry 20 was edited: it does not match its digest.")


def test_salvage_stops_before_an_entry_that_chains_but_cannot_be_read(path):
    rechain(path, lambda entries: entries[9].pop("events"))
    assert salvage(path).entries == 9


def test_salvage_does_not_drop_the_entries_of_a_newer_version(path):
    rechain(path, lambda entries: entries[9].update(format=3))
    with pytest.raises(StorageError, match="Upgrade"):
        salvage(path)


def test_salvaging_a_sound_campaign_copies_it_all(path):
    made = salvage(path)
    assert (made.entries, made.damage) == (40, None)


def test_salvage_needs_no_header_or_schema(path):
    with path.open("r+b") as file:
        file.write(bytes(4096 * 2))
    assert salvage(path).entries == 40


def test_salvage_keeps_each_short_entry_that_a_truncation_leaves(campaign):
    campaign.batch(f"note {number}" for number in range(300))
    campaign.close()
    path = campaign.history.store.path
    rows = read_entries(path)
    for size in (90_001, 65_536, 40_000):
        os.truncate(path, size)
        left = path.read_bytes()
        assert salvage(path).entries == next(n for n, row in enumerate(rows) if row not in left)


def test_random_damage_gives_a_sound_copy_or_a_clear_error(path):
    whole, rng, kept = path.read_bytes(), random.Random(8), set()
    for _ in range(25):
        spoilt = bytearray(whole)
        for page in rng.sample(range(0, len(whole), 4096), 3):
            start = page + rng.choice([0, rng.randrange(4000)])
            spoilt[start : start + 64] = rng.randbytes(64)
        path.write_bytes(spoilt)
        with suppress(StorageError):
            kept.add(salvage(path).entries)
        with suppress(StorageError, Refused), Campaign.open(path) as campaign:
            campaign.do("note More")
            campaign.run("verify")
    assert len(kept) > 5


def test_nothing_is_salvaged_from_a_file_that_is_no_campaign(path):
    path.write_text("Dear diary" * 1000)
    with pytest.raises(StorageError, match="first entry"):
        salvage(path)
    assert list(path.parent.iterdir()) == [path]


def test_the_command_salvages_a_file_that_cannot_be_opened(path, heatledger):
    os.truncate(path, path.stat().st_size // 2)
    made = json.loads(heatledger("backup", "saved", "--salvage", "--json").stdout)
    assert 10 < made["entries"] == verdict(path.with_name("saved")).entries < 40
    assert "damaged" in made["damage"]


def test_session_end_keeps_the_latest_few_backups(campaign, tmp_path):
    ends = [play_session(campaign) for _ in range(KEPT + 3)]
    assert sorted(verdict(backup).entries for backup in backups(campaign)) == ends[-KEPT:]
    assert [path.name for path in tmp_path.glob("*.campaign")] == ["test.campaign"]


def test_a_play_file_is_backed_up_once_and_only_after_its_commit(table):
    with pytest.raises(Refused):
        table.play("session start\nsession end\nundo\nsession start")
    table.play("note Nothing ends here")
    assert backups(table.campaign) == []
    table.play("session start\nsession end\nsession start\nsession end\nnote After")
    assert [verdict(backup).entries for backup in backups(table.campaign)] == [7]


def test_a_failed_backup_is_a_warning(campaign, tmp_path, heatledger):
    (tmp_path / "test.campaign.backups").write_text("in the way")
    campaign.do("session start")
    assert "no backup was made" in heatledger("session", "end").stderr
    assert campaign.get("campaign", "entries") == 3


def test_writers_that_back_up_at_once_give_no_warning(campaign):
    path = campaign.history.store.path
    with Campaign.open(path) as other, ThreadPoolExecutor() as threads:
        for _ in range(KEPT + 5):
            last = campaign.do("note More").number
            stores = campaign.history.store, other.history.store
            assert list(threads.map(keep_rotating_backup, stores, [state_folder()] * 2)) == [
                None,
                None,
            ]
    assert sorted(verdict(each).entries for each in backups(campaign))[::-1] == [
        last - back for back in range(KEPT)
    ]


@pytest.mark.parametrize("sessions", [0, 1, KEPT])
def test_damage_is_never_backed_up(campaign, caplog, sessions):
    for _ in range(sessions):
        play_session(campaign)
    good = {backup: backup.read_bytes() for backup in backups(campaign)}
    campaign.batch(["note Sound", "session start"])
    path = campaign.history.store.path
    write_entries(path, [row.replace(b"Sound", b"Wrong") for row in read_entries(path)])
    campaign.do("session end")
    assert "does not match its digest" in caplog.text
    assert {backup: backup.read_bytes() for backup in backups(campaign)} == good


def edit_a_row(backup):
    backup.write_bytes(backup.read_bytes().replace(b'"text":"Sound"', b'"text":"Wrong"'))


def blank_a_page(backup):
    whole = backup.read_bytes()
    page = whole.index(b'"text":"Sound"') // 4096 * 4096
    backup.write_bytes(whole[:page] + bytes(4096) + whole[page + 4096 :])


def with_a_damaged_oldest_backup(campaign, damage):
    campaign.batch([*["note Before"] * 50, "note Sound", *["note After"] * 50])
    for _ in range(KEPT):
        play_session(campaign)
    oldest = backups(campaign)[0]
    damage(oldest)
    return oldest.read_bytes()


@pytest.mark.parametrize("damage", [edit_a_row, blank_a_page])
def test_a_damaged_backup_is_set_aside_and_replaced(campaign, caplog, damage):
    damaged = with_a_damaged_oldest_backup(campaign, damage)
    last = play_session(campaign)
    *rotating, aside = backups(campaign)
    assert aside.read_bytes() == damaged and f"{aside} is damaged" in caplog.text
    assert [verdict(each).entries for each in rotating] == [*range(last - 8, last + 1, 2)]


@pytest.mark.parametrize("which", range(KEPT))
@pytest.mark.parametrize("damage", [edit_a_row, lambda backup: os.truncate(backup, 50)])
def test_damage_in_any_backup_is_found_by_the_next_session_end(campaign, caplog, which, damage):
    with_a_damaged_oldest_backup(campaign, lambda _: None)
    damage(backups(campaign)[which])
    for _ in range(2):
        play_session(campaign)
        assert caplog.text.count("is damaged") == 1
    *rotating, aside = backups(campaign)
    assert aside.name.startswith("damaged-")
    assert len({verdict(each).seal for each in rotating}) == KEPT


def test_only_a_backup_whose_bytes_have_changed_is_checked_again(campaign, caplog, monkeypatch):
    with_a_damaged_oldest_backup(campaign, lambda _: None)
    play_session(campaign)
    rotten, checked, check = backups(campaign)[2], [], checking.check_chain
    monkeypatch.setattr(
        checking,
        "check_chain",
        lambda store, last: checked.append(store.path) or check(store, last),
    )
    was = rotten.stat()
    edit_a_row(rotten)
    os.utime(rotten, ns=(was.st_atime_ns, was.st_mtime_ns))
    play_session(campaign)
    assert checked == [campaign.history.store.path, rotten]
    assert f"damaged-{rotten.name} is damaged" in caplog.text


def test_old_damage_is_found_by_the_next_session_end_and_no_backup_rotates(campaign, caplog):
    with_a_damaged_oldest_backup(campaign, lambda _: None)
    good = {backup: backup.read_bytes() for backup in backups(campaign)}
    edit_a_row(campaign.history.store.path)
    play_session(campaign)
    assert "Entry 52 was edited" in caplog.text and "`recover`" in caplog.text
    assert {backup: backup.read_bytes() for backup in backups(campaign)} == good


def test_backups_with_entries_that_the_campaign_lacks_are_never_rotated_away(path, tmp_path):
    older = shutil.copy(path, tmp_path / "older")
    with Campaign.open(path) as campaign:
        campaign.do("note Only in the backup")
        play_session(campaign)
    [precious] = backups(campaign)
    before = precious.read_bytes()
    older.replace(path)
    with Campaign.open(path) as campaign:
        campaign.run("recover --keep")
        for _ in range(KEPT + 2):
            play_session(campaign)
    assert precious.read_bytes() == before
    assert len(backups(campaign)) == KEPT + 1


def test_other_writers_do_not_wait_for_the_check_for_damage(campaign, monkeypatch, caplog):
    path, checked = campaign.history.store.path, []
    campaign.batch(["session start", "session end"])

    def write_meanwhile(*_):
        with Campaign.open(path) as other:
            checked.append(other.do("note Meanwhile").number)

    monkeypatch.setattr("ledger.storage.sqlite.store.LOCK_WAIT", 0)
    monkeypatch.setattr("ledger.storage.backups.checking.report", write_meanwhile)
    campaign.batch(["session start", "session end"])
    assert checked == [6, 7] and not caplog.records
    assert len(list(path.parent.glob("*.backups/*-entry-7.campaign"))) == 1
