"""A player's page. All that it shows is from the seat's view, and `execute` judges each press."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, cast
from urllib.parse import quote

from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, WebSocketRoute
from starlette.websockets import WebSocket

from heatledger.app.campaign import Campaign
from heatledger.app.context import Caller, Context
from heatledger.app.execute import execute
from heatledger.app.jobs.export import Export
from heatledger.app.queries.recap import Recap
from heatledger.app.queries.why import Why
from heatledger.app.receipt import Reply
from heatledger.app.seats.calls import waiting
from heatledger.app.seats.offering import as_players
from heatledger.web.acting_page import ActingPage, Handler
from heatledger.web.answers import sheet_of
from heatledger.web.board import board_of, disputes_of, players_tail
from heatledger.web.forms.forecast import odds_of
from heatledger.web.gm.sheets import Params
from heatledger.web.moves import KeptOdds, moves_of
from heatledger.web.pages import render
from heatledger.web.sending import Sent, send
from heatledger.web.serving.access import TRY_LATER
from heatledger.web.serving.allowance import PAGES, Allowance
from heatledger.web.serving.folder import file_stem
from heatledger.web.serving.pushing import Door, Feed, Pusher
from heatledger.web.spotlight import spotlight_on
from ledger.errors import Refused
from ledger.kit.requests import Need, Request
from ledger.syntax.words import split
from projections.values import WORDS, LogEntry, Span

_ENTRIES, _PAGE = 12, 50
_SEALS = 300
_TURN = 0.02  # seconds of odds at a time


class PlayerPage(ActingPage):
    def __init__(
        self, campaign: Campaign, pusher: Pusher, caller: Caller, door: Door, allowance: Allowance
    ) -> None:
        super().__init__(campaign, pusher, caller)
        self._door, self._allowance, self._turn = door, allowance, asyncio.Lock()
        self._odds, self._tail = KeptOdds(), players_tail()
        # The log is sent first, because odds take longer.
        self._feeds = (
            Feed(partial(self._draw, "seat/story", self._story)),
            Feed(partial(self._draw, "seat/table", self._table), can_wait=True),
            Feed(partial(self._draw, "seat/moves", partial(self._moves, _TURN)), can_wait=True),
        )

    def routes(self) -> list[BaseRoute]:
        looking: dict[str, Handler] = {
            "": self._page,
            "why": lambda params: self._ask(
                Why.model_validate({key: value for key, value in params.items() if value})
            ),
            "recap": lambda _: self._ask(Recap()),
            "entry": self._entry,
            "log": self._log,
            "download": _log_file,
        }
        sending: dict[str, Handler] = {
            "send": lambda sent: send(self._context, sent),
            "seals": self._seals,
        }
        return [*self._routes(looking, sending), WebSocketRoute("/live", self._live)]

    async def _work(self, handle: Handler, given: Params | Sent) -> Response:
        """One at a time, so that the others at the table get their turns in between."""
        async with self._turn:
            await self._allowance.earned()
            return await super()._work(handle, given)

    def _respond(self, handle: Handler, given: Params | Sent) -> Response:
        with self._allowance.charged():
            if handle is not _log_file:
                return super()._respond(handle, given)
            # A long log takes a while, so it is read over a connection of its own.
            with Campaign(self._campaign.location, self._campaign.registry) as own:
                aside = ActingPage(own, self._pusher, self._caller)
                return aside._respond(lambda _: _log_file(aside._context), given)

    async def _live(self, socket: WebSocket) -> None:
        if len(self._feeds[0].pages) >= PAGES:
            await socket.close(TRY_LATER)
        else:
            await self._pusher.serve(socket, *self._feeds, door=self._door)

    def _draw(self, template: str, parts: Callable[[], dict[str, Any]]) -> str:
        with self._campaign.reading():
            return render(template, **parts())

    def _page(self, params: Params) -> str:
        campaign_id = self._context.view().id_of(1)
        parts = self._story() | self._table() | self._moves(math.inf)
        return render("seat/page", campaign_id=campaign_id, **parts)

    def _story(self) -> dict[str, Any]:
        context = self._context
        view = context.view()
        entries = view.latest(self._tail)[:_ENTRIES]
        return {
            "seat": context.seat,
            "world": view.moment(),
            "entries": entries,
            "has_more": len(entries) == _ENTRIES,
            "seals": [_sealed(entry) for entry in entries if not entry.inserted],
            "disputes": disputes_of(view),
            "spotlight": spotlight_on(entries, [], view.registry),
        }

    def _table(self) -> dict[str, Any]:
        context = self._context
        known = as_players(context.known())
        assert known
        played = [thing.name for thing in known.played if not thing.retired]
        return {
            "played": played,
            "board": board_of(context.view(), pinned=played, tail=self._tail),
            "calls": [
                (call, None if call.to_gm else odds_of(split(call.line), context))
                for call in waiting(context)
            ],
        }

    def _moves(self, seconds: float) -> dict[str, Any]:
        context = self._context
        known = as_players(context.known())
        assert known
        self._odds.until = time.monotonic() + seconds
        moves = moves_of(context, known, self._odds)
        return {"moves": moves, "played": [thing.name for thing in known.played]}

    def _ask(self, request: Request) -> str:
        return sheet_of(self._context, cast(Reply, execute(self._campaign, request, self._caller)))

    def _entry(self, params: Params) -> str:
        context = self._context
        view = context.view()
        if not (entry := view.entry(view.resolve(params.get("ref", "")))):
            raise Refused("That entry is no longer shown.")
        known = as_players(context.known())
        assert known
        is_theirs = entry.seat == known.seat.name or entry.actor in [t.name for t in known.played]
        return render("seat/entry", entry=entry, is_theirs=is_theirs, disputes=disputes_of(view))

    def _log(self, params: Params) -> str:
        view = self._context.view()
        until = view.resolve(params.get("before", "")) - 1
        entries = list(view.log(Span(last=until, latest=_PAGE, backwards=True), WORDS))
        own = [entry for entry in entries if not entry.inserted]
        more = len(entries) == _PAGE and own and f"log?before={own[-1].id}"
        disputes = disputes_of(view)
        return render("sheets/log", title="Earlier", entries=entries, more=more, disputes=disputes)

    def _seals(self, sent: Sent) -> Response:
        """Those of the entries that a page was shown, and of the start of the latest session."""
        view, found = self._context.view(), []
        for id in sent.names[:_SEALS]:
            with suppress(Refused):
                number = view.resolve(id)
                entry = view.entry(number, WORDS)  # it may have been hidden since
                found.append(_sealed(entry) if entry else {"id": id, "seal": view.seal(number)})
        if session := view.moment().session:
            with suppress(Refused):
                start = view.entry(view.span_of(session).first, WORDS)
                found += [_sealed(start)] if start else []
        return JSONResponse(found)


def _log_file(context: Context) -> Response:
    caller = replace(context.caller, grants=Need.FILES)  # a player's export still only prints
    reply = cast(Reply, execute(context.campaign, Export(format="html", detail="full"), caller))
    name = quote(f"{file_stem(context.view().title)}.html")
    headers = {"Content-Disposition": f"attachment; filename*=utf-8''{name}"}
    return Response(reply.answer.text, headers=headers, media_type="application/octet-stream")


def _sealed(entry: LogEntry) -> dict[str, Any]:
    proof = [event.text for event in entry.first_told.events if event.is_proof]
    return {"id": entry.id, "seal": entry.seal, "clock": entry.clock, "proof": proof}
