"""Putting an export on disk: whole or not at all, and never over a campaign."""

import os
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir

from exports import Format
from exports.shared.overwriting import refuse_loss
from ledger.drafts import drafts_in
from ledger.entries.rows import NewerFormat
from ledger.errors import Refused, StorageError
from ledger.storage.sqlite.checks import check_is_campaign
from projections.values import Scope
from projections.view import View

_SIDE_FILE = re.compile(r"-(wal|shm|journal)\Z", re.IGNORECASE)


def save(format: Format, view: View, scope: Scope, path: Path, force: bool) -> None:
    if "\0" in str(path):
        raise Refused("A file name cannot hold a null character.\nChoose another name.")
    try:
        refuse_campaign(path)
        if format.is_folder and format.save:
            format.save(view, scope, path)
            return
        with _draft_of(path) as draft:
            if format.write:
                with draft.open("w", encoding=format.encoding, newline="") as out:
                    format.write(view, scope, out)
            elif format.save:
                format.save(view, scope, draft)
            if path.is_file():
                if not force:
                    refuse_loss(path, draft, view, format.suffix)
                shutil.copymode(path, draft)
            keep_private(draft, view)
    except PermissionError as error:
        raise StorageError(
            f"Cannot write {path}: {error.strerror}.\n"
            "If another program has it open, close it there. Or check that you may write there."
        ) from None
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise StorageError(
            f"Cannot write {path}: {cause}.\nCheck the name and its folder."
        ) from None


def keep_private(path: Path, view: View) -> None:
    """Only those who may read the campaign's file may read a file or folder with its secrets."""
    if view.players:
        return
    own, readers = path.stat(), 0o700
    if file := view.timeline.history.store.path:
        campaign = file.stat()
        readers |= 0o070 if campaign.st_mode & 0o040 and campaign.st_gid == own.st_gid else 0
        readers |= 0o077 if campaign.st_mode & 0o044 == 0o044 else 0
    with suppress(OSError):  # some file systems have no modes
        path.chmod(own.st_mode & (readers | 0o7000))


def refuse_campaign(path: Path) -> None:
    """A damaged campaign is known only by its name, so that counts too."""
    for name in (path, Path(os.path.realpath(path))):
        owner = Path(_SIDE_FILE.sub("", str(name)))
        if owner.suffix.lower() == ".campaign" or _is_campaign(owner) or _is_campaign(name):
            raise Refused(
                f"{path} belongs to a campaign, and no export is written there.\n"
                "Choose another name."
            )


def _is_campaign(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        check_is_campaign(path.absolute(), str(path))
    except StorageError as error:
        return isinstance(error, NewerFormat)
    return True


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    """A file to fill, which takes the place of `path` if the block succeeds."""
    if path.is_dir():
        raise Refused(f"{path} is a folder.\nName a file in it.")
    is_device = path.exists() and not path.is_file()
    target = path if is_device else Path(os.path.realpath(path))
    with drafts_in(Path(gettempdir()) if is_device else target.parent) as folder:
        draft = folder / "draft"
        yield draft
        if is_device:
            with draft.open("rb") as source, target.open("wb") as device:
                shutil.copyfileobj(source, device)
        else:
            draft.replace(target)
