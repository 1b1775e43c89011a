"""The start page: the campaigns of a folder, and the ways to a new one."""

import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route

from heatledger.app.campaign import Campaign
from heatledger.app.files.archive import import_archive
from heatledger.app.new_campaigns import create, create_demo, games_on_offer
from heatledger.web.gm.backups import recovery
from heatledger.web.pages import render
from heatledger.web.serving.folder import Folder
from heatledger.web.wording import refusal_text
from ledger.errors import HeatledgerError, StorageError

Handler = Callable[[Request], Awaitable[Response]]


@dataclass(frozen=True)
class _Upload(os.PathLike[str]):
    """A file that errors call by the name that its sender knows."""

    path: Path
    name: str

    def __fspath__(self) -> str:
        return str(self.path)

    def __str__(self) -> str:
        return self.name


class StartPage:
    """What a form holds comes in the address, so that an archive can be the request's body."""

    def __init__(self, folder: Folder, serve: Callable[[Path], Awaitable[str]]) -> None:
        """`serve` gives the path of that campaign's console."""
        self._folder, self._serve = folder, serve

    def routes(self) -> list[BaseRoute]:
        opening = {"open": self._old, "new": self._new, "demo": self._demo, "import": self._import}
        return [
            Route("/", _refusing(self._page)),
            Route("/recover", _refusing(self._recover), methods=["GET", "POST"]),
            *(
                Route(f"/{path}", _refusing(self._opening(find)), methods=["POST"])
                for path, find in opening.items()
            ),
        ]

    def _opening(self, find: Callable[[Request], Awaitable[str]]) -> Handler:
        async def handle(request: Request) -> Response:
            return PlainTextResponse(await self._serve(self._folder.file(await find(request))))

        return handle

    async def _page(self, request: Request) -> Response:
        def draw() -> str:
            found, games = self._folder.listing(), games_on_offer()
            return render("start", folder=self._folder.path, campaigns=found, games=games)

        return HTMLResponse(await run_in_threadpool(draw))

    async def _recover(self, request: Request) -> Response:
        def draw() -> str:
            with Campaign(self._folder.file(request.query_params.get("file", ""))) as campaign:
                return recovery(campaign, request.query_params, acts=request.method == "POST")

        return HTMLResponse(await run_in_threadpool(draw))

    async def _old(self, request: Request) -> str:
        return request.query_params.get("file", "")

    async def _new(self, request: Request) -> str:
        given = request.query_params
        title, start = given.get("title", ""), given.get("start", "").strip() or None
        return await self._add(
            title, lambda path: create(path, title, start, given.getlist("game"))
        )

    async def _demo(self, request: Request) -> str:
        return await self._add("demo", create_demo)

    async def _import(self, request: Request) -> str:
        name = request.query_params.get("archive", "")[:100] or "The archive"
        seal = request.query_params.get("seal", "").strip() or None
        try:
            with TemporaryDirectory(prefix="heatledger-") as folder:
                upload = _Upload(Path(folder, "archive"), name)
                with upload.path.open("wb") as file:
                    async for chunk in request.stream():
                        await run_in_threadpool(file.write, chunk)
                return await self._add(
                    PurePath(name).stem.removesuffix("-gm"),
                    lambda path: import_archive(upload, path, seal).close(),
                )
        except OSError as error:
            raise StorageError(f"Cannot take {name} in: {error.strerror}.") from None

    async def _add(self, title: str, make: Callable[[Path], object]) -> str:
        return await run_in_threadpool(self._folder.add, title, make)


def _refusing(handle: Handler) -> Handler:
    async def endpoint(request: Request) -> Response:
        try:
            return await handle(request)
        except HeatledgerError as error:
            return PlainTextResponse(refusal_text(error), 422)
        except ClientDisconnect:
            return Response(status_code=400)

    return endpoint
