"""Serving a folder: its start page, and beside it each campaign that was opened there."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.routing import Mount
from starlette.types import Receive, Scope, Send

from heatledger.app.campaign import Campaign
from heatledger.web.app import create_app, guarded
from heatledger.web.gm.start import StartPage
from heatledger.web.serving.access import NOT_VALID, Access, refuse
from heatledger.web.serving.folder import Folder
from heatledger.web.serving.links import START, Links
from ledger.errors import HeatledgerError
from ledger.storage.store import Replaced

_LARGEST_ARCHIVE = 4 * 2**30


class _Served(NamedTuple):
    campaign: Campaign
    access: Access
    app: Starlette
    running: AsyncExitStack


class Host:
    """Each campaign keeps its own links, so opening one never changes what another's page shows."""

    def __init__(self, folder: Folder, start: Access, new_links: bool = False) -> None:
        self._folder, self._start, self._new_links = folder, start, new_links
        self._served: dict[str, _Served] = {}
        self._opening = asyncio.Lock()
        routes = [
            Mount(f"/{START}/{{token}}", routes=StartPage(folder, self._serve).routes()),
            Mount("/seat", refuse(403, NOT_VALID)),
        ]
        self._app = guarded(routes, start, self._lifespan, _LARGEST_ARCHIVE)
        # Those of the last run, so that their open tabs carry on.
        self._memory = start.links.folder / "opened"
        with suppress(OSError, ValueError):
            for name in json.loads(self._memory.read_bytes()):
                with suppress(HeatledgerError):
                    self.open(folder.file(name))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        for each in [*self._served.values()]:
            if each.access.links.opens(path) or await each.app.state.seats.opens(path):
                await each.app(scope, receive, send)
                return
        await self._app(scope, receive, send)

    def open(self, file: Path) -> Access:
        if file.name not in self._served:
            campaign = Campaign.open(file)
            try:
                access = replace(self._start, links=self._links_for(campaign, file))
                app = create_app(campaign, access)
                self._served[file.name] = _Served(campaign, access, app, AsyncExitStack())
            except BaseException:
                campaign.close()
                raise
        return self._served[file.name].access

    def _links_for(self, campaign: Campaign, file: Path) -> Links:
        links = Links.of_campaign(campaign, self._start.port)
        if any(each.access.links.folder == links.folder for each in self._served.values()):
            links = Links.of_campaign(campaign, self._start.port, copy=file.name)
        if self._new_links:
            links.renew_all()
        return links

    async def _serve(self, file: Path) -> str:
        async with self._opening:
            try:
                if file.name in self._served:
                    await run_in_threadpool(self._served[file.name].campaign.check_for_loss)
            except Replaced:  # another campaign has its name now
                await self._served.pop(file.name).running.aclose()
            if file.name not in self._served:
                await run_in_threadpool(self.open, file)
                await self._run(self._served[file.name])
            return self._served[file.name].access.gm_path

    async def _run(self, served: _Served) -> None:
        served.running.enter_context(served.campaign)
        await served.running.enter_async_context(served.app.router.lifespan_context(served.app))
        with suppress(OSError):
            self._memory.write_text(json.dumps([*self._served]), "ascii")

    @asynccontextmanager
    async def _lifespan(self, app: Starlette) -> AsyncIterator[None]:
        try:
            for served in self._served.values():
                await self._run(served)
            yield
        finally:
            for served in self._served.values():
                await served.running.aclose()
