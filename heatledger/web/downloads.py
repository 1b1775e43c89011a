"""Exports as downloads. They are written in a folder of the server's own choosing."""

import re
import shutil
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.background import BackgroundTask
from starlette.responses import FileResponse, Response

from exports import format_called
from heatledger.app.campaign import Campaign
from heatledger.app.context import Caller
from heatledger.app.execute import execute
from heatledger.app.jobs.export import Export
from ledger.errors import Refused
from ledger.kit.requests import Need

_DOWNLOADS = Caller("downloads", Need.FILES)


def download(campaign: Campaign, format: str, session: str, secrets: str, detail: str) -> Response:
    options = {"format": format, "session": session or None, "gm": secrets or False}
    export = Export.model_validate(options | {"detail": detail})
    kind, gm = format_called(export.format), export.gm
    if kind.gm_only and not gm:
        raise Refused(
            f"{format} is a whole archive.\nTick “Include secrets”, and keep it to yourself."
        )
    title = re.findall(r"\w+", campaign.view().title.lower()[:60]) or ["campaign"]
    parts = [*title, *([f"session-{export.session}"] if session else []), *(["gm"] if gm else [])]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="heatledger-")))
        path = folder / "export"
        execute(campaign, export.model_copy(update={"output": str(path)}), _DOWNLOADS)
        if kind.is_folder:
            path = Path(shutil.make_archive(str(folder / "packed"), "zip", path))
        return FileResponse(
            path,
            media_type="application/octet-stream",
            filename="-".join(parts) + (".zip" if kind.is_folder else kind.suffix),
            background=BackgroundTask(stack.pop_all().close),
        )
