import errno
import os
from pathlib import Path
from unicodedata import normalize

import pytest

from exports import format_called, format_names
from exports.shared.layout import chapter_body
from heatledger import Campaign, Refused, StorageError
from heatledger.app.jobs.export import Export

ASCII_ONLY = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def names(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


@pytest.mark.parametrize("format", format_names())
def test_no_export_overwrites_a_campaign(campaign, tmp_path, format):
    Campaign.new(tmp_path / "other.db", title="Other").close()
    (tmp_path / "broken.campaign").write_text("damaged")
    (tmp_path / "soft.md").symlink_to("other.db")
    (tmp_path / "wal.md").symlink_to("other.db-wal")
    (tmp_path / "hard.md").hardlink_to(tmp_path / "other.db")
    (tmp_path / "here").symlink_to(".")
    before = names(tmp_path), (tmp_path / "other.db").read_bytes()
    own = ["test.campaign", "test.campaign-wal", "test.campaign-shm", "here/test.campaign-journal"]
    for target in [*own, "other.db", "broken.campaign", "soft.md", "wal.md", "hard.md"]:
        with pytest.raises(Refused, match="belongs to a campaign"):
            campaign.ask(Export(format=format, output=tmp_path / target, gm=True, force=True))
    assert (names(tmp_path), (tmp_path / "other.db").read_bytes()) == before
    assert campaign.do("note unharmed").number == 2


@pytest.mark.parametrize("format", ["markdown", "html", "discord", "foundry", "obsidian"])
@pytest.mark.parametrize("again", [False, True])
def test_a_failed_export_leaves_everything_as_it_was(night, tmp_path, monkeypatch, format, again):
    def contents():
        return {p: p.is_file() and p.read_bytes() for p in (tmp_path / "out").rglob("*")}

    def disk_fills_up(view, chapter, *rest, **more):
        yield from chapter_body(view, chapter, *rest, **more)
        if chapter.session:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (tmp_path / "out").mkdir()
    export = Export(format=format, output=tmp_path / "out" / "log")
    if again:
        night.ask(export)
    before = contents()
    night.do("rename Nyx Nox")
    monkeypatch.setitem(
        (format_called(format).write or format_called(format).save).__globals__,
        "chapter_body",
        disk_fills_up,
    )
    monkeypatch.setattr("exports.shared.layout.chapter_body", disk_fills_up)
    with pytest.raises(StorageError, match="No space left"):
        night.ask(export)
    assert contents() == before


def test_a_link_is_followed_and_permissions_are_kept(campaign, tmp_path):
    (real := tmp_path / "real.md").touch(0o600)
    (link := tmp_path / "link.md").symlink_to(real)
    campaign.ask(Export(format="markdown", output=link))
    assert link.is_symlink() and real.read_text("utf-8").startswith("# Test")
    assert real.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("export pdf", "markdown"),
        ("export obsidian", "-o"),
        ("export jsonl", "--gm"),
        ("export markdown --session 4", "no session 4"),
        ("export markdown -o .", "is a folder"),
    ],
)
def test_mistakes_are_explained(table, line, cause):
    assert cause in table.refused(line)


def test_a_missing_folder_is_storage_trouble(campaign, tmp_path):
    with pytest.raises(StorageError, match="No such file"):
        campaign.ask(Export(format="markdown", output=tmp_path / "no" / "log.md"))


@pytest.mark.parametrize("format", [name for name in format_names() if format_called(name).write])
def test_output_is_utf_8_whatever_the_locale(table, heatledger, tmp_path, format):
    table.play("track add 忍者\ntrack up 忍者")
    printed = heatledger("export", format, "--gm", env=ASCII_ONLY).stdout
    heatledger("export", format, "--gm", "-o", "log", env=ASCII_ONLY)
    assert "忍者" in printed and (tmp_path / "log").read_text("utf-8-sig") == printed.lstrip(
        "\ufeff"
    )


def test_a_vaults_file_names_are_utf_8_whatever_the_locale(table, heatledger, tmp_path):
    table.play("track add 忍者 --public")
    heatledger("export", "obsidian", "-o", "vault", env=ASCII_ONLY)
    assert "忍者" in (tmp_path / "vault" / "Things" / "忍者.md").read_text("utf-8")


def test_a_file_that_excel_holds_open_is_explained(campaign, tmp_path, monkeypatch):
    def windows_refuses(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    (sheet := tmp_path / "log.csv").write_text("old")
    monkeypatch.setattr(os, "replace", windows_refuses)
    with pytest.raises(StorageError, match="another program has it open"):
        campaign.ask(Export(format="csv", output=sheet))
    assert sheet.read_text() == "old"


def modes(path):
    return {each.stat().st_mode & 0o777 for each in [path, *path.rglob("*")]}


@pytest.fixture
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.mark.parametrize("format", format_names())
@pytest.mark.parametrize(("mode", "folders"), [(0o600, 0o700), (0o640, 0o750), (0o666, 0o755)])
def test_a_gms_export_is_no_more_readable_than_the_campaign(
    night, tmp_path, usual_umask, format, mode, folders
):
    def export(name):
        night.ask(Export(format=format, output=tmp_path / name, gm=True))
        return modes(tmp_path / name)

    (tmp_path / "test.campaign").chmod(0o644)
    export("earlier")
    (tmp_path / "test.campaign").chmod(mode)
    is_folder, files = format_called(format).is_folder, mode & 0o644
    assert export("new") == ({files, folders} if is_folder else {files})
    # A folder that was there already is the user's.
    assert export("earlier") == ({files, folders, 0o755} if is_folder else {files})
    assert not is_folder or modes(tmp_path / "earlier" / "Things") == {files, folders}


@pytest.mark.parametrize(("gm", "mode"), [(True, 0o600), (False, 0o644)])
def test_only_an_export_with_secrets_is_private(location, tmp_path, usual_umask, gm, mode):
    with Campaign.new(location) as campaign:
        if path := campaign.history.store.path:
            path.chmod(0o600)
        campaign.ask(Export(format="html", output=tmp_path / "log", gm=gm))
    assert modes(tmp_path / "log") == {mode}


def test_a_vault_knows_its_notes_where_names_are_listed_decomposed(table, tmp_path, monkeypatch):
    table.play(f"track add Zoë\nexport obsidian -o {tmp_path / 'vault'}")
    before, glob = names(tmp_path / "vault"), Path.glob
    with monkeypatch.context() as mac:
        mac.setattr(Path, "glob", lambda *a: (Path(normalize("NFD", str(p))) for p in glob(*a)))
        table.play(f"export obsidian -o {tmp_path / 'vault'}")
    assert names(tmp_path / "vault") == before
