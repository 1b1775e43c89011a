"""Exports and copies as downloads. They are written in a folder of the server's own choosing."""

import shutil
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.background import BackgroundTask
from starlette.responses import FileResponse, Response

from exports import format_called
from heatledger.app.campaign import Campaign
from heatledger.app.execute import execute
from heatledger.app.jobs.export import Export
from heatledger.web.gm.backups import SERVER, copy_to
from heatledger.web.serving.folder import file_stem
from ledger.errors import Refused


def download(campaign: Campaign, format: str, session: str, secrets: str, detail: str) -> Response:
    options = {"format": format, "session": session or None, "gm": secrets or False}
    export = Export.model_validate(options | {"detail": detail})
    kind, gm = format_called(export.format), export.gm
    if kind.gm_only and not gm:
        raise Refused(
            f"{format} is a whole archive.\nTick “Include secrets”, and keep it to yourself."
        )

    def write(path: Path) -> Path:
        execute(campaign, export.model_copy(update={"output": str(path)}), SERVER)
        return Path(shutil.make_archive(f"{path}-packed", "zip", path)) if kind.is_folder else path

    parts = [file_stem(campaign.view().title), session and f"session-{export.session}", gm and "gm"]
    stem = "-".join(part for part in parts if part)
    return _written_by(write, stem + (".zip" if kind.is_folder else kind.suffix))


def download_copy(campaign: Campaign) -> Response:
    view = campaign.view()
    name = f"{file_stem(view.title)}-entry-{view.last}.campaign"
    return _written_by(lambda path: Path(copy_to(campaign, path).campaign), name)


def _written_by(write: Callable[[Path], Path], name: str) -> Response:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="heatledger-")))
        return FileResponse(
            write(folder / "export"),
            media_type="application/octet-stream",
            filename=name,
            background=BackgroundTask(stack.pop_all().close),
        )
