"""Backups and recovery. The server chooses every path, so a page names none."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import cast

from heatledger.app.campaign import Campaign
from heatledger.app.context import Caller
from heatledger.app.execute import execute
from heatledger.app.jobs.backup import Backup, Copied
from heatledger.app.jobs.recover import Recover, Recovery
from heatledger.app.receipt import Reply
from heatledger.web.pages import render
from heatledger.web.wording import refusal_text
from ledger.errors import HeatledgerError, Refused, StorageError
from ledger.kit.requests import Need
from ledger.storage.backups.folder import backup_name, folder_of, made_folder_of
from ledger.storage.sqlite.new_files import unused

SERVER = Caller("server", Need.FILES)
"""For requests whose paths the server has chosen."""
_LISTED = 20


def backups(campaign: Campaign, made: Copied | None = None) -> str:
    path, found = campaign.current_store().path, []
    for file in folder_of(path).glob("*.campaign") if path else ():
        with suppress(OSError):  # another writer may rotate it away
            found.append((datetime.fromtimestamp(file.stat().st_mtime), file.name))
    found.sort(reverse=True)
    folder = path and folder_of(path)
    return render("sheets/backups", folder=folder, backups=found[:_LISTED], made=made)


def back_up(campaign: Campaign) -> str:
    """Make a backup under a name that the rotation leaves alone."""
    if not (path := campaign.current_store().path):
        raise Refused("This campaign is in a database, and has no folder.\nDownload a copy.")
    try:
        folder = made_folder_of(path)
    except OSError as error:
        raise StorageError(
            f"Cannot make the folder {folder_of(path)}: {error.strerror}.\nDownload a copy."
        ) from None
    target = unused(folder / f"kept-{backup_name(campaign.timeline().last)}")
    return backups(campaign, copy_to(campaign, target))


def copy_to(campaign: Campaign, target: Path) -> Copied:
    return cast(Copied, cast(Reply, execute(campaign, Backup(file=str(target)), SERVER)).answer)


def recovery(campaign: Campaign, params: Mapping[str, str], acts: bool = False) -> str:
    """A page of its own, since the console cannot be drawn from a damaged campaign."""
    way, found, problem = params.get("way") if acts else None, None, ""
    try:
        reply = execute(campaign, Recover(restore=way == "restore", keep=way == "keep"), SERVER)
        found = cast(Recovery, cast(Reply, reply).answer)
    except HeatledgerError as error:
        problem = refusal_text(error)
    return render("recover", found=found, problem=problem, file=params.get("file", ""))
