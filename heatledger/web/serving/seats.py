"""Seats' links: whose a link is, and which page it opens."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from starlette.concurrency import run_in_threadpool
from starlette.routing import Mount, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from heatledger.app.campaign import Campaign
from heatledger.app.context import Caller
from heatledger.app.seats.links import SeatLinks
from heatledger.web.gm.console import Console
from heatledger.web.player import PlayerPage
from heatledger.web.serving.access import CONSOLE, NOT_PUBLIC, NOT_VALID, Access, refuse
from heatledger.web.serving.allowance import LARGEST_REQUEST, Allowance
from heatledger.web.serving.pushing import Pusher
from ledger.errors import HeatledgerError
from ledger.kit.things import Seat


class _Opened(NamedTuple):
    seat: Seat
    app: ASGIApp


class Seats:
    """The application for all paths that begin with /seat/."""

    def __init__(self, campaign: Campaign, access: Access, pusher: Pusher) -> None:
        self._campaign, self._access, self._pusher = campaign, access, pusher
        self._links = SeatLinks(campaign)
        self._opened: dict[str, _Opened] = {}
        self._allowances: defaultdict[int, Allowance] = defaultdict(Allowance)
        self._strangers = asyncio.Lock()
        with suppress(HeatledgerError):
            self._links.serve_at(access.players_origin)

    async def opens(self, path: str) -> bool:
        """Whether it is a seat's link here. One just withdrawn counts, and is refused later."""
        token = _token_in(path)
        with suppress(HeatledgerError):
            return bool(token and (token in self._opened or await self._seat_of(token)))
        return False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (await self._app_for(scope))(scope, receive, send)

    async def _app_for(self, scope: Scope) -> ASGIApp:
        token = _token_in(scope["path"])
        was = self._opened.get(token)
        if was and not was.seat.gm and not self._allowances[was.seat.id].admits():
            return refuse(429, "Too many requests from this seat.\nTry again in a moment.")
        try:
            seat = await self._seat_of(token)
        except HeatledgerError:
            return refuse(503, "The campaign cannot be read now.\nTell the GM.")
        if seat is None:
            self._opened.pop(token, None)
            return refuse(403, NOT_VALID)
        if seat.gm and self._access.keeps_the_gm_out(scope):
            return refuse(403, NOT_PUBLIC)
        if not (now := self._opened.get(token)) or (now.seat.id, now.seat.gm) != (seat.id, seat.gm):
            self._opened[token] = _Opened(seat, self._open(seat, token))
        return self._opened[token].app

    async def _seat_of(self, token: str) -> Seat | None:
        if token in self._opened:
            return await run_in_threadpool(self._links.seat_of, token)
        async with self._strangers:  # guesses take one thread between them
            return await run_in_threadpool(self._links.seat_of, token)

    def _open(self, seat: Seat, token: str) -> ASGIApp:
        def door() -> bool:
            now = self._links.seat_of(token, seat.id)
            return now is not None and (now.id, now.gm) == (seat.id, seat.gm)

        campaign, pusher = self._campaign, self._pusher
        if seat.gm:
            console = Console(campaign, self._access, pusher, replace(CONSOLE, seat=seat.id), door)
            return Router([Mount("/{token}", routes=console.routes())])
        caller, allowance = Caller("page", brief=True, seat=seat.id), self._allowances[seat.id]
        routes = PlayerPage(campaign, pusher, caller, door, allowance).routes()
        return Router([Mount("/{token}", routes=routes, max_body_size=LARGEST_REQUEST)])


def _token_in(path: str) -> str:
    return path.split("/")[2] if path.startswith("/seat/") else ""
